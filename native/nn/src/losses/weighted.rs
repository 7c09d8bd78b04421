//! The one reducer of the losses that take predictions, weights, labels and a reduction mode.

use nd4j_array::{DType, Dims, Error, Result, Scratch, View, broadcast_dims};
use nd4j_kernels::Isa;
use nd4j_ops::custom::arguments::{computed, expect_shape, floating};
use nd4j_ops::custom::{Call, Output, Plan, read_number, view_of};
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::reduce::{AxisSet, Op, Reducer};
use nd4j_ops::{Number, fill};

/// Unweighted losses, and their derivatives by each prediction and each label.
pub struct Terms<'a> {
    pub losses: Expr<'a>,
    pub by_prediction: Expr<'a>,
    pub by_label: Expr<'a>,
}

/// Takes the terms while the temporary arrays that they read still exist.
pub type Sink<'s> = &'s dyn Fn(Terms) -> Result<()>;

type Formulas = Box<dyn Fn(Isa, [&View; 2], Sink) -> Result<()>>;

/// What one loss function adds to the reducer.
pub struct Loss {
    /// The axes of the predictions that one loss covers. The losses have length one there.
    pub across: AxisSet,
    /// Whether the unreduced result loses its last axis, where that leaves two or more.
    pub drops_last_axis: bool,
    /// From the predictions and the labels, which are not empty.
    pub formulas: Formulas,
}

impl Loss {
    /// One loss for each tensor along some axes.
    pub fn across(
        across: AxisSet,
        formulas: impl Fn(Isa, [&View; 2], Sink) -> Result<()> + 'static,
    ) -> Self {
        Self { across, drops_last_axis: false, formulas: Box::new(formulas) }
    }

    /// One loss for each element.
    pub fn each(terms: impl for<'a> Fn(Expr<'a>, Expr<'a>) -> Terms<'a> + 'static) -> Self {
        Self::across(AxisSet(0), move |_, [p, y], sink| sink(terms(Expr::of(p), Expr::of(y))))
    }
}

/// ND4J's `LossReduce`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Unreduced,
    Sum,
    MeanByWeight,
    MeanByNonZeroWeights,
}

/// The loss, reduced as the call asks.
pub fn loss<'a>(call: &Call<'a>, describe: fn(&Call) -> Result<Loss>) -> Result<Plan<'a>> {
    let problem = Problem::new(call, describe)?;
    Ok(Plan::single(problem.output(), move |target| problem.write_loss(target)))
}

/// Its gradients by the predictions, the weights and the labels.
pub fn gradients<'a>(call: &Call<'a>, describe: fn(&Call) -> Result<Loss>) -> Result<Plan<'a>> {
    let problem = Problem::new(call, describe)?;
    let like = |input| Output { dtype: problem.dtype, ..Output::like(input) };
    let outputs = call.inputs[..3].iter().map(like).collect();
    Ok(Plan::new(outputs, move |targets| problem.write_gradients(targets)))
}

/// A checked call.
struct Problem<'a> {
    isa: Isa,
    loss: Loss,
    mode: Mode,
    dtype: DType,
    predictions: &'a View<'a>,
    labels: &'a View<'a>,
    /// With the rank of the predictions.
    weights: View<'a>,
    /// The shape of the weighted losses.
    shape: Dims,
}

impl<'a> Problem<'a> {
    fn new(call: &Call<'a>, describe: fn(&Call) -> Result<Loss>) -> Result<Self> {
        let (labels, given, predictions) = (call.input(2)?, call.input(1)?, call.input(0)?);
        let dtype = floating("predictions", predictions)?;
        expect_shape("labels", labels, &predictions.shape())?;
        let mode = match call.integer(0)? {
            0 => Mode::Unreduced,
            1 => Mode::Sum,
            2 => Mode::MeanByWeight,
            3 => Mode::MeanByNonZeroWeights,
            other => {
                return Err(Error::argument(format_args!("reduction mode {other} is not 0 to 3")));
            }
        };
        let loss = describe(call)?;
        if loss.across.lengths(predictions).any(|len| len == 0) {
            return Err(Error::argument("the predictions are empty along an axis of the loss"));
        }
        let own = loss.shape_for(predictions);
        let fitted = loss.aligned(given, &own).and_then(|weights| {
            let shape = broadcast_dims(&own, &weights.shape())?;
            // Weights may repeat a loss only along the axes that it covers, and never per class.
            let may_repeat = |k| loss.across.contains(k) && !loss.drops_last_axis;
            let fits = (0..own.len()).all(|k| shape[k] == own[k] || may_repeat(k));
            (fits && weights.broadcast_to(&shape).is_some()).then_some((weights, shape))
        });
        let (weights, shape) = fitted.ok_or_else(|| {
            let given = given.shape();
            Error::argument(format_args!("weights of shape {given:?} do not fit losses of {own:?}"))
        })?;
        Ok(Self { isa: call.isa, loss, mode, dtype, predictions, labels, weights, shape })
    }

    fn output(&self) -> Output {
        let rank = self.shape.len();
        match self.mode {
            Mode::Unreduced => Output {
                shape: self.shape[..rank - usize::from(self.loss.drops_last_axis && rank > 2)]
                    .into(),
                dtype: self.dtype,
                ..Output::like(self.labels)
            },
            _ => Output::new(&[], self.dtype),
        }
    }

    /// What the sum of the weighted losses is divided by. Zero makes every result zero.
    fn divisor(&self) -> Result<f64> {
        if self.shape.contains(&0) {
            return Ok(0.0);
        }
        let op = match self.mode {
            Mode::Unreduced | Mode::Sum => return Ok(1.0),
            Mode::MeanByWeight => Op::Sum,
            Mode::MeanByNonZeroWeights => Op::CountNonZero,
        };
        let total = Reducer::total(self.isa, op, &self.weights)?;
        Ok(total * (self.shape.iter().product::<usize>() / self.weights.len()) as f64)
    }

    fn with_terms(&self, sink: Sink) -> Result<()> {
        (self.loss.formulas)(self.isa, [self.predictions, self.labels], sink)
    }

    fn weighted_sum(&self, losses: &Expr) -> Result<f64> {
        let (terms, factor) = match self.weights.len() {
            1 => (losses.clone(), read_number(&self.weights)?.cast()),
            _ => (losses * &self.weights, 1.0),
        };
        let sum = terms.reduced(self.isa, Op::Sum, AxisSet::ALL)?;
        let mut total = [read_number(sum.view())?.cast::<f64>()];
        if !total[0].is_finite() {
            // A mean may be in FLOAT's range though its sum is not.
            terms.sum_into(self.isa, &view_of(&mut total))?;
        }
        Ok(total[0] * factor)
    }

    fn write_loss(&self, target: &View) -> Result<()> {
        let (isa, divisor) = (self.isa, self.divisor()?);
        if divisor == 0.0 {
            return fill(isa, Number::Real(0.0), target);
        }
        self.with_terms(&|Terms { losses, .. }| match self.mode {
            Mode::Unreduced => (losses * &self.weights).write(isa, &with_ones(target, &self.shape)),
            _ => fill(isa, Number::Real(self.weighted_sum(&losses)? / divisor), target),
        })
    }

    fn write_gradients(&self, targets: &[View]) -> Result<()> {
        let (isa, divisor) = (self.isa, self.divisor()?);
        if divisor == 0.0 {
            return targets.iter().try_for_each(|target| fill(isa, Number::Real(0.0), target));
        }
        // What each loss counts for, with all the weights that repeat it.
        let shares = Scratch::new(computed(self.dtype), &self.loss.shape_for(&self.weights))?;
        (Expr::of(&self.weights) / divisor).sum_into(isa, shares.view())?;
        let by_weight = with_ones(&targets[1], &self.weights.shape());
        self.with_terms(&|Terms { losses, by_prediction, by_label }| {
            let [by_prediction, by_label] = [by_prediction, by_label].map(|slope| slope * &shares);
            write_all(isa, &[(&by_prediction, &targets[0]), (&by_label, &targets[2])])?;
            let excess = match self.mode {
                Mode::MeanByWeight if by_weight.len() == 1 => Expr::of(0.0),
                Mode::MeanByWeight => &losses - self.weighted_sum(&losses)? / divisor,
                _ => losses,
            };
            (excess / divisor).sum_into(isa, &by_weight)
        })
    }
}

impl Loss {
    /// The shape of an array, with length one along the covered axes.
    fn shape_for(&self, array: &View) -> Dims {
        let lengths = array.shape().into_iter().enumerate();
        lengths.map(|(k, len)| if self.across.contains(k) { 1 } else { len }).collect()
    }

    /// The weights with the rank of the losses. They may be one number, or lack the covered axes.
    fn aligned<'a>(&self, weights: &View<'a>, losses: &[usize]) -> Option<View<'a>> {
        let rank = losses.len();
        if weights.len() == 1 {
            return weights.reshaped(&Dims::from_elem(1, rank));
        }
        if self.drops_last_axis && matches!((losses, &*weights.shape()), ([_, 1], [1, _])) {
            return Some(weights.transposed());
        }
        let mut aligned = weights.clone();
        for axis in (0..rank).filter(|&k| self.across.contains(k) && weights.rank() < rank) {
            aligned = (axis <= aligned.rank()).then(|| aligned.repeated(axis, 1))?;
        }
        (aligned.rank() == rank).then_some(aligned)
    }
}

/// A view in a shape that differs from its own only by axes of length one.
fn with_ones<'a>(view: &View<'a>, shape: &[usize]) -> View<'a> {
    view.reshaped(shape).expect("only axes of length one differ")
}
