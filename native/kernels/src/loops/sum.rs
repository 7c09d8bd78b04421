//! Blocked sums.
//!
//! No lane adds more than [`DEPTH`] terms before its block is folded, as a tree, into an `f64`
//! total. An `f32` term thus meets at most 11 roundings, which bounds the error by 6.6e-7 of the
//! sum of magnitudes at any length, while the inner loop stays in `f32`.

use fearless_simd::prelude::*;
use nd4j_array::Run;
use num_complex::Complex64;

use crate::Isa;
use crate::convert::Cast;
use crate::isa::dispatch;
use crate::simd::{Access, Contiguous, Cpu, Element, Float, Pack, Strided, Vector, load_pack};

/// Independent packs of accumulators: enough to hide the latency of an FMA.
const WAYS: usize = 4;
const DEPTH: usize = 8;

/// The terms of a sum. Zero elements must add nothing, since they pad the tail.
pub(crate) trait Summand<T: Element>: Copy + Sync {
    /// The type of the accumulators.
    type Partial: Float;

    fn add<S: Cpu>(
        self,
        partial: Pack<S, Self::Partial>,
        x: Pack<S, T::Float>,
        y: Pack<S, T::Float>,
    ) -> Pack<S, Self::Partial>;
}

/// Sums over two runs. A sum over one passes it twice, and the unused loads compile away.
#[inline(always)]
pub(crate) fn sum<T: Element, F: Summand<T>>(
    isa: Isa,
    terms: F,
    x: Run<T>,
    y: Run<T>,
) -> Complex64 {
    assert_eq!(x.len(), y.len());
    if x.is_contiguous() && y.is_contiguous() {
        // SAFETY: both runs are contiguous, and equally long.
        dispatch!(isa, simd => unsafe { blocks::<Contiguous, _, T, F>(simd, terms, x, y) })
    } else {
        // SAFETY: the runs are equally long, and strided access suits any of floating elements.
        dispatch!(isa, simd => unsafe { blocks::<Strided, _, T, F>(simd, terms, x, y) })
    }
}

/// # Safety
/// The runs must suit `A`, and `y` must be as long as `x`.
#[inline(always)]
unsafe fn blocks<A: Access, S: Cpu, T: Element, F: Summand<T>>(
    simd: S,
    terms: F,
    x: Run<T>,
    y: Run<T>,
) -> Complex64 {
    let (n, pack) = (x.len(), T::per_pack::<S>());
    // A complex product puts two terms into each lane.
    let depth = if T::COMPLEX { DEPTH / 2 } else { DEPTH };
    let zero = [Vector::<S, F::Partial>::splat(simd, F::Partial::default()); 2];
    let mut total = [S::f64s::splat(simd, 0.0); 2];
    let add = {
        #[inline(always)]
        |partial, at, count| {
            // SAFETY: both loops below keep `at + count` within `n`.
            let (x, y) = unsafe {
                (load_pack::<A, S, T>(simd, x, at, count), load_pack::<A, S, T>(simd, y, at, count))
            };
            terms.add::<S>(partial, x, y)
        }
    };

    if n <= pack && !T::COMPLEX {
        // So few terms meet fewer roundings than a block's, even without the wide total.
        let [low, high] = add(zero, 0, n);
        return (low + high).reduce_sum().cast::<f64>().into();
    }

    let mut at = 0;
    while n - at >= WAYS * pack {
        let [mut a, mut b, mut c, mut d] = [zero; WAYS];
        for _ in 0..depth.min((n - at) / (WAYS * pack)) {
            a = add(a, at, pack);
            b = add(b, at + pack, pack);
            c = add(c, at + 2 * pack, pack);
            d = add(d, at + 3 * pack, pack);
            at += WAYS * pack;
        }
        let block = [(a[0] + b[0]) + (c[0] + d[0]), (a[1] + b[1]) + (c[1] + d[1])];
        total = fold::<S, T, F::Partial>(total, block);
    }
    if at < n {
        let mut block = zero;
        while at < n {
            block = add(block, at, pack.min(n - at));
            at += pack;
        }
        total = fold::<S, T, F::Partial>(total, block);
    }
    Complex64::new(total[0].reduce_sum(), if T::COMPLEX { total[1].reduce_sum() } else { 0.0 })
}

#[inline(always)]
fn fold<S: Cpu, T: Element, F: Float>(total: [S::f64s; 2], block: Pack<S, F>) -> [S::f64s; 2] {
    if T::COMPLEX {
        [F::accumulate::<S>(total[0], block[0]), F::accumulate::<S>(total[1], block[1])]
    } else {
        [F::accumulate::<S>(total[0], block[0] + block[1]), total[1]]
    }
}
