//! Dot products and norms.

use std::ops::Add;

use fearless_simd::prelude::*;
use nd4j_array::Sequence;
use num_complex::Complex64;

use crate::convert::Cast;
use crate::loops::{self, Summand};
use crate::simd::{Cpu, Element, Pack};
use crate::{Float, Isa, Real, traverse};

#[inline(always)]
pub(super) fn sum<T: Element>(
    isa: Isa,
    terms: impl Summand<T>,
    x: Sequence<T>,
    y: Sequence<T>,
) -> Complex64 {
    traverse::reduce(
        x,
        y,
        #[inline(always)]
        move |x, y| loops::sum(isa, terms, x, y),
        Add::add,
    )
}

/// Σ xᵢyᵢ.
#[inline(always)]
pub fn dot<T: Real>(isa: Isa, x: Sequence<T>, y: Sequence<T>) -> f64 {
    sum(isa, Products, x, y).re
}

/// Σ xᵢyᵢ with every product and sum in `f64`, as in `dsdot`.
#[inline(always)]
pub fn wide_dot<T: Real>(isa: Isa, x: Sequence<T>, y: Sequence<T>) -> f64 {
    sum(isa, WideProducts, x, y).re
}

/// Σ |xᵢ|.
#[inline(always)]
pub fn asum<T: Real>(isa: Isa, x: Sequence<T>) -> f64 {
    sum(isa, Magnitudes, x, x).re
}

/// √Σ xᵢ², free of overflow and underflow.
#[inline(always)]
pub fn nrm2<T: Real>(isa: Isa, x: Sequence<T>) -> f64 {
    let squares = sum(isa, Squares, x, x).re;
    // A square that underflows loses under 2^-p of the least normal number, for precision p. From
    // here up, all such losses together are less than one rounding of the total.
    let least = <T::Float as num_traits::Float>::min_positive_value();
    let trusted = x.len() as i64 as f64 * least.cast::<f64>();
    if squares < trusted {
        rescaled_nrm2(isa, x.spilled(), num_traits::Float::recip(T::Float::SQUARE_ROOM))
    } else if squares == f64::INFINITY {
        rescaled_nrm2(isa, x.spilled(), T::Float::SQUARE_ROOM)
    } else {
        squares.sqrt()
    }
}

#[cold]
fn rescaled_nrm2<T: Real>(isa: Isa, x: Sequence<T>, scale: T::Float) -> f64 {
    sum(isa, ScaledSquares(scale), x, x).re.sqrt() / scale.cast::<f64>()
}

/// Defines a real sum by what one vector of `x` and `y` adds to one vector of `partial`.
macro_rules! summand {
    ($name:ty, |$this:pat_param, $partial:ident, $x:ident, $y:pat_param| $body:expr) => {
        impl<T: Real> Summand<T> for $name {
            type Partial = T::Float;

            #[inline(always)]
            fn add<S: Cpu>(
                self,
                mut partial: Pack<S, T::Float>,
                x: Pack<S, T::Float>,
                y: Pack<S, T::Float>,
            ) -> Pack<S, T::Float> {
                for k in 0..2 {
                    let ($this, $partial, $x, $y) = (self, partial[k], x[k], y[k]);
                    partial[k] = $body;
                }
                partial
            }
        }
    };
}

#[derive(Clone, Copy)]
struct Products;
summand!(Products, |_, partial, x, y| x.mul_add(y, partial));

#[derive(Clone, Copy)]
struct Magnitudes;
summand!(Magnitudes, |_, partial, x, _| partial + x.abs());

#[derive(Clone, Copy)]
struct Squares;
summand!(Squares, |_, partial, x, _| x.mul_add(x, partial));

#[derive(Clone, Copy)]
struct ScaledSquares<F>(F);
summand!(ScaledSquares<T::Float>, |Self(scale), partial, x, _| {
    (x * scale).mul_add(x * scale, partial)
});

#[derive(Clone, Copy)]
struct WideProducts;

impl<T: Real> Summand<T> for WideProducts {
    type Partial = f64;

    #[inline(always)]
    fn add<S: Cpu>(
        self,
        mut partial: Pack<S, f64>,
        x: Pack<S, T::Float>,
        y: Pack<S, T::Float>,
    ) -> Pack<S, f64> {
        for k in 0..2 {
            let (x, y) = (T::Float::widen::<S>(x[k]), T::Float::widen::<S>(y[k]));
            partial[k] = x[0].mul_add(y[0], x[1].mul_add(y[1], partial[k]));
        }
        partial
    }
}
