//! One step of each optimiser.
//!
//! An updater takes a gradient and up to three arrays of state, and gives the amount to subtract
//! from the parameters and the new state. `rules` has the formulas, `driver` runs one over any
//! views in a single pass, and `precision` keeps tiny values from slowing or spoiling it.

mod driver;
mod precision;
mod rules;

use nd4j_array::{Error, Result};
use nd4j_ops::custom::arguments::{floating_input, input_or_real, mismatch};
use nd4j_ops::custom::{Call, CustomOp, Output, Plan};
use nd4j_ops::elementwise::{Op, Pairing, apply, apply_with_number};
use nd4j_ops::offload::{self, Step, Work};
use nd4j_ops::{Number, formula, planned};
use smallvec::SmallVec;

use self::rules::*;

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("sgd_updater", sgd),
    planned!("apply_sgd", apply_sgd),
    planned!("nesterovs_updater", update::<Nesterov>, run_in_place),
    planned!("ada_grad_updater", update::<AdaGrad>, run_in_place),
    planned!("rms_prop_updater", update::<RmsProp>, run_in_place),
    planned!("ada_delta_updater", update::<AdaDelta>, run_in_place),
    planned!("adam_updater", update::<Adam>, run_in_place),
    planned!("ada_max_updater", update::<AdaMax>, run_in_place),
    planned!("nadam_updater", update::<Nadam>, run_in_place),
    planned!("ams_grad_updater", update::<AmsGrad>, run_in_place),
    planned!("adabelief_updater", update::<AdaBelief>, run_in_place),
];

fn sgd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, gradient) = (call.isa, floating_input(call, 0, "the gradient")?);
    let rate = Number::Real(input_or_real(call, 1, 0, Parameter::Rate.name())?);
    Ok(Plan::direct(Output::like(gradient), move |update| {
        apply_with_number(isa, formula!("multiply").into(), gradient, rate, update)
    }))
}

fn apply_sgd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, parameters) = (call.isa, floating_input(call, 0, "the parameters")?);
    let gradient = floating_input(call, 1, "the gradient")?;
    if !gradient.same_shape(parameters) {
        return Err(mismatch(gradient, parameters).about("the gradient"));
    }
    let constants = [-input_or_real(call, 2, 0, Parameter::Rate.name())?, 0.0];
    Ok(Plan::direct(Output::like(parameters), move |target| {
        let descend = Op { constants, ..formula!("axpy").into() };
        apply(isa, descend, gradient, parameters, Pairing::Broadcast, target)
    }))
}

fn update<'a, R: Rule>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, gradient) = (call.isa, floating_input(call, 0, "the gradient")?);
    for index in 1..=R::STATES {
        let state = floating_input(call, index, "the state")?;
        if !state.same_shape(gradient) {
            return Err(mismatch(state, gradient).about("the state"));
        }
    }
    let arrays = &call.inputs[..=R::STATES];
    let mut settings = read_settings(call, arrays.len(), R::PARAMETERS)?;
    settings.rate = R::corrected_rate(&settings);
    let resolutions = arrays[1..].iter().map(|state| precision::resolution(state.dtype()));
    settings.resolution = resolutions.fold(0.0, f64::max);
    Ok(Plan::new(arrays.iter().map(Output::like).collect(), move |targets| {
        let [old, new] = [arrays, targets].map(SmallVec::<[_; 1 + MOST_STATES]>::from_iter);
        offload::run(Work::Update(R::NAME, settings), &old, &new, || {
            driver::run(isa, driver::kernels::<R>(), settings, arrays, targets);
            Ok(())
        })
    }))
}

/// The parameters are the inputs from `first` on, or else the real arguments.
fn read_settings(call: &Call, first: usize, parameters: &[Parameter]) -> Result<Step> {
    let iteration = call.integers.first().copied().unwrap_or(0);
    if iteration < 0 {
        return Err(Error::argument(format_args!("the iteration, {iteration}, is negative")));
    }
    let mut settings = Step { steps: iteration as f64 + 1.0, ..Step::default() };
    for (k, parameter) in parameters.iter().enumerate() {
        *parameter.slot_in(&mut settings) = input_or_real(call, first + k, k, parameter.name())?;
    }
    Ok(settings)
}
