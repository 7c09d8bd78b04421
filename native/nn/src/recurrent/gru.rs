//! The gated recurrent unit. With `r` and `u` the sigmoids of their sums:
//!
//! ```text
//! layer: c = tanh(x·W + r·(h·U) + b)    cell: c = tanh(x·W + (r·h)·U + b)    h′ = u·h + (1 − u)·c
//! ```

use nd4j_array::{Result, View};
use nd4j_ops::assign;
use nd4j_ops::custom::arguments::{computed, expect_shape, floating, length, lengths};
use nd4j_ops::custom::{Call, Output, Plan};
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::gradients::incoming;

use super::sweep::{Sweep, split};
use super::weights::{Recurrent, project, write_gradient};
use crate::rows::Rows;
use crate::vectors::pass;

/// The output of every step.
pub fn layer<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let gru = Gru::new(call)?;
    let Sweep { isa, steps, batch, units, .. } = gru.sweep;
    let output = Output { shape: [steps, batch, units][..].into(), ..Output::like(gru.first) };
    Ok(Plan::single(output, move |target| {
        let tape = gru.run(&Rows::of(isa, gru.x, gru.sweep.dtype)?, false)?;
        assign(isa, &gru.sweep.after(&tape.outputs), target)
    }))
}

/// The gradient of each of its inputs.
pub fn gradients<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (given, gru) = (call.input(5)?, Gru::new(call)?);
    let Sweep { steps, batch, units, .. } = gru.sweep;
    let given = incoming(given, &[steps, batch, units])?;
    let like = |input| Output { dtype: gru.first.dtype(), ..Output::like(input) };
    let outputs = call.inputs[..5].iter().map(like).collect();
    Ok(Plan::new(outputs, move |targets| gru.differentiate(&given, targets)))
}

/// A layer whose shapes have been checked. Its weights' columns are in the order r, u, c.
struct Gru<'a> {
    sweep: Sweep<'a>,
    x: &'a View<'a>,
    first: &'a View<'a>,
    input_weights: &'a View<'a>,
    recurrent_weights: &'a View<'a>,
    bias: &'a View<'a>,
}

struct Tape {
    /// After their activations.
    gates: Rows<'static>,
    /// The products with the recurrent weights.
    recalled: Rows<'static>,
    outputs: Rows<'static>,
}

impl<'a> Gru<'a> {
    fn new(call: &Call<'a>) -> Result<Self> {
        call.input(4)?;
        let [x, first, input_weights, recurrent_weights, bias] =
            [0, 1, 2, 3, 4].map(|k| &call.inputs[k]);
        let dtype = computed(floating("the first output", first)?);
        let ([steps, batch, features], [_, units]) =
            (lengths("x", x)?, lengths("the first output", first)?);
        let sums = length(units.checked_mul(3))?;
        expect_shape("the first output", first, &[batch, units])?;
        expect_shape("the input weight array", input_weights, &[features, sums])?;
        expect_shape("the recurrent weight array", recurrent_weights, &[units, sums])?;
        expect_shape("the bias", bias, &[sums])?;
        let sweep = Sweep::new(call.isa, dtype, [steps, batch, units]);
        Ok(Self { sweep, x, first, input_weights, recurrent_weights, bias })
    }

    /// What one unit of one step costs, as [`Sweep::run`] counts.
    fn cost(&self) -> usize {
        self.sweep.units + 48
    }

    /// Only the gradient needs the recurrent products of more than one step.
    fn run(&self, x: &Rows, keeps_all: bool) -> Result<Tape> {
        let Sweep { isa, dtype, steps, batch, units, .. } = self.sweep;
        let tape = Tape {
            gates: project(isa, x, self.input_weights)?,
            recalled: Rows::zeros(dtype, &[if keeps_all { steps } else { 1 }, batch, 3 * units])?,
            outputs: self.sweep.states(Some(self.first))?,
        };
        let bias = Rows::of(isa, self.bias, dtype)?;
        let [br, bu, bc] = split(bias.matrix());
        let [gates, recalled, outputs] =
            [&tape.gates, &tape.recalled, &tape.outputs].map(Rows::matrix);

        Recurrent::with(isa, self.recurrent_weights, dtype, steps, |weights| {
            self.sweep.run(self.cost(), &|step| {
                let [h, next_h] = step.states(outputs);
                let recalled = if keeps_all { step.of(recalled) } else { step.of_batch(recalled) };
                weights.multiply(h, 0.0, recalled)?;
                let ([r, u, c], [hr, hu, hc]) = (split(step.of(gates)), split(recalled));
                pass!(
                    isa,
                    [r, u, c, hr, hu, hc, br, bu, bc, *h] => [r, u, c, *next_h],
                    |[r, u, c, hr, hu, hc, br, bu, bc, h]| {
                        let (r, u) = ((r + hr + br).sigmoid(), (u + hu + bu).sigmoid());
                        let c = r.mul_add(hc, c + bc).tanh();
                        [r, u, c, u.mul_add(h, (1.0 - u) * c)]
                    }
                );
                Ok(())
            })
        })?;
        Ok(tape)
    }

    fn differentiate(&self, given: &View, targets: &[View]) -> Result<()> {
        let Sweep { isa, dtype, steps, batch, units, .. } = self.sweep;
        let (x, given) = (Rows::of(isa, self.x, dtype)?, Rows::of(isa, given, dtype)?);
        let (tape, carried) = (self.run(&x, true)?, Rows::zeros(dtype, &[batch, units])?);
        let [gates, recalled, outputs, dy, dh] =
            [&tape.gates, &tape.recalled, &tape.outputs, &given, &carried].map(Rows::matrix);

        // The gates and the recurrent products are replaced by the gradients of the two products.
        Recurrent::with(isa, &self.recurrent_weights.transposed(), dtype, steps, |weights| {
            self.sweep.run_back(self.cost(), &|step| {
                let ([r, u, c], [hr, hu, hc]) = (split(step.of(gates)), split(step.of(recalled)));
                let ([h, _], dh) = (step.states(outputs), step.of_batch(dh));
                pass!(
                    isa,
                    [r, u, c, hc, *h, *step.of(dy), *dh] => [r, u, c, hr, hu, hc, *dh],
                    |[r, u, c, hc, h, dy, dh]| {
                        let dh = dh + dy;
                        let dzc = dh * (1.0 - u) * (1.0 - c) * (1.0 + c);
                        let dzr = dzc * hc * r * (1.0 - r);
                        let dzu = dh * (h - c) * u * (1.0 - u);
                        [dzr, dzu, dzc, dzr, dzu, dzc * r, dh * u]
                    }
                );
                weights.multiply(step.of(recalled), 1.0, dh)
            })
        })?;
        let dx = project(isa, &tape.gates, &self.input_weights.transposed())?;
        assign(isa, dx.view(), &targets[0])?;
        assign(isa, carried.view(), &targets[1])?;
        write_gradient(isa, x.view(), &tape.gates, &targets[2])?;
        write_gradient(isa, &self.sweep.before(&tape.outputs), &tape.recalled, &targets[3])?;
        Expr::of(tape.gates.view()).sum_into(isa, &targets[4])
    }
}

/// One step, with the outputs r, u, c and h′.
pub fn cell<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    call.input(5)?;
    let [x, h, gate_weights, weights, gate_bias, bias] =
        [0, 1, 2, 3, 4, 5].map(|k| &call.inputs[k]);
    let (isa, dtype) = (call.isa, floating("x", x)?);
    let ([batch, features], [_, units]) = (lengths("x", x)?, lengths("the last output", h)?);
    expect_shape("the last output", h, &[batch, units])?;
    expect_shape("the weight array of the gates", gate_weights, &[features + units, 2 * units])?;
    expect_shape("the weight array of the cell", weights, &[features + units, units])?;
    expect_shape("the bias of the gates", gate_bias, &[2 * units])?;
    expect_shape("the bias of the cell", bias, &[units])?;

    Ok(Plan::new(vec![Output { dtype, ..Output::like(h) }; 4], move |targets| {
        let dtype = computed(dtype);
        let joined = Rows::zeros(dtype, &[batch, features + units])?;
        let recalled = joined.view().narrow(1, features, units);
        assign(isa, x, &joined.view().narrow(1, 0, features))?;
        assign(isa, h, &recalled)?;
        let gates = project(isa, &joined, gate_weights)?;
        (Expr::of(gates.view()) + gate_bias).sigmoid().write(isa, gates.view())?;
        let [r, u] = [0, units].map(|start| Expr::of(gates.view().narrow(1, start, units)));
        (&r * h).write(isa, &recalled)?;
        let sums = project(isa, &joined, weights)?;
        let c = (Expr::of(sums.view()) + bias).tanh();
        let next = &u * h + (1.0 - &u) * &c;
        write_all(isa, &[&r, &u, &c, &next].into_iter().zip(targets).collect::<Vec<_>>())
    }))
}
