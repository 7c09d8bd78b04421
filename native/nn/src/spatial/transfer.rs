//! Copies and sums between small views of one shape, on the calling thread.
//!
//! Unlike the engine's drivers, these are quick on the rows of three or five elements that a kernel
//! has. The two views must share no memory.

use std::ops::Add;

use nd4j_array::{Axis, DType, Loop, Plain, Sheet, View, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::rearrange::convert_sheet;
use nd4j_kernels::simd::lanes;
use nd4j_ops::Number;
use nd4j_ops::custom::view_of;

use super::loops::{Loops, for_each, in_order};
use super::turn::Turn;

/// From this length the engine's vector loops repay their call.
const LONG: usize = 64;

/// Converts `source` into `target`, in the order of the target's memory.
pub fn copy(isa: Isa, source: &View, target: &View) {
    let Some(mut loops) = plan(source, target, 1) else { return };
    let Loop { len, strides } = loops[0];
    let is_across =
        |other: &Loop<2>| other.strides[0] == 1 && other.len.min(len) >= lanes(isa, target.dtype());
    let across =
        loops[1..].iter().position(is_across).filter(|_| strides[0] > 1 && strides[1] == 1);
    if let Some(across) = across {
        loops[1..=across + 1].rotate_right(1);
    }
    let is_long = len >= LONG && matches!(strides, [0 | 1, 1]);
    if across.is_some() || is_long || source.dtype() != target.dtype() {
        let sheet = |view: &View, side: usize, offset: isize| {
            let axis = |k: usize| Axis { len: loops[k].len, stride: loops[k].strides[side] };
            let first = view.address().wrapping_offset(offset * view.dtype().size() as isize);
            // SAFETY: the loops visit the view's own slots.
            unsafe { Sheet::from_raw(first, view.dtype(), [axis(1), axis(0)]) }
        };
        return for_each(&loops[2..], [0; 2], &mut |[from, to]| {
            convert_sheet(isa, sheet(source, 0, from), sheet(target, 1, to));
        });
    }
    if let Some(turn) = Turn::plan(isa, &loops, 1, target.dtype(), cycles_per_element(&loops)) {
        // SAFETY: it was planned for these views.
        return unsafe { turn.run(target, source, false) };
    }
    match target.dtype().size() {
        1 => combine::<u8>(source, target, &loops, |_, new| new),
        2 => combine::<u16>(source, target, &loops, |_, new| new),
        4 => combine::<u32>(source, target, &loops, |_, new| new),
        _ => combine::<u64>(source, target, &loops, |_, new| new),
    }
}

/// Sets every element.
pub fn fill(isa: Isa, value: Number, target: &View) {
    with_type!(target.dtype(), T => spread(isa, &view_of(&mut [value.cast::<T>()]), target));
}

/// Copies a view that broadcasts to the target.
pub fn spread(isa: Isa, source: &View, target: &View) {
    copy(isa, &source.broadcast_to(&target.shape()).expect("the shapes were checked"), target);
}

/// Adds `source` to `target`, in the order of the source's memory. The target may repeat slots,
/// and no other thread may use those in its gaps. Both must be FLOAT, DOUBLE or INT64.
pub fn add(isa: Isa, source: &View, target: &View) {
    assert_eq!(source.dtype(), target.dtype());
    let Some(loops) = plan(source, target, 0) else { return };
    if target.dtype().is_floating()
        && let Some(turn) =
            Turn::plan(isa, &loops, 0, target.dtype(), 2.0 * cycles_per_element(&loops))
    {
        // SAFETY: it was planned for these views, and the caller's task owns the target's gaps.
        return unsafe { turn.run(source, target, true) };
    }
    match target.dtype() {
        DType::F32 => combine(source, target, &loops, f32::add),
        DType::F64 => combine(source, target, &loops, f64::add),
        DType::I64 => combine(source, target, &loops, i64::wrapping_add),
        other => unreachable!("no sums are kept in {other}"),
    }
}

/// At least five loops, in the memory order of one side. `None` if there are no elements.
fn plan(source: &View, target: &View, leader: usize) -> Option<Loops> {
    let mut loops = in_order(source.axes(), target.axes(), leader);
    loops.resize(loops.len().max(5), Loop::ONCE);
    (!target.is_empty()).then_some(loops)
}

/// Roughly what it costs to [`combine`] them.
fn cycles_per_element(loops: &Loops) -> f64 {
    if loops[0].strides == [1, 1] { 5.0 / loops[0].len as f64 } else { 2.0 }
}

/// Replaces each element of the target by a function of itself and of the source's.
fn combine<T: Plain>(source: &View, target: &View, loops: &Loops, with: impl Fn(T, T) -> T + Copy) {
    assert!(source.dtype().size() == size_of::<T>() && target.dtype().size() == size_of::<T>());
    let (len, loops, doubles) = match loops[..] {
        [Loop { len, strides: [1, 1] }, ..] => (len, &loops[1..], false),
        [Loop { len: 2, strides: [0, 1] }, Loop { len, strides: [1, 2] }, ..] => {
            (len, &loops[2..], true)
        }
        _ => (1, &loops[..], false),
    };
    let (inner, outer) = loops.split_first_chunk().expect("a plan has five loops");
    for_each(outer, [0; 2], &mut |[from, to]| {
        let from = source.address().cast::<T>().wrapping_offset(from);
        let to = target.address().cast::<T>().wrapping_offset(to);
        // SAFETY: rows of `len` at these loops are the views' own slots, and each is long enough.
        // Where each element is doubled, the target's rows are twice as long.
        unsafe {
            match len {
                _ if doubles => rows(inner, from, to, |from, to| {
                    for at in 0..len {
                        let (new, pair) =
                            (from.add(at).read_unaligned(), to.cast::<[T; 2]>().add(at));
                        pair.write_unaligned(pair.read_unaligned().map(|old| with(old, new)));
                    }
                }),
                1 => rows(inner, from, to, |from, to| ends::<T, 1>(from, to, 0, with)),
                2..=3 => rows(inner, from, to, |from, to| ends::<T, 2>(from, to, len - 2, with)),
                4..=8 => rows(inner, from, to, |from, to| ends::<T, 4>(from, to, len - 4, with)),
                9..=16 => rows(inner, from, to, |from, to| ends::<T, 8>(from, to, len - 8, with)),
                _ => rows(inner, from, to, |from, to| {
                    let whole = (len / 8 - 1) * 8;
                    for at in (0..whole).step_by(8) {
                        ends::<T, 8>(from.add(at), to.add(at), 0, with);
                    }
                    ends::<T, 8>(from.add(whole), to.add(whole), len % 8, with);
                }),
            }
        }
    });
}

/// A function to itself, so that the three loops stay in registers.
#[inline(never)]
fn rows<T>(loops: &[Loop<2>; 3], from: *mut T, to: *mut T, row: impl Fn(*mut T, *mut T)) {
    let [inner, middle, outer] = *loops;
    let next = |[from, to]: [*mut T; 2], Loop { strides, .. }: Loop<2>| {
        [from.wrapping_offset(strides[0]), to.wrapping_offset(strides[1])]
    };
    let mut plane = [from, to];
    for _ in 0..outer.len {
        let mut line = plane;
        for _ in 0..middle.len {
            let mut at = line;
            for _ in 0..inner.len {
                row(at[0], at[1]);
                at = next(at, inner);
            }
            line = next(line, middle);
        }
        plane = next(plane, outer);
    }
}

/// Combines a row of `N + extra` elements as its first `N` and its last `N`. Both are read before
/// either is written, so they may overlap.
///
/// # Safety
/// Both rows must be valid, and `extra` at most `N`.
#[inline(always)]
unsafe fn ends<T: Plain, const N: usize>(
    from: *mut T,
    to: *mut T,
    extra: usize,
    with: impl Fn(T, T) -> T,
) {
    // SAFETY: both pieces lie within the rows.
    unsafe {
        let piece = |at: usize| -> [T; N] {
            let [old, new] = [to, from].map(|row| row.add(at).cast::<[T; N]>().read_unaligned());
            std::array::from_fn(|k| with(old[k], new[k]))
        };
        let (first, last) = (piece(0), piece(extra));
        to.cast::<[T; N]>().write_unaligned(first);
        to.add(extra).cast::<[T; N]>().write_unaligned(last);
    }
}
