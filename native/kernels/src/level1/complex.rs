//! Complex Level 1, on real sequences of even length that hold (re, im) pairs.
//!
//! `nrm2`, `asum`, `swap`, `copy`, and `scal` and `rot` with real scalars treat both parts alike,
//! so the real routines serve as their complex forms.

use fearless_simd::prelude::*;
use nd4j_array::{Axes, Result, Run, Sequence};
use num_complex::{Complex, Complex64};
use num_traits::{One, Zero};

use super::generate::unit_scale;
use super::reduce::sum;
use super::search::search;
use super::update::{copy, update};
use crate::loops::{Formula, Ranking, Summand};
use crate::simd::{Access, Cpu, Pack, Words, load_pack};
use crate::traverse::snapshot;
use crate::{Float, Isa};

/// Σ xᵢyᵢ.
pub fn dotu<F: Float>(isa: Isa, x: Sequence<F>, y: Sequence<F>) -> Result<Complex64> {
    reading(isa, x, |x| reading(isa, y, |y| Ok(sum(isa, Products::<false>, x, y))))
}

/// Σ conj(xᵢ)yᵢ.
pub fn dotc<F: Float>(isa: Isa, x: Sequence<F>, y: Sequence<F>) -> Result<Complex64> {
    reading(isa, x, |x| reading(isa, y, |y| Ok(sum(isa, Products::<true>, x, y))))
}

/// The position of the first NaN, else of the first greatest |re| + |im|.
pub fn iamax<F: Float>(isa: Isa, x: Sequence<F>) -> Result<Option<usize>> {
    reading(isa, x, |x| {
        let mut found = search(isa, Taxicab(F::one()), x);
        // The winning sum may merely have overflowed, which it cannot at half scale.
        if found.is_some_and(|found| found.key == F::INFINITY_BITS.into()) {
            found = search(isa, Taxicab(F::from_f32(0.5)), x);
        }
        Ok(found.map(|found| found.index))
    })
}

/// x ← alpha·x.
pub fn scal<F: Float>(isa: Isa, alpha: Complex<F>, x: Sequence<F>) -> Result<()> {
    if alpha.is_one() {
        return Ok(());
    }
    writing(isa, x, |x| update(isa, Scale(alpha), x, x))
}

/// y ← alpha·x + y. A zero alpha does not read x.
pub fn axpy<F: Float>(isa: Isa, alpha: Complex<F>, x: Sequence<F>, y: Sequence<F>) -> Result<()> {
    if alpha.is_zero() {
        return Ok(());
    }
    reading(isa, x, |x| writing(isa, y, |y| update(isa, Axpy(alpha), x, y)))
}

/// (x, y) ← (c·x + s·y, c·y − conj(s)·x).
pub fn rot<F: Float>(isa: Isa, x: Sequence<F>, y: Sequence<F>, c: F, s: Complex<F>) -> Result<()> {
    writing(isa, y, |y| writing(isa, x, |x| update(isa, Rotate(c, s), x, y)))
}

/// `(r, c, s)` of the rotation with c·a + s·b = r and c·b − conj(s)·a = 0.
pub fn rotg<F: num_traits::Float>(a: Complex<F>, b: Complex<F>) -> (Complex<F>, F, Complex<F>) {
    if b.is_zero() {
        return (a, F::one(), Complex::zero());
    }
    let scale_of = |z: Complex<F>| unit_scale(z.re.abs().max(z.im.abs()));
    // Each is scaled alone for its direction, which then survives any ratio between the two.
    let direction = |z: Complex<F>| (z * scale_of(z)) / (z * scale_of(z)).norm();
    if a.is_zero() {
        return (b.norm().into(), F::zero(), direction(b).conj());
    }
    let (phase, scale) = (direction(a), scale_of(a).min(scale_of(b)));
    let (a, b) = (a * scale, b * scale);
    let length = a.norm().hypot(b.norm());
    (phase * length / scale, a.norm() / length, phase * b.conj() / length)
}

/// Lends `x` as complex elements: in place, or as a copy if its parts lie apart.
fn reading<F: Float, R>(
    isa: Isa,
    x: Sequence<F>,
    body: impl FnOnce(Sequence<Complex<F>>) -> Result<R>,
) -> Result<R> {
    match x.as_complex(&mut Axes::new()) {
        Some(x) => body(x),
        None => body(paired(Run::of(&mut snapshot(isa, x)?), &mut Axes::new())),
    }
}

/// Like [`reading`], and writes a copy back.
fn writing<F: Float>(
    isa: Isa,
    x: Sequence<F>,
    body: impl FnOnce(Sequence<Complex<F>>) -> Result<()>,
) -> Result<()> {
    if let Some(x) = x.as_complex(&mut Axes::new()) {
        return body(x);
    }
    let mut staged = snapshot(isa, x)?;
    let staged = Run::of(&mut staged);
    body(paired(staged, &mut Axes::new()))?;
    copy(isa, staged.into(), x)
}

fn paired<'a, F: Float>(parts: Run<'a, F>, storage: &'a mut Axes) -> Sequence<'a, Complex<F>> {
    Sequence::from(parts).as_complex(storage).expect("parts come in pairs")
}

/// `alpha·z + addend`, for a constant `alpha`.
#[inline(always)]
fn multiply_add<S: Cpu, F: Float>(
    alpha: Complex<F>,
    z: Pack<S, F>,
    addend: Pack<S, F>,
) -> Pack<S, F> {
    [
        z[0].mul_add(alpha.re, z[1].mul_add(-alpha.im, addend[0])),
        z[1].mul_add(alpha.re, z[0].mul_add(alpha.im, addend[1])),
    ]
}

#[derive(Clone, Copy)]
struct Products<const CONJUGATE: bool>;

impl<F: Float, const CONJUGATE: bool> Summand<Complex<F>> for Products<CONJUGATE> {
    type Partial = F;

    #[inline(always)]
    fn add<S: Cpu>(self, partial: Pack<S, F>, [re, im]: Pack<S, F>, y: Pack<S, F>) -> Pack<S, F> {
        let im = if CONJUGATE { -im } else { im };
        [
            re.mul_add(y[0], (-im).mul_add(y[1], partial[0])),
            re.mul_add(y[1], im.mul_add(y[0], partial[1])),
        ]
    }
}

/// Ranks by |re| + |im|, times a scale.
#[derive(Clone, Copy)]
struct Taxicab<F>(F);

impl<F: Float> Ranking<Complex<F>> for Taxicab<F> {
    type Like = F;

    #[inline(always)]
    unsafe fn keys<A: Access, S: Cpu>(
        self,
        simd: S,
        x: Run<Complex<F>>,
        at: usize,
        count: usize,
    ) -> Words<S, F> {
        // SAFETY: passed on from the caller; a complex pack has one element per key.
        let [re, im] = unsafe { load_pack::<A, S, _>(simd, x, at, count) };
        let [size, _] = F::pack(simd, [re.abs().mul_add(self.0, im.abs() * self.0); 2]);
        F::magnitude_bits::<S>(size)
    }
}

#[derive(Clone, Copy)]
struct Scale<F>(Complex<F>);

impl<F: Float> Formula<Complex<F>> for Scale<F> {
    #[inline(always)]
    fn apply<S: Cpu>(self, x: Pack<S, F>, [re, im]: Pack<S, F>) -> (Pack<S, F>, Pack<S, F>) {
        let Self(alpha) = self;
        (x, [re.mul_sub(alpha.re, im * alpha.im), im.mul_add(alpha.re, re * alpha.im)])
    }
}

#[derive(Clone, Copy)]
struct Axpy<F>(Complex<F>);

impl<F: Float> Formula<Complex<F>> for Axpy<F> {
    #[inline(always)]
    fn apply<S: Cpu>(self, x: Pack<S, F>, y: Pack<S, F>) -> (Pack<S, F>, Pack<S, F>) {
        (x, multiply_add::<S, F>(self.0, x, y))
    }
}

#[derive(Clone, Copy)]
struct Rotate<F>(F, Complex<F>);

impl<F: Float> Formula<Complex<F>> for Rotate<F> {
    const WRITES_X: bool = true;

    #[inline(always)]
    fn apply<S: Cpu>(self, x: Pack<S, F>, y: Pack<S, F>) -> (Pack<S, F>, Pack<S, F>) {
        let Self(c, s) = self;
        (
            multiply_add::<S, F>(s, y, [x[0] * c, x[1] * c]),
            multiply_add::<S, F>(-s.conj(), x, [y[0] * c, y[1] * c]),
        )
    }
}
