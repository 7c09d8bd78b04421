//! Questions about a whole array, a type or a shape.

use nd4j_array::{DType, Result, Scratch, bf16, f16};

use super::scalar;
use crate::custom::arguments::{dtype, mismatch, read_shape};
use crate::custom::{Call, Output, Plan, read_number, view_of};
use crate::elementwise::{self, Formula, Pairing, apply};
use crate::fused::Expr;
use crate::reduce::{AxisSet, Op, Reducer, axes_at};
use crate::{Arranged, Number, assign, fill};

/// NaN for an empty array.
pub fn zero_fraction<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    Ok(scalar(
        call,
        DType::F64,
        move || Ok(Reducer::total(isa, Op::CountZero, x)? / x.len() as f64),
    ))
}

/// Whether each element and the next in row-major order pass a comparison.
pub fn is_ordered<'a>(call: &Call<'a>, comparison: &'static Formula) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    Ok(scalar(call, DType::Bool, move || {
        let (line, pairs) = (Arranged::reshaped(isa, x, &[x.len()])?, x.len().saturating_sub(1));
        let [each, next] = [0, x.len() - pairs].map(|start| line.view().narrow(0, start, pairs));
        let passed = Scratch::new(DType::Bool, &[pairs])?;
        apply(isa, comparison.into(), &each, &next, Pairing::Broadcast, passed.view())?;
        Reducer::total(isa, Op::All, passed.view())
    }))
}

pub fn is_numeric<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let answer = call.input(0)?.dtype() != DType::Bool;
    Ok(scalar(call, DType::Bool, move || Ok(answer.into())))
}

/// Compares two arrays of one element each.
pub fn compare<'a>(call: &Call<'a>, formula: &'static Formula, reversed: bool) -> Result<Plan<'a>> {
    let (isa, x, y) = (call.isa, call.input(0)?, call.input(1)?);
    [x, y].into_iter().try_for_each(|input| read_number(input).map(drop))?;
    let op = elementwise::Op { reversed, ..formula.into() };
    Ok(Plan::single(Output::new(&[], DType::Bool), move |z| {
        apply(isa, op, x, y, Pairing::RowMajor, z)
    }))
}

/// The distance from a point to the box between two corners.
pub fn distance_to_box<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, point, low, high) = (call.isa, call.input(0)?, call.input(1)?, call.input(2)?);
    if let Some(corner) = [low, high].into_iter().find(|corner| !corner.same_shape(point)) {
        return Err(mismatch(point, corner));
    }
    Ok(Plan::direct(Output::new(&[], super::floating(call)?), move |z| {
        let gaps = (Expr::of(low) - point).max(Expr::of(point) - high).max(0.0);
        assign(isa, gaps.reduced(isa, Op::Norm2, AxisSet::ALL)?.view(), z)
    }))
}

/// The integers are a type, and 0 for its least value or 1 for its greatest. As in C, the least of
/// a floating type is its least positive normal value.
pub fn limit_of_type<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, dtype, wants_greatest) = (call.isa, dtype(call.integer(0)?)?, call.integer(1)? != 0);
    let limits = match dtype {
        DType::F16 => [f16::MIN_POSITIVE, f16::MAX].map(|x| Number::Real(x.into())),
        DType::Bf16 => [bf16::MIN_POSITIVE, bf16::MAX].map(|x| Number::Real(x.into())),
        DType::F32 => [f32::MIN_POSITIVE, f32::MAX].map(|x| Number::Real(x.into())),
        DType::F64 => [f64::MIN_POSITIVE, f64::MAX].map(Number::Real),
        // All bits set.
        _ if dtype.is_unsigned() || dtype == DType::Bool => [0, -1].map(Number::Integer),
        _ => [i64::MIN, i64::MAX].map(|x| Number::Integer(x >> (64 - 8 * dtype.size()))),
    };
    let limit = limits[usize::from(wants_greatest)];
    Ok(Plan::single(Output::new(&[], dtype), move |z| fill(isa, limit, z)))
}

/// The shape that is left of the one in the first input, once the axes in the second are reduced. The
/// flags ask to keep those with length one, and for at least two axes.
pub fn reduced_shape<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, shape) = (call.isa, read_shape(call.isa, call.input(0)?)?);
    let of_that_rank = Scratch::new(DType::Bool, &vec![1; shape.len()])?;
    let inputs = [of_that_rank.view().clone(), call.input(1)?.clone()];
    let (axes, keeps_axes) =
        (axes_at(&Call::new(isa, &inputs), 1, &[])?, call.flag(0) == Some(true));
    let left =
        |(k, &len)| if axes.contains(k) { keeps_axes.then_some(1) } else { Some(len as i64) };
    let mut lengths: Vec<i64> = shape.iter().enumerate().filter_map(left).collect();
    while call.flag(1) == Some(true) && lengths.len() < 2 {
        lengths.insert(if axes.contains(0) { 0 } else { lengths.len() }, 1);
    }
    let output = Output::new(&[lengths.len()], DType::I64);
    Ok(Plan::direct(output, move |z| assign(isa, &view_of(&mut lengths), z)))
}
