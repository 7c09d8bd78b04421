//! Ops whose result is a copy of some view of an input.

use nd4j_array::{Dims, Error, Result, View, broadcast_dims};

use crate::assign;
use crate::custom::arguments::{
    axis_set, countable, dtype, input_or_integer, input_or_integers, is_column_major,
    joined_or_integers, mismatch, new_axis, product, read_shape, size,
};
use crate::custom::{Call, Output, Plan};

/// A copy of `view`, with the type and order of the first input.
fn copy_of<'a>(call: &Call<'a>, view: View<'a>) -> Result<Plan<'a>> {
    let output = Output::reshaped(call.input(0)?, &view.shape());
    Ok(Plan::copy(call, view, output))
}

pub fn identity<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    copy_of(call, call.input(0)?.clone())
}

/// The second input, broadcast against the first and in its type. If either is empty, so is this.
pub fn assign_op<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (x, y) = (call.input(0)?, call.input(1)?);
    let repeated = broadcast_dims(&x.shape(), &y.shape()).and_then(|shape| y.broadcast_to(&shape));
    let empty = || [x, y].into_iter().find(|input| input.is_empty()).cloned();
    copy_of(call, repeated.or_else(empty).ok_or_else(|| mismatch(x, y))?)
}

pub fn broadcast_to<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, shape) = (call.input(0)?, read_shape(call.isa, call.input(1)?)?);
    let repeated = source.broadcast_to(&shape).ok_or_else(|| {
        Error::argument(format_args!("shape {:?} does not broadcast to {shape:?}", source.shape()))
    })?;
    copy_of(call, repeated)
}

pub fn cast<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let dtype = call.dtypes.first().copied().map_or_else(|| dtype(call.integer(0)?), Ok)?;
    let output = Output { dtype, ..Output::like(source) };
    Ok(Plan::single(output, move |target| assign(isa, source, target)))
}

pub fn reverse<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    copy_of(call, reversed(call.input(0)?, &input_or_integers(call, 1)?)?)
}

/// Backwards along each of some axes.
pub fn reversed<'a>(view: &View<'a>, axes: &[i64]) -> Result<View<'a>> {
    Ok(axis_set(view, axes)?.iter().fold(view.clone(), |view, &axis| view.reversed(axis)))
}

/// A copy in order 'f' if the integer is 1, and otherwise in order 'c'.
pub fn order<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, column_major) = (call.input(0)?, call.integer(0)? == 1);
    Ok(Plan::copy(call, source.clone(), Output { column_major, ..Output::like(source) }))
}

/// Without an order, the axes are reversed.
pub fn permute<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, numbers) = (call.input(0)?, input_or_integers(call, 1)?);
    if numbers.is_empty() {
        return copy_of(call, source.transposed());
    }
    if numbers.len() != source.rank() || axis_set(source, &numbers)?.len() != source.rank() {
        let shape = source.shape();
        return Err(Error::argument(format_args!("{numbers:?} does not order shape {shape:?}")));
    }
    let order = numbers.iter().map(|&number| source.axis(number)).collect::<Result<Dims>>()?;
    copy_of(call, source.permuted(&order))
}

pub fn expand_dims<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let number = input_or_integer(call, 1)?.ok_or_else(|| Error::argument("there is no axis"))?;
    let source = call.input(0)?;
    copy_of(call, source.repeated(new_axis(source, number)?, 1))
}

/// Drops the axes of length one among those named, or among all if none is.
pub fn squeeze<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let named = axis_set(source, &input_or_integers(call, 1)?)?;
    let goes =
        |axis: &usize| source.axes()[*axis].len == 1 && (named.is_empty() || named.contains(axis));
    let dropped = (0..source.rank()).rev().filter(goes);
    copy_of(call, dropped.fold(source.clone(), |view, axis| view.index(axis, 0)))
}

pub fn slice<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let view = sliced(call.input(0)?, &joined_or_integers(call, &call.inputs[1..])?)?;
    let output = Output::new(&view.shape(), view.dtype());
    Ok(Plan::copy(call, view, output))
}

/// The bounds are a start for each axis, then a length for each, of which -1 reaches the end.
pub fn sliced<'a>(source: &View<'a>, bounds: &[i64]) -> Result<View<'a>> {
    let outside = || {
        let shape = source.shape();
        Error::argument(format_args!("starts and lengths {bounds:?} do not fit shape {shape:?}"))
    };
    if bounds.len() != 2 * source.rank() {
        return Err(outside());
    }
    let mut view = source.clone();
    for (axis, whole) in source.axes().iter().enumerate() {
        let (start, len) = (size(bounds[axis])?, bounds[source.rank() + axis]);
        let rest = whole.len.checked_sub(start).ok_or_else(outside)?;
        let len = if len == -1 { rest } else { size(len)? };
        if len > rest {
            return Err(outside());
        }
        view = view.narrow(axis, start, len);
    }
    Ok(view)
}

/// The first input in the shape and order of the second.
pub fn reshape_as<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, model) = (call.input(0)?, call.input(1)?);
    if source.len() != model.len() {
        return Err(mismatch(source, model));
    }
    Ok(Plan::copy(call, source.clone(), Output { dtype: source.dtype(), ..Output::like(model) }))
}

/// A matrix whose rows span an axis and those after it.
pub fn flatten_2d<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, number) = (call.input(0)?, call.integer(0)?);
    let axis = if number == source.rank() as i64 { source.rank() } else { source.axis(number)? };
    let shape = source.shape();
    let shape = [product(&shape[..axis])?, product(&shape[axis..])?];
    Ok(Plan::copy(call, source.clone(), Output::reshaped(source, &shape)))
}

/// The integers may begin with a negated order. It says only how the result lies in memory.
pub fn reshape<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let order =
        call.integers.first().filter(|&&first| first < 0).copied().and_then(is_column_major);
    let mut requested = input_or_integers(call, 1)?;
    if order.is_some() && call.inputs.len() == 1 {
        requested.remove(0);
    }
    let (shape, column_major) = (resolved(source, &requested)?, order == Some(true));
    Ok(Plan::copy(call, source.clone(), Output { shape, dtype: source.dtype(), column_major }))
}

/// Infers a length of -1. If another is zero, it comes from the lengths that are not.
fn resolved(source: &View, requested: &[i64]) -> Result<Dims> {
    let open = requested.iter().position(|&len| len == -1);
    let known = requested.iter().enumerate().map(|(k, &len)| if Some(k) == open { 1 } else { len });
    let mut shape = known.map(size).collect::<Result<Dims>>()?;
    if let Some(open) = open {
        let whole = if shape.contains(&0) { countable(&source.shape())? } else { source.len() };
        shape[open] = whole / countable(&shape)?;
    }
    if product(&shape)? != source.len() {
        let shape = source.shape();
        return Err(Error::argument(format_args!("shape {shape:?} cannot become {requested:?}")));
    }
    Ok(shape)
}
