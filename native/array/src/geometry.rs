//! Where the elements of a sequence lie, relative to its first.

use arrayvec::ArrayVec;

/// ND4J's highest rank.
pub const MAX_RANK: usize = 32;

/// One dimension of a view. Strides count elements, and may be zero or negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of positions.
    pub len: usize,
    /// The distance from one position to the next.
    pub stride: isize,
}

/// A view's dimensions, outermost first.
pub type Axes = ArrayVec<Axis, MAX_RANK>;

/// The first `len` elements, in row-major order, of something checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry<'a> {
    pub len: usize,
    /// The step between elements, if `axes` is empty.
    pub stride: isize,
    pub axes: &'a [Axis],
}

impl Geometry<'_> {
    #[inline]
    pub fn line(len: usize, stride: isize) -> Self {
        Self { len, stride, axes: &[] }
    }

    /// The fewest axes that visit the same slots in the same order, **innermost first**.
    /// There is always at least one.
    pub fn merged(&self) -> Axes {
        let mut merged = Axes::new();
        for &axis in self.axes.iter().rev().filter(|axis| axis.len != 1) {
            match merged.last_mut() {
                Some(inner)
                    if inner.stride.checked_mul(inner.len as isize) == Some(axis.stride) =>
                {
                    inner.len *= axis.len;
                }
                _ => merged.push(axis),
            }
        }
        if merged.is_empty() {
            merged.push(Axis { len: self.len, stride: self.stride });
        }
        merged
    }
}

/// The offsets of the lowest and highest slot of non-empty `axes`, or `None` on overflow.
#[inline]
pub(crate) fn extent(axes: &[Axis]) -> Option<(isize, isize)> {
    axes.iter().try_fold((0isize, 0isize), |(low, high), axis| {
        let reach = isize::try_from(axis.len - 1).ok()?.checked_mul(axis.stride)?;
        Some((low.checked_add(reach.min(0))?, high.checked_add(reach.max(0))?))
    })
}

/// A position in a row-major walk.
pub(crate) struct Cursor {
    axes: Axes,
    index: [usize; MAX_RANK],
    pub offset: isize,
}

impl Cursor {
    pub fn new(geometry: &Geometry) -> Self {
        Self { axes: geometry.merged(), index: [0; MAX_RANK], offset: 0 }
    }

    /// What is left of the innermost axis.
    pub fn row(&self) -> Axis {
        Axis { len: self.axes[0].len - self.index[0], stride: self.axes[0].stride }
    }

    /// Moves on by `count` elements, which must not pass the end of [`Self::row`].
    pub fn advance(&mut self, mut count: usize) {
        for (axis, index) in self.axes.iter().zip(&mut self.index) {
            if *index + count < axis.len {
                *index += count;
                self.offset += count as isize * axis.stride;
                return;
            }
            self.offset -= *index as isize * axis.stride;
            (*index, count) = (0, 1);
        }
    }
}
