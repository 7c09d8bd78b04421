//! The random ops that ND4J calls by name. The first input of a distribution holds a shape.

use nd4j_array::{DType, Result, View, broadcast_dims};

use super::Parameter::Shared;
use super::blocks::{Block, tabulate};
use super::draws::Draws;
use super::{Law, Stream, sample, selection};
use crate::custom::arguments::{dtype, input_or_real, mismatch, read_shape};
use crate::custom::{Call, CustomOp, Output, Plan, outputs, planned};

pub(crate) const NAMED: &[CustomOp] = &[
    CustomOp {
        name: "random_exponential",
        shapes,
        run: |call, given| run(call, Law::Exponential(call.real(0)?), given),
    },
    CustomOp {
        name: "random_bernoulli",
        shapes,
        run: |call, given| run(call, Law::Bernoulli(Shared(call.real(0)?)), given),
    },
    CustomOp {
        name: "randomnormal",
        shapes,
        run: |call, given| run(call, Law::Normal(Shared(call.real(0)?), call.real(1)?), given),
    },
    // Its integer arguments, both optional, are the type and a seed of its own.
    CustomOp {
        name: "randomuniform",
        shapes: |call| {
            let dtype = call.integers.first().map(|&code| dtype(code));
            shapes(&Call { dtypes: dtype.transpose()?.as_slice(), ..*call })
        },
        run: |call, given| {
            let random = call.integers.get(1).map_or(call.random, |&seed| [seed as u64, 0]);
            let bound = |k: usize| input_or_real(call, 1 + k, k, "a bound");
            run(&Call { random, ..*call }, Law::Uniform(bound(0)?, bound(1)?), given)
        },
    },
    planned!("random_gamma", gamma),
    planned!("random_poisson", poisson),
    planned!("random_crop", selection::crop),
    planned!("random_shuffle", selection::shuffle),
];

/// The inputs after the shape are the distribution's own shape, and optionally its rate.
fn gamma<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let has_rate = call.inputs.len() > 2;
    for_each_parameter(
        call,
        [Some(call.input(1)?), call.inputs.get(2)],
        move |draws, [shape, rate]| {
            let rate = if has_rate { rate } else { 1.0 };
            if rate > 0.0 { draws.gamma(shape) / rate } else { f64::NAN }
        },
    )
}

fn poisson<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    for_each_parameter(call, [Some(call.input(1)?), None], |draws, [mean, _]| draws.poisson(mean))
}

/// The output has the shape that was asked for, followed by that of the parameters. As in ND4J, a
/// call with a seed argument gives the same values until the generator gets another seed.
fn for_each_parameter<'a>(
    call: &Call<'a>,
    parameters: [Option<&'a View<'a>>; 2],
    draw: impl Fn(&mut Draws, [f64; 2]) -> f64 + Sync + 'a,
) -> Result<Plan<'a>> {
    let (isa, first) = (call.isa, call.input(1)?);
    let last = parameters[1].unwrap_or(first);
    let each =
        broadcast_dims(&first.shape(), &last.shape()).ok_or_else(|| mismatch(first, last))?;
    let mut output = output(call, first.dtype())?;
    output.shape.extend(each);
    let stream = match call.integers.first() {
        Some(&seed) => Stream::new(call.random[0], u64::MAX).fork(seed as u64),
        None => stream(call),
    };
    Ok(Plan::single(output, move |z| {
        let spread = parameters.map(|parameter| parameter?.broadcast_to(&z.shape()));
        tabulate::<f64>(isa, spread.each_ref().map(Option::as_ref), z, &|block| {
            let Block { first, inputs: [a, b], values } = block;
            for (i, value) in values.iter_mut().enumerate().take(z.len() - first) {
                *value = draw(&mut Draws::new(stream.fork((first + i) as u64)), [a[i], b[i]]);
            }
        })
    }))
}

pub(super) fn stream(call: &Call) -> Stream {
    Stream::new(call.random[0], call.random[1])
}

/// As in ND4J, the default floating type has no say.
fn shapes(call: &Call) -> Result<Vec<Output>> {
    Ok(vec![output(call, DType::F32)?])
}

fn output(call: &Call, unless_asked: DType) -> Result<Output> {
    let shape = read_shape(call.isa, call.input(0)?)?;
    Ok(Output::new(&shape, call.dtypes.first().copied().unwrap_or(unless_asked)))
}

fn run(call: &Call, law: Law, given: &[View]) -> Result<()> {
    let [output] = outputs(given)?;
    shapes(call)?[0].check_shape(output)?;
    sample(call.isa, stream(call), law, output)
}
