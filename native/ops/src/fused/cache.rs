//! Hints for arrays that are too large for the cache. They change speed only, never a result.

use fearless_simd::prelude::*;
pub(super) use nd4j_kernels::simd::CACHE_LINE;
use nd4j_kernels::simd::prefetch;

/// Where a pass finds its arrays, and leaves its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Traffic {
    /// In the core's own caches.
    Near,
    /// Further off, so each line is asked for before it is needed.
    Far,
    /// The same, and the result skips the cache, which saves reading its lines first.
    PastCache,
}

impl Traffic {
    /// For arrays that have so many bytes in all.
    pub fn reading(bytes: usize) -> Self {
        if bytes < 2 << 20 { Self::Near } else { Self::Far }
    }

    /// Whether a result is so large that it would push its own start out of any cache.
    pub fn outgrows_cache(bytes: usize) -> bool {
        bytes >= 32 << 20
    }

    /// Asks for as many bytes as are about to be used at `place`, from further on.
    #[inline(always)]
    pub fn look_ahead(self, place: *const u8, bytes: usize) {
        /// What memory delivers in about the time that it takes to answer.
        const DISTANCE: usize = 2048;
        if self != Self::Near {
            for line in 0..bytes / CACHE_LINE {
                prefetch(place.wrapping_add(DISTANCE + line * CACHE_LINE));
            }
        }
    }
}

/// Writes a vector past the cache, where the instruction set can.
///
/// # Safety
/// `target` must be writable and aligned for it, and may not be used again before a [`fence`].
#[inline(always)]
pub(super) unsafe fn store_past<S: Simd>(vector: S::u8s, target: *mut u8) {
    // SAFETY: a vector's token proves the instructions for its width. The caller vouches for the
    // memory.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{_mm_stream_si128, _mm256_stream_si256, _mm512_stream_si512};
            use std::mem::transmute_copy;
            match S::u8s::LEN {
                16 => _mm_stream_si128(target.cast(), transmute_copy(&vector)),
                32 => _mm256_stream_si256(target.cast(), transmute_copy(&vector)),
                _ => _mm512_stream_si512(target.cast(), transmute_copy(&vector)),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        target.cast::<S::u8s>().write_unaligned(vector);
    }
}

/// Orders this thread's stores past the cache before all that follow. It costs a trip to memory.
pub(super) fn fence() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
