//! The simple recurrent unit (Lei et al., 2017), whose steps need no product.
//!
//! ```text
//! f = σ(x·W_f + b_f)    r = σ(x·Wᵣ + bᵣ)    c′ = f·c + (1 − f)·(x·W)    h = r·tanh c′ + (1 − r)·x
//! ```

use nd4j_array::{Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::assign;
use nd4j_ops::custom::arguments::{computed, expect_shape, floating, length, lengths};
use nd4j_ops::custom::{Call, Output, Plan};
use nd4j_ops::fused::Expr;

use super::sweep::{Format, Sweep, split};
use super::weights::project;
use crate::rows::Rows;
use crate::vectors::pass;

/// What one unit of one step costs, as [`Sweep::run`] counts.
const COST: usize = 48;

/// h and c at every step of [batch, feature, time]. A mask, if there is one, multiplies the input.
pub fn layer<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, first, mask) = (call.isa, call.input(3)?, call.inputs.get(4));
    let [x, weights, bias] = [0, 1, 2].map(|k| &call.inputs[k]);
    let (dtype, [batch, units, _]) = (floating("x", x)?, lengths("x", x)?);
    expect_shape("the weight array", weights, &[length(units.checked_mul(3))?, units])?;
    expect_shape("the bias", bias, &[2 * units])?;
    expect_shape("the first cell state", first, &[batch, units])?;
    mask.map_or(Ok(()), |mask| expect_shape("the mask", mask, &[batch, units]))?;

    Ok(Plan::new(vec![Output::like(x); 2], move |targets| {
        let x = Rows::copy(isa, &Format::NST.time_major(x), computed(dtype))?;
        mask.map_or(Ok(()), |mask| (Expr::of(x.view()) * mask).write(isa, x.view()))?;
        let targets = [0, 1].map(|k| Format::NST.time_major(&targets[k]));
        run(isa, &x, [first, &weights.transposed(), bias], targets)
    }))
}

/// h and c after one step.
pub fn cell<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, bias) = (call.isa, call.input(3)?);
    let [x, first, weights] = [0, 1, 2].map(|k| &call.inputs[k]);
    let (dtype, [batch, units]) = (floating("the last cell state", first)?, lengths("x", x)?);
    expect_shape("the last cell state", first, &[batch, units])?;
    expect_shape("the weight array", weights, &[units, length(units.checked_mul(3))?])?;
    expect_shape("the bias", bias, &[2 * units])?;

    Ok(Plan::new(vec![Output::like(first); 2], move |targets| {
        let x = Rows::of(isa, &x.repeated(0, 1), computed(dtype))?;
        run(isa, &x, [first, weights, bias], [0, 1].map(|k| targets[k].repeated(0, 1)))
    }))
}

fn run(isa: Isa, x: &Rows, [first, weights, bias]: [&View; 3], targets: [View; 2]) -> Result<()> {
    let sweep = Sweep::new(isa, x.view().dtype(), lengths("x", x.view())?);
    let (sums, cells) = (project(isa, x, weights)?, sweep.states(Some(first))?);
    let bias = Rows::of(isa, bias, sweep.dtype)?;
    let ([bf, br], [x, all_sums, all_cells]) =
        (split(bias.matrix()), [x, &sums, &cells].map(Rows::matrix));
    // Each output takes the place of its first sum.
    sweep.run(COST, &|step| {
        let ([z, f, r], [c, next_c]) = (split(step.of(all_sums)), step.states(all_cells));
        pass!(isa, [*step.of(x), z, f, r, bf, br, *c] => [z, *next_c], |[x, z, f, r, bf, br, c]| {
            let (f, r) = ((f + bf).sigmoid(), (r + br).sigmoid());
            let c = f.mul_add(c, (1.0 - f) * z);
            [r.mul_add(c.tanh(), (1.0 - r) * x), c]
        });
        Ok(())
    })?;
    assign(isa, &sums.view().narrow(2, 0, sweep.units), &targets[0])?;
    assign(isa, &sweep.after(&cells), &targets[1])
}
