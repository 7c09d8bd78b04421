//! Rust's operators on vectors and flags.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use super::{Flags, Lanes, Splat};
use crate::Float;
use crate::simd::Cpu;

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Cpu, F: Float, R: Splat<S, F>> $operator<R> for Lanes<S, F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(self.0.$method(self.like(other).0))
            }
        }

        impl<S: Cpu, F: Float> $operator<Lanes<S, F>> for f64 {
            type Output = Lanes<S, F>;

            #[inline(always)]
            fn $method(self, other: Lanes<S, F>) -> Lanes<S, F> {
                other.like(self).$method(other)
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

macro_rules! logic {
    ($($ty:ident: $operator:ident $method:ident($($other:ident)?)),*) => {$(
        impl<S: Cpu, F: Float> $operator for $ty<S, F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(self.0.$method($($other.0)?))
            }
        }
    )*};
}
logic!(Flags: BitAnd bitand(other), Flags: BitOr bitor(other), Flags: BitXor bitxor(other));
logic!(Flags: Not not(), Lanes: Neg neg());
