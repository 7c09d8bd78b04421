//! The greatest elements along the last axis, without sorting the rest.

use std::cmp::Reverse;

use nd4j_array::{DType, Error, Result, Run};
use nd4j_kernels::{Isa, dispatch};

use super::keys::{Keys, Word};
use super::lines::with_width;
use super::tensors::{Tensors, for_each_group};
use crate::custom::{Call, Output, Plan, read_number};

/// How many elements one vectorised test can rule out.
const BLOCK: usize = 64;

/// A rank and a position. The lesser candidate is the better, so ties go to the first.
type Candidate = (Reverse<u64>, usize);

/// The values and their positions: greatest first, or in their own order if not to be sorted.
/// NaN is greater than any number.
pub fn top_k<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let (k, sorted) = match (call.inputs.get(1), call.integers) {
        (Some(k), _) => (read_number(k)?.cast(), true),
        // ND4J's `TopK` class sends these two, and no flag. Calls by name begin with k.
        (None, &[sorted @ (0 | 1), k @ (1..), ..]) if call.flags.is_empty() => (k, sorted != 0),
        (None, integers) => (integers.first().copied().unwrap_or(1), true),
    };
    let (sorted, last, mut shape) =
        (call.flag(0).unwrap_or(sorted), source.axis(-1)?, source.shape());
    let len = shape[last];
    let k = usize::try_from(k).ok().filter(|k| (1..=len).contains(k)).ok_or_else(|| {
        Error::argument(format_args!("k is {k}, but must be from 1 to {len} for shape {shape:?}"))
    })?;
    shape[last] = k;
    let values = Output::reshaped(source, &shape);
    let positions = Output { dtype: DType::I64, ..values.clone() };
    Ok(Plan::new(vec![values, positions], move |targets| {
        let rows = [source, &targets[0], &targets[1]].map(|view| Tensors::along(view, &[last]));
        let [row, values, positions] = rows.each_ref().map(|r| r.as_lines().expect("it is a line"));
        for_each_group(rows[0].count(), len, 2 * source.dtype().size(), &|group| {
            let (mut best, room) = (Vec::new(), len.min(2 * k + BLOCK));
            let bytes = room.saturating_mul(size_of::<Candidate>());
            best.try_reserve_exact(room).map_err(|_| Error::memory(bytes))?;
            for number in group {
                with_width!(source.dtype(), T => {
                    let (row, values) = (row(number).run::<T>(), values(number).run::<T>());
                    select(isa, row, Keys::new(source.dtype(), false), k, &mut best);
                    arrange(&mut best, sorted);
                    best.iter().enumerate().for_each(|(i, &(_, at))| values.set(i, row.get(at)));
                });
                let positions = positions(number).run::<i64>();
                best.iter().enumerate().for_each(|(i, &(_, at))| positions.set(i, at as i64));
            }
            Ok(())
        })
    }))
}

/// Leaves the best `k` in `best`, in no order. Candidates must beat a bar, which rises whenever
/// there are twice as many as needed; so the time is linear even for ascending input.
fn select<T: Word>(isa: Isa, row: Run<T>, keys: Keys<T>, k: usize, best: &mut Vec<Candidate>) {
    let candidate = |at: usize| (Reverse(keys.rank(row.get(at)).into()), at);
    best.clear();
    best.extend((0..k).map(candidate));
    let (mut bar, mut at) = (keep(best, k), k);
    while at < row.len() {
        if row.is_contiguous() {
            at = skip_blocks(isa, row, at, keys, T::from(bar).expect("the bar is a rank"));
        }
        let end = row.len().min(at + BLOCK);
        best.extend((at..end).map(candidate).filter(|&(Reverse(rank), _)| rank > bar));
        if best.len() >= 2 * k {
            bar = keep(best, k);
        }
        at = end;
    }
    keep(best, k);
}

/// Drops all but the best `k`, and returns the lowest rank among them.
fn keep(best: &mut Vec<Candidate>, k: usize) -> u64 {
    let (Reverse(lowest), _) = *best.select_nth_unstable(k - 1).1;
    best.truncate(k);
    lowest
}

fn arrange(best: &mut [Candidate], by_rank: bool) {
    if !by_rank {
        best.iter_mut().for_each(|candidate| candidate.0 = Reverse(0));
    }
    best.sort_unstable();
}

/// Passes whole blocks of a contiguous run that hold no key above `bar`, and so no such rank.
fn skip_blocks<T: Word>(isa: Isa, row: Run<T>, start: usize, keys: Keys<T>, bar: T) -> usize {
    assert!(row.is_contiguous());
    dispatch!(isa, _simd => {
        let mut at = start;
        while at + BLOCK <= row.len() {
            let (block, mut highest) = (row.address(at), T::zero());
            for i in 0..BLOCK {
                // SAFETY: the run is contiguous, and holds this block.
                highest = highest.max(keys.key(unsafe { block.add(i).read_unaligned() }));
            }
            if highest > bar {
                break;
            }
            at += BLOCK;
        }
        at
    })
}
