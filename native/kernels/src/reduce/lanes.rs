//! The two vector loops: along the terms of each output, and across neighbouring outputs.
//!
//! Both end with a vector that holds one output in each lane. The first gets there by folding a
//! vector's worth of rows together, as a tree of shuffles, so a short row costs about one merge.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;
use nd4j_array::DType;

use super::Totals;
use super::grid::{OUTPUTS, Panel, TERMS};
use super::kernel::Kernel;
use super::plan::Terms;
use super::vectors::{Formula, Partial, Term, first_lanes, iota, load, splat, start};
use crate::Isa;
use crate::isa::dispatch;
use crate::simd::{Cpu, Float, MOST_LANES, Vector};

/// Independent accumulators along a row.
const WAYS: usize = 4;
/// The most terms that a lane adds in sequence, which keeps the error of DOUBLE sums low.
pub(super) const DEPTH: usize = 16;

pub(super) const fn kernel<F: Formula<K>, const K: usize>() -> Kernel {
    Kernel {
        reads: None,
        gives: DType::F64,
        terms: if F::NUMBERED { Terms::Numbered } else { Terms::Unordered },
        start: F::START,
        partials: K,
        anchored: false,
        fold: fold::<F, K>,
        merge: merge::<F, K>,
        revise: None,
    }
}

fn fold<F: Formula<K>, const K: usize>(isa: Isa, panel: &Panel, totals: &mut Totals) {
    if panel.x.dtype() == DType::F64 {
        fold_as::<F, K, f64, f64>(isa, panel, totals);
    } else if F::COMPARES {
        fold_as::<F, K, f32, f32>(isa, panel, totals);
    } else {
        fold_as::<F, K, f32, f64>(isa, panel, totals);
    }
}

#[inline(always)]
fn fold_as<F: Formula<K>, const K: usize, T: Float, L: Float>(
    isa: Isa,
    panel: &Panel,
    totals: &mut Totals,
) {
    let Panel { x, y, inner, .. } = panel;
    assert!(x.is_packed(T::DTYPE, *inner) && y.is_packed(T::DTYPE, *inner) && x.lens() == y.lens());
    if *inner == TERMS {
        // SAFETY: both grids are packed along their terms, and have one size.
        dispatch!(isa, simd => unsafe { along::<_, F, K, T, L>(simd, *panel, totals) });
    } else {
        // SAFETY: both are packed along their outputs, and have one size.
        dispatch!(isa, simd => unsafe { across::<_, F, K, T, L>(simd, *panel, totals) });
    }
}

fn merge<F: Formula<K>, const K: usize>(isa: Isa, totals: &mut Totals, later: &mut Totals) {
    dispatch!(isa, simd => merge_vectors::<_, F, K>(simd, totals, later));
}

#[inline(always)]
fn merge_vectors<S: Cpu, F: Formula<K>, const K: usize>(
    simd: S,
    totals: &mut Totals,
    later: &mut Totals,
) {
    for output in (0..totals.width()).step_by(S::f64s::LEN) {
        let partial = read::<S, K>(simd, later, output);
        merge_into::<S, F, K>(simd, totals, output, S::f64s::LEN, partial);
    }
}

/// # Safety
/// Both grids must hold `T`, packed along their terms, and have one size.
#[inline(always)]
unsafe fn along<S: Cpu, F: Formula<K>, const K: usize, T: Float, L: Float>(
    simd: S,
    panel: Panel,
    totals: &mut Totals,
) {
    let (lanes, outputs) = (Vector::<S, L>::LEN, panel.x.lens()[OUTPUTS]);
    let mut first = 0;
    while first < outputs {
        let count = lanes.min(outputs - first);
        let mut rows = [const { MaybeUninit::<Partial<S, L, K>>::uninit() }; MOST_LANES];
        for (row, output) in rows[..count].iter_mut().zip(first..) {
            let mut settings = [splat::<S, L>(simd, 0.0); 2];
            for k in K..F::START.len() {
                settings[k - K] = splat::<S, L>(simd, totals.row(k, panel.output + output, 1)[0]);
            }
            // SAFETY: passed on from the caller, and the output exists.
            row.write(unsafe { fold_row::<S, F, K, T, L>(simd, &panel, output, settings) });
        }

        // Each round halves the lanes that a row has, and the vectors that hold the rows.
        let (mut vectors, mut spread) = (count, lanes);
        while vectors > 1 {
            for pair in 0..vectors.div_ceil(2) {
                // SAFETY: the first `vectors` are written.
                let (a, b) = unsafe {
                    (
                        rows[2 * pair].assume_init(),
                        rows[(2 * pair + 1).min(vectors - 1)].assume_init(),
                    )
                };
                rows[pair].write(merge_neighbours::<S, F, K, L>(a, b));
            }
            (vectors, spread) = (vectors.div_ceil(2), spread / 2);
        }
        // SAFETY: there was at least one row.
        let mut merged = unsafe { rows[0].assume_init() };
        while spread > 1 {
            (merged, spread) = (merge_neighbours::<S, F, K, L>(merged, merged), spread / 2);
        }
        emit::<S, F, K, L>(simd, &panel, totals, first, count, merged);
        first += lanes;
    }
}

/// The terms of one output, folded into a vector.
///
/// # Safety
/// As for [`along`], and the output must exist.
#[inline(always)]
unsafe fn fold_row<S: Cpu, F: Formula<K>, const K: usize, T: Float, L: Float>(
    simd: S,
    panel: &Panel,
    output: usize,
    settings: [Vector<S, L>; 2],
) -> Partial<S, L, K> {
    let (lanes, n) = (Vector::<S, L>::LEN, panel.x.lens()[TERMS]);
    let (x, y) = (panel.x.address::<T>([output, 0]), panel.y.address::<T>([output, 0]));
    let add = {
        #[inline(always)]
        |partial, at: usize, count, position| {
            // SAFETY: every call below keeps `at + count` within `n`.
            let (x, y) = unsafe {
                (load::<S, T, L>(simd, x.add(at), count), load::<S, T, L>(simd, y.add(at), count))
            };
            F::add::<S, L>(
                partial,
                Term { x, y, position, settings, narrow: T::DTYPE == DType::F32 },
            )
        }
    };
    let ahead = {
        #[inline(always)]
        |vectors: usize| splat::<S, L>(simd, (vectors * lanes) as f64)
    };

    let depth = if T::DTYPE == DType::F64 && !F::COMPARES { DEPTH } else { usize::MAX };
    let (mut total, mut position, mut at) = (start::<S, F, K, L>(simd), iota::<S, L>(simd), 0);
    while n - at >= WAYS * lanes {
        let [mut a, mut b, mut c, mut d] = [start::<S, F, K, L>(simd); WAYS];
        for _ in 0..depth.min((n - at) / (WAYS * lanes)) {
            a = add(a, at, lanes, position);
            b = add(b, at + lanes, lanes, position);
            c = add(c, at + 2 * lanes, lanes, position);
            d = add(d, at + 3 * lanes, lanes, position);
            (at, position) = (at + WAYS * lanes, position + ahead(WAYS));
        }
        if F::NUMBERED {
            // The ways shared one position, to spare the loop three additions.
            (b[K - 1], c[K - 1], d[K - 1]) =
                (b[K - 1] + ahead(1), c[K - 1] + ahead(2), d[K - 1] + ahead(3));
        }
        let (low, high) = (F::merge::<S, L>(a, b), F::merge::<S, L>(c, d));
        total = F::merge::<S, L>(total, F::merge::<S, L>(low, high));
    }
    for _ in 1..WAYS {
        if n - at < lanes {
            break;
        }
        total = add(total, at, lanes, position);
        (at, position) = (at + lanes, position + ahead(1));
    }
    if at < n {
        let count = (n - at) % lanes;
        total = first_lanes::<S, L, K>(simd, count, add(total, at, count, position), total);
    }
    total
}

/// # Safety
/// Both grids must hold `T`, packed along their outputs, and have one size.
#[inline(always)]
unsafe fn across<S: Cpu, F: Formula<K>, const K: usize, T: Float, L: Float>(
    simd: S,
    panel: Panel,
    totals: &mut Totals,
) {
    let (lanes, [outputs, terms]) = (Vector::<S, L>::LEN, panel.x.lens());
    let mut top = 0;
    while top < terms {
        let bottom = terms.min(top + DEPTH);
        let mut strip = {
            #[inline(always)]
            |first: usize, count: usize| {
                let mut settings = [splat::<S, L>(simd, 0.0); 2];
                for k in K..F::START.len() {
                    let row = totals.row(k, panel.output + first, lanes).as_ptr();
                    // SAFETY: the slice holds a vector.
                    settings[k - K] = unsafe { load::<S, f64, L>(simd, row, lanes) };
                }
                let (mut partial, narrow) = (start::<S, F, K, L>(simd), T::DTYPE == DType::F32);
                let mut position = splat::<S, L>(simd, top as f64);
                for term in top..bottom {
                    let (x, y) = (panel.x.address([first, term]), panel.y.address([first, term]));
                    // SAFETY: the term exists, and the calls below keep within the outputs.
                    let (x, y) = unsafe {
                        (load::<S, T, L>(simd, x, count), load::<S, T, L>(simd, y, count))
                    };
                    partial = F::add::<S, L>(partial, Term { x, y, position, settings, narrow });
                    position += L::from_f64(1.0);
                }
                emit::<S, F, K, L>(simd, &panel, totals, first, count, partial);
            }
        };
        for vector in 0..outputs / lanes {
            strip(vector * lanes, lanes);
        }
        if outputs % lanes > 0 {
            strip(outputs - outputs % lanes, outputs % lanes);
        }
        top = bottom;
    }
}

/// Merges each pair of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn merge_neighbours<S: Cpu, F: Formula<K>, const K: usize, L: Float>(
    mut a: Partial<S, L, K>,
    mut b: Partial<S, L, K>,
) -> Partial<S, L, K> {
    for k in 0..K {
        (a[k], b[k]) = a[k].deinterleave(b[k]);
    }
    F::merge::<S, L>(a, b)
}

/// Adds the first `count` lanes to the totals of the panel's outputs from `first` on.
#[inline(always)]
fn emit<S: Cpu, F: Formula<K>, const K: usize, L: Float>(
    simd: S,
    panel: &Panel,
    totals: &mut Totals,
    first: usize,
    count: usize,
    partial: Partial<S, L, K>,
) {
    let lanes = S::f64s::LEN;
    for half in 0..Vector::<S, L>::LEN / lanes {
        if half * lanes < count {
            let mut wide = [S::f64s::splat(simd, 0.0); K];
            for k in 0..K {
                wide[k] = L::widen::<S>(partial[k])[half];
            }
            if F::NUMBERED {
                wide[K - 1] = wide[K - 1] * panel.step as f64 + panel.position as f64;
            }
            let output = panel.output + first + half * lanes;
            merge_into::<S, F, K>(simd, totals, output, count - half * lanes, wide);
        }
    }
}

#[inline(always)]
fn merge_into<S: Cpu, F: Formula<K>, const K: usize>(
    simd: S,
    totals: &mut Totals,
    output: usize,
    count: usize,
    partial: [S::f64s; K],
) {
    let old = read::<S, K>(simd, totals, output);
    let mut new = F::merge::<S, f64>(old, partial);
    if count < S::f64s::LEN {
        new = first_lanes::<S, f64, K>(simd, count, new, old);
    }
    for (k, vector) in new.iter().enumerate() {
        vector.store_slice(totals.row(k, output, S::f64s::LEN));
    }
}

#[inline(always)]
fn read<S: Cpu, const K: usize>(simd: S, totals: &mut Totals, output: usize) -> [S::f64s; K] {
    let mut vectors = [S::f64s::splat(simd, 0.0); K];
    for (k, vector) in vectors.iter_mut().enumerate() {
        *vector = S::f64s::from_slice(simd, totals.row(k, output, S::f64s::LEN));
    }
    vectors
}
