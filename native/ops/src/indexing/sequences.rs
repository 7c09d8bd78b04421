//! Ops on positions along an axis: reversing, rotating, masking and inverting them.

use nd4j_array::{DType, Error, Result, View};
use nd4j_kernels::Isa;

use crate::custom::arguments::{check_indices, dtype, mismatch};
use crate::custom::{
    Call, Output, Plan, read_integers, read_number, read_settings, view_of, zeroed,
};
use crate::fused::Expr;
use crate::{Arranged, assign};

pub fn invert_permutation<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    if source.axes().iter().filter(|axis| axis.len > 1).count() > 1 {
        return Err(Error::argument(format_args!("shape {:?} is not a vector", source.shape())));
    }
    Ok(Plan::single(Output::like(source), move |target| {
        let (permutation, mut inverse) =
            (read_integers(isa, source)?, zeroed::<i64>(source.len())?);
        check_indices(&permutation, inverse.len())?;
        inverse.fill(-1);
        for (place, &index) in permutation.iter().enumerate() {
            if std::mem::replace(&mut inverse[index as usize], place as i64) >= 0 {
                return Err(Error::argument(format_args!("index {index} occurs twice")));
            }
        }
        assign(isa, &view_of(&mut inverse), target)
    }))
}

/// Reverses the beginning of each sequence. The integers are the axes of time and of the batch.
pub fn reverse_sequence<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source, lengths) = (call.isa, call.input(0)?, call.input(1)?);
    let time = source.axis(call.integer(0)?)?;
    let batch = source.axis(call.integers.get(1).copied().unwrap_or(0))?;
    if time == batch {
        return Err(Error::argument(format_args!("axis {time} is both the time and the batch")));
    } else if lengths.len() != source.axes()[batch].len {
        return Err(mismatch(source, lengths));
    }
    Ok(Plan::single(Output::like(source), move |target| {
        let (lengths, steps) = (read_integers(isa, lengths)?, source.axes()[time].len);
        check_indices(&lengths, steps + 1).map_err(|error| error.about("the lengths"))?;
        lengths.iter().enumerate().try_for_each(|(sequence, &len)| {
            let [from, to] = [source, target].map(|view| view.narrow(batch, sequence, 1));
            let (len, rest) = (len as usize, steps - len as usize);
            assign(isa, &from.narrow(time, 0, len).reversed(time), &to.narrow(time, 0, len))?;
            assign(isa, &from.narrow(time, len, rest), &to.narrow(time, len, rest))
        })
    }))
}

/// A new last axis that is true below each length. It is as long as the greatest, or as the second
/// input or first integer if that is more. The type is an argument, or the next integer.
pub fn sequence_mask<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, lengths) = (call.isa, call.input(0)?);
    let (least, code) = match call.inputs.get(1) {
        Some(input) => (read_number(input)?.cast(), call.integers.first()),
        None => (call.integers.first().copied().unwrap_or(0), call.integers.get(1)),
    };
    let usual = call.dtypes.first().copied().unwrap_or(DType::Bool);
    let (dtype, mut values) =
        (code.map_or(Ok(usual), |&code| dtype(code))?, read_integers(isa, lengths)?);
    let (steps, mut shape) = (values.iter().copied().fold(least.max(0), i64::max), lengths.shape());
    shape.push(steps as usize);
    Ok(Plan::single(Output { dtype, ..Output::reshaped(lengths, &shape) }, move |target| {
        let mut times = zeroed::<f64>(steps as usize)?;
        times.iter_mut().enumerate().for_each(|(step, time)| *time = step as f64);
        shape[lengths.rank()] = 1;
        let ends = view_of(&mut values).reshaped(&shape).expect("it is dense");
        Expr::of(view_of(&mut times)).lt(ends).write(isa, target)
    }))
}

/// Moves elements on, and those that pass the end to the front. Shifts and axes are two inputs, or
/// one shift and its axes are the integers. Without axes, all elements move in row-major order.
pub fn roll<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let (shifts, axes) = match call.inputs {
        [_] => (vec![call.integer(0)?], call.integers[1..].to_vec()),
        [_, shifts] => (read_settings(isa, shifts)?, Vec::new()),
        inputs => (read_settings(isa, &inputs[1])?, read_settings(isa, &inputs[2])?),
    };
    if shifts.len() != 1 && shifts.len() != axes.len() {
        return Err(Error::argument(format_args!("shifts {shifts:?} do not suit axes {axes:?}")));
    }
    let is_flat = axes.is_empty();
    let shape = if is_flat { vec![source.len()] } else { source.shape().to_vec() };
    let mut totals = vec![0; shape.len()];
    for (k, &shift) in shifts.iter().cycle().take(axes.len().max(shifts.len())).enumerate() {
        let axis = if is_flat { 0 } else { source.axis(axes[k])? };
        let len = shape[axis].max(1);
        totals[axis] = (totals[axis] + shift.rem_euclid(len as i64) as usize) % len;
    }
    Ok(Plan::single(Output::like(source), move |target| {
        let from = Arranged::reshaped(isa, source, &shape)?;
        let to = Arranged::output(target, source.dtype(), &shape)?;
        rotate(isa, from.view(), &totals, to.view())?;
        to.finish(isa, target)
    }))
}

/// There is a shift, below its length, for each of the first axes.
fn rotate(isa: Isa, source: &View, shifts: &[usize], target: &View) -> Result<()> {
    let Some(axis) = shifts.iter().rposition(|&shift| shift > 0) else {
        return assign(isa, source, target);
    };
    let (shift, others) = (shifts[axis], &shifts[..axis]);
    let rest = source.axes()[axis].len - shift;
    rotate(isa, &source.narrow(axis, 0, rest), others, &target.narrow(axis, shift, rest))?;
    rotate(isa, &source.narrow(axis, rest, shift), others, &target.narrow(axis, 0, shift))
}
