//! What each op makes of the standard distributions.

use nd4j_array::{DType, Error, Line, Result, Run, Scratch, View, bf16, f16};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::random::{self, Stream};
use nd4j_kernels::{Float, Isa};

use super::blocks::{BLOCK, Block, Fill, tabulate};
use super::offer::{Draw, offer_or};
use crate::{copied, offload};

/// A parameter that is one number, or one for each element of the output.
#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    /// The same for all.
    Shared(f64),
    /// Paired with the output in row-major order.
    Each(&'a View<'a>),
}

/// A distribution, with its parameters and input arrays.
#[derive(Clone, Copy)]
pub enum Law<'a> {
    /// Uniform between two bounds. The greater is left out, even after rounding.
    Uniform(f64, f64),
    /// Normal, with a mean and a standard deviation.
    Normal(Parameter<'a>, f64),
    /// The same, but never more than two deviations from the mean.
    TruncatedNormal(Parameter<'a>, f64),
    /// e to the power of a normal value with this mean and deviation.
    LogNormal(Parameter<'a>, f64),
    /// Exponential, with a rate.
    Exponential(f64),
    /// 1 with this probability, else 0.
    Bernoulli(Parameter<'a>),
    /// Successes in a number of trials of one probability.
    Binomial(f64, Parameter<'a>),
    /// Successes in a number of trials, each of which has its own probability.
    UnequalTrials(f64, &'a View<'a>),
    /// Elements of the first array, in proportion to the weights in the second.
    Choice(&'a View<'a>, &'a View<'a>),
    /// Elements of the second array with this probability, else of the first.
    Merge(&'a View<'a>, &'a View<'a>, f64),
    /// `scale · x + shift`, where x is kept with probability `keep` and is otherwise `dropped`.
    #[allow(missing_docs, reason = "the formula explains the fields")]
    Dropout { x: &'a View<'a>, keep: f64, dropped: f64, scale: f64, shift: f64 },
}

type Standard<F> = fn(Isa, Stream, usize, &mut [F]);

/// One op's destination and source of randomness.
#[derive(Clone, Copy)]
struct Sampler<'a> {
    isa: Isa,
    stream: Stream,
    output: &'a View<'a>,
}

impl Law<'_> {
    /// These need the resolution of `f64`, whatever the output's type.
    pub(super) fn is_discrete(self) -> bool {
        matches!(self, Self::Binomial(..) | Self::UnequalTrials(..) | Self::Choice(..))
    }

    pub(super) fn sample<F: Float>(self, isa: Isa, stream: Stream, output: &View) -> Result<()> {
        let to = Sampler { isa, stream, output };
        let number = F::from_f64;
        match self {
            Self::Uniform(a, b) => {
                let bounds = bounds(a, b, output.dtype())?;
                let [least, limit, most] = bounds.map(number);
                // Unlike `least + u·width`, this cannot overflow.
                to.map(Draw::Uniform(bounds), [None; 2], move |u, _, _| {
                    let value = u * limit + (F::one() - u) * least;
                    let value = if value > most { most } else { value };
                    if value < least { least } else { value }
                })
            }
            Self::Normal(mean, deviation) => {
                to.scaled(Draw::Normal, random::normal::<F>, mean, deviation)
            }
            Self::LogNormal(mean, deviation) => {
                to.scaled(Draw::LogNormal, random::normal::<F>, mean, deviation)
            }
            Self::TruncatedNormal(mean, deviation) => {
                to.scaled(Draw::TruncatedNormal, random::truncated_normal::<F>, mean, deviation)
            }
            Self::Exponential(rate) if rate > 0.0 => {
                let least = Parameter::Shared(0.0);
                to.scaled(Draw::Exponential, random::exponential::<F>, least, 1.0 / rate)
            }
            Self::Exponential(rate) => {
                Err(Error::argument(format_args!("the rate is {rate}, but must be above 0")))
            }
            Self::Bernoulli(chance) => {
                let (shared, each) = chance.split();
                let (draw, shared) = (Draw::Bernoulli(probability(shared)?), number(shared));
                to.map(
                    draw,
                    [each, None],
                    |u, own, _| {
                        if u < shared + own { F::one() } else { F::zero() }
                    },
                )
            }
            Self::Merge(x, y, chance) => {
                let (draw, chance) = (Draw::Merge(probability(chance)?), number(chance));
                to.map(draw, [Some(x), Some(y)], move |u: F, x, y| if u < chance { y } else { x })
            }
            Self::Dropout { x, keep, dropped, scale, shift } => {
                let numbers = [probability(keep)?, dropped, scale, shift];
                let [keep, dropped, scale, shift] = numbers.map(number);
                to.map(Draw::Dropout(numbers), [Some(x), None], move |u, x, _| {
                    scale * if u < keep { x } else { dropped } + shift
                })
            }
            Self::Binomial(trials, chance) => to.binomial(count(trials)?, chance),
            Self::UnequalTrials(trials, chances) => to.unequal_trials(count(trials)?, chances),
            Self::Choice(source, weights) => to.choice(source, weights),
        }
    }
}

impl<'a> Parameter<'a> {
    /// Two terms whose sum is the parameter. An absent array reads as zeros.
    fn split(self) -> (f64, Option<&'a View<'a>>) {
        match self {
            Self::Shared(value) => (value, None),
            Self::Each(values) => (0.0, Some(values)),
        }
    }
}

impl Sampler<'_> {
    /// A device may make the values that `draw` describes. Otherwise `fill` does.
    fn fill<F: Float>(self, draw: Draw, inputs: [Option<&View>; 2], fill: Fill<F>) -> Result<()> {
        let on_host = |inputs: [Option<&View>; 2]| tabulate(self.isa, inputs, self.output, fill);
        offer_or((self.isa, self.stream, draw), inputs, self.output, &on_host)
    }

    /// Applies a formula to each uniform value and the inputs' elements.
    fn map<F: Float>(
        self,
        draw: Draw,
        inputs: [Option<&View>; 2],
        formula: impl Fn(F, F, F) -> F + Sync + Copy,
    ) -> Result<()> {
        self.fill(draw, inputs, &|Block { first, inputs: [x, y], values }| {
            random::uniform(self.isa, self.stream, first, values);
            apply(formula, values, x, y);
        })
    }

    fn scaled<F: Float>(
        self,
        kind: fn([f64; 2]) -> Draw,
        standard: Standard<F>,
        mean: Parameter,
        scale: f64,
    ) -> Result<()> {
        let (shared, each) = mean.split();
        let is_standard = each.is_none() && shared == 0.0 && scale == 1.0;
        let draw = kind([shared, scale]);
        self.fill(draw, [each, None], &|Block { first, inputs, values }| {
            standard(self.isa, self.stream, first, values);
            if !is_standard {
                let [shared, scale] = [shared, scale].map(F::from_f64);
                apply(
                    move |value, own, _| value * scale + (shared + own),
                    values,
                    inputs[0],
                    inputs[1],
                );
            }
            if matches!(draw, Draw::LogNormal(_)) {
                random::exponentiate(self.isa, values);
            }
        })
    }

    /// A copy that the host may read directly.
    fn table(self, values: &View) -> Result<Scratch> {
        offload::on_host("random", &[values], &[], || copied(self.isa, values, DType::F64))
    }

    fn binomial(self, trials: u32, chance: Parameter) -> Result<()> {
        let (shared, each) = chance.split();
        let draw = Draw::Binomial([trials.into(), probability(shared)?]);
        self.fill::<f64>(draw, [each, None], &|Block { first, inputs, values }| {
            let positions = first as u64..self.output.len() as u64;
            for (position, (value, own)) in positions.zip(values.iter_mut().zip(inputs[0])) {
                *value = random::binomial(self.stream.fork(position), trials, shared + own);
            }
        })
    }

    fn unequal_trials(self, trials: u32, chances: &View) -> Result<()> {
        if trials as usize > chances.len() {
            let given = chances.len();
            return Err(Error::argument(format_args!(
                "{trials} trials have {given} probabilities"
            )));
        }
        let chances = self.table(chances)?;
        let chances = doubles(&chances).slice(0, trials as usize);
        (0..chances.len()).try_for_each(|trial| probability(chances.get(trial)).map(drop))?;
        self.fill::<f64>(
            Draw::UnequalTrials,
            [Some(&Line::from(chances).into()), None],
            &|Block { first, values, .. }| {
                let draws = &mut [0.0; BLOCK][..values.len()];
                values.fill(0.0);
                for trial in 0..chances.len() {
                    random::uniform::<f64>(self.isa, self.stream.fork(trial as u64), first, draws);
                    let chance = chances.get(trial);
                    values
                        .iter_mut()
                        .zip(&*draws)
                        .for_each(|(sum, &u)| *sum += f64::from(u < chance));
                }
            },
        )
    }

    fn choice(self, source: &View, weights: &View) -> Result<()> {
        if source.len() != weights.len() || source.is_empty() {
            let (values, weights) = (source.len(), weights.len());
            return Err(Error::argument(format_args!(
                "cannot choose among {values} values with {weights} probabilities"
            )));
        }
        let (source, sums) = (self.table(source)?, self.table(weights)?);
        let (source, sums) = (doubles(&source), doubles(&sums));
        let mut total = 0.0;
        for k in 0..sums.len() {
            let weight = sums.get(k);
            total += weight;
            if weight < 0.0 || !total.is_finite() {
                return Err(Error::argument(format_args!("probability {k} is {weight}")));
            }
            sums.set(k, total);
        }
        let tables = [source, sums].map(|table| View::from(Line::from(table)));
        self.map(Draw::Choice(total), tables.each_ref().map(Some), move |u: f64, _, _| {
            // The first running sum above the draw. If all are zero there is none, and the last wins.
            let (mut low, mut high) = (0, sums.len() - 1);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) =
                    if sums.get(middle) > u * total { (low, middle) } else { (middle + 1, high) };
            }
            source.get(low)
        })
    }
}

/// As arguments, the slices are known not to overlap, so the compiler vectorises this.
fn apply<F: Float>(formula: impl Fn(F, F, F) -> F, values: &mut [F], x: &[F], y: &[F]) {
    for ((value, &x), &y) in values.iter_mut().zip(x).zip(y) {
        *value = formula(*value, x, y);
    }
}

fn doubles(dense: &Scratch) -> Run<'_, f64> {
    dense.view().as_line().expect("a scratch array is evenly spaced").run()
}

fn probability(value: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&value) {
        return Ok(value);
    }
    Err(Error::argument(format_args!("the probability is {value}, but must be from 0 to 1")))
}

fn count(trials: f64) -> Result<u32> {
    if f64::from(trials as u32) == trials {
        return Ok(trials as u32);
    }
    Err(Error::argument(format_args!("{trials} trials are not from 0 to {}", u32::MAX)))
}

/// The lesser bound, the greater, and the last value of the type that is below the greater.
fn bounds(a: f64, b: f64, dtype: DType) -> Result<[f64; 3]> {
    let (least, limit) = (a.min(b), a.max(b));
    // Steps a 16-bit float, which keeps its sign and magnitude apart, towards minus infinity.
    let down = |bits: u16| if bits as i16 > 0 { bits - 1 } else { (bits | 0x8000).wrapping_add(1) };
    let (nearest, next, greatest): (f64, f64, f64) = match dtype {
        DType::F16 => {
            let nearest: f16 = limit.cast();
            (nearest.cast(), f16::from_bits(down(nearest.to_bits())).cast(), f16::MAX.cast())
        }
        DType::Bf16 => {
            let nearest: bf16 = limit.cast();
            (nearest.cast(), bf16::from_bits(down(nearest.to_bits())).cast(), bf16::MAX.cast())
        }
        DType::F32 => ((limit as f32).into(), (limit as f32).next_down().into(), f32::MAX.into()),
        _ => (limit, limit.next_down(), f64::MAX),
    };
    if a.abs() <= greatest && b.abs() <= greatest {
        return Ok([least, limit, if nearest < limit { nearest } else { next }]);
    }
    Err(Error::argument(format_args!("the bounds {a} and {b} are not both finite in {dtype}")))
}
