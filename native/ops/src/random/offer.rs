//! Offers a fill to a device before the host runs it.

use nd4j_array::{Line, Result, Run, View};
use nd4j_kernels::Isa;

use super::Stream;
use crate::align::{Pairing, with_aligned};
use crate::offload::{self, Work};

/// A law whose numbers have been checked. The inputs x and y pair up with the output, and read as
/// zeros if the law has none.
#[derive(Clone, Copy)]
pub enum Draw {
    /// The lesser bound, the greater, and the greatest value to give.
    Uniform([f64; 3]),
    /// What is added to x to make the mean, and the deviation.
    Normal([f64; 2]),
    /// As for the normal law.
    LogNormal([f64; 2]),
    /// As for the normal law.
    TruncatedNormal([f64; 2]),
    /// The least value, and the distance from there to the mean.
    Exponential([f64; 2]),
    /// What is added to x to make the probability.
    Bernoulli(f64),
    /// The probability of y in place of x.
    Merge(f64),
    /// The probability of keeping x, what else stands for it, a scale and a shift.
    Dropout([f64; 4]),
    /// The number of trials, and what is added to x to make their probability.
    Binomial([f64; 2]),
    /// Here x is a vector with the probability of each trial.
    UnequalTrials,
    /// Here x is a vector of values, and y has the running sums of their weights, up to this one.
    Choice(f64),
}

/// Fills `output` on a device, or else with `on_host`, which gets the inputs to use.
pub(super) fn offer_or(
    (isa, stream, draw): (Isa, Stream, Draw),
    inputs: [Option<&View>; 2],
    output: &View,
    on_host: &dyn Fn([Option<&View>; 2]) -> Result<()>,
) -> Result<()> {
    // The host reads tables by itself.
    let are_tables = matches!(draw, Draw::UnequalTrials | Draw::Choice(_));
    let paired = if are_tables { [None; 2] } else { inputs };
    if !offload::is_active() {
        return on_host(paired);
    }
    let mut zero = 0f32;
    let zeros = View::from(Line::from(Run::repeat(&mut zero, output.len())));
    let (work, filled) = (Work::Sample(stream, draw), inputs.map(|input| input.unwrap_or(&zeros)));
    if are_tables {
        return offload::run(work, &filled, &[output], || on_host(paired));
    } else if filled.iter().any(|input| input.len() != output.len()) {
        // The host says what is wrong.
        return offload::fall_back(work.name(), &filled, &[output], || on_host(inputs));
    }
    with_aligned(isa, filled, Pairing::RowMajor, output, |aligned, _| {
        offload::run(work, &aligned, &[output], || {
            on_host([0, 1].map(|k| inputs[k].and(Some(aligned[k]))))
        })
    })
}
