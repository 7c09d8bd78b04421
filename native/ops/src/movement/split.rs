//! Taking an array apart.

use std::iter::repeat_n;

use nd4j_array::{Error, Result, View};
use nd4j_kernels::Isa;

use crate::assign;
use crate::custom::arguments::{input_or_integer, size};
use crate::custom::{Call, Output, Plan, collected, read_integers, read_number};

/// Each output is an object in Java too, so many more would exhaust its heap before any failed.
const MOST_PARTS: usize = 1 << 22;
/// The most lengths that a message lists.
const MOST_SHOWN: usize = 32;

/// Checks a number of outputs.
pub fn part_count(count: usize) -> Result<usize> {
    match count {
        ..=MOST_PARTS => Ok(count),
        _ => Err(Error::argument(format_args!("{count} parts are more than {MOST_PARTS}"))),
    }
}

pub fn unstack<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let (axis, mut shape) = (source.axis(call.integer(0)?)?, source.shape());
    let count = shape.remove(axis);
    pieces(call.isa, source, axis, count, &shape)
}

/// Into equal parts. The axis is the second integer, or a scalar input on either side of the array.
pub fn split<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, number) = match call.inputs {
        [axis, source] if axis.rank() == 0 => (source, read_number(axis)?.cast()),
        [source, _] => (source, input_or_integer(call, 1)?.unwrap_or(0)),
        _ => (call.input(0)?, 0),
    };
    let axis = source.axis(call.integers.get(1).copied().unwrap_or(number))?;
    let (count, mut shape) = (size(call.integer(0)?)?, source.shape());
    if shape[axis].checked_rem(count) != Some(0) {
        return Err(Error::argument(format_args!(
            "axis {axis} of shape {shape:?} does not divide into {count} parts"
        )));
    }
    shape[axis] /= count;
    pieces(call.isa, source, axis, count, &shape)
}

/// Into parts whose lengths are the second input. One may be -1, and takes what the others leave.
pub fn split_v<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, requested) = (call.input(0)?, read_integers(call.isa, call.input(1)?)?);
    let number =
        call.integers.first().map_or_else(|| input_or_integer(call, 2), |&n| Ok(Some(n)))?;
    let (axis, shape) = (source.axis(number.unwrap_or(0))?, source.shape());
    part_count(requested.len())?;
    let open = requested.iter().position(|&len| len == -1);
    let known = requested.iter().enumerate().map(|(k, &len)| if Some(k) == open { 0 } else { len });
    known.clone().try_for_each(|len| size(len).map(drop))?;
    let mut lengths = collected(known.map(|len| len as usize))?;
    let Some(rest) = lengths.iter().try_fold(shape[axis], |rest, &len| rest.checked_sub(len))
    else {
        let (first, rest) = requested.split_at(requested.len().min(MOST_SHOWN));
        let others = if rest.is_empty() { "" } else { " and the rest" };
        return Err(Error::argument(format_args!(
            "lengths {first:?}{others} are more than axis {axis} of shape {shape:?}"
        )));
    };
    if let Some(open) = open {
        lengths[open] = rest;
    }
    let outputs =
        lengths.iter().map(|&len| Output::reshaped(source, &source.narrow(axis, 0, len).shape()));
    Ok(cut(call.isa, source.clone(), axis, collected(outputs)?, lengths))
}

fn pieces<'a>(
    isa: Isa,
    source: &'a View,
    axis: usize,
    count: usize,
    shape: &[usize],
) -> Result<Plan<'a>> {
    let outputs = collected(repeat_n(Output::reshaped(source, shape), part_count(count)?))?;
    let len = source.axes()[axis].len / count.max(1);
    Ok(cut(isa, source.clone(), axis, outputs, collected(repeat_n(len, count))?))
}

/// Gives each output the next stretch of an axis, which must have them all.
pub fn cut(isa: Isa, source: View, axis: usize, outputs: Vec<Output>, lengths: Vec<usize>) -> Plan {
    Plan::new(outputs, move |targets| {
        let mut start = 0;
        targets.iter().zip(lengths).try_for_each(|(target, len)| {
            start += len;
            if len == 0 {
                Ok(())
            } else {
                assign(isa, &source.narrow(axis, start - len, len), target)
            }
        })
    })
}
