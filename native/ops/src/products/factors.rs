//! Factorisations of each matrix in a stack.

use nd4j_array::{Error, Result, Scratch, View};
use nd4j_linalg::{Batch, Matrix, factor};

use crate::assign;
use crate::custom::{Call, CustomOp, Output};

pub(super) const INVERSE: CustomOp = CustomOp {
    name: "matrix_inverse",
    shapes: inverse_shapes,
    run: |call, given| {
        each_matrix(call, &inverse_shapes(call)?, given, &|a, results| {
            factor::inverse(call.isa, a, results[0])
        })
    },
};

/// The arguments say whether U and V are square, and whether they are wanted at all. ND4J sends them
/// as booleans or as integers. The outputs are S, U and V.
pub(super) const SVD: CustomOp = CustomOp {
    name: "svd",
    shapes: svd_shapes,
    run: |call, given| {
        each_matrix(call, &svd_shapes(call)?, given, &|a, results| {
            factor::svd(call.isa, a, results[0], results.get(1).copied(), results.get(2).copied())
        })
    },
};

fn svd_shapes(call: &Call) -> Result<Vec<Output>> {
    let (x, [rows, columns]) = floating_matrices(call)?;
    let option = |i| call.flag(i).map_or_else(|| call.integer(i).map(|value| value != 0), Ok);
    let (square, vectors, count) = (option(0)?, option(1)?, rows.min(columns));
    let output = |inner: &[usize]| {
        let mut output = Output::like(x);
        output.shape.truncate(x.rank() - 2);
        output.shape.extend_from_slice(inner);
        output
    };
    let bases = [rows, columns].map(|len| output(&[len, if square { len } else { count }]));
    Ok([output(&[count])].into_iter().chain(bases.into_iter().filter(|_| vectors)).collect())
}

fn inverse_shapes(call: &Call) -> Result<Vec<Output>> {
    let (x, [rows, columns]) = floating_matrices(call)?;
    if rows != columns {
        return Err(Error::argument(format_args!(
            "the matrices of {:?} are not square",
            x.shape()
        )));
    }
    Ok(vec![Output::like(x)])
}

/// The input, and the shape of each matrix in it.
fn floating_matrices<'a>(call: &Call<'a>) -> Result<(&'a View<'a>, [usize; 2])> {
    let x = call.input(0)?;
    if !x.dtype().is_floating() {
        return Err(Error::argument(format_args!("the input is {}, not floating", x.dtype())));
    }
    Ok((x, Batch::of(x)?.shape()))
}

/// Runs `factorise` on each matrix of the input and its part of each output, with vectors as
/// columns. Results wait in scratch until all are known, since any matrix may be refused.
fn each_matrix(
    call: &Call,
    expected: &[Output],
    given: &[View],
    factorise: &(dyn Fn(Matrix, &[Matrix]) -> Result<()> + Sync),
) -> Result<()> {
    if given.len() != expected.len() {
        let (needed, found) = (expected.len(), given.len());
        return Err(Error::argument(format_args!(
            "{needed} outputs are needed, but there are {found}"
        )));
    }
    expected.iter().zip(given).try_for_each(|(output, view)| output.check(view))?;
    if given.iter().all(View::is_empty) {
        return Ok(());
    }
    let x = call.input(0)?;
    let scratch = expected.iter().map(|output| Scratch::new(output.dtype, &output.shape));
    let scratch = scratch.collect::<Result<Vec<_>>>()?;
    let results: Vec<_> = (scratch.iter().map(Scratch::view))
        .map(
            |view| {
                if view.rank() < x.rank() { view.repeated(view.rank(), 1) } else { view.clone() }
            },
        )
        .collect();
    let (inputs, batches) =
        (Batch::of(x)?, results.iter().map(Batch::of).collect::<Result<Vec<_>>>()?);
    let [rows, columns] = inputs.shape();
    let cost = (rows * columns * size_of::<f64>()).saturating_mul(rows.min(columns));
    inputs.for_each(cost, &|i| {
        factorise(inputs.get(i), &batches.iter().map(|batch| batch.get(i)).collect::<Vec<_>>())
    })?;
    scratch.iter().zip(given).try_for_each(|(result, view)| assign(call.isa, result.view(), view))
}
