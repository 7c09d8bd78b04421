//! Ops that make an array from a description.

use nd4j_array::{DType, Error, Result, with_type};

use super::tensors::Tensors;
use crate::custom::arguments::{dtype, new_axis, order, read_shape, size};
use crate::custom::{Call, Output, Plan, read_integers, read_number};
use crate::{Number, fill};

pub fn constant<'a>(call: &Call<'a>, value: Number, output: Output) -> Result<Plan<'a>> {
    let isa = call.isa;
    Ok(Plan::direct(output, move |target| fill(isa, value, target)))
}

/// Zeros in the shape that the input holds. The integers are the order and the type.
pub fn create<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let output = Output {
        shape: read_shape(call.isa, call.input(0)?)?,
        dtype: dtype(call.integer(1)?)?,
        column_major: order(call.integer(0)?)?,
    };
    constant(call, Number::Integer(0), output)
}

/// The value is the second input, or an argument of any kind.
pub fn fill_op<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let shape = read_shape(call.isa, call.input(0)?)?;
    let (value, natural) = value(call)?;
    constant(call, value, Output::new(&shape, call.dtypes.first().copied().unwrap_or(natural)))
}

/// The same in the shape and type of the first input.
pub fn fill_as<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    constant(call, value(call)?.0, Output::like(call.input(0)?))
}

/// What to fill with, and the type that suits it.
fn value(call: &Call) -> Result<(Number, DType)> {
    Ok(match (call.inputs.get(1), call.reals, call.integers, call.flags) {
        (Some(input), ..) => (read_number(input)?, input.dtype()),
        (_, [real, ..], ..) => (Number::Real(*real), DType::F32),
        (_, _, [integer, ..], _) => (Number::Integer(*integer), DType::I32),
        (.., [flag, ..]) => (Number::Integer((*flag).into()), DType::Bool),
        _ => return Err(Error::argument("there is no value")),
    })
}

pub fn zeros_as<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    constant(call, Number::Integer(0), retyped(call)?)
}

pub fn ones_as<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    constant(call, Number::Integer(1), retyped(call)?)
}

fn retyped(call: &Call) -> Result<Output> {
    let like = Output::like(call.input(0)?);
    Ok(Output { dtype: call.dtypes.first().copied().unwrap_or(like.dtype), ..like })
}

/// A new axis that is "on" at each index. As in TensorFlow, an index outside it leaves all "off".
pub fn onehot<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, indices) = (call.isa, call.input(0)?);
    let axis = new_axis(indices, call.integers.first().copied().unwrap_or(-1))?;
    let depth = match call.integers.get(1) {
        Some(&depth) => depth,
        None => read_number(call.input(1)?)?.cast(),
    };
    let value = |k: usize, usual: f64| match call.inputs.get(2 + k) {
        Some(input) => read_number(input),
        None => Ok(Number::Real(call.reals.get(k).copied().unwrap_or(usual))),
    };
    let (on, off, mut shape) = (value(0, 1.0)?, value(1, 0.0)?, indices.shape());
    shape.insert(axis, size(depth)?);
    let output = Output::new(&shape, call.dtypes.first().copied().unwrap_or(DType::F32));
    Ok(Plan::single(output, move |target| {
        let (indices, vectors) = (read_integers(isa, indices)?, Tensors::along(target, &[axis]));
        let vector = vectors.as_lines().expect("one axis is a line");
        fill(isa, off, target)?;
        for (k, &index) in indices.iter().enumerate().filter(|(_, i)| (0..depth).contains(i)) {
            with_type!(target.dtype(), T => vector(k).run::<T>().set(index as usize, on.cast()));
        }
        Ok(())
    }))
}
