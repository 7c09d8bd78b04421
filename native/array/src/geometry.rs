//! Where the elements of a sequence lie, relative to its first.

use smallvec::{SmallVec, smallvec};

/// ND4J's highest rank.
pub const MAX_RANK: usize = 32;

/// One dimension of a view. Strides count elements, and may be zero or negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    /// The number of positions.
    pub len: usize,
    /// The distance from one position to the next.
    pub stride: isize,
}

/// One value per axis. The usual ranks need no allocation, and are cheap to move.
pub(crate) type PerAxis<T> = SmallVec<[T; INLINE_RANK]>;
const INLINE_RANK: usize = 6;

/// Builds the values where they will stay. Collecting them and then moving the result would stall
/// on the stores, which costs a small op more than its arithmetic.
#[inline(always)]
pub(crate) fn per_axis<T: Default>(rank: usize, value: impl Fn(usize) -> T) -> PerAxis<T> {
    if rank > INLINE_RANK {
        return PerAxis::from_vec((0..rank).map(value).collect());
    }
    let at = |k| if k < rank { value(k) } else { T::default() };
    PerAxis::from_buf_and_len([at(0), at(1), at(2), at(3), at(4), at(5)], rank)
}

/// A view's dimensions, outermost first.
pub type Axes = PerAxis<Axis>;

/// The length of each axis, outermost first.
pub type Dims = PerAxis<usize>;

/// The shape to which two shapes broadcast by NumPy's rules, if there is one.
pub fn broadcast_dims(a: &[usize], b: &[usize]) -> Option<Dims> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut dims = Dims::from_slice(long);
    for (len, &other) in dims.iter_mut().rev().zip(short.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            return None;
        }
    }
    Some(dims)
}

/// The first `len` elements, in row-major order, of something checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry<'a> {
    pub len: usize,
    /// The step between elements, if `axes` is empty.
    pub stride: isize,
    pub axes: &'a [Axis],
}

impl Geometry<'_> {
    #[inline(always)]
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
#[inline(always)]
pub(crate) fn extent(axes: impl Iterator<Item = Axis>) -> Option<(isize, isize)> {
    let (mut low, mut high) = (0isize, 0isize);
    for axis in axes {
        let reach = isize::try_from(axis.len - 1).ok()?.checked_mul(axis.stride)?;
        (low, high) = (low.checked_add(reach.min(0))?, high.checked_add(reach.max(0))?);
    }
    Some((low, high))
}

/// A position in a row-major walk.
pub(crate) struct Cursor {
    axes: Axes,
    index: PerAxis<usize>,
    pub offset: isize,
}

impl Cursor {
    pub fn new(geometry: &Geometry) -> Self {
        let axes = geometry.merged();
        Self { index: smallvec![0; axes.len()], axes, offset: 0 }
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
