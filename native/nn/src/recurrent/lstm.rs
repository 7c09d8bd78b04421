//! The arithmetic of an LSTM in one direction, forwards and backwards.
//!
//! With `z` the sum of the bias and the products with the input and the last output:
//!
//! ```text
//! i = gate(zᵢ + pᵢ·c)    f = gate(z_f + p_f·c)    g = cell(z_g)
//! c′ = clip(f·c + i·g)   o = gate(zₒ + pₒ·c′)     h′ = o·output(c′)
//! ```

use nd4j_array::{Error, Result, Sheet, View};
use nd4j_linalg::Matrix;
use nd4j_ops::assign;
use nd4j_ops::fused::Expr;

use super::activation::Activation;
use super::sweep::{Sweep, split};
use super::weights::{Recurrent, multiply, project, write_gradient};
use crate::rows::Rows;
use crate::vectors::pass;

/// What an LSTM does with its sums.
#[derive(Clone, Copy)]
pub struct Cell {
    pub gate: Activation,
    pub cell: Activation,
    pub output: Activation,
    /// The bound on the cell state, which may be infinite.
    pub clip: f64,
    /// Which quarter of the weights' columns belongs to i, f, g and o.
    pub quarters: [usize; 4],
}

impl Cell {
    /// The parts of a row of sums or gates, in the order i, f, g, o.
    fn parts<'m>(&self, matrix: Matrix<'m>) -> [Sheet<'m>; 4] {
        let parts = split::<4>(matrix);
        self.quarters.map(|quarter| parts[quarter])
    }
}

/// [`Cell::clip`] from ND4J's clipping value, in which zero stands for none.
pub fn bound(clip: f64) -> Result<f64> {
    match clip {
        0.0 => Ok(f64::INFINITY),
        0.0.. => Ok(clip),
        _ => Err(Error::argument(format_args!("the cell clip is {clip}, but may not be negative"))),
    }
}

/// The arrays of one direction, or their gradients. A missing one is zero, or is not wanted.
#[derive(Clone)]
pub struct Parameters<'a> {
    pub input_weights: View<'a>,
    pub recurrent_weights: View<'a>,
    pub bias: Option<View<'a>>,
    pub first_output: Option<View<'a>>,
    pub first_cell: Option<View<'a>>,
    /// For i, f and o.
    pub peepholes: Option<View<'a>>,
}

/// One direction whose shapes have been checked.
pub struct Lstm<'a> {
    pub sweep: Sweep<'a>,
    pub cell: Cell,
    pub parameters: Parameters<'a>,
}

/// What the steps computed.
pub struct Tape {
    /// After their activations.
    pub gates: Rows<'static>,
    pub outputs: Rows<'static>,
    pub cells: Rows<'static>,
}

impl Lstm<'_> {
    /// A vector with some values for each unit, or zeros.
    fn vector<'v>(&self, given: &Option<View<'v>>, per_unit: usize) -> Result<Rows<'v>> {
        match given {
            Some(view) => Rows::of(self.sweep.isa, view, self.sweep.dtype),
            None => Rows::zeros(self.sweep.dtype, &[per_unit * self.sweep.units]),
        }
    }

    /// What one unit of one step costs, as [`Sweep::run`] counts.
    fn cost(&self) -> usize {
        self.sweep.units + 64
    }

    /// Runs over inputs of [time, batch, feature]. Outside its window, an example keeps its state.
    pub fn run(&self, x: &Rows) -> Result<Tape> {
        let (Self { sweep, cell, parameters }, Sweep { isa, dtype, steps, .. }) =
            (self, self.sweep);
        let tape = Tape {
            gates: project(isa, x, &parameters.input_weights)?,
            outputs: sweep.states(parameters.first_output.as_ref())?,
            cells: sweep.states(parameters.first_cell.as_ref())?,
        };
        let (bias, peepholes) =
            (self.vector(&parameters.bias, 4)?, self.vector(&parameters.peepholes, 3)?);
        let ([bi, bf, bg, bo], [pi, pf, po]) =
            (cell.parts(bias.matrix()), split(peepholes.matrix()));
        let [gates, outputs, cells] = [&tape.gates, &tape.outputs, &tape.cells].map(Rows::matrix);

        Recurrent::with(isa, &parameters.recurrent_weights, dtype, steps, |weights| {
            sweep.run(self.cost(), &|step| {
                weights.multiply(step.states(outputs)[0], 1.0, step.of(gates))?;
                for (step, takes_part) in step.stretches() {
                    let [i, f, g, o] = cell.parts(step.of(gates));
                    let ([h, next_h], [c, next_c]) = (step.states(outputs), step.states(cells));
                    if !takes_part {
                        pass!(isa, [*h, *c] => [*next_h, *next_c], |state| state);
                        continue;
                    }
                    pass!(
                        isa,
                        [i, f, g, o, *c, bi, bf, bg, bo, pi, pf, po]
                            => [i, f, g, o, *next_c, *next_h],
                        |[i, f, g, o, c, bi, bf, bg, bo, pi, pf, po]| {
                            let i = cell.gate.gate(pi.mul_add(c, i + bi));
                            let f = cell.gate.gate(pf.mul_add(c, f + bf));
                            let g = cell.cell.squash(g + bg);
                            let c = f.mul_add(c, i * g).at_least(-cell.clip).at_most(cell.clip);
                            let o = cell.gate.gate(po.mul_add(c, o + bo));
                            [i, f, g, o, c, o * cell.output.squash(c)]
                        }
                    );
                }
                Ok(())
            })
        })?;
        Ok(tape)
    }

    /// Adds to the gradient of `x`, and writes those of the parameters. What is given are the
    /// gradients of all outputs, of the last output and of the last cell state.
    pub fn differentiate(
        &self,
        [x, dx]: [&Rows; 2],
        [of_outputs, of_last_output, of_last_cell]: [Option<View>; 3],
        targets: &Parameters,
    ) -> Result<()> {
        let (Self { sweep, parameters, .. }, Sweep { isa, dtype, .. }) = (self, self.sweep);
        let state = |given: Option<View>| match given {
            Some(view) => Rows::copy(isa, &view, dtype),
            None => Rows::zeros(dtype, &[sweep.batch, sweep.units]),
        };
        let (tape, dh, dc) = (self.run(x)?, state(of_last_output)?, state(of_last_cell)?);
        let dy = of_outputs.map(|view| Rows::of(isa, &view, dtype)).transpose()?;
        self.run_back(&tape, dy.as_ref().map(Rows::matrix), [dh.matrix(), dc.matrix()])?;

        let dz = &tape.gates;
        multiply(isa, dz.matrix(), &parameters.input_weights.transposed(), 1.0, dx.matrix())?;
        write_gradient(isa, x.view(), dz, &targets.input_weights)?;
        write_gradient(isa, &sweep.before(&tape.outputs), dz, &targets.recurrent_weights)?;
        if let Some(target) = &targets.bias {
            Expr::of(dz.view()).sum_into(isa, target)?;
        }
        if let Some(target) = &targets.peepholes {
            let (before, after) = (sweep.before(&tape.cells), sweep.after(&tape.cells));
            for (k, (gate, cells)) in
                [(0, &before), (1, &before), (3, &after)].into_iter().enumerate()
            {
                let slopes =
                    dz.view().narrow(2, self.cell.quarters[gate] * sweep.units, sweep.units);
                let target = target.narrow(0, k * sweep.units, sweep.units);
                (Expr::of(slopes) * cells).sum_into(isa, &target)?;
            }
        }
        for (gradient, target) in [(dh, &targets.first_output), (dc, &targets.first_cell)] {
            if let Some(target) = target {
                sweep.clear_absent(gradient.view())?;
                assign(isa, gradient.view(), target)?;
            }
        }
        Ok(())
    }

    /// Replaces the gates by the gradients of their sums, and takes `dh` and `dc` from the
    /// gradients of the last states to those of the first.
    fn run_back(&self, tape: &Tape, dy: Option<Matrix>, [dh, dc]: [Matrix; 2]) -> Result<()> {
        let (Self { sweep, cell, parameters }, Sweep { isa, dtype, steps, .. }) =
            (self, self.sweep);
        let (peepholes, zeros) = (self.vector(&parameters.peepholes, 3)?, self.vector(&None, 1)?);
        let ([pi, pf, po], zeros) = (split(peepholes.matrix()), zeros.matrix());
        let (gates, cells) = (tape.gates.matrix(), tape.cells.matrix());

        Recurrent::with(isa, &parameters.recurrent_weights.transposed(), dtype, steps, |weights| {
            sweep.run_back(self.cost(), &|step| {
                for (step, takes_part) in step.stretches() {
                    let [i, f, g, o] = cell.parts(step.of(gates));
                    if !takes_part {
                        pass!(isa, [*zeros] => [i, f, g, o], |[zero]| [zero; 4]);
                        continue;
                    }
                    let ([c, next_c], dy) =
                        (step.states(cells), dy.map_or(zeros, |dy| step.of(dy)));
                    let (dh, dc) = (*step.of_batch(dh), *step.of_batch(dc));
                    pass!(
                        isa,
                        [i, f, g, o, *c, *next_c, *dy, dh, dc, pi, pf, po] => [i, f, g, o, dc, dh],
                        |[i, f, g, o, c, next_c, dy, dh, dc, pi, pf, po]| {
                            let (dh, squashed) = (dh + dy, cell.output.squash(next_c));
                            let dzo = dh * squashed * cell.gate.slope(o);
                            let dc = dc + dh * o * cell.output.slope(squashed) + dzo * po;
                            let dc = next_c.abs().ge(cell.clip).select(0.0, dc);
                            let dzi = dc * g * cell.gate.slope(i);
                            let dzf = dc * c * cell.gate.slope(f);
                            let dzg = dc * i * cell.cell.slope(g);
                            [dzi, dzf, dzg, dzo, dc * f + dzi * pi + dzf * pf, dh.like(0.0)]
                        }
                    );
                }
                weights.multiply(step.of(gates), 1.0, step.of_batch(dh))
            })
        })
    }
}
