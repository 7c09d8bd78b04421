//! Hints to the cache. They change speed only, and do nothing on arm64.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};

/// The bytes in a cache line.
pub const CACHE_LINE: usize = 64;

/// Asks for a cache line that will soon be needed. Any address will do.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this hint, and it never faults.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// [`prefetch`] for more lines than the first-level cache could keep.
#[inline(always)]
pub fn prefetch_to_second_level<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as for `prefetch`.
    unsafe {
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}
