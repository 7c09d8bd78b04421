//! The standard continuous distributions, a group of values at a time.
//!
//! Each function writes values `first..` of a stream. `first` and the length of `values` are
//! multiples of [`GROUP`].

use std::f64::consts::TAU;

use fearless_simd::prelude::*;

use super::Stream;
use crate::isa::dispatch;
use crate::math::Lanes;
use crate::simd::{Cpu, Vector};
use crate::{Float, Isa};

/// This many blocks are computed side by side, and each word of theirs makes a row of values. It
/// is the widest vector's length, so no instruction set needs to shuffle.
const ROW: usize = 16;
/// The unit in which values are made.
pub const GROUP: usize = 4 * ROW;

/// The weight of a 32-bit word as a fraction.
const WORD: f64 = 1.0 / (1u64 << 32) as f64;
/// Below this, one word leaves a uniform value with too few significant bits.
const COARSE: f64 = 256.0 * WORD;

/// The ids of the forks that are used here.
const FINE_BITS: u64 = 0;
const RETRY: u64 = 1;

/// A uniform value strictly between 0 and 1, from two words.
#[inline(always)]
pub(super) fn fraction(high: u32, low: u32) -> f64 {
    below_one((f64::from(high) + (f64::from(low) + 0.5) * WORD) * WORD)
}

#[inline(always)]
fn below_one<F: Float>(value: F) -> F {
    let greatest = F::one() - F::epsilon() * F::from_f64(0.5);
    if value < greatest { value } else { greatest }
}

/// Uniform values strictly between 0 and 1. They reach down to 2⁻⁶⁵ in either type, so the tails
/// of what is made from them end only at that probability.
pub fn uniform<F: Float>(isa: Isa, stream: Stream, first: usize, values: &mut [F]) {
    assert!(first.is_multiple_of(GROUP) && values.len().is_multiple_of(GROUP));
    let target = &mut *values;
    if size_of::<F>() == 8 {
        return dispatch!(isa, _simd => two_words_each(stream, first, target));
    }
    if dispatch!(isa, _simd => one_word_each(stream, first, target)) {
        refine(stream, first, values);
    }
}

#[inline(always)]
fn two_words_each<F: Float>(stream: Stream, first: usize, values: &mut [F]) {
    for (at, rows) in values.chunks_exact_mut(2 * ROW).enumerate() {
        for lane in 0..ROW {
            let [a, b, c, d] = stream.block((first / 2 + at * ROW + lane) as u64);
            rows[lane] = F::from_f64(fraction(a, b));
            rows[ROW + lane] = F::from_f64(fraction(c, d));
        }
    }
}

/// Says whether any value is coarse.
#[inline(always)]
fn one_word_each<F: Float>(stream: Stream, first: usize, values: &mut [F]) -> bool {
    for (at, rows) in values.chunks_exact_mut(GROUP).enumerate() {
        for lane in 0..ROW {
            let words = stream.block((first / 4 + at * ROW + lane) as u64);
            for (row, word) in words.into_iter().enumerate() {
                rows[row * ROW + lane] = F::from_f32(below_one(word as f32 * WORD as f32));
            }
        }
    }
    values.iter().fold(false, |any, &value| any | (value < F::from_f64(COARSE)))
}

/// Appends a second word to the one value in 2²⁴ that needs it.
#[cold]
fn refine<F: Float>(stream: Stream, first: usize, values: &mut [F]) {
    let fine = stream.fork(FINE_BITS);
    for (index, value) in (first as u64..).zip(values) {
        if *value < F::from_f64(COARSE) {
            let high = (value.cast::<f64>() / WORD) as u32;
            *value = F::from_f64(fraction(high, fine.bits(index) as u32));
        }
    }
}

#[inline(always)]
fn load<S: Cpu, F: Float>(simd: S, values: &[F]) -> Lanes<S, F> {
    Lanes(Vector::<S, F>::from_slice(simd, values))
}

/// Standard normal values, by the Box–Muller transform of pairs of rows.
pub fn normal<F: Float>(isa: Isa, stream: Stream, first: usize, values: &mut [F]) {
    uniform(isa, stream, first, values);
    dispatch!(isa, simd => box_muller(simd, values));
}

#[inline(always)]
fn box_muller<S: Cpu, F: Float>(simd: S, values: &mut [F]) {
    let lanes = Lanes::<S, F>::LEN;
    for rows in values.chunks_exact_mut(2 * ROW) {
        let (upper, lower) = rows.split_at_mut(ROW);
        for (x, y) in upper.chunks_exact_mut(lanes).zip(lower.chunks_exact_mut(lanes)) {
            let radius = (load(simd, x).log() * -2.0).sqrt();
            let angle = load(simd, y) * TAU;
            (radius * angle.cos()).0.store_slice(x);
            (radius * angle.sin()).0.store_slice(y);
        }
    }
}

/// Standard normal values, each drawn again until it is within two deviations of the mean.
pub fn truncated_normal<F: Float>(isa: Isa, stream: Stream, first: usize, values: &mut [F]) {
    let is_outside = |value: &F| *value > F::from_f64(2.0) || *value < F::from_f64(-2.0);
    normal(isa, stream, first, values);
    let mut spare = [F::zero(); GROUP];
    for (at, group) in values.chunks_exact_mut(GROUP).enumerate() {
        let mut retries = stream;
        while group.iter().any(is_outside) {
            retries = retries.fork(RETRY);
            normal(isa, retries, first + at * GROUP, &mut spare);
            for (value, spare) in group.iter_mut().zip(spare) {
                *value = if is_outside(value) { spare } else { *value };
            }
        }
    }
}

/// Exponential values of rate 1.
pub fn exponential<F: Float>(isa: Isa, stream: Stream, first: usize, values: &mut [F]) {
    uniform(isa, stream, first, values);
    dispatch!(isa, simd => negated_logs(simd, values));
}

#[inline(always)]
fn negated_logs<S: Cpu, F: Float>(simd: S, values: &mut [F]) {
    for vector in values.chunks_exact_mut(Lanes::<S, F>::LEN) {
        (-load(simd, vector).log()).0.store_slice(vector);
    }
}

/// Turns normal values into log-normal ones.
pub fn exponentiate<F: Float>(isa: Isa, values: &mut [F]) {
    assert!(values.len().is_multiple_of(GROUP));
    dispatch!(isa, simd => powers_of_e(simd, values));
}

#[inline(always)]
fn powers_of_e<S: Cpu, F: Float>(simd: S, values: &mut [F]) {
    for vector in values.chunks_exact_mut(Lanes::<S, F>::LEN) {
        load(simd, vector).exp().0.store_slice(vector);
    }
}
