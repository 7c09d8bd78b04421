//! The named ops whose output has the shape of their input: `cumsum`, `cumprod` and `ismax`.

use nd4j_array::{DType, Dims, Overlap, Result, Scratch, View};
use nd4j_kernels::reduce::{Running, scan};

use super::named::axes;
use super::{Op, Reducer};
use crate::assign;
use crate::custom::{Call, Output, outputs};

pub(super) fn shapes(call: &Call) -> Result<Vec<Output>> {
    Ok(vec![Output::like(call.input(0)?)])
}

/// The integer arguments are `exclusive`, `reverse`, and then the axes.
pub(super) fn accumulate(running: Running, call: &Call, given: &[View]) -> Result<()> {
    let (x, [z]) = (call.input(0)?, outputs(given)?);
    let (exclusive, reverse) = (call.integer(0)? != 0, call.integer(1)? != 0);
    let axes = axes(call, &call.integers[2..])?;
    Output::like(x).check_shape(z)?;
    let run = |z: &View| {
        let (mut x, mut z) = (x.clone(), z.clone());
        for axis in (0..x.rank()).filter(|&axis| reverse && axes.contains(axis)) {
            (x, z) = (x.reversed(axis), z.reversed(axis));
        }
        scan(call.isa, running, exclusive, [&x, &z], axes);
    };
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
    if x.is_empty() {
        return Ok(());
    }
    let positions = Scratch::new(DType::I64, &[axes.others().count(x)])?;
    Reducer::new(call.isa, Op::ArgMax, axes).of(x, positions.view())?;
    let positions = positions.view().as_line().expect("scratch is dense").run::<i64>();

    let mut order: Dims = (0..z.rank()).collect();
    order.sort_by_key(|&axis| axes.contains(axis));
    let (tensors, len) = (z.permuted(&order), axes.count(z));
    let marks = Scratch::new(DType::Bool, &tensors.shape())?;
    let flags = marks.view().as_line().expect("scratch is dense").run::<u8>();
    for tensor in 0..positions.len() {
        flags.slice(tensor * len, len).set(positions.get(tensor) as usize, 1);
    }
    assign(call.isa, marks.view(), &tensors)
}
