//! What Rust's signed and unsigned integers do not share a name for. Everything wraps, as in Java.
//!
//! Drivers refuse a zero divisor first. One that another thread stores later gives 0 here.

pub(crate) trait Integer: Copy {
    fn magnitude(self) -> Self;
    fn sign(self) -> Self;
    /// The quotient rounded towards zero, and its remainder.
    fn truncated(self, divisor: Self) -> (Self, Self);
    /// The quotient rounded down, and its remainder.
    fn floored(self, divisor: Self) -> (Self, Self);
    /// The remainder of the quotient rounded to nearest, with halves to even.
    fn nearest_remainder(self, divisor: Self) -> Self;
    /// A negative exponent gives the power truncated, and 0 for a base of 0.
    fn power(self, exponent: Self) -> Self;
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        #[allow(unused_comparisons, reason = "the unsigned types share the code")]
        impl Integer for $ty {
            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs_diff(0) as Self
            }

            #[inline(always)]
            fn sign(self) -> Self {
                Self::from(self > 0).wrapping_sub(Self::from(self < 0))
            }

            #[inline(never)]
            fn truncated(self, divisor: Self) -> (Self, Self) {
                match divisor {
                    0 => (0, 0),
                    _ => (self.wrapping_div(divisor), self.wrapping_rem(divisor)),
                }
            }

            #[inline(never)]
            fn floored(self, divisor: Self) -> (Self, Self) {
                match self.truncated(divisor) {
                    (quotient, rest) if rest == 0 || (rest < 0) == (divisor < 0) => (quotient, rest),
                    (quotient, rest) => (quotient - 1, rest + divisor),
                }
            }

            #[inline(never)]
            fn nearest_remainder(self, divisor: Self) -> Self {
                let (quotient, rest) = self.truncated(divisor);
                let near = rest.abs_diff(0);
                let far = divisor.abs_diff(0) - near;
                if near > far || (near == far && quotient & 1 == 1) {
                    rest.wrapping_sub(divisor.magnitude().wrapping_mul(rest.sign()))
                } else {
                    rest
                }
            }

            #[inline(never)]
            fn power(mut self, exponent: Self) -> Self {
                if exponent < 0 && self.abs_diff(0) != 1 {
                    return 0;
                }
                let (mut result, mut bits): (Self, _) = (1, exponent.abs_diff(0));
                while bits != 0 {
                    result = if bits & 1 == 1 { result.wrapping_mul(self) } else { result };
                    (self, bits) = (self.wrapping_mul(self), bits >> 1);
                }
                result
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 u8 u16 u32 u64);
