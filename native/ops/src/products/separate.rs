//! `batched_gemm`: products of matrices that are separate arrays.
//!
//! The inputs are the alphas and betas, which may both be left out, then every A, then every B. The
//! first two integers say whether A and B are transposed, and the ninth is the number of products.
//! Those between repeat what the arrays say themselves, and are not read.

use nd4j_array::{Error, Result, View};
use nd4j_linalg::{Matrix, gemm};

use crate::Arranged;
use crate::custom::arguments::size;
use crate::custom::{Call, CustomOp, Output, Written, miscounted, read_all};

pub(super) const OP: CustomOp = CustomOp {
    name: "batched_gemm",
    shapes: |call| Ok(products(call)?.into_iter().map(|product| product.output).collect()),
    run,
};

/// CBLAS's numbers for an operand as it stands, and transposed.
const PLAIN: i64 = 111;
const TRANSPOSED: i64 = 112;

struct Product<'a> {
    factors: [Matrix<'a>; 2],
    alpha: f64,
    beta: f64,
    output: Output,
}

fn products<'a>(call: &Call<'a>) -> Result<Vec<Product<'a>>> {
    let (count, given) = (size(call.integer(8)?)?, call.inputs.len());
    let Some(extra @ (0 | 2)) = given.checked_sub(count * 2) else {
        return Err(Error::argument(format_args!("{given} inputs cannot make {count} products")));
    };
    let (scales, matrices) = call.inputs.split_at(extra);
    let read = |k: usize, default: f64| match scales.get(k) {
        None => Ok(vec![default]),
        Some(array) if array.len() == 1 || array.len() == count => read_all(call.isa, array),
        Some(array) => {
            let found = array.len();
            Err(Error::argument(format_args!("{count} products cannot have {found} scales")))
        }
    };
    let (alphas, betas) = (read(0, 1.0)?, read(1, 0.0)?);
    let factor = |side: usize, view: &View<'a>| match call.integers[side] {
        0 | PLAIN => Matrix::of(view),
        1 | TRANSPOSED => Ok(Matrix::of(view)?.transposed()),
        other => Err(Error::argument(format_args!("{other} does not say whether to transpose"))),
    };
    let product = |i: usize| {
        let (x, y) = (&matrices[i], &matrices[count + i]);
        let (a, b, dtype) = (factor(0, x)?, factor(1, y)?, super::common_type(x, y)?);
        if a.columns() != b.rows() {
            return Err(Error::argument(format_args!("{a} and {b} cannot be multiplied")));
        }
        let output = Output { column_major: true, ..Output::new(&[a.rows(), b.columns()], dtype) };
        let (alpha, beta) = (alphas[i % alphas.len()], betas[i % betas.len()]);
        Ok(Product { factors: [a, b], alpha, beta, output })
    };
    (0..count).map(product).collect()
}

fn run(call: &Call, given: &[View]) -> Result<()> {
    // An earlier result must not change the factors of a later one.
    let written = Written::of(given);
    let copy = |x| Arranged::copied_if(written.touches(x), call.isa, x, x.dtype());
    let copies = call.inputs.iter().map(copy).collect::<Result<Vec<_>>>()?;
    let inputs: Vec<View> = copies.iter().map(|input| input.view().clone()).collect();
    let products = products(&Call { inputs: &inputs, ..*call })?;
    if products.len() != given.len() {
        return Err(miscounted(products.len(), given));
    }
    products.iter().zip(given).try_for_each(|(product, z)| product.output.check(z))?;
    for (Product { factors: [a, b], alpha, beta, .. }, z) in products.into_iter().zip(given) {
        if !z.is_empty() {
            gemm(call.isa, alpha, a, b, beta, Matrix::of(z)?)?;
        }
    }
    Ok(())
}
