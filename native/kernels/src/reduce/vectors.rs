//! What a vector formula is, and the vectors that the loops give it.

use fearless_simd::prelude::*;

use crate::simd::{Cpu, Float, Vector};

/// `K` partial results for each lane.
pub(super) type Partial<S, L, const K: usize> = [Vector<S, L>; K];

/// A vector of terms.
#[derive(Clone, Copy)]
pub(super) struct Term<V> {
    pub x: V,
    pub y: V,
    /// Their positions, which rise from one call to the next.
    pub position: V,
    /// Their outputs' settings.
    pub settings: [V; 2],
    /// Whether they were stored as FLOAT, so that no square of them needs a scale.
    pub narrow: bool,
}

/// A fold with `K` partial results. Loads that it does not use compile away.
pub(super) trait Formula<const K: usize> {
    /// As [`Kernel::start`](super::kernel::Kernel::start).
    const START: &'static [f64];
    /// Whether it only compares, and so need not widen FLOAT terms.
    const COMPARES: bool = false;
    /// Whether the last partial result is a position.
    const NUMBERED: bool = false;

    fn add<S: Cpu, L: Float>(
        partial: Partial<S, L, K>,
        term: Term<Vector<S, L>>,
    ) -> Partial<S, L, K>;

    #[inline(always)]
    fn merge<S: Cpu, L: Float>(mut a: Partial<S, L, K>, b: Partial<S, L, K>) -> Partial<S, L, K> {
        for k in 0..K {
            a[k] += b[k];
        }
        a
    }
}

/// The first `count` lanes of `chosen`, and the others of `rest`.
#[inline(always)]
pub(super) fn first_lanes<S: Simd, L: Float, const K: usize>(
    simd: S,
    count: usize,
    chosen: Partial<S, L, K>,
    mut rest: Partial<S, L, K>,
) -> Partial<S, L, K> {
    let wanted = iota::<S, L>(simd).simd_lt(splat::<S, L>(simd, f64::from(count as u8)));
    for k in 0..K {
        rest[k] = wanted.select(chosen[k], rest[k]);
    }
    rest
}

/// Loads `count` elements, a vector's worth at most. Only a whole vector may have narrower lanes
/// than its elements.
///
/// # Safety
/// The elements must be readable.
#[inline(always)]
pub(super) unsafe fn load<S: Cpu, T: Float, L: Float>(
    simd: S,
    at: *const T,
    count: usize,
) -> Vector<S, L> {
    if count >= Vector::<S, L>::LEN && T::DTYPE == L::DTYPE {
        // SAFETY: the caller vouches for a whole vector.
        return unsafe { at.cast::<Vector<S, L>>().read_unaligned() };
    }
    if count >= Vector::<S, L>::LEN {
        return Vector::<S, L>::from_fn(
            simd,
            #[inline(always)]
            // SAFETY: as above.
            |lane| unsafe { at.add(lane).read_unaligned() }.cast(),
        );
    }
    // SAFETY: these are the caller's elements, which do not fill a vector.
    let mut bytes = unsafe { simd.load_partial(at.cast(), count * size_of::<T>()) };
    if T::DTYPE != L::DTYPE {
        bytes = T::widen::<S>(T::unpack(simd, [bytes; 2])[0])[0].bitcast();
    }
    L::unpack(simd, [bytes; 2])[0]
}

#[inline(always)]
pub(super) fn start<S: Simd, F: Formula<K>, const K: usize, L: Float>(simd: S) -> Partial<S, L, K> {
    let mut partial = [splat::<S, L>(simd, 0.0); K];
    for (vector, &number) in partial.iter_mut().zip(F::START) {
        *vector = splat::<S, L>(simd, number);
    }
    partial
}

#[inline(always)]
pub(super) fn splat<S: Simd, L: Float>(simd: S, number: f64) -> Vector<S, L> {
    Vector::<S, L>::splat(simd, L::from_f64(number))
}

/// Each lane's number.
#[inline(always)]
pub(super) fn iota<S: Simd, L: Float>(simd: S) -> Vector<S, L> {
    Vector::<S, L>::from_fn(
        simd,
        #[inline(always)]
        |lane| L::from_f64(lane as f64),
    )
}
