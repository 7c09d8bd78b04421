//! A matrix with contiguous rows times a vector.

use fearless_simd::prelude::*;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::simd::{Cpu, Vector};
use nd4j_kernels::{Float, Isa, dispatch};

use super::Product;
use super::lanes::{load, with_float};

/// Rows that share each load of the vector.
const ROWS_AT_ONCE: usize = 4;

/// Computes a product of `f32` or `f64` whose `a` has contiguous rows, and whose `b` is one
/// contiguous column.
pub(super) fn multiply(isa: Isa, product: &Product) {
    let Product { a, b, c, .. } = *product;
    assert!(a.has_contiguous_rows() && b.transposed().has_contiguous_rows());
    assert!(b.shape() == [a.columns(), 1] && c.shape() == [a.rows(), 1]);
    assert!(a.dtype() == c.dtype() && b.dtype() == c.dtype());
    with_float!(c.dtype(), F => dispatch!(isa, simd => {
        // Rows that are read together lie far apart, so that each is part of one long stream.
        let gap = a.rows() / ROWS_AT_ONCE;
        // SAFETY: shapes and types agree, and each row exists.
        unsafe {
            for first in 0..gap {
                rows::<_, F, ROWS_AT_ONCE>(simd, product, first, gap);
            }
            for last in gap * ROWS_AT_ONCE..a.rows() {
                rows::<_, F, 1>(simd, product, last, 0);
            }
        }
    }));
}

/// # Safety
/// What [`multiply`] asserts must hold for type `F`, with `ROWS` rows from `first` on, `gap` apart.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
unsafe fn rows<S: Cpu, F: Float, const ROWS: usize>(
    simd: S,
    product: &Product,
    first: usize,
    gap: usize,
) {
    let Product { alpha, a, b, beta, c } = *product;
    let (terms, lanes) = (a.columns(), Vector::<S, F>::LEN);
    let place = |matrix: crate::Matrix, i: usize| {
        let row = (first + i * gap) as isize;
        matrix.address().cast::<F>().wrapping_offset(row * matrix.strides()[0])
    };
    let mut sums = [[Vector::<S, F>::splat(simd, F::zero()); ROWS]; 2];
    macro_rules! add {
        ($sums:expr, $at:expr, $count:expr) => {
            // SAFETY: the count ends within the vector, and so within each row.
            let x = unsafe { load(simd, b.address().cast::<F>().add($at), $count) };
            for i in 0..ROWS {
                // SAFETY: as above.
                $sums[i] = unsafe { load(simd, place(a, i).add($at), $count) }.mul_add(x, $sums[i]);
            }
        };
    }
    let mut at = 0;
    while at + 2 * lanes <= terms {
        add!(sums[0], at, lanes);
        add!(sums[1], at + lanes, lanes);
        at += 2 * lanes;
    }
    while at < terms {
        add!(sums[0], at, terms - at);
        at += lanes;
    }
    for i in 0..ROWS {
        let mut value = (sums[0][i] + sums[1][i]).reduce_sum() * alpha.cast::<F>();
        // SAFETY: the result has this row.
        unsafe {
            if beta != 0.0 {
                value += beta.cast::<F>() * place(c, i).read_unaligned();
            }
            place(c, i).write_unaligned(value);
        }
    }
}
