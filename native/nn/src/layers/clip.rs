//! Scales arrays down until their Euclidean norm is within a limit.

use nd4j_array::{DType, Error, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::arguments::{floating_input, input_or_integers, input_or_real, reduced_axes};
use nd4j_ops::custom::{Call, CustomOp, Output, Plan, view_of};
use nd4j_ops::fused::Expr;
use nd4j_ops::reduce::{AxisSet, Op, Reducer};
use nd4j_ops::{Number, fill, planned};

use super::operands::gradient;

pub(super) const NAMED: &[CustomOp] = &[
    planned!("clipbynorm", |call| clip(call, false)),
    planned!("clipbyavgnorm", |call| clip(call, true)),
    planned!("clipbynorm_bp", |call| clip_bp(call, false)),
    planned!("clipbyavgnorm_bp", |call| clip_bp(call, true)),
    planned!("clip_by_global_norm", clip_by_global_norm),
];

/// Above this, a norm or its factor might leave FLOAT's range, so the work is done in DOUBLE.
const HUGE_NORM: f64 = 1e19;

/// The input, the axes of each norm, and the limit. The last two may be the inputs from `first` on.
/// A limit on the `average` applies to the norm divided by the number of elements.
fn operands<'a>(
    call: &Call<'a>,
    first: usize,
    average: bool,
) -> Result<(&'a View<'a>, AxisSet, f64)> {
    let x = floating_input(call, 0, "x")?;
    let axes = reduced_axes(x, &input_or_integers(call, first + 1)?)?;
    let limit = checked(input_or_real(call, first, 0, "the limit")?)?;
    Ok((x, axes, if average { limit * axes.count(x) as f64 } else { limit }))
}

fn checked(limit: f64) -> Result<f64> {
    let refusal = || Error::argument(format_args!("the limit is {limit}, but must be at least 0"));
    (limit >= 0.0).then_some(limit).ok_or_else(refusal)
}

/// The norms, in the type to compute in.
fn norms(isa: Isa, x: &View, axes: AxisSet) -> Result<Scratch> {
    let norms = Expr::of(x).reduced(isa, Op::Norm2, axes)?;
    if Reducer::total(isa, Op::Max, norms.view())? <= HUGE_NORM {
        return Ok(norms);
    }
    let wide = Scratch::new(DType::F64, &norms.view().shape())?;
    Reducer::new(isa, Op::Norm2, axes).of(x, wide.view())?;
    Ok(wide)
}

/// What an array of this norm is multiplied by.
fn factor(norm: Expr, limit: f64) -> Expr {
    norm.gt(limit).select(limit / norm, 1.0)
}

fn clip<'a>(call: &Call<'a>, average: bool) -> Result<Plan<'a>> {
    let (isa, (x, axes, limit)) = (call.isa, operands(call, 1, average)?);
    Ok(Plan::direct(Output::like(x), move |z| {
        let factors = norms(isa, x, axes)?;
        factor(Expr::of(&factors), limit).write(isa, factors.view())?;
        (Expr::of(x) * &factors).write(isa, z)
    }))
}

/// Where the norm is clipped, the part of the gradient that lies along x has no effect.
fn clip_bp<'a>(call: &Call<'a>, average: bool) -> Result<Plan<'a>> {
    let (isa, (x, axes, limit)) = (call.isa, operands(call, 2, average)?);
    let g = gradient(call, 1, &x.shape())?;
    Ok(Plan::direct(Output::like(x), move |dx| {
        let norms = norms(isa, x, axes)?;
        let direction = Expr::of(x) / &norms;
        let along = (&direction * &g).reduced(isa, Op::Sum, axes)?;
        let clipped = (Expr::of(&g) - direction * &along) * (limit / Expr::of(&norms));
        Expr::of(&norms).gt(limit).select(clipped, &g).write(isa, dx)
    }))
}

/// One factor serves all inputs. The last output is their joint norm.
fn clip_by_global_norm<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, inputs, limit) = (call.isa, call.inputs, checked(call.real(0)?)?);
    let like = |index| floating_input(call, index, "an input").map(Output::like);
    let mut outputs = (0..inputs.len()).map(like).collect::<Result<Vec<_>>>()?;
    outputs.push(Output::new(&[], call.input(0)?.dtype()));
    Ok(Plan::new(outputs, move |targets| {
        let mut joint = 0f64;
        for x in inputs {
            joint = joint.hypot(Reducer::total(isa, Op::Norm2, x)?);
        }
        let factor = if joint > limit { limit / joint } else { 1.0 };
        // Only an array, and not a number, makes an expression compute in DOUBLE.
        let mut wide = [factor];
        let factor = match joint > HUGE_NORM {
            true => Expr::of(view_of(&mut wide).index(0, 0)),
            false => Expr::of(factor),
        };
        inputs.iter().zip(targets).try_for_each(|(x, z)| (Expr::of(x) * &factor).write(isa, z))?;
        fill(isa, Number::Real(joint), &targets[inputs.len()])
    }))
}
