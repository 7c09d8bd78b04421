//! Safe vector access to contiguous rows.

use fearless_simd::prelude::*;
use nd4j_array::{Line, Run};
use nd4j_kernels::Float;
use nd4j_kernels::math::{Flags, Lanes, Splat};
use nd4j_kernels::simd::{Access, Contiguous, Cpu};

/// Adjacent elements.
#[derive(Clone, Copy)]
pub struct Row<'a, F>(Run<'a, F>);

impl<'a, F: Float> Row<'a, F> {
    /// The first `len` elements of a line; panics unless they are adjacent.
    #[inline(always)]
    pub fn new(line: Line<'a>, len: usize) -> Self {
        assert!(line.stride() == 1 || len <= 1);
        Self(line.run().slice(0, len))
    }

    /// The same for several. One length for all lets a loop test it once.
    #[inline(always)]
    pub fn each<const N: usize>(lines: &[Line<'a>; N], len: usize) -> [Self; N] {
        let mut rows = [Self::new(lines[0], len); N];
        for k in 1..N {
            rows[k] = Self::new(lines[k], len);
        }
        rows
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// The vector that starts at `at`. Lanes past the end are zero.
    #[inline(always)]
    pub fn load<S: Cpu>(self, simd: S, at: usize) -> Lanes<S, F> {
        // SAFETY: `new` checked that the elements are adjacent, and the count stops at their end.
        let stored = unsafe { Contiguous::load(simd, self.0, at, self.len().saturating_sub(at)) };
        Lanes(F::unpack(simd, [stored; 2])[0])
    }

    /// Writes the lanes that lie before the end.
    #[inline(always)]
    pub fn store<S: Cpu>(self, at: usize, values: Lanes<S, F>) {
        let [stored, _] = F::pack(values.0.token(), [values.0; 2]);
        // SAFETY: as for `load`.
        unsafe { Contiguous::store::<S, F>(stored, self.0, at, self.len().saturating_sub(at)) };
    }

    /// `values` with `filler` in the lanes that would lie past the end.
    #[inline(always)]
    pub fn padded<S: Cpu>(self, at: usize, values: Lanes<S, F>, filler: f64) -> Lanes<S, F> {
        match self.len().saturating_sub(at) {
            count if count >= Lanes::<S, F>::LEN => values,
            count => Flags(SimdMask::from_bitmask(values.0.token(), (1 << count) - 1))
                .select(values, filler),
        }
    }

    /// The greatest of `term(x)`. It may ignore a NaN.
    #[inline(always)]
    pub fn greatest<S: Cpu>(self, simd: S, term: impl Fn(Lanes<S, F>) -> Lanes<S, F>) -> f64 {
        let mut top = f64::NEG_INFINITY.lanes(simd);
        for at in positions::<S, F>(self.len()) {
            top = top.at_least(self.padded(at, term(self.load(simd, at)), f64::NEG_INFINITY));
        }
        top.0.reduce_max().cast()
    }

    /// Sums of the terms at each position of a vector in this row.
    #[inline(always)]
    pub fn sums<S: Cpu, const N: usize>(
        self,
        simd: S,
        mut terms: impl FnMut(usize) -> [Lanes<S, F>; N],
    ) -> [f64; N] {
        /// Terms that a lane adds in its own precision before they join a wider total.
        const DEPTH: usize = 16;
        let (lanes, mut at) = (Lanes::<S, F>::LEN, 0);
        let mut totals = [S::f64s::splat(simd, 0.0); N];
        while at < self.len() {
            let (mut sums, end) = ([0.0.lanes(simd); N], self.len().min(at + DEPTH * lanes));
            while at < end {
                for (sum, term) in sums.iter_mut().zip(terms(at)) {
                    *sum = *sum + self.padded(at, term, 0.0);
                }
                at += lanes;
            }
            for (total, sum) in totals.iter_mut().zip(sums) {
                *total = F::accumulate::<S>(*total, sum.0);
            }
        }
        let mut results = [0.0; N];
        for (result, total) in results.iter_mut().zip(totals) {
            *result = total.reduce_sum();
        }
        results
    }
}

/// Where each vector of a row starts.
#[inline(always)]
pub fn positions<S: Cpu, F: Float>(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(Lanes::<S, F>::LEN)
}

/// Adds each lane to its own total from `at` on. There must be room for all of them.
#[inline(always)]
pub fn add_to<S: Cpu, F: Float>(totals: &mut [f64], at: usize, terms: Lanes<S, F>) {
    let (simd, totals) = (terms.0.token(), &mut totals[at..at + Lanes::<S, F>::LEN]);
    for (totals, terms) in totals.chunks_exact_mut(S::f64s::LEN).zip(F::widen::<S>(terms.0)) {
        (S::f64s::from_slice(simd, totals) + terms).store_slice(totals);
    }
}
