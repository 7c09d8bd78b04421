//! Products of integers. Sums wrap in 64 bits, whose low bits are right for every narrower type.

use nd4j_kernels::{Isa, dispatch};

use super::Product;

/// Computes a product of 64-bit integers whose `b` and `c` have contiguous rows.
pub(super) fn multiply(isa: Isa, product: &Product) {
    let Product { a, b, c, .. } = *product;
    let (alpha, beta) = (product.alpha as i64, product.beta as i64);
    assert!(b.has_contiguous_rows() && c.has_contiguous_rows() && b.columns() == c.columns());
    dispatch!(isa, _simd => for i in 0..c.rows() {
        let (factors, sums) = (a.row(i).run::<i64>(), c.row(i).run::<i64>());
        (0..sums.len()).for_each(|j| sums.set(j, sums.get(j).wrapping_mul(beta)));
        for term in 0..factors.len() {
            let factor = factors.get(term).wrapping_mul(alpha);
            let (from, to) = (b.row(term).run::<i64>().address(0), sums.address(0));
            for j in 0..sums.len() {
                // SAFETY: both rows are contiguous, and hold element `j`.
                unsafe {
                    let addend = from.add(j).read_unaligned().wrapping_mul(factor);
                    to.add(j).write_unaligned(to.add(j).read_unaligned().wrapping_add(addend));
                }
            }
        }
    });
}
