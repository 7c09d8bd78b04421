//! The random ops that ND4J calls by name. The first input of each holds the output's shape.

use nd4j_array::{DType, Dims, Error, MAX_RANK, Result, View};

use super::Parameter::Shared;
use super::{Law, Stream, sample};
use crate::custom::{Call, CustomOp, Output, outputs, read_integers, read_number};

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
            let dtype = call.integers.first().map(|&code| DType::from_code(code as i32));
            shapes(&Call { dtypes: &[dtype.unwrap_or(Ok(DType::F32))?], ..*call })
        },
        run: |call, given| {
            let random = call.integers.get(1).map_or(call.random, |&seed| [seed as u64, 0]);
            run(&Call { random, ..*call }, Law::Uniform(bound(call, 0)?, bound(call, 1)?), given)
        },
    },
];

/// A bound is an input after the shape, or else an argument.
fn bound(call: &Call, which: usize) -> Result<f64> {
    match call.inputs.get(1 + which) {
        Some(input) => Ok(read_number(input)?.cast()),
        None => call.real(which),
    }
}

fn shapes(call: &Call) -> Result<Vec<Output>> {
    let sizes = call.input(0)?;
    if sizes.len() > MAX_RANK {
        return Err(Error::argument(format_args!("rank {} is above {MAX_RANK}", sizes.len())));
    }
    let sizes = read_integers(call.isa, sizes)?;
    let shape: Option<Dims> = sizes.iter().map(|&size| usize::try_from(size).ok()).collect();
    let shape = shape.ok_or_else(|| Error::argument(format_args!("{sizes:?} is not a shape")))?;
    Ok(vec![Output::new(&shape, call.dtypes.first().copied().unwrap_or(call.default_float))])
}

fn run(call: &Call, law: Law, given: &[View]) -> Result<()> {
    let [output] = outputs(given)?;
    shapes(call)?[0].check_shape(output)?;
    sample(call.isa, Stream::new(call.random[0], call.random[1]), law, output)
}
