//! Softmax along one axis of any view.

use nd4j_array::{Axis, Error, Line, Lockstep, Overlap, Result, Sheet, TASK_LEN, View};
use nd4j_formulas::suits_softmax;
use nd4j_kernels::{Isa, threads};

use crate::align::{Pairing, with_aligned};
use crate::custom::arguments;
use crate::offload::{self, Work};
use crate::reduce::AxisSet;
use crate::{assign, copied};

/// Rows that the kernel takes across, at the least, so that its vectors are full.
const ACROSS: usize = 64;

/// z = exp(x)/Σ exp(x) along an axis, or its logarithm. The shapes must be equal.
pub fn softmax(isa: Isa, x: &View, axis: i64, logarithm: bool, z: &View) -> Result<()> {
    if !x.dtype().is_floating() {
        return Err(Error::argument(format_args!("x is {}, not a floating type", x.dtype())));
    }
    assert!(x.same_shape(z));
    if x.rank() == 0 {
        return softmax(isa, &x.repeated(0, 1), 0, logarithm, &z.repeated(0, 1));
    }
    let axis = x.axis(axis)?;
    if !offload::is_active() {
        return on_host(isa, x, axis, logarithm, z);
    }
    with_aligned(isa, [x; 2], Pairing::Broadcast, z, |[x, _], _| {
        let work = Work::Softmax { axes: AxisSet(1 << axis), logarithm };
        offload::run(work, &[x], &[z], || on_host(isa, x, axis, logarithm, z))
    })
}

fn on_host(isa: Isa, x: &View, axis: usize, logarithm: bool, z: &View) -> Result<()> {
    if let (Some(mut xs), Some(mut zs), ..=TASK_LEN) = (x.as_sheet(), z.as_sheet(), x.len()) {
        if axis + 1 < x.rank() {
            (xs, zs) = (xs.transposed(), zs.transposed());
        }
        if suits_softmax(xs, zs) && zs.may_replace(xs) {
            nd4j_formulas::softmax(isa, xs, zs, logarithm);
            return Ok(());
        }
    }
    let computed = arguments::computed(x.dtype());
    let in_place = [x, z].iter().all(|view| view.dtype() == computed)
        && x.overlap(z) != Overlap::Partial
        && !z.repeats_slots();
    if x.is_empty() || (in_place && rows(isa, x, axis, logarithm, z)) {
        return Ok(());
    }

    // Anything else goes through a copy whose rows are contiguous.
    let last = x.rank() - 1;
    let mut order: Vec<_> = (0..=last).collect();
    order[axis..].rotate_left(1);
    let (x, z) = (x.permuted(&order), z.permuted(&order));
    let copy = copied(isa, &x, computed)?;
    assert!(rows(isa, copy.view(), last, logarithm, copy.view()));
    assign(isa, copy.view(), &z)
}

/// Runs the kernel if the layouts suit it, and says whether they did.
fn rows(isa: Isa, x: &View, axis: usize, logarithm: bool, z: &View) -> bool {
    let (x_row, z_row) = (x.axes()[axis], z.axes()[axis]);
    let (x_starts, z_starts) = (x.index(axis, 0), z.index(axis, 0));
    let along = x_row.len == 1 || (x_row.stride, z_row.stride) == (1, 1);
    let weight = if along { x_row.len } else { x_row.len.min(TASK_LEN / ACROSS) };
    let lockstep = Lockstep::weighted([&x_starts, &z_starts], weight);
    if !along && lockstep.strides() != [1, 1] {
        return false;
    }
    let run = |[x, z]: [Line; 2]| {
        let rows = |starts: Line, row| {
            let down = Axis { len: starts.len(), stride: starts.stride() };
            // SAFETY: every start begins a whole row of its view.
            unsafe { Sheet::from_raw(starts.address(), starts.dtype(), [down, row]) }
        };
        nd4j_formulas::softmax(isa, rows(x, x_row), rows(z, z_row), logarithm);
    };
    // Each element is read three times.
    let bytes = x.len().saturating_mul(4 * x.dtype().size());
    threads::for_each(lockstep.tasks(), bytes, &|task| lockstep.for_each(task, run));
    true
}
