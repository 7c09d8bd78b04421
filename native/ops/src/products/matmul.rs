//! `matmul`: NumPy's, with transposes, `alpha` and `beta`.
//!
//! The integer arguments say whether x, y and the result are transposed.

use nd4j_array::{Dims, Error, Result, View, broadcast_dims};
use nd4j_kernels::Isa;

use super::{multiply, plan_gradients, with_last_axes_exchanged};
use crate::Arranged;
use crate::custom::{Call, CustomOp, Output, Plan, outputs};

pub(super) const OP: CustomOp = CustomOp {
    name: "matmul",
    shapes: |call| Ok(vec![Factors::of(call)?.output]),
    run: |call, given| {
        let (factors, [z]) = (Factors::of(call)?, outputs(given)?);
        factors.output.check(z)?;
        if z.is_empty() {
            return Ok(());
        }
        let (alpha, beta) = (call.real(0).unwrap_or(1.0), call.real(1).unwrap_or(0.0));
        let z = factors.as_matrices(z);
        multiply(call.isa, alpha, &factors.left, &factors.right, beta, &z)
    },
};

pub(super) fn gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (call, factors) = (*call, Factors::of(call)?);
    plan_gradients(&call, factors.output.clone(), move |gradient, targets| {
        // Each gradient is transposed and extended just as its factor is.
        let wanted = Factors::of(&Call { inputs: targets, ..call })?;
        let (gradient, alpha) = (factors.as_matrices(gradient), call.real(0).unwrap_or(1.0));
        let [left, right] = [&factors.left, &factors.right].map(with_last_axes_exchanged);
        summed_products(call.isa, alpha, &gradient, &right, &wanted.left)?;
        summed_products(call.isa, alpha, &left, &gradient, &wanted.right)
    })
}

/// c = alpha · a · b, summed along the outer axes that `c` lacks or has with length one. Those join
/// the axis that the product sums anyway, so no matrix of partial results is ever stored.
fn summed_products(isa: Isa, alpha: f64, a: &View, b: &View, c: &View) -> Result<()> {
    let outer = |view: &View| Dims::from_slice(&view.shape()[..view.rank() - 2]);
    let batch = broadcast_dims(&outer(a), &outer(b)).expect("the forward product broadcasts them");
    let rank = batch.len();
    let c = (c.rank()..rank + 2).fold(c.clone(), |c, _| c.repeated(0, 1));
    let (kept, summed): (Vec<usize>, Vec<usize>) =
        (0..rank).partition(|&k| c.axes()[k].len == batch[k]);
    if summed.is_empty() {
        return multiply(isa, alpha, a, b, 0.0, &c);
    }
    let (mut shape, order) = (c.shape(), [&kept[..], &[rank], &summed, &[rank + 1]].concat());
    let [a, b] = [a.clone(), with_last_axes_exchanged(b)].map(|factor| {
        let inner = &factor.shape()[factor.rank() - 2..];
        let spread = factor.broadcast_to(&[&batch[..], inner].concat());
        let spread = spread.ok_or_else(|| Error::memory(usize::MAX))?;
        shape[rank] = inner[0];
        shape[rank + 1] = summed.iter().map(|&k| batch[k]).product::<usize>() * inner[1];
        Arranged::reshaped(isa, &spread.permuted(&order), &shape)
    });
    multiply(isa, alpha, a?.view(), &with_last_axes_exchanged(b?.view()), 0.0, &c)
}

/// The two inputs as stacks of matrices that multiply as they stand.
struct Factors<'a> {
    left: View<'a>,
    right: View<'a>,
    /// Whether each was a vector, whose added axis the result lacks.
    vectors: [bool; 2],
    output: Output,
}

impl<'a> Factors<'a> {
    fn of(call: &Call<'a>) -> Result<Self> {
        let (x, y) = (call.input(0)?, call.input(1)?);
        let [turn_x, turn_y, turn_z] =
            [0, 1, 2].map(|i| call.integers.get(i).is_some_and(|&n| n != 0));
        let refusal = || {
            let note = |turned| if turned { " transposed" } else { "" };
            let (x, y) = (x.shape(), y.shape());
            let (x_note, y_note) = (note(turn_x), note(turn_y));
            Error::argument(format_args!("{x:?}{x_note} and {y:?}{y_note} cannot be multiplied"))
        };
        if x.rank() == 0 || y.rank() == 0 {
            return Err(refusal());
        }
        let dtype = super::common_type(x, y)?;
        let sides = if turn_z { [(y, !turn_y), (x, !turn_x)] } else { [(x, turn_x), (y, turn_y)] };
        let vectors = sides.map(|(view, _)| view.rank() == 1);
        let [left, right] = [0, 1].map(|side| match sides[side] {
            (vector, _) if vectors[side] => vector.repeated(side, 1),
            (matrices, true) => with_last_axes_exchanged(matrices),
            (matrices, false) => matrices.clone(),
        });

        let (left_shape, right_shape) = (left.shape(), right.shape());
        let (left_outer, &[rows, terms]) = left_shape.split_last_chunk().expect("it has two axes");
        let (right_outer, &[depth, columns]) = right_shape.split_last_chunk().expect("so has this");
        let mut shape = broadcast_dims(left_outer, right_outer)
            .filter(|_| terms == depth)
            .ok_or_else(refusal)?;
        shape.extend((!vectors[0]).then_some(rows));
        shape.extend((!vectors[1]).then_some(columns));
        // ND4J gives order 'f' if either input has it.
        let column_major = [x, y].iter().any(|&v| Output::like(v).column_major);
        Ok(Self { left, right, vectors, output: Output { shape, dtype, column_major } })
    }

    /// An array of the result's shape, with the axes that a vector took away.
    fn as_matrices<'z>(&self, z: &View<'z>) -> View<'z> {
        let z = if self.vectors[1] { z.repeated(z.rank(), 1) } else { z.clone() };
        if self.vectors[0] { z.repeated(z.rank() - 1, 1) } else { z }
    }
}
