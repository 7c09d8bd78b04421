//! The adaptive learning rates of t-SNE.

use nd4j_array::Result;

use crate::custom::arguments::{expect_shape, floating_input};
use crate::custom::{Call, Output, Plan};
use crate::fused::Expr;

/// Jacobs' rule: a gain grows while descent keeps its direction, which is when the gradient and the
/// last step differ in sign. Otherwise it shrinks, down to a floor.
pub fn adapt<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, gains) = (call.isa, floating_input(call, 0, "gains")?);
    let (gradient, step) = (floating_input(call, 1, "gradient")?, floating_input(call, 2, "step")?);
    expect_shape("gradient", gradient, &gains.shape())?;
    expect_shape("step", step, &gains.shape())?;
    Ok(Plan::direct(Output::like(gains), move |target| {
        let keeps_direction = Expr::of(gradient).sign().ne(Expr::of(step).sign());
        let gains = Expr::of(gains);
        keeps_direction.select(&gains + 0.2, &gains * 0.8).max(0.01).write(isa, target)
    }))
}
