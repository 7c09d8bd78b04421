//! One stored column at a time, in the type that arithmetic is done in.

use std::ops::Range;

use fearless_simd::prelude::*;
use nd4j_array::{Line, Result, Run, zeroed};
use nd4j_kernels::convert::{Cast, convert_line};
use nd4j_kernels::simd::{Cpu, Vector};
use nd4j_kernels::{Float, Isa, dispatch, level1};

use super::{Diagonal, Stored};
use crate::matrix::pieces;
use crate::product::{load, store};

/// Not inlined, so that there is one copy of the kernel for each type.
#[inline(never)]
pub(super) fn axpy<F: Float>(isa: Isa, factor: F, x: Run<F>, y: Run<F>) -> Result<()> {
    level1::axpy(isa, factor, x.into(), y.into())
}

/// The part of a stored column that is in the band: its own slots if they are adjacent `F`s, else a copy.
pub(super) struct Column<'a, F> {
    isa: Isa,
    index: usize,
    pub rows: Range<usize>,
    pub values: Run<'a, F>,
}

impl<'a, F: Float> Column<'a, F> {
    pub fn buffer(a: Stored) -> Result<Vec<F>> {
        let [m, n] = a.shape();
        zeroed(m.max(n))
    }

    pub fn is_usable(line: Line) -> bool {
        line.dtype() == F::DTYPE && line.stride() == 1
    }

    #[inline(always)]
    pub fn load(isa: Isa, a: Stored<'a>, index: usize, buffer: &'a mut [F]) -> Self {
        let (rows, line) = a.line(index);
        if Self::is_usable(line) {
            return Self { isa, index, rows, values: line.run() };
        }
        let values = Run::of(&mut buffer[..rows.len()]);
        convert_line(isa, line, values.into());
        Self { isa, index, rows, values }
    }

    /// In a triangle, the diagonal is at one end of the column.
    pub fn off_diagonal(&self) -> Range<usize> {
        let Range { start, end } = self.rows;
        if start == self.index { start + 1..end } else { start..end - 1 }
    }

    pub fn diagonal(&self, kind: Diagonal) -> F {
        if kind == Diagonal::Unit {
            F::one()
        } else {
            self.values.get(self.index - self.rows.start)
        }
    }

    fn part(&self, rows: &Range<usize>) -> Run<'a, F> {
        self.values.slice(rows.start - self.rows.start, rows.len())
    }

    #[inline(never)]
    pub fn dot(&self, rows: Range<usize>, x: Run<F>) -> F {
        level1::dot(self.isa, self.part(&rows).into(), x.slice(rows.start, rows.len()).into())
            .cast()
    }

    /// Uses the elements off the diagonal twice in one pass: adds their share as a column to `sums`,
    /// and returns their product with `x` as a row.
    pub fn dot_and_add(&self, x: Run<F>, sums: Run<F>) -> F {
        let (rows, factor) = (self.off_diagonal(), x.get(self.index));
        let [x, sums] = [x, sums].map(|vector| vector.slice(rows.start, rows.len()));
        let values = self.part(&rows);
        assert!(values.is_contiguous() && x.is_contiguous() && sums.is_contiguous());
        // SAFETY: the runs are contiguous, and equally long.
        dispatch!(self.isa, simd => unsafe { dot_and_add(simd, values, x, factor, sums) })
    }

    #[inline(always)]
    pub fn add_to(&self, rows: Range<usize>, factor: F, y: Run<F>) -> Result<()> {
        axpy(self.isa, factor, self.part(&rows), y.slice(rows.start, rows.len()))
    }
}

/// Adds `factor * values` to `sums`, and returns the dot product of `values` and `x`.
///
/// # Safety
/// The runs must be contiguous, and equally long.
#[inline(always)]
unsafe fn dot_and_add<S: Cpu, F: Float>(
    simd: S,
    values: Run<F>,
    x: Run<F>,
    factor: F,
    sums: Run<F>,
) -> F {
    let mut total = Vector::<S, F>::splat(simd, F::zero());
    for piece in pieces(values.len(), Vector::<S, F>::LEN) {
        let ([values, x, sums], count) =
            ([values, x, sums].map(|run| run.address(0).wrapping_add(piece.start)), piece.len());
        // SAFETY: each run holds this piece.
        unsafe {
            let values = load(simd, values, count);
            total += values * load(simd, x, count);
            store::<S, F>(values.mul_add(factor, load(simd, sums, count)), sums, count);
        }
    }
    total.reduce_sum()
}
