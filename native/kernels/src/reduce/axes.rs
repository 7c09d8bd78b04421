//! The choice of axes to reduce.

use nd4j_array::View;

/// Some of an array's axes: bit `k` stands for axis `k`. Bits beyond the rank mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AxisSet(pub u64);

impl AxisSet {
    /// Every axis, whatever the rank.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether `axis` is one of them.
    #[inline(always)]
    pub fn contains(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    /// The lengths of those of `view`'s axes that are in the set.
    #[inline]
    pub fn lengths(self, view: &View) -> impl Iterator<Item = usize> {
        let axes = view.axes().iter().enumerate();
        axes.filter(move |&(k, _)| self.contains(k)).map(|(_, axis)| axis.len)
    }

    /// The product of [`Self::lengths`], which can saturate only for an empty view.
    #[inline]
    pub fn count(self, view: &View) -> usize {
        self.lengths(view).fold(1, usize::saturating_mul)
    }

    /// The axes that are not in the set.
    #[inline]
    #[must_use]
    pub fn others(self) -> Self {
        Self(!self.0)
    }
}
