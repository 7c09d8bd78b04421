//! The host's side of `operand.cuh` and `condition.cuh`.

use nd4j_array::{Axis, DType, View};

use super::walk::Walk;
use crate::queue::Address;

/// An operand where a kernel can reach it. The view gives its shape and strides.
#[derive(Clone)]
pub enum Placed<'a> {
    /// With the address of its first element on the device.
    Memory(View<'a>, Address),
    /// With the bits of every element.
    Number(View<'a>, u64),
}

impl<'a> Placed<'a> {
    /// A view whose lowest byte, at `start`, has a copy at `copy`.
    pub fn at(view: &View<'a>, start: usize, copy: Address) -> Self {
        Self::Memory(view.clone(), copy + (view.address().addr() - start) as u64)
    }

    pub fn view(&self) -> &View<'a> {
        let (Self::Memory(view, _) | Self::Number(view, _)) = self;
        view
    }

    pub fn dtype(&self) -> DType {
        self.view().dtype()
    }

    pub fn len(&self) -> usize {
        self.view().len()
    }

    pub fn axes(&self) -> &[Axis] {
        self.view().axes()
    }

    pub fn elements(&self) -> Elements {
        match *self {
            Self::Memory(_, address) => {
                Elements { address, ..Elements::repeating(self.dtype(), 0) }
            }
            Self::Number(_, bits) => Elements::repeating(self.dtype(), bits),
        }
    }

    /// With its elements numbered along some of its axes, in the order given.
    pub fn operand(&self, order: &[usize]) -> Operand {
        Operand { elements: self.elements(), walk: Walk::along(self.axes(), order) }
    }
}

/// Whether a view, which repeats no slot, has no gaps.
pub fn is_dense(view: &View) -> bool {
    view.span().is_some_and(|bytes| bytes.len() == view.len() * view.dtype().size())
}

/// Whether two views of one shape have their elements in the same order from their first on.
pub fn lie_alike(a: &View, b: &View) -> bool {
    a.axes().iter().zip(b.axes()).all(|(a, b)| a.len == 1 || (a.stride == b.stride && a.stride > 0))
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Elements {
    pub address: Address,
    bits: u64,
    dtype: i64,
    width: i64,
}

impl Elements {
    pub fn repeating(dtype: DType, bits: u64) -> Self {
        Self { address: 0, bits, dtype: dtype as i64, width: dtype.size() as i64 }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Operand {
    elements: Elements,
    walk: Walk<1>,
}

impl Operand {
    pub fn repeating(dtype: DType, bits: u64) -> Self {
        Self { elements: Elements::repeating(dtype, bits), walk: Walk::along(&[], &[]) }
    }

    /// Whether its elements are in memory, evenly spaced, and of this type.
    pub fn is_line_of(&self, dtype: DType) -> bool {
        let Elements { address, dtype: own, .. } = self.elements;
        address != 0 && own == dtype as i64 && self.walk.only_steps().is_some()
    }

    /// These operands, and after them ones that are never used.
    pub fn padded<const N: usize>(operands: impl IntoIterator<Item = Self>) -> [Self; N] {
        let mut all = [Self::repeating(DType::F32, 0); N];
        all.iter_mut().zip(operands).for_each(|(slot, operand)| *slot = operand);
        all
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Condition {
    low: f64,
    high: f64,
    kept_bits: u64,
    inside: i64,
    for_nan: i64,
}

impl From<nd4j_ops::Condition> for Condition {
    fn from(
        nd4j_ops::Condition { low, high, kept_bits, inside, for_nan }: nd4j_ops::Condition,
    ) -> Self {
        Self { low, high, kept_bits, inside: inside.into(), for_nan: for_nan.into() }
    }
}
