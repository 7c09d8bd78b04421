//! The losses that need no logits, each with its derivatives. `p` is a prediction and `y` a label.

use std::f64::consts::TAU;

use nd4j_array::{Error, Result, Scratch};
use nd4j_ops::custom::arguments::{computed, floating};
use nd4j_ops::custom::{Call, Output, Plan};
use nd4j_ops::fused::Expr;
use nd4j_ops::reduce::{AxisSet, Op, Reducer};
use nd4j_ops::{Number, fill};

use super::weighted::{Loss, Terms};

/// For a loss that depends on p − y alone.
fn of_difference<'a>(losses: Expr<'a>, slope: Expr<'a>) -> Terms<'a> {
    Terms { losses, by_label: -&slope, by_prediction: slope }
}

/// |p − y|.
pub fn absolute_difference(_: &Call) -> Result<Loss> {
    Ok(Loss::each(|p, y| {
        let error = p - y;
        of_difference(error.abs(), error.sign())
    }))
}

/// (p − y)².
pub fn squared_error(_: &Call) -> Result<Loss> {
    Ok(Loss::each(|p, y| {
        let error = p - y;
        of_difference(error.square(), error * 2.0)
    }))
}

/// Half the squared error up to delta, and its tangent from there on.
pub fn huber(call: &Call) -> Result<Loss> {
    let delta = call.real(0)?;
    if delta < 0.0 {
        return Err(Error::argument(format_args!("delta is {delta}, but may not be negative")));
    }
    Ok(Loss::each(move |p, y| {
        let error = p - y;
        let slope = error.max(-delta).min(delta);
        of_difference(&slope * (error - &slope * 0.5), slope)
    }))
}

/// max(0, 1 − (2y − 1)·p).
pub fn hinge(_: &Call) -> Result<Loss> {
    Ok(Loss::each(|p, y| {
        let opposite = 1.0 - y * 2.0;
        let losses = (&opposite * &p + 1.0).max(0.0);
        let is_active = losses.sign();
        Terms { by_prediction: opposite * &is_active, by_label: p * -2.0 * is_active, losses }
    }))
}

/// −y·ln(p + ε) − (1 − y)·ln(1 − p + ε).
pub fn log(call: &Call) -> Result<Loss> {
    let epsilon = call.real(0)?;
    Ok(Loss::each(move |p, y| {
        // Added last, a small epsilon is not lost to the rounding of 1 + ε.
        let (yes, no) = (&p + epsilon, 1.0 - p + epsilon);
        let (log_yes, log_no, rest) = (yes.log(), no.log(), 1.0 - &y);
        Terms {
            losses: -(unless_zero(&y, &y * &log_yes) + unless_zero(&rest, &rest * &log_no)),
            by_prediction: unless_zero(&rest, &rest / no) - unless_zero(&y, &y / yes),
            by_label: log_no - log_yes,
        }
    }))
}

/// A term that vanishes with its label, even where its other factor is infinite.
pub fn unless_zero<'a>(label: &Expr<'a>, term: Expr<'a>) -> Expr<'a> {
    label.select(term, 0.0)
}

/// eᵖ − y·p. The full loss adds Stirling's approximation of ln y!, which is taken as 0 for y = 0.
pub fn log_poisson(call: &Call) -> Result<Loss> {
    let is_full = call.integers.get(1).is_some_and(|&full| full != 0);
    Ok(Loss::each(move |p, y| {
        let rate = p.exp();
        let (mut losses, mut by_label) = (&rate - unless_zero(&y, &y * &p), -p);
        if is_full {
            let log = y.log();
            losses = losses + unless_zero(&y, (&y + 0.5) * &log - &y + 0.5 * TAU.ln());
            by_label = by_label + unless_zero(&y, log + 0.5 / &y);
        }
        Terms { losses, by_prediction: rate - y, by_label }
    }))
}

/// 1 − Σ p·y along an axis, on which both are taken to have unit length.
pub fn cosine_distance(call: &Call) -> Result<Loss> {
    let axis = call.input(0)?.axis(call.integer(1)?)?;
    let along = AxisSet(1 << axis);
    Ok(Loss::across(along, move |isa, [p, y], sink| {
        let mut shape = p.shape();
        shape[axis] = 1;
        let cosines = Scratch::new(computed(p.dtype()), &shape)?;
        Reducer::new(isa, Op::Dot, along).of_pair(p, y, cosines.view())?;
        let (by_prediction, by_label) = (-Expr::of(y), -Expr::of(p));
        sink(Terms { losses: 1.0 - Expr::of(&cosines), by_prediction, by_label })
    }))
}

/// The squared differences between an example's errors, summed over ordered pairs and divided by
/// the number of unordered ones. That is four times their sample variance, which does not cancel.
pub fn pairwise_squared_error(_: &Call) -> Result<Loss> {
    const EXAMPLE: AxisSet = AxisSet(!1);
    Ok(Loss::across(EXAMPLE, |isa, [p, y], sink| {
        let scale = 4.0 / (EXAMPLE.count(p) - 1).max(1) as f64;
        let errors = Expr::of(p) - y;
        let means = errors.reduced(isa, Op::Mean, EXAMPLE)?;
        let deviations = errors - &means;
        let squares = deviations.reduced(isa, Op::SquaredNorm, EXAMPLE)?;
        sink(of_difference(Expr::of(&squares) * scale, deviations * (2.0 * scale)))
    }))
}

/// Half the sum of squares.
pub fn l2<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    Ok(Plan::single(Output::new(&[], floating("the input", x)?), move |target| {
        fill(isa, Number::Real(Reducer::total(isa, Op::SquaredNorm, x)? / 2.0), target)
    }))
}
