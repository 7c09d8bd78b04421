//! Applies a kernel for runs to whole sequences: any layout, any overlap, many threads.
//!
//! Operands that overlap behave as if the inputs were copied first. An output that repeats slots,
//! as with a zero increment, behaves as the plain sequential loop would.

use nd4j_array::{Overlap, Pairs, Plain, Result, Run, Sequence, TASK_LEN, zeroed};

use crate::{Isa, loops, threads};

/// Which operands a kernel writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// Only the second.
    Y,
    /// Both. Where they share a slot, it ends with the value for the second.
    Both,
}

/// Reduces pairs of runs with `kernel`, and combines the results in an order fixed by the layout.
#[inline(always)]
pub fn reduce<A: Plain, B: Plain, R: Copy + Default + Send + Sync>(
    x: Sequence<A>,
    y: Sequence<B>,
    kernel: impl Fn(Run<A>, Run<B>) -> R + Sync,
    combine: fn(R, R) -> R,
) -> R {
    match (x.as_run(), y.as_run()) {
        (Some(x), Some(y)) if x.len() <= TASK_LEN => kernel(x, y),
        _ => reduce_tasks(x.spilled(), y.spilled(), &{ kernel }, combine),
    }
}

#[inline(never)]
fn reduce_tasks<A: Plain, B: Plain, R: Copy + Default + Send + Sync>(
    x: Sequence<A>,
    y: Sequence<B>,
    kernel: &(dyn Fn(Run<A>, Run<B>) -> R + Sync),
    combine: fn(R, R) -> R,
) -> R {
    let pairs = Pairs::new(x, y);
    let task = |task| {
        let mut result = R::default();
        pairs.for_each(task, |x, y| result = combine(result, kernel(x, y)));
        result
    };
    threads::reduce(pairs.tasks(), bytes_touched(x, y), &task, combine).unwrap_or_default()
}

/// Runs a kernel that writes. It gets runs that are disjoint or the same, and repeat no output.
#[inline(always)]
pub fn write<A: Plain, B: Plain>(
    isa: Isa,
    x: Sequence<A>,
    y: Sequence<B>,
    writes: Writes,
    kernel: impl Fn(Run<A>, Run<B>) + Sync,
) -> Result<()> {
    match (x.as_run(), y.as_run()) {
        (Some(x), Some(y)) if x.len() <= TASK_LEN && x.is_independent_of(y) => {
            kernel(x, y);
            Ok(())
        }
        _ => write_checked(isa, x.spilled(), y.spilled(), writes, &{ kernel }),
    }
}

#[inline(never)]
fn write_checked<A: Plain, B: Plain>(
    isa: Isa,
    x: Sequence<A>,
    y: Sequence<B>,
    writes: Writes,
    kernel: &(dyn Fn(Run<A>, Run<B>) + Sync),
) -> Result<()> {
    let sequential = y.repeats_slots() || (writes == Writes::Both && x.repeats_slots());
    let overlaps = x.overlap(y) == Overlap::Partial;
    if overlaps && writes == Writes::Y {
        return write_checked(isa, Run::of(&mut snapshot(isa, x)?).into(), y, writes, kernel);
    }
    if sequential {
        Pairs::in_order(x, y).for_each(0, |x, y| {
            (0..x.len()).for_each(|i| kernel(x.slice(i, 1), y.slice(i, 1)));
        });
    } else if overlaps {
        let (mut new_x, mut new_y) = (snapshot(isa, x)?, snapshot(isa, y)?);
        let (new_x, new_y) = (Run::of(&mut new_x).into(), Run::of(&mut new_y).into());
        write_tasks(new_x, new_y, kernel);
        write_tasks(new_x, x, &|from, to| loops::copy(isa, from, to));
        write_tasks(new_y, y, &|from, to| loops::copy(isa, from, to));
    } else {
        write_tasks(x, y, kernel);
    }
    Ok(())
}

fn write_tasks<A: Plain, B: Plain>(
    x: Sequence<A>,
    y: Sequence<B>,
    kernel: &(dyn Fn(Run<A>, Run<B>) + Sync),
) {
    let pairs = Pairs::new(x, y);
    threads::for_each(pairs.tasks(), bytes_touched(x, y), &|task| pairs.for_each(task, kernel));
}

/// Copies a sequence into memory of its own.
pub(crate) fn snapshot<T: Plain>(isa: Isa, x: Sequence<T>) -> Result<Vec<T>> {
    let mut copy = zeroed(x.len())?;
    write_tasks(x, Run::of(&mut copy).into(), &|from, to| loops::copy(isa, from, to));
    Ok(copy)
}

fn bytes_touched<A: Plain, B: Plain>(x: Sequence<A>, y: Sequence<B>) -> usize {
    let passed_twice = x.address() == y.address();
    x.len().saturating_mul(size_of::<A>() + if passed_twice { 0 } else { size_of::<B>() })
}
