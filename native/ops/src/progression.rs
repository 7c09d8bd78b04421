//! Evenly spaced values. Each is computed from its position, so errors do not build up.

use nd4j_array::{Positions, View, with_type};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::threads;

use crate::Number;

/// Fills `target` with `start + i·step`, exactly if both are integers.
pub fn range(start: Number, step: Number, target: &View) {
    tabulate(target, &|i| match (start, step) {
        (Number::Integer(start), Number::Integer(step)) => {
            Number::Integer(start.wrapping_add(step.wrapping_mul(i as i64)))
        }
        _ => Number::Real(start.cast::<f64>() + step.cast::<f64>() * i as f64),
    });
}

/// Fills `target` with values from `from` to `to`, both included.
pub fn linspace(from: f64, to: f64, target: &View) {
    let last = target.len().saturating_sub(1);
    tabulate(target, &|i| {
        Number::Real(match i {
            0 => from,
            _ if i == last => to,
            // Dividing last keeps whole values whole.
            _ => from + (to - from) * i as f64 / last as f64,
        })
    });
}

fn tabulate(target: &View, value: &(dyn Fn(usize) -> Number + Sync)) {
    with_type!(target.dtype(), T => tabulate_as::<T>(target, value));
}

fn tabulate_as<T: Cast>(target: &View, value: &(dyn Fn(usize) -> Number + Sync)) {
    let positions = Positions::new(target.elements::<T>());
    threads::for_each(positions.tasks(), target.len().saturating_mul(size_of::<T>()), &|task| {
        positions.for_each(task, |run, first, step| {
            (0..run.len()).for_each(|i| run.set(i, value(first + i * step).cast()));
        });
    });
}
