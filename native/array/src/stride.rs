//! The loop of which every plan is made.

/// A loop that moves `N` operands at once.
#[derive(Clone, Copy, Debug)]
pub struct Loop<const N: usize> {
    /// The number of steps.
    pub len: usize,
    /// How far each operand moves in one.
    pub strides: [isize; N],
}

impl<const N: usize> Loop<N> {
    /// The loop that goes nowhere.
    pub const ONCE: Self = Self { len: 1, strides: [0; N] };

    /// Whether this loop carries on where `inner` ends in every operand, so that they can merge.
    #[inline(always)]
    pub fn continues(&self, inner: &Self) -> bool {
        (0..N).all(|k| inner.strides[k].checked_mul(inner.len as isize) == Some(self.strides[k]))
    }

    /// Moves each operand's offset by some steps, forwards or back.
    #[inline(always)]
    pub fn advance(&self, offsets: &mut [isize; N], steps: isize) {
        (0..N).for_each(|k| offsets[k] += steps * self.strides[k]);
    }
}
