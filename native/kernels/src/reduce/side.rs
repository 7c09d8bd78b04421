//! The loops over one side of a plan: its outputs, or its terms.

use smallvec::SmallVec;

/// The terms in a panel whose outputs are adjacent in memory.
pub(super) const ACROSS_DEPTH: usize = 64;

/// It moves `x`, `y`, and the result for outputs or the position for terms.
pub(super) type Loop = nd4j_array::Loop<3>;

/// How far a step moves in the inputs' memory.
#[inline(always)]
pub(super) fn spread(each: &Loop) -> usize {
    each.strides[0].unsigned_abs().saturating_add(each.strides[1].unsigned_abs())
}

/// The loops over one side, whose innermost is cut into segments.
pub(super) struct Side {
    pub inner: Loop,
    pub outer: SmallVec<[Loop; 2]>,
    pub segment_len: usize,
    pub segments: usize,
    /// The product of the outer lengths.
    pub rounds: usize,
}

impl Side {
    #[inline(always)]
    pub fn new() -> Self {
        Self { inner: Loop::ONCE, outer: SmallVec::new(), segment_len: 1, segments: 1, rounds: 1 }
    }

    /// Adds a loop outside the others, as part of the last one if it continues that.
    #[inline(always)]
    pub fn push(&mut self, next: Loop) {
        if self.inner.len == 1 {
            self.inner = next;
            return;
        }
        let last = self.outer.last_mut().unwrap_or(&mut self.inner);
        if next.continues(last) {
            last.len *= next.len;
        } else {
            self.outer.push(next);
        }
    }

    /// Puts the loops in memory order, and joins those that then continue each other.
    pub fn sort(&mut self) {
        let mut loops = std::mem::take(&mut self.outer);
        loops.insert(0, std::mem::replace(&mut self.inner, Loop::ONCE));
        loops.sort_by_key(spread);
        loops.into_iter().for_each(|each| self.push(each));
    }

    pub fn longest_outer(&self) -> usize {
        self.outer.iter().map(|each| each.len).max().unwrap_or(0)
    }

    pub fn promote_longest(&mut self) {
        if let Some(longest) = self.outer.iter_mut().max_by_key(|each| each.len) {
            std::mem::swap(longest, &mut self.inner);
        }
    }

    /// Cuts the inner loop into segments of about equal length, and at most `most`.
    #[inline(always)]
    pub fn cut(&mut self, most: usize) {
        self.segment_len = self.inner.len;
        if self.inner.len > most {
            let even = self.inner.len.div_ceil(self.inner.len.div_ceil(most));
            self.segment_len = even.next_multiple_of(ACROSS_DEPTH).min(most);
            self.segments = self.inner.len.div_ceil(self.segment_len);
        }
        self.rounds = self.outer.iter().map(|each| each.len).product();
    }

    #[inline(always)]
    pub fn stretch(&self, segment: usize, mut round: usize) -> Stretch {
        assert!(segment < self.segments && round < self.rounds);
        let (start, mut offsets) = (segment * self.segment_len, [0; 3]);
        self.inner.advance(&mut offsets, start as isize);
        for each in &self.outer {
            each.advance(&mut offsets, (round % each.len) as isize);
            round /= each.len;
        }
        Stretch { offsets, len: self.segment_len.min(self.inner.len - start) }
    }
}

/// One segment of a side's inner loop.
pub(super) struct Stretch {
    pub offsets: [isize; 3],
    pub len: usize,
}
