//! Moves vectors between registers and a run, so that one loop serves every stride.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Run};

use super::{Cpu, Element, Pack};

/// A way to reach a run's elements. Calls move `count` elements from index `at` on, or a whole
/// vector if that is fewer; a constant `count` removes the test. Lanes not loaded are zero.
pub trait Access {
    /// Whether the run is known to be contiguous.
    const CONTIGUOUS: bool;

    /// Reads one vector.
    ///
    /// # Safety
    /// The run must suit this access, and hold the elements that are moved.
    unsafe fn load<S: Cpu, T: Plain>(simd: S, run: Run<T>, at: usize, count: usize) -> S::u8s;

    /// Writes one vector.
    ///
    /// # Safety
    /// As for [`Self::load`].
    unsafe fn store<S: Cpu, T: Plain>(vector: S::u8s, run: Run<T>, at: usize, count: usize);
}

/// For runs of stride one or of one element. Part of a vector must be an even number of bytes.
pub struct Contiguous;

/// For any run of elements wider than a byte: a vector is gathered and scattered by fully unrolled
/// scalar moves.
pub struct Strided;

#[inline(always)]
const fn lanes<S: Simd, T>() -> usize {
    S::u8s::LEN / size_of::<T>()
}

impl Access for Contiguous {
    const CONTIGUOUS: bool = true;

    #[inline(always)]
    unsafe fn load<S: Cpu, T: Plain>(simd: S, run: Run<T>, at: usize, count: usize) -> S::u8s {
        let source = run.address(0).wrapping_add(at);
        // SAFETY: the caller vouches for these elements, which are adjacent.
        unsafe {
            match count {
                _ if count >= lanes::<S, T>() => source.cast::<S::u8s>().read_unaligned(),
                0 => S::u8s::splat(simd, 0),
                _ => simd.load_partial(source.cast(), count * size_of::<T>()),
            }
        }
    }

    #[inline(always)]
    unsafe fn store<S: Cpu, T: Plain>(vector: S::u8s, run: Run<T>, at: usize, count: usize) {
        let target = run.address(0).wrapping_add(at);
        // SAFETY: as for `load`.
        unsafe {
            match count {
                _ if count >= lanes::<S, T>() => target.cast::<S::u8s>().write_unaligned(vector),
                0 => {}
                _ => vector.token().store_partial(vector, target.cast(), count * size_of::<T>()),
            }
        }
    }
}

impl Access for Strided {
    const CONTIGUOUS: bool = false;

    #[inline(always)]
    unsafe fn load<S: Cpu, T: Plain>(simd: S, run: Run<T>, at: usize, count: usize) -> S::u8s {
        // SAFETY: the caller vouches for these elements. Each is wider than a byte, and so is made
        // of whole lanes.
        unsafe {
            match size_of::<T>() {
                2 => gather::<S, S::u16s, T>(simd, run, at, count).bitcast(),
                4 => gather::<S, S::f32s, T>(simd, run, at, count).bitcast(),
                _ => gather::<S, S::f64s, T>(simd, run, at, count).bitcast(),
            }
        }
    }

    #[inline(always)]
    unsafe fn store<S: Cpu, T: Plain>(vector: S::u8s, run: Run<T>, at: usize, count: usize) {
        // SAFETY: as for `load`.
        unsafe {
            match size_of::<T>() {
                2 => scatter::<S, S::u16s, T>(vector.bitcast(), run, at, count),
                4 => scatter::<S, S::f32s, T>(vector.bitcast(), run, at, count),
                _ => scatter::<S, S::f64s, T>(vector.bitcast(), run, at, count),
            }
        }
    }
}

/// The address of a lane of type `L`, of which an element holds one or two.
#[inline(always)]
fn lane_address<T: Plain, L>(first: *mut T, stride: isize, lane: usize) -> *mut L {
    let parts = size_of::<T>() / size_of::<L>();
    first.wrapping_offset((lane / parts) as isize * stride).cast::<L>().wrapping_add(lane % parts)
}

/// # Safety
/// As for [`Access::load`].
#[inline(always)]
unsafe fn gather<S: Simd, V: SimdBase<S>, T: Plain>(
    simd: S,
    run: Run<T>,
    at: usize,
    count: usize,
) -> V {
    let (first, stride) = (run.address(at), run.stride());
    // SAFETY: only lanes of the caller's elements are asked for.
    let read =
        |lane| unsafe { lane_address::<T, V::Element>(first, stride, lane).read_unaligned() };
    if count >= lanes::<S, T>() {
        return V::from_fn(simd, read);
    }
    let mut vector = V::splat(simd, V::Element::default());
    for lane in 0..count * size_of::<T>() / size_of::<V::Element>() {
        vector[lane] = read(lane);
    }
    vector
}

/// # Safety
/// As for [`Access::store`].
#[inline(always)]
unsafe fn scatter<S: Simd, V: SimdBase<S>, T: Plain>(
    vector: V,
    run: Run<T>,
    at: usize,
    count: usize,
) {
    let (first, stride) = (run.address(at), run.stride());
    for lane in 0..V::LEN.min(count * size_of::<T>() / size_of::<V::Element>()) {
        // SAFETY: the lane belongs to one of the caller's elements.
        unsafe { lane_address::<T, V::Element>(first, stride, lane).write_unaligned(vector[lane]) };
    }
}

/// Loads up to one pack of elements and converts them for arithmetic.
///
/// # Safety
/// As for [`Access::load`].
#[inline(always)]
pub unsafe fn load_pack<A: Access, S: Cpu, T: Element>(
    simd: S,
    run: Run<T>,
    at: usize,
    count: usize,
) -> Pack<S, T::Float> {
    let lanes = lanes::<S, T>();
    let rest = if T::STORED_VECTORS == 2 { count.saturating_sub(lanes) } else { 0 };
    // SAFETY: the two vectors hold no more than the caller's elements.
    T::unpack(simd, unsafe {
        [A::load(simd, run, at, count), A::load(simd, run, at + lanes, rest)]
    })
}

/// Rounds a pack to its storage type and stores up to `count` elements of it.
///
/// # Safety
/// As for [`Access::store`].
#[inline(always)]
pub unsafe fn store_pack<A: Access, S: Cpu, T: Element>(
    simd: S,
    pack: Pack<S, T::Float>,
    run: Run<T>,
    at: usize,
    count: usize,
) {
    let lanes = lanes::<S, T>();
    let rest = if T::STORED_VECTORS == 2 { count.saturating_sub(lanes) } else { 0 };
    let [low, high] = T::pack(simd, pack);
    // SAFETY: the two vectors hold no more than the caller's elements.
    unsafe {
        A::store::<S, T>(low, run, at, count);
        A::store::<S, T>(high, run, at + lanes, rest);
    }
}
