//! Ops that only pass values along the edges of a graph.

use nd4j_array::Result;

use crate::custom::{Call, CustomOp, Output, Plan, planned, read_number};
use crate::{Number, assign, fill};

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("enter", pass_on),
    planned!("identity_n", pass_on),
    planned!("stop_gradient", pass_on),
    planned!("switch", switch),
];

/// Each output is a copy of an input.
fn pass_on<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    call.input(0)?;
    let (isa, inputs) = (call.isa, call.inputs);
    Ok(Plan::new(inputs.iter().map(Output::like).collect(), move |targets| {
        inputs.iter().zip(targets).try_for_each(|(input, target)| assign(isa, input, target))
    }))
}

/// The first input goes to output 1 if the second is true, else to output 0. The other gets zeros.
fn switch<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, value) = (call.isa, call.input(0)?);
    let predicate = read_number(call.input(1)?).map_err(|e| e.about("the predicate"))?;
    let taken = usize::from(predicate.cast::<f64>() != 0.0);
    Ok(Plan::new(vec![Output::like(value); 2], move |targets| {
        fill(isa, Number::Integer(0), &targets[1 - taken])?;
        assign(isa, value, &targets[taken])
    }))
}
