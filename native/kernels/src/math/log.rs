//! The logarithm, as k·ln 2 + 2 atanh s, where x = 2ᵏ(1 + f) and s = f/(2 + f).

use std::f64::consts::FRAC_1_SQRT_2;

use super::Lanes;
use crate::Float;
use crate::simd::Cpu;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// k and f of a positive, finite number, with 1 + f from 1/√2 to √2.
    #[inline(always)]
    fn log_parts(self) -> (Self, Self) {
        let subnormal = self.lt(Self::by_type(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
        let bits = subnormal.select(self * (1u64 << 60) as f64, self).bits();
        let one = self.like(1.0).bits();
        let biased = (bits + (one - self.like(FRAC_1_SQRT_2).bits())) >> Self::FRACTION;
        let k = Self::from_bits(biased | self.like(Self::ROUNDER).bits()) - Self::ROUNDER;
        let mantissa = Self::from_bits(bits - (biased << Self::FRACTION) + one);
        (k - subnormal.select(Self::BIAS + 60.0, Self::BIAS), mantissa - 1.0)
    }

    /// `ordinary` if this is positive and finite, else its logarithm.
    #[inline(always)]
    fn log_unless_special(self, ordinary: Self) -> Self {
        let special = self.eq(0.0).select(f64::NEG_INFINITY, self.lt(0.0).select(f64::NAN, self));
        (self.gt(0.0) & self.lt(f64::INFINITY)).select(ordinary, special)
    }

    #[inline(always)]
    fn log_plus(self, correction: Self) -> Self {
        let (k, f) = self.log_parts();
        let s = f / (f + 2.0);
        let square = s * s;
        let series = square * square.mul_add(square.polynomial(F::ATANH), 2.0 / 3.0);
        // 2s = f − sf, which keeps the error of s out of the leading term.
        let rest = s.mul_add(series - f, k.mul_add(F::LN_2[1].cast::<f64>(), correction));
        self.log_unless_special(k.mul_add(F::LN_2[0].cast::<f64>(), f + rest))
    }

    /// ln x.
    #[inline(always)]
    pub fn log(self) -> Self {
        self.log_plus(self.like(0.0))
    }

    /// ln(1 + x).
    #[inline(always)]
    pub fn log1p(self) -> Self {
        let sum = self + 1.0;
        sum.log_plus((self - (sum - 1.0)) / sum).copysign(self)
    }

    /// ln x as a sum of two numbers, with about eleven more bits than one holds.
    #[inline(always)]
    pub(super) fn log_precise(self) -> (Self, Self) {
        let (k, f) = self.log_parts();
        let (divisor, divisor_low) = self.like(2.0).exact_sum(f);
        let s = f / divisor;
        let (back, back_low) = s.exact_product(divisor);
        let s_low = (f - back - back_low - s * divisor_low) / divisor;

        let (square, square_low) = s.exact_product(s);
        let (cube, cube_low) = square.exact_product(s);
        let (term, term_low) = cube.exact_product(self.like(F::TWO_THIRDS[0].cast::<f64>()));
        let series = square.mul_add(square.polynomial(F::ATANH), F::TWO_THIRDS[1].cast::<f64>());
        let errors = square_low.mul_add(s, cube_low).mul_add(2.0 / 3.0, term_low)
            + 2.0 * s_low * square.mul_add(square + 1.0, 1.0);

        let (first, first_low) = (k * F::LN_2[0].cast::<f64>()).exact_sum(s + s);
        let (second, second_low) = first.exact_sum(term);
        let rest = k.mul_add(F::LN_2[1].cast::<f64>(), first_low + second_low + errors);
        let (high, low) = second.exact_sum(cube.mul_add(series, rest));
        (self.log_unless_special(high), low)
    }
}
