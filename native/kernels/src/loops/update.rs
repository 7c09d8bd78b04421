//! Element-wise updates in place.

use fearless_simd::prelude::*;
use nd4j_array::Run;

use crate::Isa;
use crate::isa::dispatch;
use crate::simd::{Access, Contiguous, Cpu, Element, Pack, Strided, load_pack, store_pack};

/// New values for elements of `x` and `y`.
pub(crate) trait Formula<T: Element>: Copy + Sync {
    /// Whether `x` is an output too.
    const WRITES_X: bool = false;

    fn apply<S: Cpu>(
        self,
        x: Pack<S, T::Float>,
        y: Pack<S, T::Float>,
    ) -> (Pack<S, T::Float>, Pack<S, T::Float>);

    /// Updates strided runs an element at a time, and says whether it could. Where it can, that
    /// beats gathering vectors only to scatter them again.
    #[inline(always)]
    fn apply_singly<S: Cpu>(self, _x: Run<T>, _y: Run<T>) -> bool {
        false
    }
}

/// Updates runs that are disjoint or the same. A formula of one operand passes it twice.
#[inline(always)]
pub(crate) fn update<T: Element, F: Formula<T>>(isa: Isa, formula: F, x: Run<T>, y: Run<T>) {
    assert_eq!(x.len(), y.len());
    if x.is_contiguous() && y.is_contiguous() {
        // SAFETY: both runs are contiguous, and equally long.
        dispatch!(isa, simd => unsafe { packs::<Contiguous, _, T, F>(simd, formula, x, y) });
    } else {
        // SAFETY: the runs are equally long, and strided access suits any of floating elements.
        dispatch!(isa, simd => unsafe { packs::<Strided, _, T, F>(simd, formula, x, y) });
    }
}

/// # Safety
/// The runs must suit `A`, and `y` must be as long as `x`.
#[inline(always)]
unsafe fn packs<A: Access, S: Cpu, T: Element, F: Formula<T>>(
    simd: S,
    formula: F,
    x: Run<T>,
    y: Run<T>,
) {
    let (n, pack) = (x.len(), T::per_pack::<S>());
    if !A::CONTIGUOUS && formula.apply_singly::<S>(x, y) {
        return;
    }
    let step = {
        #[inline(always)]
        // SAFETY: every call below keeps `at + count` within `n`.
        |at, count| unsafe {
            let (new_x, new_y) = formula.apply::<S>(
                load_pack::<A, S, T>(simd, x, at, count),
                load_pack::<A, S, T>(simd, y, at, count),
            );
            if F::WRITES_X {
                store_pack::<A, S, T>(simd, new_x, x, at, count);
            }
            store_pack::<A, S, T>(simd, new_y, y, at, count);
        }
    };

    let mut at = 0;
    if A::CONTIGUOUS && n >= 4 * pack {
        // Stores that straddle cache lines cost double, so a short first step aligns the rest.
        at = y.address(0).addr().wrapping_neg() % S::u8s::LEN / size_of::<T>();
        if at > 0 {
            step(0, at);
        }
        while n - at >= 2 * pack {
            step(at, pack);
            step(at + pack, pack);
            at += 2 * pack;
        }
    }
    while n - at >= pack {
        step(at, pack);
        at += pack;
    }
    if at < n {
        step(at, n - at);
    }
}
