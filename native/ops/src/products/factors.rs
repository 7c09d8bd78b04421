//! Factorisations of each matrix in a stack.

use nd4j_array::{Error, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_linalg::{Batch, Matrix, factor};

use crate::assign;
use crate::custom::{Call, CustomOp, Output, Plan, planned};

pub(super) const INVERSE: CustomOp = planned!("matrix_inverse", inverse);
pub(super) const SVD: CustomOp = planned!("svd", svd);

fn inverse<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (x, [rows, columns]) = floating_matrices(call)?;
    if rows != columns {
        return Err(Error::argument(format_args!(
            "the matrices of {:?} are not square",
            x.shape()
        )));
    }
    let isa = call.isa;
    Ok(Plan::new(vec![Output::like(x)], move |targets| {
        each_matrix(isa, x, targets, &|a, results| factor::inverse(isa, a, results[0]))
    }))
}

/// The arguments say whether U and V are square, and whether they are wanted at all. ND4J sends them
/// as booleans or as integers. The outputs are S, U and V.
fn svd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (x, [rows, columns]) = floating_matrices(call)?;
    let option = |i| call.flag(i).map_or_else(|| call.integer(i).map(|value| value != 0), Ok);
    let (square, vectors, count) = (option(0)?, option(1)?, rows.min(columns));
    let output = |inner: &[usize]| {
        let mut output = Output::like(x);
        output.shape.truncate(x.rank() - 2);
        output.shape.extend_from_slice(inner);
        output
    };
    let mut outputs = vec![output(&[count])];
    if vectors {
        outputs.extend([rows, columns].map(|len| output(&[len, if square { len } else { count }])));
    }
    let isa = call.isa;
    Ok(Plan::new(outputs, move |targets| {
        each_matrix(isa, x, targets, &|a, results| {
            factor::svd(isa, a, results[0], results.get(1).copied(), results.get(2).copied())
        })
    }))
}

/// The input, and the shape of each matrix in it.
fn floating_matrices<'a>(call: &Call<'a>) -> Result<(&'a View<'a>, [usize; 2])> {
    let x = call.input(0)?;
    if !x.dtype().is_floating() {
        return Err(Error::argument(format_args!("the input is {}, not floating", x.dtype())));
    }
    Ok((x, Batch::of(x)?.shape()))
}

/// Runs `factorise` on each matrix of `x` and its part of each target, with vectors as columns.
/// Results wait in scratch until all are known, since any matrix may be refused.
fn each_matrix(
    isa: Isa,
    x: &View,
    targets: &[View],
    factorise: &(dyn Fn(Matrix, &[Matrix]) -> Result<()> + Sync),
) -> Result<()> {
    let stage = |target: &View| {
        let mut shape = target.shape();
        shape.resize(x.rank(), 1);
        Scratch::new(target.dtype(), &shape)
    };
    let staged = targets.iter().map(stage).collect::<Result<Vec<_>>>()?;
    let results = staged.iter().map(|s| Batch::of(s.view())).collect::<Result<Vec<_>>>()?;
    let inputs = Batch::of(x)?;
    let [rows, columns] = inputs.shape();
    let cost = (rows * columns * size_of::<f64>()).saturating_mul(rows.min(columns));
    inputs.for_each(cost, &|i| {
        factorise(inputs.get(i), &results.iter().map(|batch| batch.get(i)).collect::<Vec<_>>())
    })?;
    staged.iter().zip(targets).try_for_each(|(result, target)| assign(isa, result.view(), target))
}
