//! The position of the greatest or least magnitude. The first NaN wins, else the first of equals.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Positions, Run, Sequence, TASK_LEN};

use crate::loops::{self, Found, Ranking};
use crate::simd::{Access, Cpu, Words};
use crate::{Isa, Real, threads};

/// The position of the greatest |xᵢ|, or `None` if there are no elements.
#[inline(always)]
pub fn iamax<T: Real>(isa: Isa, x: Sequence<T>) -> Option<usize> {
    search(isa, Greatest, x).map(|found| found.index)
}

/// The position of the least |xᵢ|, or `None` if there are no elements.
#[inline(always)]
pub fn iamin<T: Real>(isa: Isa, x: Sequence<T>) -> Option<usize> {
    search(isa, Least, x).map(|found| found.index)
}

#[inline(always)]
pub(super) fn search<T: Plain>(
    isa: Isa,
    ranking: impl Ranking<T>,
    x: Sequence<T>,
) -> Option<Found> {
    match x.as_run() {
        _ if x.is_empty() => None,
        Some(run) if run.len() <= TASK_LEN => Some(loops::search(isa, ranking, run)),
        _ => search_tasks(x.spilled(), &move |run| loops::search(isa, ranking, run)),
    }
}

#[inline(never)]
fn search_tasks<T: Plain>(
    x: Sequence<T>,
    kernel: &(dyn Fn(Run<T>) -> Found + Sync),
) -> Option<Found> {
    let positions = Positions::new(x);
    let task = |task| {
        let mut best = Found { key: 0, index: usize::MAX };
        positions.for_each(task, |run, first, step| {
            let Found { key, index } = kernel(run);
            best = best.better(Found { key, index: first + index * step });
        });
        best
    };
    threads::reduce(positions.tasks(), x.len().saturating_mul(size_of::<T>()), &task, Found::better)
}

/// Ranks by the bits of the magnitude, so halves need no conversion.
#[derive(Clone, Copy)]
struct Greatest;

impl<T: Real> Ranking<T> for Greatest {
    type Like = T;

    #[inline(always)]
    unsafe fn keys<A: Access, S: Cpu>(
        self,
        simd: S,
        x: Run<T>,
        at: usize,
        count: usize,
    ) -> Words<S, T> {
        // SAFETY: passed on from the caller.
        T::magnitude_bits::<S>(unsafe { A::load(simd, x, at, count) })
    }
}

/// Ranks by the distance below infinity, which for a NaN wraps round to the top.
#[derive(Clone, Copy)]
struct Least;

impl<T: Real> Ranking<T> for Least {
    type Like = T;

    #[inline(always)]
    unsafe fn keys<A: Access, S: Cpu>(
        self,
        simd: S,
        x: Run<T>,
        at: usize,
        count: usize,
    ) -> Words<S, T> {
        // SAFETY: passed on from the caller.
        let magnitudes = unsafe { Greatest.keys::<A, S>(simd, x, at, count) };
        Words::<S, T>::splat(simd, T::INFINITY_BITS) - magnitudes
    }
}
