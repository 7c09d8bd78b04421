//! The right factor of a block, cut into panels that are one tile wide.

use fearless_simd::prelude::*;
use nd4j_kernels::simd::{CACHE_LINE, Cpu, MOST_LANES, Vector, transposed};
use nd4j_kernels::{Float, Isa, dispatch};

use super::lanes::{load, store, with_float};
use super::tiles::panel_width;
use super::workspace::Buffer;
use crate::Matrix;
use crate::matrix::pieces;

/// Element `(i, j)` of panel `p` is at `first + p * panel_step + i * row_step + j`.
pub(super) struct Panels<'a> {
    /// The matrix that the panels hold, for its shape and type.
    pub of: Matrix<'a>,
    pub first: *const u8,
    pub row_step: isize,
    pub panel_step: isize,
}

impl<'a> Panels<'a> {
    /// Panics unless the rows are contiguous.
    #[inline(always)]
    pub fn in_place(isa: Isa, b: Matrix<'a>) -> Self {
        assert!(b.has_contiguous_rows());
        let panel_step = panel_width(isa, b.dtype()) as isize;
        Self { of: b, first: b.address(), row_step: b.strides()[0], panel_step }
    }

    /// Makes each panel dense. Panics unless the rows or the columns are contiguous.
    pub fn pack(isa: Isa, b: Matrix<'a>, buffer: Buffer<'a>) -> Self {
        let ([depth, columns], dtype) = (b.shape(), b.dtype());
        let full = panel_width(isa, dtype);
        let width = full.min(columns.next_multiple_of(CACHE_LINE / dtype.size()));
        let to = buffer.matrix(dtype, [columns.div_ceil(full), depth * width]).address();
        assert!(b.has_contiguous_rows() || b.transposed().has_contiguous_rows());
        // SAFETY: the buffer is aligned and holds every panel, whose width is whole vectors.
        with_float!(dtype, F => dispatch!(isa, simd => unsafe {
            match b.has_contiguous_rows() {
                true => pack_rows::<_, F>(simd, b, to.cast(), width),
                false => pack_columns::<_, F>(simd, b, to.cast(), width),
            }
        }));
        Self { of: b, first: to, row_step: width as isize, panel_step: (depth * width) as isize }
    }
}

/// # Safety
/// `b` must have contiguous rows of `F`, and `to` aligned room for its panels of `width`, in whole
/// vectors.
#[inline(always)]
unsafe fn pack_rows<S: Cpu, F: Float>(simd: S, b: Matrix, to: *mut F, width: usize) {
    let ([depth, columns], lanes) = (b.shape(), Vector::<S, F>::LEN);
    for i in 0..depth {
        b.prefetch_beyond(i);
        let from = b.row(i).address().cast::<F>();
        for (p, panel) in pieces(columns, width).enumerate() {
            for at in pieces(panel.len(), lanes) {
                // SAFETY: `at` is part of both the row and the panel.
                unsafe {
                    let vector = load(simd, from.add(panel.start + at.start), at.len());
                    store::<S, F>(vector, to.add((p * depth + i) * width + at.start), lanes);
                }
            }
        }
    }
}

/// # Safety
/// As for [`pack_rows`], but with contiguous columns.
#[inline(always)]
unsafe fn pack_columns<S: Cpu, F: Float>(simd: S, b: Matrix, to: *mut F, width: usize) {
    let ([depth, columns], lanes) = (b.shape(), Vector::<S, F>::LEN);
    let (from, step) = (b.address().cast::<F>(), b.strides()[1]);
    for group in pieces(columns, lanes) {
        // With no rows, the address and the step may be anything.
        let from = from.wrapping_offset((group.start as isize).wrapping_mul(step));
        // SAFETY: only rows below `depth` of the group's columns are read. Their places in the
        // panel are followed by padding up to a whole vector.
        unsafe {
            let to = to.add(group.start / width * depth * width + group.start % width);
            // The last square steps back to fit.
            let squares = if depth < lanes { 0 } else { depth.div_ceil(lanes) };
            for top in (0..squares).map(|square| (square * lanes).min(depth - lanes)) {
                let mut square = [Vector::<S, F>::splat(simd, F::zero()); MOST_LANES];
                for (j, vector) in square.iter_mut().enumerate().take(lanes) {
                    let column = j.min(group.len() - 1) as isize;
                    *vector = load(simd, from.offset(column * step).add(top), lanes);
                }
                for (i, &vector) in transposed::<S, _>(square).iter().enumerate().take(lanes) {
                    store::<S, F>(vector, to.add((top + i) * width), lanes);
                }
            }
            for i in squares * lanes..depth {
                for j in 0..group.len() {
                    to.add(i * width + j)
                        .write(from.offset(j as isize * step).add(i).read_unaligned());
                }
            }
        }
    }
}
