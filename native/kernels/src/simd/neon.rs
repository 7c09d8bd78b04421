//! NEON's half-precision conversions.

use std::arch::aarch64::*;

use fearless_simd::aarch64::Neon;
use fearless_simd::prelude::*;

use super::Cpu;

impl Cpu for Neon {
    #[inline(always)]
    fn widen_halves(self, halves: Self::u16s) -> [Self::f32s; 2] {
        // SAFETY: the token proves NEON, which includes these conversions on arm64.
        unsafe {
            let low = vcvt_f32_f16(vreinterpret_f16_u16(vget_low_u16(halves.into())));
            let high = vcvt_f32_f16(vreinterpret_f16_u16(vget_high_u16(halves.into())));
            [low.simd_into(self), high.simd_into(self)]
        }
    }

    #[inline(always)]
    fn narrow_to_halves(self, [low, high]: [Self::f32s; 2]) -> Self::u16s {
        // SAFETY: as above.
        unsafe {
            let low = vreinterpret_u16_f16(vcvt_f16_f32(low.into()));
            let high = vreinterpret_u16_f16(vcvt_f16_f32(high.into()));
            vcombine_u16(low, high).simd_into(self)
        }
    }
}
