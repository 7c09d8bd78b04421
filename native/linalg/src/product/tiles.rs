//! The main kernel: a tile of the result stays in registers while its terms are summed.
//!
//! Elements of `a` are broadcast one at a time, so it may have any strides.

use fearless_simd::prelude::*;
use nd4j_array::DType;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::simd::{Cpu, Vector, prefetch};
use nd4j_kernels::{Float, Isa, dispatch};

use super::Product;
use super::lanes::{load, store, with_float};
use super::panels::Panels;

pub(super) const TILE_ROWS: usize = 6;

/// The vectors in a row of the widest tile, whose sums then take three quarters of the registers.
#[inline(always)]
const fn tile_vectors<S: Cpu>() -> usize {
    if S::u8s::LEN == 64 || cfg!(target_arch = "aarch64") { 4 } else { 2 }
}

/// The columns in the widest tile.
#[inline(always)]
pub(super) fn panel_width(isa: Isa, dtype: DType) -> usize {
    #[inline(always)]
    fn bytes<S: Cpu>(_: S) -> usize {
        tile_vectors::<S>() * S::u8s::LEN
    }
    dispatch!(isa, simd => bytes(simd)) >> dtype.size().trailing_zeros()
}

/// Computes a product of `f32` or `f64` whose result has contiguous rows, with `panels` for its `b`.
/// They must have been made for `isa`.
pub(super) fn multiply(isa: Isa, product: &Product, panels: &Panels) {
    let Product { a, c, .. } = product;
    assert!(c.has_contiguous_rows() && a.rows() == c.rows() && a.dtype() == c.dtype());
    assert!(panels.of.shape() == [a.columns(), c.columns()] && panels.of.dtype() == c.dtype());
    // SAFETY: shapes and types agree, and the panels were cut for this instruction set's tiles.
    with_float!(c.dtype(), F => dispatch!(isa, simd => unsafe { sweep::<_, F>(simd, product, panels) }));
}

/// The operands of one tile, from their first elements.
struct Tile<F> {
    depth: usize,
    columns: usize,
    alpha: F,
    beta: F,
    a: *const F,
    a_steps: [isize; 2],
    b: *const F,
    b_step: isize,
    c: *mut F,
    c_step: isize,
}

/// Takes each strip of `a`, which stays in the first-level cache, past all panels.
///
/// # Safety
/// What [`multiply`] asserts must hold, for type `F`.
#[inline(always)]
unsafe fn sweep<S: Cpu, F: Float>(simd: S, product: &Product, panels: &Panels) {
    let [m, n, depth] = product.sizes();
    let (a, c) = (product.a.address().cast::<F>(), product.c.address().cast::<F>());
    let mut tile = Tile {
        depth,
        columns: 0,
        alpha: product.alpha.cast(),
        beta: product.beta.cast(),
        a,
        a_steps: product.a.strides(),
        b: panels.first.cast(),
        b_step: panels.row_step,
        c,
        c_step: product.c.strides()[0],
    };
    let mut top = 0;
    while top < m {
        tile.a = a.wrapping_offset(top as isize * tile.a_steps[0]);
        tile.c = c.wrapping_offset(top as isize * tile.c_step);
        // SAFETY: the strip has no more rows than are left.
        top += unsafe {
            match m - top {
                1 => strip::<S, F, 1>(simd, &mut tile, panels, n),
                2 | 3 => strip::<S, F, 2>(simd, &mut tile, panels, n),
                4 | 5 | 8 => strip::<S, F, 4>(simd, &mut tile, panels, n),
                _ => strip::<S, F, TILE_ROWS>(simd, &mut tile, panels, n),
            }
        };
    }
}

/// Computes `ROWS` whole rows, and says how many that is.
///
/// # Safety
/// `tile` must be at the start of that many rows of `a`, and of `c`, which has `columns`.
#[inline(always)]
unsafe fn strip<S: Cpu, F: Float, const ROWS: usize>(
    simd: S,
    tile: &mut Tile<F>,
    panels: &Panels,
    mut columns: usize,
) -> usize {
    let (lanes, widest) = (Vector::<S, F>::LEN, tile_vectors::<S>());
    tile.b = panels.first.cast();
    // A tile of one vector has too few sums to hide their latency, so a ragged end takes two.
    let ragged = match columns % (widest * lanes) {
        _ if columns.is_multiple_of(lanes) => 0,
        last_panel if last_panel > lanes => lanes + columns % lanes,
        last_panel => last_panel,
    };
    while columns > ragged {
        let vectors = widest.min((columns - ragged) / lanes);
        // SAFETY: this many whole vectors are left, in one panel.
        unsafe {
            match vectors {
                4 if const { tile_vectors::<S>() == 4 } => run::<S, F, ROWS, 4, false>(simd, tile),
                3 if const { tile_vectors::<S>() == 4 } => run::<S, F, ROWS, 3, false>(simd, tile),
                2 => run::<S, F, ROWS, 2, false>(simd, tile),
                _ => run::<S, F, ROWS, 1, false>(simd, tile),
            }
        }
        let done = vectors * lanes;
        let advance = if vectors == widest { panels.panel_step } else { done as isize };
        (tile.b, tile.c) = (tile.b.wrapping_offset(advance), tile.c.wrapping_add(done));
        columns -= done;
    }
    tile.columns = columns;
    // SAFETY: these are the last columns.
    unsafe {
        match columns.div_ceil(lanes) {
            0 => {}
            1 => run::<S, F, ROWS, 1, true>(simd, tile),
            _ => run::<S, F, ROWS, 2, true>(simd, tile),
        }
    }
    ROWS
}

/// A function to itself, so that nothing competes for the registers.
///
/// # Safety
/// The tile must have `ROWS` rows of `VECTORS` vectors. If `PARTIAL`, they end at `tile.columns`.
#[inline(never)]
unsafe fn run<S: Cpu, F: Float, const ROWS: usize, const VECTORS: usize, const PARTIAL: bool>(
    simd: S,
    tile: &Tile<F>,
) {
    simd.vectorize(
        #[inline(always)]
        // SAFETY: passed on from the caller.
        || unsafe { compute::<S, F, ROWS, VECTORS, PARTIAL>(simd, tile) },
    );
}

/// # Safety
/// As for [`run`].
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
unsafe fn compute<
    S: Cpu,
    F: Float,
    const ROWS: usize,
    const VECTORS: usize,
    const PARTIAL: bool,
>(
    simd: S,
    tile: &Tile<F>,
) {
    let Tile { depth, alpha, beta, mut a, a_steps, mut b, b_step, c, c_step, .. } = *tile;
    let lanes = Vector::<S, F>::LEN;
    let count = |v: usize| if PARTIAL && v + 1 == VECTORS { tile.columns % lanes } else { lanes };
    let target =
        |i: usize, v: usize| c.wrapping_offset(i as isize * c_step).wrapping_add(v * lanes);
    let zero = Vector::<S, F>::splat(simd, F::zero());
    if depth > 64 {
        (0..ROWS).for_each(|i| (0..VECTORS).for_each(|v| prefetch(target(i, v))));
    }

    let mut sums = [[zero; VECTORS]; ROWS];
    for _ in 0..depth {
        let mut row = [zero; VECTORS];
        for v in 0..VECTORS {
            // SAFETY: `b` is at a row of the tile's columns.
            row[v] = unsafe { load(simd, b.add(v * lanes), count(v)) };
        }
        for i in 0..ROWS {
            // SAFETY: `a` is at a column of the tile's rows.
            let factor = unsafe { a.offset(i as isize * a_steps[0]).read_unaligned() };
            let factor = Vector::<S, F>::splat(simd, factor);
            for v in 0..VECTORS {
                sums[i][v] = factor.mul_add(row[v], sums[i][v]);
            }
        }
        (a, b) = (a.wrapping_offset(a_steps[1]), b.wrapping_offset(b_step));
    }

    for i in 0..ROWS {
        for v in 0..VECTORS {
            let mut value = sums[i][v] * alpha;
            // SAFETY: these elements are the tile's.
            unsafe {
                if beta != F::zero() {
                    value = load(simd, target(i, v), count(v)).mul_add(beta, value);
                }
                store::<S, F>(value, target(i, v), count(v));
            }
        }
    }
}
