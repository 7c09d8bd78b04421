//! `matmul`: NumPy's, with transposes, `alpha` and `beta`.
//!
//! The integer arguments say whether x, y and the result are transposed.

use nd4j_array::{Dims, Error, Result, View, broadcast_dims};

use crate::custom::{Call, CustomOp, Output, outputs};

pub(super) const OP: CustomOp = CustomOp {
    name: "matmul",
    shapes: |call| Ok(vec![Factors::of(call)?.output]),
    run: |call, given| {
        let (Factors { left, right, vectors, output }, [z]) = (Factors::of(call)?, outputs(given)?);
        output.check(z)?;
        if z.is_empty() {
            return Ok(());
        }
        let mut z = z.clone();
        if vectors[1] {
            z = z.repeated(z.rank(), 1);
        }
        if vectors[0] {
            z = z.repeated(z.rank() - 1, 1);
        }
        let (alpha, beta) = (call.real(0).unwrap_or(1.0), call.real(1).unwrap_or(0.0));
        nd4j_linalg::matmul(call.isa, alpha, &left, &right, beta, &z)
    },
};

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
}

fn with_last_axes_exchanged<'a>(view: &View<'a>) -> View<'a> {
    let mut order: Dims = (0..view.rank()).collect();
    order.swap(view.rank() - 2, view.rank() - 1);
    view.permuted(&order)
}
