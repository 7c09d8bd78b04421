//! The cross-entropies of logits `x` and labels `y`.

use nd4j_array::{DType, Dims, Error, Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::arguments::{check_indices, computed, expect_shape, floating};
use nd4j_ops::custom::{Call, Output, Plan, read_integers, view_of, zeroed};
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::reduce::AxisSet;
use nd4j_ops::{Number, assign, fill};

use super::classes::{Classes, Labels, Summary};
use super::formulas::unless_zero;
use super::weighted::{Loss, Sink, Terms};
use crate::rows::Rows;

/// −y·ln σ(x) − (1 − y)·ln σ(−x), with labels that are smoothed towards a half.
pub fn sigmoid(call: &Call) -> Result<Loss> {
    let smoothing = call.real(0)?;
    Ok(Loss::each(move |x, y| {
        let y = y * (1.0 - smoothing) + 0.5 * smoothing;
        let against = x.gt(0.0).select(1.0 - &y, &y);
        Terms {
            losses: unless_zero(&against, &against * x.abs()) + (-x.abs()).exp().log1p(),
            by_prediction: x.sigmoid() - y,
            by_label: x * (smoothing - 1.0),
        }
    }))
}

/// The same with no smoothing or reduction, and a weight on the first term for each class.
pub fn positively_weighted<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, given, x, y) = (call.isa, call.input(2)?, call.input(1)?, call.input(0)?);
    let output = Output { dtype: floating("the logits", x)?, ..Output::like(y) };
    expect_shape("targets", y, &x.shape())?;
    let weights = match x.shape().last() {
        _ if given.len() == 1 => given.reshaped(&[]),
        Some(&classes) => given.reshaped(&[classes]),
        None => None,
    };
    let weights = weights.ok_or_else(|| {
        let (given, logits) = (given.shape(), x.shape());
        Error::argument(format_args!("weights of shape {given:?} do not fit logits of {logits:?}"))
    })?;
    Ok(Plan::single(output, move |target| {
        let (x, y) = (Expr::of(x), Expr::of(y));
        let tail = (-x.abs()).exp().log1p();
        let (missed, false_alarm) = (&tail - x.min(0.0), &tail + x.max(0.0));
        let (yes, no) = (&y * weights, 1.0 - y);
        (unless_zero(&yes, &yes * missed) + unless_zero(&no, &no * false_alarm)).write(isa, target)
    }))
}

/// −Σ y·ln softmax(x) along the last axis, with labels that are smoothed towards equal shares.
pub fn softmax(call: &Call) -> Result<Loss> {
    let (last, smoothing) = (call.input(0)?.axis(-1)?, call.real(0)?);
    let loss = Loss::across(AxisSet(1 << last), move |isa, operands, sink| {
        softmax_terms(isa, operands, smoothing, sink)
    });
    Ok(Loss { drops_last_axis: true, ..loss })
}

fn softmax_terms(isa: Isa, [x, y]: [&View; 2], smoothing: f64, sink: Sink) -> Result<()> {
    let (scale, shift) = (1.0 - smoothing, smoothing / x.shape()[x.rank() - 1] as f64);
    let classes = Classes::new(isa, x, Some(Labels { values: y, scale, shift }))?;
    let logs = classes.log_probabilities();
    let y = if smoothing == 0.0 { Expr::of(y) } else { Expr::of(y) * scale + shift };
    sink(Terms {
        losses: Expr::of(classes.summary(Summary::CrossEntropy)),
        by_prediction: logs.exp() * classes.summary(Summary::Mass) - y,
        by_label: logs * -scale,
    })
}

/// Logits and labels, and the order of axes that puts their classes last.
fn with_class_axis<'a>(call: &Call<'a>) -> Result<([&'a View<'a>; 2], Dims)> {
    let (y, x) = (call.input(1)?, call.input(0)?);
    floating("the logits", x)?;
    expect_shape("labels", y, &x.shape())?;
    let mut order: Dims = (0..x.rank()).collect();
    order[x.axis(call.integers.first().copied().unwrap_or(-1))?..].rotate_left(1);
    Ok(([x, y], order))
}

/// The softmax cross-entropy along any axis, with no weights.
pub fn along_axis<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, ([x, y], order)) = (call.isa, with_class_axis(call)?);
    let (last, like) = (x.rank() - 1, Output::like(y));
    let (x, y) = (x.permuted(&order), y.permuted(&order));
    let output = Output { shape: x.shape()[..last].into(), dtype: x.dtype(), ..like };
    Ok(Plan::single(output, move |target| {
        if x.is_empty() {
            return fill(isa, Number::Real(0.0), target);
        }
        softmax_terms(isa, [&x, &y], 0.0, &|terms| {
            terms.losses.write(isa, &target.repeated(last, 1))
        })
    }))
}

/// Its gradients by the logits and the labels.
pub fn along_axis_gradients<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, ([x, y], order)) = (call.isa, with_class_axis(call)?);
    let outputs = vec![Output::like(x), Output { dtype: x.dtype(), ..Output::like(y) }];
    Ok(Plan::new(outputs, move |targets| {
        let [x, y, dx, dy] = [x, y, &targets[0], &targets[1]].map(|view| view.permuted(&order));
        softmax_terms(isa, [&x, &y], 0.0, &|terms| {
            write_all(isa, &[(&terms.by_prediction, &dx), (&terms.by_label, &dy)])
        })
    }))
}

/// Class numbers, and logits that have one more axis.
fn with_class_numbers<'a>(call: &Call<'a>) -> Result<[&'a View<'a>; 2]> {
    let (x, labels) = (call.input(1)?, call.input(0)?);
    floating("the logits", x)?;
    expect_shape("labels", labels, &x.shape()[..x.axis(-1)?])?;
    Ok([labels, x])
}

fn read_labels(isa: Isa, labels: &View, x: &View) -> Result<Vec<i64>> {
    let numbers = read_integers(isa, labels)?;
    check_indices(&numbers, x.shape()[labels.rank()]).map_err(|error| error.about("labels"))?;
    Ok(numbers)
}

/// −ln softmax(x) at the class that each label numbers.
pub fn sparse<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, [labels, x]) = (call.isa, with_class_numbers(call)?);
    Ok(Plan::single(Output { dtype: x.dtype(), ..Output::like(labels) }, move |target| {
        let labels = read_labels(isa, labels, x)?;
        let (classes, mut losses) = (Classes::new(isa, x, None)?, zeroed::<f64>(labels.len())?);
        let row = classes.by_row();
        for (k, loss) in losses.iter_mut().enumerate() {
            *loss = 0.0 - row(k).of(labels[k] as usize);
        }
        assign(isa, &view_of(&mut losses), target)
    }))
}

/// Its gradient by the logits.
pub fn sparse_gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    /// Up to here, `f32` tells all class numbers apart.
    const EXACT_IN_SINGLE: usize = 1 << f32::MANTISSA_DIGITS;
    let (isa, [labels, x]) = (call.isa, with_class_numbers(call)?);
    Ok(Plan::single(Output::like(x), move |target| {
        let mut shape = x.shape();
        let count = std::mem::replace(&mut shape[labels.rank()], 1);
        let (mut chosen, mut all) = (read_labels(isa, labels, x)?, zeroed::<i64>(count)?);
        all.iter_mut().zip(0..).for_each(|(slot, class)| *slot = class);
        let dtype = if count <= EXACT_IN_SINGLE { computed(x.dtype()) } else { DType::F64 };
        let chosen = view_of(&mut chosen).reshaped(&shape).expect("each row has a label");
        let (chosen, all) =
            (Rows::of(isa, &chosen, dtype)?, Rows::copy(isa, &view_of(&mut all), dtype)?);
        let classes = Classes::new(isa, x, None)?;
        (classes.log_probabilities().exp() - Expr::of(all.view()).eq(chosen.view()))
            .write(isa, target)
    }))
}
