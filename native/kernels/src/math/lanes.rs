//! A vector that reads like a number.

use fearless_simd::prelude::*;

use crate::Float;
use crate::convert::Cast;
use crate::simd::{Cpu, Vector};

pub(super) type Bits<S, F> = <Vector<S, F> as SimdFloat<S>>::Bits;

/// One vector of floats. It mixes with `f64` constants in any expression.
#[derive(Clone, Copy)]
pub struct Lanes<S: Cpu, F: Float>(pub Vector<S, F>);

/// One truth value per lane.
#[derive(Clone, Copy)]
pub struct Flags<S: Cpu, F: Float>(pub <Vector<S, F> as SimdBase<S>>::Mask);

/// A vector, or a constant that stands for one.
pub trait Splat<S: Cpu, F: Float>: Copy {
    /// The vector.
    fn lanes(self, simd: S) -> Lanes<S, F>;
}

impl<S: Cpu, F: Float> Splat<S, F> for Lanes<S, F> {
    #[inline(always)]
    fn lanes(self, _: S) -> Self {
        self
    }
}

impl<S: Cpu, F: Float> Splat<S, F> for f64 {
    #[inline(always)]
    fn lanes(self, simd: S) -> Lanes<S, F> {
        Lanes(Vector::<S, F>::splat(simd, F::from_f64(self)))
    }
}

impl<S: Cpu, F: Float> Flags<S, F> {
    /// `yes` in the lanes that are true, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: impl Splat<S, F>, no: impl Splat<S, F>) -> Lanes<S, F> {
        let simd = self.0.token();
        Lanes(self.0.select(yes.lanes(simd).0, no.lanes(simd).0))
    }
}

macro_rules! forward {
    ($result:ident: $($name:ident($($other:ident),*) = $method:ident, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[inline(always)]
        pub fn $name(self $(, $other: impl Splat<S, F>)*) -> $result<S, F> {
            $result(self.0.$method($(self.like($other).0),*))
        }
    )*};
}

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// The number of lanes.
    pub const LEN: usize = Vector::<S, F>::LEN;
    /// The number of stored fraction bits.
    pub(super) const FRACTION: u32 = if size_of::<F>() == 4 { 23 } else { 52 };
    /// The bias of the exponent, which is also the greatest one.
    pub(super) const BIAS: f64 = Self::by_type(127.0, 1023.0);
    /// Adding this rounds to an integer, and leaves that in the low bits.
    pub(super) const ROUNDER: f64 = (3u64 << (Self::FRACTION - 1)) as f64;

    pub(super) const fn by_type(single: f64, double: f64) -> f64 {
        if size_of::<F>() == 4 { single } else { double }
    }

    /// A constant as a vector of this kind.
    #[inline(always)]
    pub fn like(self, value: impl Splat<S, F>) -> Self {
        value.lanes(self.0.token())
    }

    forward! { Lanes:
        abs() = abs, "The magnitude.";
        sqrt() = sqrt, "The square root.";
        floor() = floor, "Rounds down.";
        ceil() = ceil, "Rounds up.";
        trunc() = trunc, "Rounds towards zero.";
        round() = round, "Rounds to nearest, with halves away from zero.";
        rint() = round_ties_even, "Rounds to nearest, with halves to even.";
        copysign(sign) = copysign, "This magnitude with that sign.";
        mul_add(factor, term) = mul_add, "Multiplies and adds, rounding once if `S::FUSES`.";
    }

    forward! { Flags:
        eq(other) = simd_eq, "Equal.";
        lt(other) = simd_lt, "Less.";
        le(other) = simd_le, "Less or equal.";
        gt(other) = simd_gt, "Greater.";
        ge(other) = simd_ge, "Greater or equal.";
        is_nan() = is_nan, "Not a number.";
        is_finite() = is_finite, "Neither infinite nor NaN.";
        is_sign_negative() = is_sign_negative, "The sign bit, which −0 has too.";
    }

    /// Not equal, which holds for NaN.
    #[inline(always)]
    pub fn ne(self, other: impl Splat<S, F>) -> Flags<S, F> {
        !self.eq(other)
    }

    /// Raises lanes below `least` to it. A NaN here stays, and one in `least` is ignored.
    #[inline(always)]
    pub fn at_least(self, least: impl Splat<S, F>) -> Self {
        self.lt(least).select(least, self)
    }

    /// Lowers lanes above `most` to it, with NaNs as in [`Self::at_least`].
    #[inline(always)]
    pub fn at_most(self, most: impl Splat<S, F>) -> Self {
        self.gt(most).select(most, self)
    }

    /// Replaces the flagged lanes by a scalar function of this vector's and `other`'s.
    #[inline(always)]
    pub fn patch(self, flags: Flags<S, F>, of: [Self; 2], function: fn(f64, f64) -> f64) -> Self {
        #[cold]
        #[inline(never)]
        fn each<F: Float>(
            z: &mut [F],
            flags: u64,
            x: &[F],
            y: &[F],
            function: fn(f64, f64) -> f64,
        ) {
            for lane in (0..z.len()).filter(|lane| flags >> lane & 1 == 1) {
                z[lane] = function(x[lane].cast(), y[lane].cast()).cast();
            }
        }
        if !flags.0.any_true() {
            return self;
        }
        let (mut result, [x, y]) = (self.0, of);
        each(result.as_mut_slice(), flags.0.to_bitmask(), x.0.as_slice(), y.0.as_slice(), function);
        Self(result)
    }

    #[inline(always)]
    pub(super) fn polynomial(self, coefficients: &[F]) -> Self {
        let mut sum = Vector::<S, F>::splat(self.0.token(), coefficients[0]);
        for &coefficient in &coefficients[1..] {
            sum = sum.mul_add(self.0, coefficient);
        }
        Self(sum)
    }

    #[inline(always)]
    pub(super) fn bits(self) -> Bits<S, F> {
        self.0.to_bits()
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: Bits<S, F>) -> Self {
        Self(Vector::<S, F>::from_bits(bits))
    }
}
