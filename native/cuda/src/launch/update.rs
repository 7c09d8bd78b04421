//! The host's side of `update.cu`.

use nd4j_array::Result;
use nd4j_ops::offload::{Optimiser, Step};

use super::operand::{Operand, Placed};
use super::walk::memory_order;
use super::{Launcher, has_doubles};
use crate::modules::Module;

const MOST_ARRAYS: usize = 4;

#[repr(C)]
struct Update {
    len: usize,
    count: usize,
    rule: i64,
    settings: [f64; 5],
    salt: i64,
    operands: [[Operand; MOST_ARRAYS]; 2],
}

impl Launcher<'_> {
    pub(super) fn update(
        &mut self,
        optimiser: Optimiser,
        step: Step,
        old: &[Placed],
        new: &[Placed],
    ) -> Result<()> {
        let (len, order) = (new[0].len(), memory_order(new[0].view()));
        let params = Update {
            len,
            count: old.len(),
            rule: optimiser as i64,
            settings: [step.rate, step.momentum, step.decay, step.epsilon, step.resolution],
            salt: (step.steps as u32).into(),
            operands: [old, new]
                .map(|arrays| Operand::padded(arrays.iter().map(|array| array.operand(&order)))),
        };
        let name = if has_doubles(old) { "update_f64" } else { "update_f32" };
        self.launch_threads((Module::Update, name), len, &params)
    }
}
