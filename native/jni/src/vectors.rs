//! `NativeVectors`: vector math on ranges of Java's arrays, which are pinned a stretch at a time.
//!
//! The entries are private to Java wrappers that check every range. A pin costs as much as several
//! hundred elements, so an input that is the very range of another operand arrives as null.

use std::panic::catch_unwind;

use jni::EnvUnowned;
use jni::sys::{jarray, jboolean};
use nd4j_array::{DType, Line, Result};
use nd4j_kernels::dispatch;
use nd4j_vectors::matrix;
use nd4j_vectors::reduce::Reduction;
use nd4j_vectors::sparse::{self, Sparse};
use nd4j_vectors::update::Update;

use crate::guard::{entry, guard};
use crate::pinned::{Loan, Range, STRETCH, stretches};
use crate::runtime::isa;

/// Each entry of a sparse vector may miss the cache.
const SPARSE_STRETCH: usize = STRETCH / 16;

/// In the order of `NativeVectors.Update`.
const UPDATES: [Update; 9] = {
    use Update::*;
    [Shift, Scale, ScaleAdd, Add, AddScale, Multiply, Axpby, Shrink, Sdca]
};

/// In the order of `NativeVectors.Reduction`.
const REDUCTIONS: [Reduction; 6] = {
    use Reduction::*;
    [Sum, Squares, Magnitudes, Greatest, Products, SquaredGaps]
};

/// The range of one of an entry's arrays.
macro_rules! range {
    ($env:ident, $ty:ty: $array:ident, $offset:expr, $len:expr) => {
        // SAFETY: the wrapper has checked the range, and Java's signature gives the type.
        unsafe { Range::<$ty>::new(EnvUnowned::as_raw(&$env), $array, $offset, $len) }
    };
    ($env:ident, $array:ident?, $offset:expr, $len:expr) => {
        if $array.is_null() { None } else { Some(range!($env, f32: $array, $offset, $len)) }
    };
}

#[inline(always)]
fn lend(
    range: Option<Range<f32>>,
    at: usize,
    len: usize,
    written: bool,
) -> Result<Option<Loan<f32>>> {
    match range {
        Some(range) => range.slice(at, len).lend(written).map(Some),
        None => Ok(None),
    }
}

entry! {
    fn NativeVectors.update(
        env, routine: i32, n: i32, a: f32, b: f32,
        x: jarray, x_at: i32, y: jarray, y_at: i32, z: jarray, z_at: i32,
    ) {
        let (x, y) = (range!(env, x?, x_at, n), range!(env, y?, y_at, n));
        let z = range!(env, f32: z, z_at, n);
        guard(&mut env, "VectorMath", || {
            let update = UPDATES[routine as usize];
            for (at, len) in stretches(z.len(), STRETCH) {
                let x = lend(x, at, len, false)?;
                let y = lend(y, at, len, update == Update::Sdca)?;
                let z = z.slice(at, len).lend(true)?;
                let (x, y) = (x.as_ref().unwrap_or(&z), y.as_ref().unwrap_or(&z));
                update.run(isa(), [a, b], [x.run(), y.run(), z.run()]);
            }
            Ok(())
        });
    }
}

entry! {
    fn NativeVectors.reduceLong(
        env, routine: i32, n: i32, centre: f32, x: jarray, x_at: i32, y: jarray, y_at: i32,
    ) -> f32 {
        let (x, y) = (range!(env, f32: x, x_at, n), range!(env, y?, y_at, n));
        guard(&mut env, "VectorMath", || {
            let (reduction, mut result) = (REDUCTIONS[routine as usize], 0.0);
            for (at, len) in stretches(x.len(), STRETCH) {
                let (x, y) = (x.slice(at, len).lend(false)?, lend(y, at, len, false)?);
                let part = reduction.run(isa(), centre, x.run(), y.as_ref().unwrap_or(&x).run());
                result = if at == 0 { part } else { reduction.combiner()(result, part) };
            }
            Ok(result as f32)
        })
    }
}

entry! {
    fn NativeVectors.reduceShort(
        env, routine: i32, n: i32, centre: f32, x: jarray, x_at: i32, y: jarray, y_at: i32,
    ) -> f32 {
        let (x, y) = (range!(env, f32: x, x_at, n), range!(env, y?, y_at, n));
        guard(&mut env, "VectorMath", || {
            let (reduction, isa) = (REDUCTIONS[routine as usize], isa());
            let (x, y) = (x.lend(false)?, lend(y, 0, x.len(), false)?);
            Ok(reduction.run_here(isa, centre, x.run(), y.as_ref().unwrap_or(&x).run()) as f32)
        })
    }
}

/// `reduceShort` for a caller that holds the arrays still by itself. It cannot throw, so a panic
/// gives NaN.
///
/// # Safety
/// Both arrays must hold `n` elements from their offsets on.
unsafe extern "C" fn reduce_in_place(
    routine: i32,
    n: i32,
    centre: f32,
    x: *mut f32,
    x_at: i32,
    y: *mut f32,
    y_at: i32,
) -> f32 {
    let run = |array: *mut f32, at: i32| {
        // SAFETY: passed on from the caller.
        unsafe { Line::from_raw(array.add(at as usize).cast(), DType::F32, n as usize, 1) }.run()
    };
    let reduce =
        || REDUCTIONS[routine as usize].run_here(isa(), centre, run(x, x_at), run(y, y_at));
    catch_unwind(reduce).map_or(f32::NAN, |result| result as f32)
}

entry! {
    fn NativeVectors.addressOfReduce(_env) -> i64 {
        (reduce_in_place as *const ()).expose_provenance() as i64
    }
}

entry! {
    fn NativeVectors.multiply(
        env, transposed: jboolean, rows: i32, columns: i32,
        m: jarray, m_at: i32, x: jarray, x_at: i32, y: jarray, y_at: i32,
    ) {
        let (inputs, outputs) = if transposed { (rows, columns) } else { (columns, rows) };
        let m = range!(env, f32: m, m_at, rows * columns);
        let (x, y) = (range!(env, f32: x, x_at, inputs), range!(env, f32: y, y_at, outputs));
        let (rows, columns) = (rows as usize, columns as usize);
        guard(&mut env, "VectorMath", || {
            // A dot product is not cut. The wrapper keeps its rows short.
            let width = if transposed { STRETCH / 8 } else { STRETCH };
            for across @ (column, width) in stretches(columns, width) {
                for down @ (row, height) in stretches(rows, STRETCH / width) {
                    let m = m.slice(row * columns + column, (height - 1) * columns + width);
                    let (read, written) = if transposed { (down, across) } else { (across, down) };
                    let (m, x) = (m.lend(false)?, x.slice(read.0, read.1).lend(false)?);
                    let y = y.slice(written.0, written.1).lend(true)?;
                    let product = if transposed { matrix::add_rows } else { matrix::times };
                    product(isa(), m.run(), columns, x.run(), y.run());
                }
            }
            Ok(())
        });
    }
}

/// Checks every index against `len`, and then lends them out a stretch at a time, with its start.
#[inline(always)]
fn for_checked(
    indices: Range<i32>,
    len: usize,
    mut body: impl FnMut(usize, &Loan<i32>) -> Result<()>,
) -> Result<()> {
    let first = indices.len().min(SPARSE_STRETCH);
    for (at, count) in stretches(indices.len() - first, STRETCH) {
        sparse::check(isa(), indices.slice(first + at, count).lend(false)?.run(), len)?;
    }
    for (at, count) in stretches(indices.len(), SPARSE_STRETCH) {
        let stretch = indices.slice(at, count).lend(false)?;
        if at == 0 {
            sparse::check(isa(), stretch.run(), len)?;
        }
        body(at, &stretch)?;
    }
    Ok(())
}

entry! {
    fn NativeVectors.scatter(
        env, n: i32, p: f32, threshold: f32, values: jarray, indices: jarray, at: i32,
        v: jarray, v_at: i32, w: jarray, w_at: i32, len: i32,
    ) {
        let (values, indices) = (range!(env, f32: values, at, n), range!(env, i32: indices, at, n));
        let (v, w) = (range!(env, f32: v, v_at, len), range!(env, f32: w, w_at, len));
        guard(&mut env, "sdcaL1UpdateSparse", || {
            for_checked(indices, v.len(), |at, indices| {
                let values = values.slice(at, indices.run().len()).lend(false)?;
                let (values, v, w) = (&values, &v.lend(true)?, &w.lend(true)?);
                dispatch!(isa(), _simd => {
                    Sparse::new(values.run(), indices.run()).sdca(p, threshold, v.run(), w.run())
                })
            })
        });
    }
}

entry! {
    fn NativeVectors.zero(
        env, n: i32, indices: jarray, at: i32,
        m: jarray, m_at: i32, len: i32, rows: i32, columns: i32, stride: i32,
    ) {
        let (indices, m) = (range!(env, i32: indices, at, n), range!(env, f32: m, m_at, len));
        let shape = [rows as usize, columns as usize];
        guard(&mut env, "zeroMatrixItems", || {
            for_checked(indices, shape[0] * shape[1], |_, indices| {
                sparse::zero_items(m.lend(true)?.run(), shape, stride as usize, indices.run())
            })
        });
    }
}
