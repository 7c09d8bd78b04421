//! Finds the first element with the greatest key.
//!
//! One pass keeps the best key and the block that holds it, so the loop carries no indices. Only
//! that block is read again.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Run, Scalar};

use crate::Isa;
use crate::isa::dispatch;
use crate::simd::{Access, Contiguous, Cpu, Real, Strided, Words};

/// Vectors per block.
const BLOCK: usize = 8;

/// Maps elements to unsigned keys. A key above the bits of infinity marks a NaN; all those tie.
pub(crate) trait Ranking<T: Plain>: Copy + Sync {
    /// The floating type whose bits the keys resemble.
    type Like: Real;

    /// The keys of one vector's worth of elements.
    ///
    /// # Safety
    /// As for [`Access::load`].
    unsafe fn keys<A: Access, S: Cpu>(
        self,
        simd: S,
        x: Run<T>,
        at: usize,
        count: usize,
    ) -> Words<S, Self::Like>;
}

/// The winner of a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub key: u64,
    pub index: usize,
}

impl Found {
    pub fn better(self, other: Self) -> Self {
        let wins = other.key > self.key || (other.key == self.key && other.index < self.index);
        if wins { other } else { self }
    }
}

/// Searches a run that is not empty.
#[inline(always)]
pub(crate) fn search<T: Plain, R: Ranking<T>>(isa: Isa, ranking: R, x: Run<T>) -> Found {
    if x.is_contiguous() {
        // SAFETY: the run is contiguous.
        dispatch!(isa, simd => unsafe { blocks::<Contiguous, _, T, R>(simd, ranking, x) })
    } else {
        // SAFETY: strided access suits any run of floating elements.
        dispatch!(isa, simd => unsafe { blocks::<Strided, _, T, R>(simd, ranking, x) })
    }
}

/// # Safety
/// The run must suit `A`.
#[inline(always)]
unsafe fn blocks<A: Access, S: Cpu, T: Plain, R: Ranking<T>>(
    simd: S,
    ranking: R,
    x: Run<T>,
) -> Found {
    let (n, lanes) = (x.len(), Words::<S, R::Like>::LEN);
    let zero = <R::Like as Scalar>::Bits::default();
    let lowest_nan = R::Like::INFINITY_BITS + <R::Like as Scalar>::Bits::from(true);
    let keys = {
        #[inline(always)]
        |at: usize, count: usize| {
            // SAFETY: every call below keeps `at + count` within `n`.
            let keys = unsafe { ranking.keys::<A, S>(simd, x, at, count) };
            if count >= lanes {
                return keys;
            }
            let loaded =
                <Words<S, R::Like> as SimdBase<S>>::Mask::from_bitmask(simd, (1 << count) - 1);
            loaded.select(keys, Words::<S, R::Like>::splat(simd, zero))
        }
    };

    if n <= lanes {
        let keys = keys(0, n);
        let best = keys.reduce_max().min(lowest_nan);
        let index = keys.simd_ge(best).to_bitmask().trailing_zeros() as usize;
        return Found { key: best.into(), index };
    }

    let (mut best, mut best_block, mut at) = (zero, 0, 0);
    while n - at >= BLOCK * lanes && best < lowest_nan {
        let (mut even, mut odd) = (keys(at, lanes), keys(at + lanes, lanes));
        for pair in 1..BLOCK / 2 {
            even = even.max(keys(at + 2 * pair * lanes, lanes));
            odd = odd.max(keys(at + (2 * pair + 1) * lanes, lanes));
        }
        let top = even.max(odd);
        if top.simd_gt(best).any_true() {
            (best, best_block) = (top.reduce_max(), at);
        }
        at += BLOCK * lanes;
    }
    if at < n && best < lowest_nan {
        let (tail, mut top) = (at, Words::<S, R::Like>::splat(simd, zero));
        while at < n {
            top = top.max(keys(at, n - at));
            at += lanes;
        }
        let top = top.reduce_max();
        if top > best {
            (best, best_block) = (top, tail);
        }
    }

    let best = best.min(lowest_nan);
    // If another thread changes the block meanwhile, its start is as good an answer as any.
    let mut found = Found { key: best.into(), index: best_block };
    at = best_block;
    while at < n {
        let matches = keys(at, n - at).simd_ge(best).to_bitmask();
        if matches != 0 {
            found.index = at + matches.trailing_zeros() as usize;
            break;
        }
        at += lanes;
    }
    found
}
