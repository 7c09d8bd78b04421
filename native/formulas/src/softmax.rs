//! Softmax and its logarithm, with vectors along each row or across rows.

use fearless_simd::prelude::*;
use nd4j_array::{DType, Run, Sheet};
use nd4j_kernels::math::{Lanes, Splat};
use nd4j_kernels::simd::{Access, Contiguous, Cpu};
use nd4j_kernels::{Float, Isa, dispatch};

/// Terms that a lane adds in its own precision before they join a wider total.
const DEPTH: usize = 16;

/// Normalises each row of FLOAT or DOUBLE elements. The sheets are not empty, and are apart or the
/// same.
///
/// # Panics
/// Unless [`suits_softmax`] holds.
pub fn softmax(isa: Isa, x: Sheet, z: Sheet, logarithm: bool) {
    assert!(suits_softmax(x, z));
    match x.dtype() {
        DType::F32 => rows::<f32>(isa, x, z, logarithm),
        _ => rows::<f64>(isa, x, z, logarithm),
    }
}

/// Whether the sheets are alike, and both have contiguous rows or both contiguous columns.
#[inline]
pub fn suits_softmax(x: Sheet, z: Sheet) -> bool {
    matches!((x.dtype(), z.dtype()), (DType::F32, DType::F32) | (DType::F64, DType::F64))
        && x.shape() == z.shape()
        && (are_contiguous(x, z, 1) || are_contiguous(x, z, 0))
}

#[inline]
fn are_contiguous(x: Sheet, z: Sheet, axis: usize) -> bool {
    x.shape()[axis] == 1 || (x.strides()[axis], z.strides()[axis]) == (1, 1)
}

fn rows<F: Float>(isa: Isa, x: Sheet, z: Sheet, logarithm: bool) {
    if are_contiguous(x, z, 1) {
        dispatch!(isa, simd => for row in 0..x.shape()[0] {
            along::<_, F>(simd, x.row(row).run(), z.row(row).run(), logarithm);
        });
    } else {
        dispatch!(isa, simd => across::<_, F>(simd, x, z, logarithm));
    }
}

/// Up to a vector of a contiguous run. Lanes past its end are minus infinity, and so add nothing.
#[inline(always)]
fn load<S: Cpu, F: Float>(simd: S, run: Run<F>, at: usize) -> Lanes<S, F> {
    let count = run.len().saturating_sub(at);
    // SAFETY: `softmax` asserted that the lines which `rows` takes are contiguous or of one
    // element, and the count stops at the end.
    let stored = unsafe { Contiguous::load(simd, run, at, count) };
    let values = Lanes(F::unpack(simd, [stored; 2])[0]);
    if count >= Lanes::<S, F>::LEN {
        return values;
    }
    let loaded = nd4j_kernels::math::Flags(SimdMask::from_bitmask(simd, (1 << count) - 1));
    loaded.select(values, f64::NEG_INFINITY)
}

#[inline(always)]
fn store<S: Cpu, F: Float>(simd: S, values: Lanes<S, F>, run: Run<F>, at: usize) {
    let [stored, _] = F::pack(simd, [values.0; 2]);
    // SAFETY: as for `load`.
    unsafe { Contiguous::store::<S, F>(stored, run, at, run.len().saturating_sub(at)) };
}

#[inline(always)]
fn along<S: Cpu, F: Float>(simd: S, x: Run<F>, z: Run<F>, logarithm: bool) {
    let lanes = Lanes::<S, F>::LEN;
    let mut top = load(simd, x, 0);
    for at in (lanes..x.len()).step_by(lanes) {
        top = top.at_least(load(simd, x, at));
    }
    let top = top.like(top.0.reduce_max().cast::<f64>());

    // The last vector stays in a register: a partial store could not be forwarded to its load.
    let last = (x.len() - 1) / lanes * lanes;
    let tail = (load(simd, x, last) - top).exp();
    if last == 0 && !logarithm {
        return store(simd, tail / tail.0.reduce_sum().cast::<f64>(), z, 0);
    }
    let mut total = F::accumulate::<S>(S::f64s::splat(simd, 0.0), tail.0);
    for block in (0..last).step_by(DEPTH * lanes) {
        let mut sum = top.like(0.0);
        for at in (block..last.min(block + DEPTH * lanes)).step_by(lanes) {
            let term = (load(simd, x, at) - top).exp();
            sum = sum + term;
            if !logarithm {
                store(simd, term, z, at);
            }
        }
        total = F::accumulate::<S>(total, sum.0);
    }

    let total = top.like(total.reduce_sum());
    if logarithm {
        let log = total.log();
        for at in (0..x.len()).step_by(lanes) {
            store(simd, load(simd, x, at) - top - log, z, at);
        }
    } else {
        for at in (0..last).step_by(lanes) {
            store(simd, load(simd, z, at) / total, z, at);
        }
        store(simd, tail / total, z, last);
    }
}

#[inline(always)]
fn across<'a, S: Cpu, F: Float>(simd: S, x: Sheet<'a>, z: Sheet<'a>, logarithm: bool) {
    let ([count, len], lanes) = (x.shape(), Lanes::<S, F>::LEN);
    for row in (0..count).step_by(lanes) {
        let column = {
            #[inline(always)]
            |sheet: Sheet<'a>, position| {
                sheet.transposed().row(position).run::<F>().slice(row, lanes.min(count - row))
            }
        };
        let mut top = f64::NEG_INFINITY.lanes(simd);
        for position in 0..len {
            top = top.at_least(load(simd, column(x, position), 0));
        }
        // Kahan's sum, since each lane has a whole row to add.
        let (mut total, mut lost) = (top.like(0.0), top.like(0.0));
        for position in 0..len {
            let term = (load(simd, column(x, position), 0) - top).exp();
            let next = total + (term + lost);
            (total, lost) = (next, (term + lost) - (next - total));
            if !logarithm {
                store(simd, term, column(z, position), 0);
            }
        }
        let log = if logarithm { total.log() } else { total };
        for position in 0..len {
            let value = load(simd, column(if logarithm { x } else { z }, position), 0);
            store(
                simd,
                if logarithm { value - top - log } else { value / total },
                column(z, position),
                0,
            );
        }
    }
}
