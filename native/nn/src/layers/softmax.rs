//! The gradients of softmax and of its logarithm, from the scores themselves.

use nd4j_array::Result;
use nd4j_kernels::Float;
use nd4j_kernels::simd::Cpu;
use nd4j_ops::custom::arguments::{computed_type, floating_input};
use nd4j_ops::custom::{Call, CustomOp, Output, Plan};
use nd4j_ops::offload::{self, Work};
use nd4j_ops::planned;
use nd4j_ops::reduce::AxisSet;

use super::by_row::{Block, ByRow};
use super::operands::gradient;
use crate::vectors::{Row, exp_or_zero, positions, vectorised};

pub(super) const NAMED: &[CustomOp] = &[
    planned!("softmax_bp", |call| softmax_bp(call, false), run_in_place),
    planned!("log_softmax_bp", |call| softmax_bp(call, true), run_in_place),
];

fn softmax_bp<'a>(call: &Call<'a>, logarithm: bool) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, floating_input(call, 0, "x")?);
    let g = gradient(call, 1, &x.shape())?;
    let number = call.integers.first().copied().unwrap_or(-1);
    let axes = AxisSet(if x.rank() == 0 { 0 } else { 1 << x.axis(number)? });
    Ok(Plan::single(Output::like(x), move |dx| {
        let dtype = computed_type([x, &g]);
        let kernel = |block: Block<3>| vectorised!(isa, dtype, propagate(block, logarithm));
        offload::run(Work::Softmax { axes, logarithm }, &[x, &g], &[dx], || {
            ByRow { isa, axes, dtype, totals: 0 }.run([x, &g, dx], &kernel).map(drop)
        })
    }))
}

/// With p as the softmax, that is p·(g − Σp·g), or g − p·Σg for the logarithm.
#[inline(always)]
fn propagate<S: Cpu, F: Float>(simd: S, block: Block<3>, logarithm: bool) {
    let Block { sheets: [x, g, dx], spare, .. } = block;
    let [rows, len] = x.shape();
    let weights = Row::<F>::new(spare.row(0), spare.shape()[1]);
    for row in 0..rows {
        let [x, g, dx] = Row::<F>::each(&[x.row(row), g.row(row), dx.row(row)], len);
        let top = x.greatest(
            simd,
            #[inline(always)]
            |x| x,
        );
        let [total, along] = x.sums(
            simd,
            #[inline(always)]
            |at| {
                let (weight, g) = (exp_or_zero(x.load(simd, at) - top), g.load(simd, at));
                weights.store(at, weight);
                [weight, if logarithm { g } else { weight * g }]
            },
        );
        let (share, mean) = (1.0 / total, along / total);
        for at in positions::<S, F>(len) {
            let (weight, g) = (weights.load(simd, at), g.load(simd, at));
            dx.store(
                at,
                if logarithm { weight.mul_add(-mean, g) } else { weight * share * (g - mean) },
            );
        }
    }
}
