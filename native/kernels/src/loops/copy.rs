//! Moves that keep every bit, NaN payloads included.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Run, Sheet};

use crate::Isa;
use crate::isa::dispatch;
use crate::simd::{Access, CACHE_LINE, Contiguous, Cpu};

/// Copies `x` to `y`. The runs are disjoint or the same.
#[inline(always)]
pub(crate) fn copy<T: Plain>(isa: Isa, x: Run<T>, y: Run<T>) {
    transfer::<T, false>(isa, x, y);
}

/// [`copy`] for each row of two sheets whose rows are contiguous.
pub(crate) fn copy_rows<T: Plain>(isa: Isa, x: Sheet, y: Sheet) {
    assert!(x.shape() == y.shape() && x.strides()[1] == 1 && y.strides()[1] == 1);
    dispatch!(isa, simd => for row in 0..x.shape()[0] {
        // SAFETY: both rows are contiguous, and equally long.
        unsafe { vectors::<_, T, false>(simd, x.row(row).run(), y.row(row).run()) }
    });
}

/// [`copy`] with stores that skip the cache, and so need not read `y` first.
pub(crate) fn copy_past_cache<T: Plain>(isa: Isa, x: Run<T>, y: Run<T>) {
    /// Shorter runs do not repay the fence at their end.
    const LEAST_BYTES: usize = 4096;
    let (n, per_line) = (y.len(), CACHE_LINE / size_of::<T>());
    let head = y.address(0).addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
    let aligned = y.address(head).addr().is_multiple_of(CACHE_LINE);
    if !(x.is_contiguous() && y.is_contiguous() && aligned && n * size_of::<T>() >= LEAST_BYTES) {
        return copy(isa, x, y);
    }
    let end = n - (n - head) % per_line;
    for (start, len) in [(0, head), (end, n - end)] {
        copy(isa, x.slice(start, len), y.slice(start, len));
    }
    let (x, y) = (x.slice(head, end - head), y.slice(head, end - head));
    // SAFETY: both runs are contiguous and hold these bytes, which fill whole lines of `y`.
    dispatch!(isa, simd => unsafe {
        simd.stream(x.address(0).cast(), y.address(0).cast(), y.len() * size_of::<T>());
    });
}

/// Exchanges runs that are disjoint or the same.
#[inline(always)]
pub(crate) fn swap<T: Plain>(isa: Isa, x: Run<T>, y: Run<T>) {
    transfer::<T, true>(isa, x, y);
}

#[inline(always)]
fn transfer<T: Plain, const SWAP: bool>(isa: Isa, x: Run<T>, y: Run<T>) {
    assert_eq!(x.len(), y.len());
    if x.is_contiguous() && y.is_contiguous() {
        // SAFETY: both runs are contiguous, and equally long.
        dispatch!(isa, simd => unsafe { vectors::<_, T, SWAP>(simd, x, y) });
    } else {
        elements::<T, SWAP>(x, y);
    }
}

/// # Safety
/// The runs must be contiguous, and `y` as long as `x`.
#[inline(always)]
unsafe fn vectors<S: Cpu, T: Plain, const SWAP: bool>(simd: S, x: Run<T>, y: Run<T>) {
    let (n, lanes) = (x.len(), S::u8s::LEN / size_of::<T>());
    let step = {
        #[inline(always)]
        |at: usize, count: usize| {
            // Partial vectors move bytes in twos.
            if size_of::<T>() == 1 && count < lanes {
                return elements::<T, SWAP>(x.slice(at, count), y.slice(at, count));
            }
            // SAFETY: every call below keeps `at + count` within `n`.
            unsafe {
                let moved = Contiguous::load(simd, x, at, count);
                if SWAP {
                    Contiguous::store::<S, T>(Contiguous::load(simd, y, at, count), x, at, count);
                }
                Contiguous::store::<S, T>(moved, y, at, count);
            }
        }
    };

    let mut at = 0;
    if n >= 8 * lanes {
        at = y.address(0).addr().wrapping_neg() % S::u8s::LEN / size_of::<T>();
        step(0, at);
        while n - at >= 4 * lanes {
            for k in 0..4 {
                step(at + k * lanes, lanes);
            }
            at += 4 * lanes;
        }
    }
    while n - at >= lanes {
        step(at, lanes);
        at += lanes;
    }
    step(at, n - at);
}

fn elements<T: Plain, const SWAP: bool>(x: Run<T>, y: Run<T>) {
    assert_eq!(x.len(), y.len());
    // The compiler unrolls this, and drops the bounds checks.
    for i in 0..x.len() {
        let moved = x.get(i);
        if SWAP {
            x.set(i, y.get(i));
        }
        y.set(i, moved);
    }
}
