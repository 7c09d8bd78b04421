//! A matrix product whose rows and terms each run over several axes.
//!
//! Tables of offsets stand for those axes, so a factor can be the overlapping windows of an image,
//! and no matrix of columns is ever written.

use fearless_simd::prelude::*;
use nd4j_array::{Axis, DType, Result, View};
use nd4j_kernels::simd::{Cpu, Vector, lanes};
use nd4j_kernels::{Float, Isa, dispatch};

use super::loops::{in_order, offsets};

/// The rows of the result that stay in registers. Half as many serve for the last few.
pub const ROWS: usize = 6;
/// The terms that are summed between visits to the result, while their part of `b` stays cached.
const DEPTH: usize = 512;

/// The vectors in a row of sums, which then take three quarters of the registers.
const fn most_vectors(vector_bytes: usize) -> usize {
    if vector_bytes == 64 || cfg!(target_arch = "aarch64") { 4 } else { 2 }
}

/// The columns that are computed at once.
pub fn panel_width(isa: Isa, dtype: DType) -> usize {
    let lanes = lanes(isa, dtype);
    lanes * most_vectors(lanes * dtype.size())
}

/// Adds `a[row.., term..] * b[term.., column]`, summed over the terms, to `c[row.., column]`, or
/// replaces `c` by that. Terms are taken in the order of `b`'s memory.
///
/// All must have elements, and be FLOAT or DOUBLE. Columns must be contiguous whole vectors.
pub fn contract(isa: Isa, a: &View, b: &View, c: &View, mut adds: bool) -> Result<()> {
    let ((columns, c_rows), (b_columns, b_terms)) = (split_last(c), split_last(b));
    let ((a_rows, a_terms), dtype) = (a.axes().split_at(c_rows.len()), c.dtype());
    let (lanes, width) = (lanes(isa, dtype), panel_width(isa, dtype));
    assert!(columns == b_columns && columns.stride == 1 && columns.len.is_multiple_of(lanes));
    assert!(a.dtype() == dtype && b.dtype() == dtype && !a.is_empty());
    let rows = offsets(&in_order(a_rows, c_rows, 1))?;
    let terms = offsets(&in_order(a_terms, b_terms, 1))?;

    for terms in terms.chunks(terms.len().div_ceil(terms.len().div_ceil(DEPTH))) {
        for column in (0..columns.len).step_by(width) {
            let from_column = |view: &View| view.address().wrapping_add(column * dtype.size());
            let (a, b, c) = (a.address(), from_column(b), from_column(c));
            let vectors = width.min(columns.len - column) / lanes;
            for rows in rows.chunks(ROWS) {
                let block = &Block { a, b, c, rows, terms, adds };
                // SAFETY: the tables hold offsets of the views, which have this many vectors left.
                dispatch!(isa, simd => unsafe {
                    match dtype {
                        DType::F32 => choose::<_, f32>(simd, block, vectors),
                        DType::F64 => choose::<_, f64>(simd, block, vectors),
                        other => unreachable!("no kernel works in {other}"),
                    }
                });
            }
        }
        adds = true;
    }
    Ok(())
}

fn split_last<'v>(view: &'v View) -> (&'v Axis, &'v [Axis]) {
    view.axes().split_last().expect("it has an axis of columns")
}

/// The part of a product whose sums fit in registers.
struct Block<'t> {
    a: *const u8,
    b: *const u8,
    c: *mut u8,
    /// Offsets in `a` and `c`: from one to [`ROWS`].
    rows: &'t [[isize; 2]],
    /// Offsets in `a` and `b`.
    terms: &'t [[isize; 2]],
    adds: bool,
}

/// # Safety
/// The block's offsets must be valid for type `F`, with so many vectors at each in `b` and `c`.
#[inline(always)]
unsafe fn choose<S: Cpu, F: Float>(simd: S, block: &Block, vectors: usize) {
    macro_rules! with_rows {
        ($vectors:literal) => {
            match block.rows.len() > ROWS / 2 {
                true => multiply::<S, F, ROWS, $vectors>(simd, block),
                false => multiply::<S, F, { ROWS / 2 }, $vectors>(simd, block),
            }
        };
    }
    // SAFETY: passed on from the caller.
    unsafe {
        match vectors {
            4 if const { most_vectors(S::u8s::LEN) == 4 } => with_rows!(4),
            3 if const { most_vectors(S::u8s::LEN) == 4 } => with_rows!(3),
            2 => with_rows!(2),
            _ => with_rows!(1),
        }
    }
}

/// A function to itself, so that nothing competes for the registers.
///
/// # Safety
/// As for [`choose`], with `V` vectors. The block may have at most `R` rows.
#[inline(never)]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
unsafe fn multiply<S: Cpu, F: Float, const R: usize, const V: usize>(simd: S, block: &Block) {
    simd.vectorize(
        #[inline(always)]
        // SAFETY: every address is that of a row and a term of the block.
        || unsafe {
            let Block { a, b, c, rows, terms, adds } = *block;
            let mut starts = [a.cast::<F>(); R];
            for i in 0..R {
                // A missing row repeats the last, and is not stored.
                starts[i] = starts[i].offset(rows[i.min(rows.len() - 1)][0]);
            }
            let zero = Vector::<S, F>::splat(simd, F::zero());
            let mut sums = [[zero; V]; R];
            for &[in_a, in_b] in terms {
                let row = b.cast::<F>().offset(in_b).cast::<[Vector<S, F>; V]>().read_unaligned();
                for i in 0..R {
                    let factor = starts[i].offset(in_a).read_unaligned();
                    let factor = Vector::<S, F>::splat(simd, factor);
                    for v in 0..V {
                        sums[i][v] = factor.mul_add(row[v], sums[i][v]);
                    }
                }
            }
            for i in 0..R {
                let Some(&[_, in_c]) = rows.get(i) else { break };
                for v in 0..V {
                    let target = c.cast::<F>().offset(in_c).cast::<Vector<S, F>>().add(v);
                    let sum = if adds { target.read_unaligned() + sums[i][v] } else { sums[i][v] };
                    target.write_unaligned(sum);
                }
            }
        },
    );
}
