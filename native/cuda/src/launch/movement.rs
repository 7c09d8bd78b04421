//! The host's side of `movement.cu`.

use nd4j_array::{DType, Dims, Result};

use super::operand::{Condition, Elements, Operand, Placed, is_dense, lie_alike};
use super::walk::{Walk, memory_order, row_major};
use super::{ITEMS, Launcher};
use crate::modules::Module::Movement;
use crate::queue::Address;

#[repr(C)]
struct Copy {
    len: usize,
    x: Operand,
    z: Operand,
}

#[repr(C)]
struct Choose {
    len: usize,
    condition: Condition,
    tested: Operand,
    choices: [Operand; 2],
    z: Operand,
}

#[repr(C)]
struct Gather {
    len: usize,
    walk: Walk<3>,
    tensors: Walk<1>,
    indices: Address,
    x: Elements,
    z: Elements,
}

impl Launcher<'_> {
    pub(super) fn copy(&mut self, x: &Placed, z: &Placed) -> Result<()> {
        let (len, width, to) = (z.len(), z.dtype().size(), z.elements().address);
        if x.dtype() == z.dtype() && is_dense(z.view()) && lie_alike(z.view(), z.view()) {
            match *x {
                Placed::Memory(_, from) if from != to && lie_alike(x.view(), z.view()) => {
                    return self.mover.queue.copy(from, to, len * width);
                }
                Placed::Number(_, 0) => return self.mover.queue.fill(to, 0, 1, len * width),
                Placed::Number(_, bits) if width <= 4 => {
                    return self.mover.queue.fill(to, bits as u32, width, len);
                }
                _ => {}
            }
        }
        let order = memory_order(z.view());
        let params = Copy { len, x: x.operand(&order), z: z.operand(&order) };
        self.launch_threads((Movement, "copy"), len.div_ceil(ITEMS), &params)
    }

    /// z is the second choice where `tested` passes, and else the first. Without choices, it is
    /// whether it passes.
    pub(super) fn choose(
        &mut self,
        condition: nd4j_ops::Condition,
        [tested, z]: [&Placed; 2],
        choices: Option<[&Placed; 2]>,
    ) -> Result<()> {
        let (len, order) = (z.len(), memory_order(z.view()));
        let choices = match choices {
            Some(choices) => choices.map(|choice| choice.operand(&order)),
            None => [0, 1].map(|flag| Operand::repeating(DType::Bool, flag)),
        };
        let [tested, z] = [tested, z].map(|placed| placed.operand(&order));
        let params = Choose { len, condition: condition.into(), tested, choices, z };
        self.launch_threads((Movement, "choose"), len, &params)
    }

    pub(super) fn gather(
        &mut self,
        leading: [usize; 2],
        [x, indices, z]: [&Placed; 3],
    ) -> Result<()> {
        let (numbering, spanned) = x.axes().split_at(leading[0]);
        let in_indices = row_major(&z.view().shape()[..leading[1]]);
        let axes = memory_order(z.view()).into_iter().map(|k| {
            let (in_x, in_indices) = match k.checked_sub(leading[1]) {
                Some(k) => (spanned[k].stride, 0),
                None => (0, in_indices[k].stride),
            };
            (z.axes()[k].len, [z.axes()[k].stride, in_x, in_indices])
        });
        let params = Gather {
            len: z.len(),
            walk: Walk::new(axes),
            tensors: Walk::along(numbering, &Dims::from_iter(0..numbering.len())),
            indices: indices.elements().address,
            x: x.elements(),
            z: z.elements(),
        };
        self.launch_threads((Movement, "gather"), z.len(), &params)
    }
}
