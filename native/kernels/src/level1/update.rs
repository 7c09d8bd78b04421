//! Routines that write their operands.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Result, Run, Sequence};
use num_traits::{Float as _, One, Zero};

use super::Modified;
use crate::convert::Cast;
use crate::loops::{self, Formula};
use crate::simd::{Cpu, Element, Pack};
use crate::traverse::{self, Writes};
use crate::{Isa, Real};

#[inline(always)]
pub(super) fn update<T: Element, F: Formula<T>>(
    isa: Isa,
    formula: F,
    x: Sequence<T>,
    y: Sequence<T>,
) -> Result<()> {
    let writes = if F::WRITES_X { Writes::Both } else { Writes::Y };
    traverse::write(
        isa,
        x,
        y,
        writes,
        #[inline(always)]
        move |x, y| loops::update(isa, formula, x, y),
    )
}

/// y ← x, bit for bit.
#[inline(always)]
pub fn copy<T: Plain>(isa: Isa, x: Sequence<T>, y: Sequence<T>) -> Result<()> {
    /// A copy this large pushes its own start out of any cache before it ends.
    const UNCACHED_BYTES: usize = 32 << 20;
    if y.len() >= UNCACHED_BYTES / size_of::<T>() {
        let kernel = move |x: Run<T>, y: Run<T>| loops::copy_past_cache(isa, x, y);
        return traverse::write(isa, x.spilled(), y.spilled(), Writes::Y, kernel);
    }
    traverse::write(
        isa,
        x,
        y,
        Writes::Y,
        #[inline(always)]
        move |x, y| loops::copy(isa, x, y),
    )
}

/// x ↔ y, bit for bit.
#[inline(always)]
pub fn swap<T: Plain>(isa: Isa, x: Sequence<T>, y: Sequence<T>) -> Result<()> {
    traverse::write(
        isa,
        x,
        y,
        Writes::Both,
        #[inline(always)]
        move |x, y| loops::swap(isa, x, y),
    )
}

/// x ← alpha·x. A zero alpha really multiplies, so NaNs stay.
#[inline(always)]
pub fn scal<T: Real>(isa: Isa, alpha: T::Float, x: Sequence<T>) -> Result<()> {
    if alpha.is_one() { Ok(()) } else { update(isa, Scale(alpha), x, x) }
}

/// y ← alpha·x + y. A zero alpha does not read x.
#[inline(always)]
pub fn axpy<T: Real>(isa: Isa, alpha: T::Float, x: Sequence<T>, y: Sequence<T>) -> Result<()> {
    if alpha.is_zero() { Ok(()) } else { update(isa, Axpy(alpha), x, y) }
}

/// y ← alpha·x + beta·y. Only a zero alpha with a beta that is not zero leaves x unread.
#[inline(always)]
pub fn axpby<T: Real>(
    isa: Isa,
    alpha: T::Float,
    x: Sequence<T>,
    beta: T::Float,
    y: Sequence<T>,
) -> Result<()> {
    if alpha.is_zero() && !beta.is_zero() {
        return scal(isa, beta, y);
    }
    update(isa, Axpby(alpha, beta), x, y)
}

/// (x, y) ← (c·x + s·y, c·y − s·x).
#[inline(always)]
pub fn rot<T: Real>(
    isa: Isa,
    x: Sequence<T>,
    y: Sequence<T>,
    c: T::Float,
    s: T::Float,
) -> Result<()> {
    update(isa, Transform([c, -s, s, c]), x, y)
}

/// (x, y) ← H·(x, y).
#[inline(always)]
pub fn rotm<T: Real>(
    isa: Isa,
    x: Sequence<T>,
    y: Sequence<T>,
    h: Modified<T::Float>,
) -> Result<()> {
    h.matrix().map_or(Ok(()), |matrix| update(isa, Transform(matrix), x, y))
}

/// Defines a real update by the new values of one vector of `x` and `y`.
macro_rules! formula {
    ($name:ident, writes_x: $writes_x:literal, |$this:pat_param, $x:ident, $y:ident| $body:expr) => {
        impl<T: Real> Formula<T> for $name<T::Float> {
            const WRITES_X: bool = $writes_x;

            #[inline(always)]
            fn apply<S: Cpu>(
                self,
                mut x: Pack<S, T::Float>,
                mut y: Pack<S, T::Float>,
            ) -> (Pack<S, T::Float>, Pack<S, T::Float>) {
                for k in 0..2 {
                    let ($this, $x, $y) = (self, x[k], y[k]);
                    (x[k], y[k]) = $body;
                }
                (x, y)
            }

            #[inline(always)]
            fn apply_singly<S: Cpu>(self, x: Run<T>, y: Run<T>) -> bool {
                // Halves convert, and `mul_add` fuses, cheaply only in vectors.
                if size_of::<T>() == 2 || !S::FUSES {
                    return false;
                }
                assert_eq!(x.len(), y.len());
                for i in 0..x.len() {
                    let ($this, $x, $y) =
                        (self, x.get(i).cast::<T::Float>(), y.get(i).cast::<T::Float>());
                    let (new_x, new_y) = $body;
                    if $writes_x {
                        x.set(i, new_x.cast());
                    }
                    y.set(i, new_y.cast());
                }
                true
            }
        }
    };
}

#[derive(Clone, Copy)]
struct Scale<F>(F);
formula!(Scale, writes_x: false, |Self(alpha), x, y| (x, y * alpha));

#[derive(Clone, Copy)]
struct Axpy<F>(F);
formula!(Axpy, writes_x: false, |Self(alpha), x, y| (x, x.mul_add(alpha, y)));

#[derive(Clone, Copy)]
struct Axpby<F>(F, F);
formula!(Axpby, writes_x: false, |Self(alpha, beta), x, y| (x, x.mul_add(alpha, y * beta)));

/// A 2x2 matrix in column-major order.
#[derive(Clone, Copy)]
struct Transform<F>([F; 4]);
formula!(Transform, writes_x: true, |Self([h11, h21, h12, h22]), x, y| {
    (x.mul_add(h11, y * h12), x.mul_add(h21, y * h22))
});
