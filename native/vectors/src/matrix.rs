//! Products of a vector and a row-major matrix, whose rows start `stride` apart in one run.

use fearless_simd::prelude::*;
use nd4j_array::Run;
use nd4j_kernels::simd::Cpu;
use nd4j_kernels::{Isa, dispatch, threads};

use crate::access::{assert_in_step, load, store};
use crate::reduce::{DEPTH, dot};
use crate::{TASK, part};

/// yᵢ = Σⱼ mᵢⱼ·xⱼ, each as a dot product.
pub fn times(isa: Isa, m: Run<f32>, stride: usize, x: Run<f32>, y: Run<f32>) {
    let rows = TASK.div_ceil(x.len().max(1));
    threads::for_each(y.len().div_ceil(rows), m.len() * size_of::<f32>(), &|task| {
        let (first, count) = part(y.len(), rows, task);
        dispatch!(isa, simd => for row in first..first + count {
            y.set(row, row_times(simd, m.slice(row * stride, x.len()), x));
        });
    });
}

/// A short row needs only one accumulator, and neighbouring rows hide its latency.
#[inline(always)]
fn row_times<S: Cpu>(simd: S, row: Run<f32>, x: Run<f32>) -> f32 {
    assert_in_step(&[row, x]);
    let (n, lanes) = (x.len(), S::f32s::LEN);
    if n > DEPTH * lanes {
        return dot(simd, row, x) as f32;
    }
    let rest = n % lanes;
    // SAFETY: the runs are contiguous, and the whole vectors and the rest make up their length.
    unsafe {
        let mut sum = load(simd, row, n - rest, rest) * load(simd, x, n - rest, rest);
        for at in (0..n / lanes).map(|k| k * lanes) {
            sum = load(simd, row, at, lanes).mul_add(load(simd, x, at, lanes), sum);
        }
        // An empty sum is +0, and so is one of negative zeros.
        sum.reduce_sum() + 0.0
    }
}

/// yⱼ += xᵢ·mᵢⱼ for each row in turn, with the roundings of the plain loop.
pub fn add_rows(isa: Isa, m: Run<f32>, stride: usize, x: Run<f32>, y: Run<f32>) {
    /// Enough rows to repay a pass over y, and few enough for the prefetcher to follow.
    const GROUP: usize = 8;
    dispatch!(isa, simd => for group in 0..x.len().div_ceil(GROUP) {
        let (first, rows) = part(x.len(), GROUP, group);
        let m = m.slice(first * stride, (rows - 1) * stride + y.len());
        add_group(simd, m, stride, x.slice(first, rows), y);
    });
}

#[inline(always)]
fn add_group<S: Cpu>(simd: S, m: Run<f32>, stride: usize, x: Run<f32>, y: Run<f32>) {
    const UNROLL: usize = 4;
    assert!(m.is_contiguous() && y.is_contiguous());
    assert!(m.len() >= (x.len() - 1).strict_mul(stride).strict_add(y.len()));
    let (n, lanes, mut at) = (y.len(), S::f32s::LEN, 0);
    while n - at >= UNROLL * lanes {
        // SAFETY: the columns are within y, and so within each row.
        unsafe { add_strip::<S, UNROLL>(simd, m, stride, x, y, at, lanes) };
        at += UNROLL * lanes;
    }
    while at < n {
        // SAFETY: as above.
        unsafe { add_strip::<S, 1>(simd, m, stride, x, y, at, n - at) };
        at += lanes;
    }
}

/// # Safety
/// `m` and `y` must be contiguous. From column `at` on, y and each row must hold `N` vectors of
/// `count` elements or more.
#[inline(always)]
unsafe fn add_strip<S: Cpu, const N: usize>(
    simd: S,
    m: Run<f32>,
    stride: usize,
    x: Run<f32>,
    y: Run<f32>,
    at: usize,
    count: usize,
) {
    let column = |k: usize| at + k * S::f32s::LEN;
    let mut sums = [S::f32s::splat(simd, 0.0); N];
    // SAFETY: passed on from the caller.
    unsafe {
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum = load(simd, y, column(k), count);
        }
        for row in 0..x.len() {
            for (k, sum) in sums.iter_mut().enumerate() {
                *sum += load(simd, m, row * stride + column(k), count) * x.get(row);
            }
        }
        for (k, &sum) in sums.iter().enumerate() {
            store::<S>(sum, y, column(k), count);
        }
    }
}
