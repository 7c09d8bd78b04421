//! The sub-tensors that span some axes of a view, numbered row-major over the other axes.

use std::ops::Range;

use nd4j_array::{Axes, Dims, Line, Lockstep, Result, TASK_LEN, View};
use nd4j_kernels::threads;

/// How many elements of a line are visited together when tensors lie between them in memory.
const INTERLEAVED_LEN: usize = 16;

pub struct Tensors<'a> {
    /// The whole view, with the axes that number the tensors first.
    pub whole: View<'a>,
    outer: Axes,
    count: usize,
}

impl<'a> Tensors<'a> {
    /// Those that span `axes`, which are distinct.
    pub fn along(view: &View<'a>, axes: &[usize]) -> Self {
        let others = (0..view.rank()).filter(|axis| !axes.contains(axis));
        let order: Dims = others.chain(axes.iter().copied()).collect();
        Self::leading(view.permuted(&order), view.rank() - axes.len())
    }

    /// Those that are numbered by `axes`, and span the others.
    pub fn across(view: &View<'a>, axes: Range<usize>) -> Self {
        let spanned: Dims = (0..view.rank()).filter(|axis| !axes.contains(axis)).collect();
        Self::along(view, &spanned)
    }

    /// Those that are numbered by the first `rank` axes.
    pub fn leading(whole: View<'a>, rank: usize) -> Self {
        let outer = Axes::from_slice(&whole.axes()[..rank]);
        let count = outer.iter().fold(1usize, |count, axis| count.saturating_mul(axis.len));
        Self { whole, outer, count }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// How many axes number them.
    pub fn leading_axes(&self) -> usize {
        self.outer.len()
    }

    /// The shape of each.
    pub fn shape(&self) -> Dims {
        self.whole.shape()[self.outer.len()..].into()
    }

    /// Tensor 0, which must exist.
    fn first(&self) -> View<'a> {
        self.outer.iter().fold(self.whole.clone(), |view, _| view.index(0, 0))
    }

    /// All of them, if each is one element and they are evenly spaced.
    pub fn as_elements(&self) -> Option<Line<'a>> {
        self.whole.as_line().filter(|line| line.len() == self.count)
    }

    /// A function from a number to that tensor, if there are any and each is evenly spaced.
    pub fn as_lines(&self) -> Option<impl Fn(usize) -> Line<'a> + Sync> {
        let first = (self.count > 0).then(|| self.first().as_line())??;
        // SAFETY: that line is tensor 0.
        Some(move |number| unsafe { self.moved(first, number) })
    }

    /// The same part of another tensor. Panics if there is no such tensor.
    ///
    /// # Safety
    /// `line` must lie in tensor 0.
    #[inline(always)]
    unsafe fn moved(&self, line: Line<'a>, number: usize) -> Line<'a> {
        assert!(number < self.count);
        let (mut rest, mut offset) = (number, 0isize);
        for axis in self.outer.iter().skip(1).rev() {
            offset = offset.wrapping_add(((rest % axis.len) as isize).wrapping_mul(axis.stride));
            rest /= axis.len;
        }
        let outermost = self.outer.first().map_or(0, |axis| axis.stride);
        let offset = offset.wrapping_add((rest as isize).wrapping_mul(outermost));
        let first = line.address().wrapping_offset(offset.wrapping_mul(line.dtype().size() as _));
        // SAFETY: every tensor has the strides of the first, and this is where one begins.
        unsafe { Line::from_raw(first, line.dtype(), line.len(), line.stride()) }
    }

    /// Whether neighbouring tensors are closer in memory than the elements of this line.
    fn interleave(&self, line: Line) -> bool {
        self.outer.last().is_some_and(|axis| axis.stride.abs() < line.stride().abs())
    }
}

/// Whether pairs of tensors may be visited in any order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// No slot is written by two pairs.
    Any,
    /// Each slot sees the pairs one after another.
    Given,
}

/// For each `k` below `pairs`, calls `body` on matching lines of the two tensors that `pair(k)`
/// numbers. The tensors have one shape.
pub fn for_each_pair(
    [a, b]: [&Tensors; 2],
    pairs: usize,
    order: Order,
    pair: impl Fn(usize) -> [usize; 2] + Sync,
    body: impl Fn(Line, Line) + Sync,
) {
    if pairs == 0 {
        return;
    }
    let (first_a, first_b) = (a.first(), b.first());
    let walk = Lockstep::new([&first_a, &first_b]);
    let per_task = match order {
        Order::Any => TASK_LEN.div_ceil(first_a.len().max(1)).max(INTERLEAVED_LEN),
        Order::Given => pairs,
    };
    let groups = pairs.div_ceil(per_task);
    let bytes = pairs.saturating_mul(first_a.len()).saturating_mul(2 * first_a.dtype().size());
    let bytes = if b.whole.repeats_slots() { 0 } else { bytes };
    threads::for_each(groups * walk.tasks(), bytes, &|task| {
        let start = task % groups * per_task;
        walk.for_each(task / groups, |[x, z]| {
            let step = if a.interleave(x) || b.interleave(z) { INTERLEAVED_LEN } else { x.len() };
            for at in (0..x.len()).step_by(step) {
                let [x, z] = [x, z].map(|line| line.slice(at, step.min(line.len() - at)));
                for [i, j] in (start..pairs.min(start + per_task)).map(&pair) {
                    // SAFETY: the walk is over tensor 0 of each.
                    unsafe { body(a.moved(x, i), b.moved(z, j)) };
                }
            }
        });
    });
}

/// Shares `count` lines of `len` elements among threads, and reports any group's failure.
pub fn for_each_group(
    count: usize,
    len: usize,
    bytes_per_element: usize,
    body: &(dyn Fn(Range<usize>) -> Result<()> + Sync),
) -> Result<()> {
    let per_task = TASK_LEN.div_ceil(len);
    let bytes = count.saturating_mul(len).saturating_mul(bytes_per_element);
    threads::try_for_each(count.div_ceil(per_task), bytes, &|task| {
        body(task * per_task..count.min((task + 1) * per_task))
    })
}
