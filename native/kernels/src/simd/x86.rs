//! Masked moves, streaming stores and F16C.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::x86::{Avx2, Avx512, Sse2};

use super::cpu::{Cpu, load_by_words};

macro_rules! stream {
    ($load:ident, $store:ident) => {
        #[inline(always)]
        unsafe fn stream(self, source: *const u8, target: *mut u8, bytes: usize) {
            // SAFETY: the token proves the instructions, and the caller vouches for the memory and
            // its alignment. The fence orders these stores before any that follow.
            unsafe {
                for at in (0..bytes).step_by(Self::u8s::LEN) {
                    $store(target.add(at).cast(), $load(source.add(at).cast()));
                }
                _mm_sfence();
            }
        }
    };
}

impl Cpu for Sse2 {
    const FUSES: bool = false;

    stream!(_mm_loadu_si128, _mm_stream_si128);
}

// Masked stores are microcoded on AMD's AVX2 cores, so partial stores stay portable.
impl Cpu for Avx2 {
    stream!(_mm256_loadu_si256, _mm256_stream_si256);

    #[inline(always)]
    unsafe fn load_partial(self, source: *const u8, bytes: usize) -> Self::u8s {
        // SAFETY: the token proves AVX2, and only the caller's bytes are read.
        unsafe {
            if !bytes.is_multiple_of(4) {
                return load_by_words(self, source, bytes);
            }
            let starts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
            let wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32(bytes as i32), starts);
            _mm256_maskload_epi32(source.cast(), wanted).simd_into(self)
        }
    }

    #[inline(always)]
    fn widen_halves(self, halves: Self::u16s) -> [Self::f32s; 2] {
        let (low, high) = halves.split();
        // SAFETY: the token proves F16C.
        unsafe {
            [
                _mm256_cvtph_ps(low.into()).simd_into(self),
                _mm256_cvtph_ps(high.into()).simd_into(self),
            ]
        }
    }

    #[inline(always)]
    fn narrow_to_halves(self, [low, high]: [Self::f32s; 2]) -> Self::u16s {
        // SAFETY: the token proves AVX2 and F16C.
        unsafe {
            let low = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(low.into());
            let high = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(high.into());
            _mm256_set_m128i(high, low).simd_into(self)
        }
    }
}

impl Cpu for Avx512 {
    stream!(_mm512_loadu_si512, _mm512_stream_si512);

    #[inline(always)]
    unsafe fn load_partial(self, source: *const u8, bytes: usize) -> Self::u8s {
        // SAFETY: the token proves AVX-512BW, and masked lanes are not read.
        unsafe { _mm512_maskz_loadu_epi8((1 << bytes) - 1, source.cast()).simd_into(self) }
    }

    #[inline(always)]
    unsafe fn store_partial(self, vector: Self::u8s, target: *mut u8, bytes: usize) {
        // SAFETY: the token proves AVX-512BW, and masked lanes are not written.
        unsafe { _mm512_mask_storeu_epi8(target.cast(), (1 << bytes) - 1, vector.into()) }
    }

    #[inline(always)]
    fn widen_halves(self, halves: Self::u16s) -> [Self::f32s; 2] {
        let (low, high) = halves.split();
        // SAFETY: the token proves AVX-512F.
        unsafe {
            [
                _mm512_cvtph_ps(low.into()).simd_into(self),
                _mm512_cvtph_ps(high.into()).simd_into(self),
            ]
        }
    }

    #[inline(always)]
    fn narrow_to_halves(self, [low, high]: [Self::f32s; 2]) -> Self::u16s {
        // SAFETY: the token proves AVX-512F.
        unsafe {
            let low = _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(low.into());
            let high = _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(high.into());
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high).simd_into(self)
        }
    }
}
