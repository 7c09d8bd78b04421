//! Joining arrays.

use nd4j_array::{Axis, Error, Result, View};
use nd4j_kernels::{Isa, threads};
use smallvec::SmallVec;

use super::lines::copy_bytes;
use crate::custom::arguments::{common_type, length, mismatch, new_axis, order};
use crate::custom::{Call, Output, Plan, collected, read_number};
use crate::{assign, offload};

/// The size of a task. Its rows stay in the cache while each part adds to them.
const TASK_BYTES: usize = 32 << 10;

/// Lays `parts` end to end along an axis of `target`, which must not overlap them.
pub fn concat(isa: Isa, parts: &[View], axis: usize, target: &View) -> Result<()> {
    let total = joined_len(parts, axis, target)?;
    if target.axes().get(axis).map(|axis| axis.len) != Some(total) {
        let shape = target.shape();
        return Err(Error::argument(format_args!("shape {shape:?} lacks {total} along {axis}")));
    }
    let by_rows = |column_major| join_rows(parts, axis, target, column_major);
    if target.is_empty() || (!offload::is_active() && [false, true].into_iter().any(by_rows)) {
        return Ok(());
    }
    let mut start = 0;
    parts.iter().try_for_each(|part| {
        let len = part.axes()[axis].len;
        start += len;
        assign(isa, part, &target.narrow(axis, start - len, len))
    })
}

/// The sum of the lengths along `axis`. On every other axis, each part must be like `model`.
#[inline]
fn joined_len(parts: &[View], axis: usize, model: &View) -> Result<usize> {
    parts.iter().try_fold(0usize, |total, part| {
        let mut axes = part.axes().iter().zip(model.axes()).enumerate();
        if part.rank() != model.rank()
            || axis >= part.rank()
            || axes.any(|(k, (own, other))| k != axis && own.len != other.len)
        {
            return Err(mismatch(model, part).about(&format!("along axis {axis}")));
        }
        length(total.checked_add(part.axes()[axis].len))
    })
}

/// A view as evenly spaced rows of adjacent bytes.
#[derive(Clone, Copy)]
struct Rows {
    first: *mut u8,
    count: usize,
    bytes: usize,
    pitch: isize,
}

// SAFETY: it only describes a view, which is `Sync`, and lives no longer than `join_rows`.
unsafe impl Sync for Rows {}

impl Rows {
    /// A row spans `axis`, and the axes that vary faster in the given order.
    #[inline(always)]
    fn of(view: &View, axis: usize, column_major: bool) -> Option<Self> {
        let (axes, width) = (view.axes(), view.dtype().size());
        let (mut len, mut count, mut pitch) = (1usize, 1usize, 0isize);
        for step in 0..axes.len() {
            let k = if column_major { step } else { axes.len() - 1 - step };
            let Axis { len: size, stride } = axes[k];
            let in_row = if column_major { k <= axis } else { k >= axis };
            if !in_row && count == 1 {
                pitch = stride;
            }
            let expected = if in_row { len as isize } else { pitch.checked_mul(count as isize)? };
            if size > 1 && stride != expected && !view.is_empty() {
                return None;
            }
            *(if in_row { &mut len } else { &mut count }) *= size;
        }
        let pitch = pitch.wrapping_mul(width as isize);
        Some(Self { first: view.address(), count, bytes: len * width, pitch })
    }

    #[inline(always)]
    fn row(&self, number: usize) -> *mut u8 {
        self.first.wrapping_offset((number as isize).wrapping_mul(self.pitch))
    }
}

/// Joins checked parts row by row, if all have short rows and one type. Says whether it did.
#[inline(always)]
fn join_rows(parts: &[View], axis: usize, target: &View, column_major: bool) -> bool {
    let Some(to) = Rows::of(target, axis, column_major).filter(|to| to.bytes <= TASK_BYTES) else {
        return false;
    };
    let mut sources = SmallVec::<[Rows; 4]>::new();
    if sources.try_reserve_exact(parts.len()).is_err() {
        return false;
    }
    for part in parts.iter().filter(|part| !part.is_empty()) {
        match Rows::of(part, axis, column_major).filter(|_| part.dtype() == target.dtype()) {
            Some(rows) => sources.push(rows),
            None => return false,
        }
    }
    let (to, sources) = (&to, &sources[..]);
    let copy = |start: usize, end: usize| {
        let mut filled = 0;
        for from in sources {
            for row in start..end {
                // SAFETY: `concat` checked that each part has as many rows as the target, and that
                // their lengths add up to that of its rows. All have one type.
                unsafe { copy_bytes(from.row(row), to.row(row).add(filled), from.bytes) };
            }
            filled += from.bytes;
        }
    };
    let bytes = to.count.saturating_mul(to.bytes);
    if bytes <= TASK_BYTES {
        copy(0, to.count);
    } else {
        let rows = TASK_BYTES / to.bytes;
        let task = |task: usize| copy(task * rows, to.count.min((task + 1) * rows));
        threads::for_each(to.count.div_ceil(rows), bytes.saturating_mul(2), &task);
    }
    true
}

/// The axis is the first integer, or the last input if the first flag is set.
pub fn concat_op<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (arrays, number) = match call.inputs {
        [arrays @ .., last] if call.flag(0) == Some(true) => (arrays, read_number(last)?.cast()),
        arrays => (arrays, call.integer(0)?),
    };
    let dtype = common_type(arrays)?;
    let rank = arrays.iter().map(View::rank).max().unwrap_or(0);
    // A scalar counts as a vector, and `Nd4j.empty` may stand beside arrays of any rank.
    let parts: Vec<View> = arrays
        .iter()
        .filter(|array| !(array.is_empty() && array.rank() == 1 && rank > 1))
        .map(|array| if array.rank() == 0 { array.repeated(0, 1) } else { array.clone() })
        .collect();
    let (axis, mut shape) = (parts[0].axis(number)?, parts[0].shape());
    shape[axis] = joined_len(&parts, axis, &parts[0])?;
    let (isa, output) = (call.isa, Output { dtype, ..Output::reshaped(&parts[0], &shape) });
    Ok(Plan::single(output, move |target| concat(isa, &parts, axis, target)))
}

pub fn stack<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let first = call.input(0)?;
    common_type(call.inputs)?;
    let axis = new_axis(first, call.integers.first().copied().unwrap_or(0))?;
    stacked(call.isa, first, call.inputs.iter().collect(), axis)
}

/// Lays arrays of the shape of `model` along a new axis.
pub fn stacked<'a>(isa: Isa, model: &View, arrays: Vec<&'a View>, axis: usize) -> Result<Plan<'a>> {
    if let Some(other) = arrays.iter().find(|other| !other.same_shape(model)) {
        return Err(mismatch(model, other));
    }
    let mut shape = model.shape();
    shape.insert(axis, arrays.len());
    Ok(Plan::single(Output::reshaped(model, &shape), move |target| {
        let parts = collected(arrays.iter().map(|array| array.repeated(axis, 1)))?;
        concat(isa, &parts, axis, target)
    }))
}

/// One vector of all the inputs' elements, each read in the order that the first integer names.
pub fn flatten<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, inputs, column_major) = (call.isa, call.inputs, order(call.integer(0)?)?);
    let len = length(inputs.iter().try_fold(0usize, |sum, input| sum.checked_add(input.len())))?;
    Ok(Plan::single(Output::new(&[len], common_type(inputs)?), move |target| {
        let mut start = 0;
        inputs.iter().try_for_each(|input| {
            let part = target.narrow(0, start, input.len());
            start += input.len();
            assign(isa, &if column_major { input.transposed() } else { input.clone() }, &part)
        })
    }))
}
