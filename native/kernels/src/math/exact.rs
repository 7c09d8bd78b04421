//! Arithmetic that loses nothing.

use super::Lanes;
use crate::Float;
use crate::simd::Cpu;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// The rounded sum and its error. `self` must be zero, or no smaller in exponent than `other`.
    #[inline(always)]
    pub(super) fn exact_sum(self, other: Self) -> (Self, Self) {
        let sum = self + other;
        (sum, (self - sum) + other)
    }

    /// The rounded product and its error.
    #[inline(always)]
    pub(super) fn exact_product(self, other: Self) -> (Self, Self) {
        let product = self * other;
        if S::FUSES {
            return (product, self.mul_add(other, -product));
        }
        let ((a, a_low), (b, b_low)) = (self.halves(), other.halves());
        (product, (a * b - product) + a * b_low + a_low * b + a_low * b_low)
    }

    #[inline(always)]
    fn halves(self) -> (Self, Self) {
        let dropped = Self::FRACTION / 2 + 1;
        let high = Self::from_bits(self.bits() >> dropped << dropped);
        (high, self - high)
    }

    /// The remainder of division truncated towards zero, which has the sign of `self`.
    #[inline(always)]
    pub fn fmod(self, divisor: Self) -> Self {
        let (a, b) = (self.abs(), divisor.abs());
        // Rounding can make this one too large, never too small.
        let quotient = (a / b).floor();
        let rest = (-quotient).mul_add(b, a);
        let quick = rest.lt(0.0).select(rest + b, rest).copysign(self);
        let exact_below = if S::FUSES { Self::ROUNDER } else { 2.0 };
        quick.patch(!(quotient.lt(exact_below) & b.is_finite()), [self, divisor], libm::fmod)
    }

    /// IEEE's remainder, of division rounded to the nearest integer.
    #[inline(always)]
    pub fn remainder(self, divisor: Self) -> Self {
        let (b, rest) = (divisor.abs(), self.abs().fmod(divisor));
        let over = rest.gt(b - rest).select(rest - b, rest) * self.like(1.0).copysign(self);
        over.patch(rest.eq(b - rest), [self, divisor], libm::remainder)
    }
}
