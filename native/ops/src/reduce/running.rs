//! The named ops whose output has the shape of their input: `cumsum`, `cumprod` and `ismax`.

use nd4j_array::{DType, Dims, Overlap, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_kernels::reduce::{AxisSet, Running, scan};

use super::named::{axes, axes_at};
use super::{Op, Reducer};
use crate::assign;
use crate::custom::{Call, Output, outputs};

/// Which terms each running total takes.
#[derive(Clone, Copy)]
pub(crate) struct Scan {
    pub axes: AxisSet,
    /// Whether a total stops short of its own element.
    pub exclusive: bool,
    /// Whether totals start from the last element.
    pub reverse: bool,
}

impl Scan {
    /// The integer arguments are `exclusive`, `reverse`, and then the axes, unless they are an input.
    pub fn of(call: &Call, axes_input: usize) -> Result<Self> {
        let (exclusive, reverse) = (call.integer(0)? != 0, call.integer(1)? != 0);
        Ok(Self { axes: axes_at(call, axes_input, &call.integers[2..])?, exclusive, reverse })
    }

    /// `view` with its terms in the order in which they are taken.
    pub fn oriented<'a>(self, view: &View<'a>) -> View<'a> {
        let turned = (0..view.rank()).filter(|&axis| self.reverse && self.axes.contains(axis));
        turned.fold(view.clone(), |view, axis| view.reversed(axis))
    }

    /// `z` has the shape of `x`. It must not repeat slots, or partly overlap `x`.
    pub fn run(self, isa: Isa, running: Running, x: &View, z: &View) {
        scan(isa, running, self.exclusive, [&self.oriented(x), &self.oriented(z)], self.axes);
    }
}

/// `view` with the elements of each tensor together in row-major order.
pub(crate) fn axes_last<'a>(view: &View<'a>, axes: AxisSet) -> View<'a> {
    let mut order: Dims = (0..view.rank()).collect();
    order.sort_by_key(|&axis| axes.contains(axis));
    view.permuted(&order)
}

pub(super) fn accumulate(running: Running, call: &Call, given: &[View]) -> Result<()> {
    let (x, [z], totals) = (call.input(0)?, outputs(given)?, Scan::of(call, 1)?);
    Output::like(x).check_shape(z)?;
    let run = |z: &View| totals.run(call.isa, running, x, z);
    if x.is_empty() {
        Ok(())
    } else if x.overlap(z) == Overlap::Partial || z.repeats_slots() {
        let totals = Scratch::new(z.dtype(), &z.shape())?;
        run(totals.view());
        assign(call.isa, totals.view(), z)
    } else {
        run(z);
        Ok(())
    }
}

/// One at the first greatest element of each tensor, and zero elsewhere.
pub(super) fn mark_greatest(call: &Call, given: &[View]) -> Result<()> {
    let (x, [z]) = (call.input(0)?, outputs(given)?);
    let axes = axes(call, call.integers)?;
    Output::like(x).check_shape(z)?;
    mark_position(call.isa, Op::ArgMax, x, axes, z)
}

/// One at the position that `search` finds in each tensor, and zero elsewhere.
pub(crate) fn mark_position(isa: Isa, search: Op, x: &View, axes: AxisSet, z: &View) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let positions = Scratch::new(DType::I64, &[axes.others().count(x)])?;
    Reducer::new(isa, search, axes).of(x, positions.view())?;
    let positions = positions.view().as_line().expect("scratch is dense").run::<i64>();

    let (tensors, len) = (axes_last(z, axes), axes.count(z));
    let marks = Scratch::new(DType::Bool, &tensors.shape())?;
    let flags = marks.view().as_line().expect("scratch is dense").run::<u8>();
    for tensor in 0..positions.len() {
        flags.slice(tensor * len, len).set(positions.get(tensor) as usize, 1);
    }
    assign(isa, marks.view(), &tensors)
}
