//! Slices in the manner of NumPy's `x[1:-1:2, ..., None, 3]`.

use nd4j_array::{Dims, Error, Result, View};
use nd4j_kernels::Isa;

use super::gradients::into_window;
use crate::custom::{Call, Output, Plan, read_settings};

/// What stands between two commas.
#[derive(Clone, Copy)]
enum Entry {
    /// An end that is not given is the last that the step can reach.
    Range {
        begin: Option<i64>,
        end: Option<i64>,
        step: i64,
    },
    Point(i64),
    NewAxis,
    /// All axes that the other entries leave.
    Ellipsis,
}

/// The integers begin with five masks, which have a bit for each entry. The begins, ends and steps
/// follow them, or are inputs.
fn entries(isa: Isa, integers: &[i64], inputs: &[View]) -> Result<Vec<Entry>> {
    let Some((&[no_begin, ellipsis, no_end, new_axis, point], rest)) = integers.split_first_chunk()
    else {
        return Err(Error::argument("five masks are needed"));
    };
    let lists: Vec<Vec<i64>> = match rest.len() {
        0 => inputs.iter().map(|input| read_settings(isa, input)).collect::<Result<_>>()?,
        len => rest.chunks(len.div_ceil(3)).map(<[i64]>::to_vec).collect(),
    };
    let count = lists.first().map_or(0, Vec::len);
    let is_whole = lists.len() == 3 || (lists.len() == 2 && rest.is_empty());
    if !is_whole || count > 64 || lists.iter().any(|list| list.len() != count) {
        return Err(Error::argument(
            "begins, ends and steps are needed, equally many and up to 64",
        ));
    }
    let entry = |k: usize| {
        let has = |mask: i64| mask >> k & 1 == 1;
        let (begin, end, step) = (lists[0][k], lists[1][k], lists.get(2).map_or(1, |list| list[k]));
        let (first, last) = ((!has(no_begin)).then_some(begin), (!has(no_end)).then_some(end));
        match step {
            _ if has(ellipsis) => Ok(Entry::Ellipsis),
            _ if has(new_axis) => Ok(Entry::NewAxis),
            _ if has(point) => Ok(Entry::Point(begin)),
            0 => Err(Error::argument(format_args!("step {k} is 0"))),
            _ => Ok(Entry::Range { begin: first, end: last, step }),
        }
    };
    (0..count).map(entry).collect()
}

/// The first position and the number of positions. Bounds beyond the axis stop at its ends.
fn positions(len: usize, begin: Option<i64>, end: Option<i64>, step: i64) -> (usize, usize) {
    let len = len as i64;
    let (first, stop) = if step > 0 { (0, len) } else { (len - 1, -1) };
    let settle =
        |at: i64| if at < 0 { at + len } else { at }.clamp(first.min(stop), first.max(stop));
    let (begin, end) = (begin.map_or(first, settle), end.map_or(stop, settle));
    let distance = ((end - begin) * step.signum()).max(0) as u64;
    (begin.max(0) as usize, distance.div_ceil(step.unsigned_abs()) as usize)
}

fn window<'a>(source: &View<'a>, entries: &[Entry]) -> Result<View<'a>> {
    let whole = source.shape();
    let taken =
        entries.iter().filter(|entry| matches!(entry, Entry::Range { .. } | Entry::Point(_)));
    let Some(skipped) = whole.len().checked_sub(taken.count()) else {
        return Err(Error::argument(format_args!("shape {whole:?} has too few axes to slice so")));
    };
    if entries.iter().filter(|entry| matches!(entry, Entry::Ellipsis)).count() > 1 {
        return Err(Error::argument("there is more than one ellipsis"));
    }
    let (mut view, mut shape, mut axis) = (source.clone(), Dims::new(), 0);
    for &entry in entries {
        match entry {
            Entry::NewAxis => shape.push(1),
            Entry::Ellipsis => {
                shape.extend_from_slice(&whole[axis..axis + skipped]);
                axis += skipped;
            }
            Entry::Point(at) => {
                let len = whole[axis] as i64;
                if !(-len..len).contains(&at) {
                    return Err(Error::argument(format_args!(
                        "index {at} is outside axis {axis} of shape {whole:?}"
                    )));
                }
                view = view.narrow(axis, at.rem_euclid(len) as usize, 1);
                axis += 1;
            }
            Entry::Range { begin, end, step } => {
                let (start, count) = positions(whole[axis], begin, end, step);
                view = view.stepped(axis, start, count, step);
                shape.push(count);
                axis += 1;
            }
        }
    }
    shape.extend_from_slice(&whole[axis..]);
    Ok(view.reshaped(&shape).expect("only axes of length one come and go"))
}

pub fn slice<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let view = window(source, &entries(call.isa, call.integers, &call.inputs[1..])?)?;
    let output = Output::new(&view.shape(), call.dtypes.first().copied().unwrap_or(source.dtype()));
    Ok(Plan::copy(call, view, output))
}

/// The gradient is the second input, ahead of any bounds.
pub fn gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let gradient = call.input(1)?;
    let entries = entries(call.isa, call.integers, &call.inputs[2..])?;
    into_window(call, gradient, move |view| window(view, &entries))
}
