//! The Cholesky factorisation, by halves.

use nd4j_array::{DType, Result};
use nd4j_kernels::Isa;

use super::largest_magnitude;
use crate::product::Product;
use crate::structured::{Diagonal, Triangle, Triangular, copy_lower, solve_in_place, update_lower};
use crate::{Matrix, Owned};

/// Replaces one triangle of a symmetric matrix by its factor, and the other by zeros.
///
/// If the matrix is not positive definite, it is left alone, and the result is the order of the
/// first leading block that is not.
pub fn cholesky(isa: Isa, a: Matrix, triangle: Triangle) -> Result<Option<usize>> {
    a.expect_floating("the matrix")?;
    a.expect_square("the matrix")?;
    let (given, factor) = (triangle.as_lower(a), Owned::zeros(DType::F64, a.shape(), true)?);
    copy_lower(isa, given, factor.matrix());
    largest_magnitude(factor.matrix())?;
    let failure = factorise(isa, factor.matrix())?;
    if failure.is_none() {
        factor.matrix().copy_to(isa, given);
    }
    Ok(failure)
}

fn factorise(isa: Isa, a: Matrix) -> Result<Option<usize>> {
    let half = a.rows() / 2;
    if a.is_empty() {
        return Ok(None);
    } else if half == 0 {
        let only = a.row(0).run::<f64>();
        only.set(0, only.get(0).sqrt());
        return Ok(if only.get(0) > 0.0 { None } else { Some(1) });
    }
    let [[leading, _], [below, rest]] = a.quarters(half);
    if let Some(order) = factorise(isa, leading)? {
        return Ok(Some(order));
    }
    let known =
        Triangular { matrix: leading, triangle: Triangle::Lower, diagonal: Diagonal::Stored };
    solve_in_place(isa, known, below.transposed())?;
    update_lower(
        isa,
        Product { alpha: -1.0, a: below, b: below.transposed(), beta: 1.0, c: rest },
    )?;
    Ok(factorise(isa, rest)?.map(|order| half + order))
}
