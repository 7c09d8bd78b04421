//! Ops that repeat or surround their input.

use nd4j_array::{Dims, Error, MAX_RANK, Result, View};

use crate::custom::arguments::{countable, input_or_integers, length, sizes};
use crate::custom::{Call, Output, Plan, read_number, read_settings};
use crate::{Number, assign, fill};

/// The whole input, repeated along each axis.
pub fn tile<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    tiled(call, call.input(0)?.clone(), sizes(&input_or_integers(call, 1)?)?)
}

/// The same, up to the shape that the integers give. That may have more axes in front.
pub fn tile_to_shape<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, counts) = tiling(call.input(0)?, &sizes(call.integers)?)?;
    tiled(call, source, counts)
}

/// `view` with the rank of `shape`, and how often it fits along each axis.
pub fn tiling<'a>(view: &View<'a>, shape: &[usize]) -> Result<(View<'a>, Dims)> {
    let raised = (view.rank()..shape.len()).fold(view.clone(), |view, _| view.repeated(0, 1));
    let own = raised.shape();
    if own.len() != shape.len() || shape.iter().zip(&own).any(|(n, &len)| !n.is_multiple_of(len)) {
        let own = view.shape();
        return Err(Error::argument(format_args!("shape {own:?} does not tile {shape:?}")));
    }
    Ok((raised, shape.iter().zip(own).map(|(n, len)| n / len.max(1)).collect()))
}

fn tiled<'a>(call: &Call<'a>, source: View<'a>, counts: Dims) -> Result<Plan<'a>> {
    let (isa, output) = (call.isa, Output::reshaped(&source, &tiled_shape(&source, &counts)?));
    Ok(Plan::direct(output, move |target| {
        let axes = counts.iter().enumerate().rev();
        assign(isa, &axes.fold(source, |view, (axis, &n)| view.repeated(axis, n)), target)
    }))
}

/// Checks a count for each axis.
pub fn tiled_shape(source: &View, counts: &[usize]) -> Result<Dims> {
    if counts.len() != source.rank() {
        let shape = source.shape();
        return Err(Error::argument(format_args!(
            "{counts:?} is not a count per axis of {shape:?}"
        )));
    }
    let lengths = source.axes().iter().zip(counts).map(|(axis, &n)| axis.len.checked_mul(n));
    let shape = lengths.map(length).collect::<Result<Dims>>()?;
    countable(&shape)?;
    Ok(shape)
}

/// Each position of an axis, repeated. The integers are one count or one each, then the axis.
pub fn repeat<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let last = call.integers.len().max(1) - 1;
    let (axis, counts) = (source.axis(call.integer(last)?)?, sizes(&call.integers[..last])?);
    let mut shape = source.shape();
    shape[axis] = length(match *counts {
        [count] => shape[axis].checked_mul(count),
        _ if counts.len() == shape[axis] => {
            counts.iter().try_fold(0usize, |sum, &count| sum.checked_add(count))
        }
        _ => {
            return Err(Error::argument(format_args!(
                "{last} counts do not fit axis {axis} of shape {shape:?}"
            )));
        }
    })?;
    countable(&shape)?;
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        if let [count] = *counts {
            return assign(isa, &source.repeated(axis + 1, count), target);
        }
        let mut start = 0;
        counts.iter().enumerate().try_for_each(|(position, &count)| {
            start += count;
            let copies = source.index(axis, position).repeated(axis, count);
            assign(isa, &copies, &target.narrow(axis, start - count, count))
        })
    }))
}

/// Each input runs along its own axis. Unless the first integer is 0, the first two change places.
pub fn meshgrid<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, inputs, first) = (call.isa, call.inputs, call.input(0)?);
    if inputs.len() > MAX_RANK {
        return Err(Error::argument(format_args!("there are more than {MAX_RANK} inputs")));
    }
    let mut axes: Dims = (0..inputs.len()).collect();
    if inputs.len() > 1 && call.integers.first() != Some(&0) {
        axes.swap(0, 1);
    }
    let shape: Dims = axes.iter().map(|&k| inputs[k].len()).collect();
    countable(&shape)?;
    Ok(Plan::new(vec![Output::new(&shape, first.dtype()); inputs.len()], move |targets| {
        inputs.iter().zip(targets).zip(axes).try_for_each(|((input, target), axis)| {
            let (before, after) = (shape[..axis].iter(), shape[axis + 1..].iter());
            let grid = input.repeated(input.rank(), after.product()).repeated(0, before.product());
            assign(isa, &grid, target)
        })
    }))
}

/// What lies beyond an edge.
#[derive(Clone, Copy)]
enum Border {
    Constant(Number),
    /// The mirror image, which leaves out this many positions at the edge.
    Mirror(usize),
}

/// The second input has a row for each axis: how much to add before it, and after.
pub fn pad<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let border = match (call.integer(0)?, call.inputs.get(2)) {
        (0, Some(value)) => Border::Constant(read_number(value)?),
        (0, None) => Border::Constant(Number::Real(call.reals.first().copied().unwrap_or(0.0))),
        (1, _) => Border::Mirror(1),
        (2, _) => Border::Mirror(0),
        (mode, _) => return Err(Error::argument(format_args!("there is no mode {mode}"))),
    };
    surround(call, border)
}

/// The mirror image leaves out the edge if the integer is 0, and otherwise repeats it.
pub fn mirror_pad<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    surround(call, Border::Mirror(usize::from(call.integer(0)? == 0)))
}

fn surround<'a>(call: &Call<'a>, border: Border) -> Result<Plan<'a>> {
    let (isa, source, amounts) = (call.isa, call.input(0)?, call.input(1)?);
    let inner = source.shape();
    if *amounts.shape() != [inner.len(), 2] && (inner.len(), amounts.len()) != (1, 2) {
        let found = amounts.shape();
        return Err(Error::argument(format_args!(
            "paddings of shape {found:?} are not a pair per axis of {inner:?}"
        )));
    }
    let amounts = sizes(&read_settings(isa, amounts)?)?;
    let mut shape = inner.clone();
    for (len, ends) in shape.iter_mut().zip(amounts.chunks(2)) {
        let widest = ends[0].max(ends[1]);
        if matches!(border, Border::Mirror(skip) if widest > len.saturating_sub(skip)) {
            let message = format!("an axis of length {len} is too short to mirror {widest}");
            return Err(Error::argument(message));
        }
        *len = length(len.checked_add(ends[0] + ends[1]))?;
    }
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        // The part of the target that is padded along the first `done` axes only.
        let padded = |done: usize| {
            let axes = done..inner.len();
            axes.fold(target.clone(), |view, axis| {
                view.narrow(axis, amounts[2 * axis], inner[axis])
            })
        };
        assign(isa, source, &padded(0))?;
        for (axis, ends) in amounts.chunks(2).enumerate() {
            let whole = padded(axis + 1);
            for (view, amount) in [(whole.clone(), ends[0]), (whole.reversed(axis), ends[1])] {
                let edge = view.narrow(axis, 0, amount);
                match border {
                    _ if edge.is_empty() => {}
                    Border::Constant(value) => fill(isa, value, &edge)?,
                    Border::Mirror(skip) => {
                        assign(
                            isa,
                            &view.narrow(axis, amount + skip, amount).reversed(axis),
                            &edge,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }))
}
