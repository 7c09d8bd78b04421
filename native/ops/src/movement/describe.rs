//! Ops that describe arrays.

use nd4j_array::{DType, Dims, Error, Result, View, broadcast_dims};
use nd4j_kernels::Isa;

use super::create::constant;
use crate::custom::arguments::{dtype, read_shape};
use crate::custom::{Call, Output, Plan, view_of};
use crate::{Number, assign, fill, hash};

fn integer<'a>(call: &Call<'a>, value: usize, dtype: DType) -> Result<Plan<'a>> {
    constant(call, Number::Integer(value as i64), Output::new(&[], dtype))
}

/// A vector of lengths for each shape.
fn listed<'a>(isa: Isa, shapes: Vec<Dims>, dtype: DType) -> Result<Plan<'a>> {
    let outputs = shapes.iter().map(|shape| Output::new(&[shape.len()], dtype)).collect();
    Ok(Plan::new(outputs, move |targets| {
        shapes.iter().zip(targets).try_for_each(|(shape, target)| {
            let mut lengths: Vec<i64> = shape.iter().map(|&len| len as i64).collect();
            assign(isa, &view_of(&mut lengths), target)
        })
    }))
}

pub fn shape_of<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let dtype = call.integers.first().map_or(Ok(DType::I64), |&code| dtype(code))?;
    listed(call.isa, vec![call.input(0)?.shape()], dtype)
}

pub fn shapes_of<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    call.input(0)?;
    listed(call.isa, call.inputs.iter().map(View::shape).collect(), DType::I64)
}

/// The shape to which the two that the inputs hold broadcast.
pub fn broadcast_dynamic_shape<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let shape = |input: usize| read_shape(call.isa, call.input(input)?);
    let (a, b) = (shape(0)?, shape(1)?);
    let joint = broadcast_dims(&a, &b)
        .ok_or_else(|| Error::argument(format_args!("shapes {a:?} and {b:?} do not broadcast")))?;
    listed(call.isa, vec![joint], call.input(0)?.dtype())
}

pub fn size<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    integer(call, call.input(0)?.len(), DType::I64)
}

pub fn size_at<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let input = call.input(0)?;
    integer(call, input.axes()[input.axis(call.integer(0)?)?].len, DType::I64)
}

pub fn rank<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    integer(call, call.input(0)?.rank(), DType::I32)
}

pub fn hashcode<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, input) = (call.isa, call.input(0)?);
    Ok(Plan::direct(Output::new(&[], DType::I64), move |target| {
        fill(isa, Number::Integer(hash(input) as i64), target)
    }))
}
