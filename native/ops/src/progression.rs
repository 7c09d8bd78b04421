//! Evenly spaced values. Each is computed from its position, so errors do not build up.

use nd4j_array::{DType, Error, Positions, Result, View, with_type};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::threads;

use crate::Number;
use crate::custom::{Call, CustomOp, Output, outputs, read_number};

pub(crate) const NAMED: &[CustomOp] = &[
    CustomOp {
        name: "range",
        shapes: |call| Range::of(call).and_then(|range| Ok(vec![range.output()?])),
        run: |call, given| {
            let (spec, [target]) = (Range::of(call)?, outputs(given)?);
            // Only the output can say how long a constant progression is.
            if spec.step.cast::<f64>() != 0.0 {
                spec.output()?.check_shape(target)?;
            }
            range(spec.start, spec.step, target);
            Ok(())
        },
    },
    CustomOp {
        name: "lin_space",
        shapes: |call| Ok(vec![lin_space(call)?.2]),
        run: |call, given| {
            let ((from, to, output), [target]) = (lin_space(call)?, outputs(given)?);
            output.check_shape(target)?;
            linspace(from, to, target);
            Ok(())
        },
    },
];

/// The arguments of `range`: the limit alone, or start and limit, or those and the step.
struct Range {
    start: Number,
    limit: Number,
    step: Number,
    dtype: DType,
}

impl Range {
    fn of(call: &Call) -> Result<Self> {
        let (numbers, dtype): (Vec<Number>, _) = if let Some(first) = call.inputs.first() {
            (call.inputs.iter().map(read_number).collect::<Result<_>>()?, first.dtype())
        } else if call.integers.is_empty() {
            (call.reals.iter().copied().map(Number::Real).collect(), call.default_float)
        } else {
            let narrow = call.integers.iter().all(|&value| i32::try_from(value).is_ok());
            let dtype = if narrow { DType::I32 } else { DType::I64 };
            (call.integers.iter().copied().map(Number::Integer).collect(), dtype)
        };
        let (start, limit, step) = match *numbers {
            [limit] => (Number::Integer(0), limit, Number::Integer(1)),
            [start, limit] => (start, limit, Number::Integer(1)),
            [start, limit, step, ..] => (start, limit, step),
            [] => return Err(Error::argument("there are neither inputs nor arguments")),
        };
        Ok(Self { start, limit, step, dtype: call.dtypes.first().copied().unwrap_or(dtype) })
    }

    fn output(&self) -> Result<Output> {
        let [start, limit, step] = [self.start, self.limit, self.step].map(Number::cast::<f64>);
        let steps = if start == limit { 0.0 } else { ((limit - start) / step).ceil() };
        if !steps.is_finite() || steps >= i64::MAX as f64 {
            return Err(Error::argument(format_args!(
                "no finite length leads from {start} to {limit} in steps of {step}"
            )));
        }
        let len = match (self.start, self.limit, self.step) {
            (Number::Integer(start), Number::Integer(limit), Number::Integer(step))
                if step != 0 =>
            {
                let distance = (i128::from(limit) - i128::from(start)) * i128::from(step.signum());
                (distance.max(0) as u64).div_ceil(step.unsigned_abs()) as usize
            }
            // A rounded quotient can count the limit itself, which is excluded.
            _ if (limit - (start + (steps - 1.0) * step)) / step <= 0.0 => (steps - 1.0) as usize,
            _ => steps as usize,
        };
        Ok(Output::new(&[len], self.dtype))
    }
}

/// Both ends, and the output. They come from three inputs, or from two reals and an integer.
fn lin_space(call: &Call) -> Result<(f64, f64, Output)> {
    let (from, to, count, dtype) = if call.inputs.is_empty() {
        (call.real(0)?, call.real(1)?, call.integer(0)?, DType::F32)
    } else {
        let number = |index| read_number(call.input(index)?);
        (number(0)?.cast(), number(1)?.cast(), number(2)?.cast(), call.inputs[0].dtype())
    };
    let len = usize::try_from(count)
        .map_err(|_| Error::argument(format_args!("there cannot be {count} values")))?;
    Ok((from, to, Output::new(&[len], call.dtypes.first().copied().unwrap_or(dtype))))
}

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
    let overflows = ((to - from) * last as f64).is_infinite();
    tabulate(target, &|i| {
        Number::Real(match i {
            0 => from,
            _ if i == last => to,
            _ if overflows => from / last as f64 * (last - i) as f64 + to / last as f64 * i as f64,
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
