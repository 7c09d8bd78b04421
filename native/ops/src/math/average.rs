//! Sums and means of whole arrays, element by element.
//!
//! Arrays of one length pair up in row-major order. They are summed in `f64`, or exactly if all are
//! integers, and the result is rounded once.

use nd4j_array::{Error, Line, Result, Run, Scratch, TASK_LEN, View};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::{Isa, threads};

use crate::custom::arguments::mismatch;
use crate::custom::{Call, outputs};
use crate::{Arranged, assign};

const BLOCK: usize = 512;

/// Adds every input to the output.
pub fn accumulate(call: &Call, given: &[View]) -> Result<()> {
    let [target] = outputs(given)?;
    let terms: Vec<View> = [target].into_iter().chain(call.inputs).cloned().collect();
    combine(call.isa, &terms, 1, given)
}

/// Sets every output to the mean of the inputs.
pub fn average(call: &Call, targets: &[View]) -> Result<()> {
    combine(call.isa, call.inputs, call.inputs.len(), targets)
}

/// Sets each target to the sum of the terms over `divisor`, in the type of the first term.
fn combine(isa: Isa, terms: &[View], divisor: usize, targets: &[View]) -> Result<()> {
    let first = terms.first().ok_or_else(|| Error::argument("there are no arrays"))?;
    let all = || terms.iter().chain(targets);
    if let Some(other) = all().find(|other| other.len() != first.len()) {
        return Err(mismatch(first, other));
    }
    // Column-major arrays of one shape pair up just as well in their own order.
    let flipped = all().all(|view| view.same_shape(first) && view.transposed().as_line().is_some());
    let mut arranged = Vec::new();
    for term in terms {
        let is_line = flipped || term.as_line().is_some();
        arranged.push(Arranged::copied_if(!is_line, isa, term, term.dtype())?);
    }
    let lines = arranged.iter().map(Arranged::view).map(|view| {
        if flipped { view.transposed().as_line() } else { view.as_line() }.expect("it is a line")
    });
    let lines: Vec<Line> = lines.collect();

    let result = Scratch::new(first.dtype(), &[first.len()])?;
    let (len, sums) = (first.len(), result.view().as_line().expect("it is dense"));
    let floating = terms.iter().any(|term| term.dtype().is_floating());
    let block = if floating { float_block } else { integer_block };
    let bytes = len.saturating_mul(first.dtype().size() * (terms.len() + 1));
    threads::for_each(len.div_ceil(TASK_LEN), bytes, &|task| {
        for at in (task * TASK_LEN..len.min((task + 1) * TASK_LEN)).step_by(BLOCK) {
            block(isa, &lines, at, divisor, sums.slice(at, BLOCK.min(len - at)));
        }
    });
    targets.iter().try_for_each(|target| {
        assign(isa, result.view(), &if flipped { target.transposed() } else { target.clone() })
    })
}

fn float_block(isa: Isa, terms: &[Line], at: usize, divisor: usize, result: Line) {
    let len = result.len();
    let (sums, values) = (&mut [-0.0f64; BLOCK][..len], &mut [0.0f64; BLOCK][..len]);
    for term in terms {
        convert_line(isa, term.slice(at, len), Run::of(values).into());
        sums.iter_mut().zip(&*values).for_each(|(sum, value)| *sum += value);
    }
    if divisor > 1 {
        sums.iter_mut().for_each(|sum| *sum /= divisor as f64);
    }
    convert_line(isa, Run::of(sums).into(), result);
}

fn integer_block(isa: Isa, terms: &[Line], at: usize, divisor: usize, result: Line) {
    let len = result.len();
    let (sums, values) = (&mut [0i128; BLOCK][..len], &mut [0i64; BLOCK][..len]);
    for term in terms {
        convert_line(isa, term.slice(at, len), Run::of(values).into());
        let kept = if term.dtype().is_unsigned() { u64::MAX.into() } else { -1 };
        sums.iter_mut().zip(&*values).for_each(|(sum, &value)| *sum += i128::from(value) & kept);
    }
    values.iter_mut().zip(&*sums).for_each(|(value, sum)| *value = (sum / divisor as i128) as i64);
    convert_line(isa, Run::of(values).into(), result);
}
