//! Quick tests that let the usual operands skip the search for an [`Overlap`](crate::Overlap).
//!
//! They lie on the path of the shortest calls, so each asks only what its callers need. Every doubt
//! is resolved towards sharing.

use crate::{Line, Plain, Run, Sheet};

impl<A: Plain> Run<'_, A> {
    /// Whether this run and an equally long one both ascend, and are the same or lie well apart.
    /// Element-wise work may then write to either.
    #[inline(always)]
    pub fn is_independent_of<B: Plain>(self, other: Run<B>) -> bool {
        let step = self.stride().wrapping_mul(size_of::<A>() as isize);
        let other_step = other.stride().wrapping_mul(size_of::<B>() as isize);
        let gap = other.address(0).addr().wrapping_sub(self.address(0).addr()) as isize;
        let n = self.len() as isize;
        (step > 0 && other_step > 0)
            && (gap >= step.saturating_mul(n)
                || -gap >= other_step.saturating_mul(n)
                || (gap == 0 && step == other_step && size_of::<A>() == size_of::<B>()))
    }
}

impl Line<'_> {
    /// Whether this line is contiguous, and is `input` itself or lies well apart from it.
    /// Element-wise work may then read one while it writes the other.
    #[inline(always)]
    pub fn may_replace(self, input: Line) -> bool {
        let (width, input_width) = (self.dtype().size(), input.dtype().size());
        let input_bytes = if input.stride() == 0 { input_width } else { input.len() * input_width };
        let gap = self.address().addr().wrapping_sub(input.address().addr());
        (self.stride() == 1 && matches!(input.stride(), 0 | 1))
            && ((gap >= input_bytes && gap.wrapping_neg() >= self.len() * width)
                || (gap == 0 && input.stride() == 1 && width == input_width))
    }
}

impl Sheet<'_> {
    /// As [`Line::may_replace`]: whether no two of this sheet's elements share a slot, and it is
    /// `input` itself or lies well apart from it.
    #[inline(always)]
    pub fn may_replace(self, input: Sheet) -> bool {
        let same = |k: usize| self.axes[k].len == 1 || self.axes[k] == input.axes[k];
        let is_input =
            self.bytes() == input.bytes() && self.width() == input.width() && same(0) && same(1);
        !self.repeats_slots() && (is_input || !self.may_overlap(input))
    }

    /// Whether the two may share memory.
    #[inline(always)]
    pub fn may_overlap(self, other: Sheet) -> bool {
        let (ours, theirs) = (self.bytes(), other.bytes());
        ours.start < theirs.end && theirs.start < ours.end
    }

    /// Whether two elements may be one slot.
    #[inline(always)]
    pub fn repeats_slots(self) -> bool {
        let [outer, inner] =
            if self.is_column_major() { self.transposed().axes } else { self.axes };
        let reach = inner.stride.unsigned_abs() * inner.len.saturating_sub(1);
        !self.is_empty()
            && (inner.len > 1 && inner.stride == 0
                || outer.len > 1 && outer.stride.unsigned_abs() <= reach)
    }
}
