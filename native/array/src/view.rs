//! Regions of memory, and the one check that turns them into views.

use std::iter::once;
use std::marker::PhantomData;

use crate::geometry::{Geometry, extent, per_axis};
use crate::{Axes, Axis, DType, Dims, Error, Line, MAX_RANK, Plain, Result, Run, Scalar, Sequence};

/// Elements of one type that may be read and written during `'a`.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    start: *mut u8,
    capacity: usize,
    dtype: DType,
    memory: PhantomData<&'a ()>,
}

impl<'a> Region<'a> {
    /// Trusts an address, which need not be aligned.
    ///
    /// # Safety
    /// `capacity` elements from `start` must stay readable and writable during `'a`, and no Rust
    /// reference to them may be in use.
    #[inline(always)]
    pub unsafe fn from_raw(start: *mut u8, capacity: usize, dtype: DType) -> Self {
        Self { start, capacity, dtype, memory: PhantomData }
    }

    /// Borrows a slice.
    pub fn of<T: Scalar>(slice: &'a mut [T]) -> Self {
        // SAFETY: the exclusive borrow lasts for `'a`.
        unsafe { Self::from_raw(slice.as_mut_ptr().cast(), slice.len(), T::DTYPE) }
    }

    /// A BLAS vector. `offset` is its lowest slot, so a negative increment starts at the far end.
    #[inline(always)]
    pub fn vector<T: Scalar>(self, n: usize, offset: i64, increment: i64) -> Result<Run<'a, T>> {
        expect_type::<T>(self.dtype)?;
        let axis = Axis { len: n, stride: increment as isize };
        match self.locate(offset, once(Axis { len: n, stride: axis.stride.saturating_abs() })) {
            // SAFETY: `locate` proved that both ends are inside the region, or gave 0 for no slots.
            Some((lowest, highest)) => Ok(unsafe {
                let first = if increment < 0 { highest } else { lowest };
                Run::from_raw(self.start.cast::<T>().add(first), n, axis.stride)
            }),
            None => Err(vector_outside(n, offset, increment, self.capacity)),
        }
    }

    /// The first slot and the highest, if all that `axes` reach from `offset` is in the region.
    #[inline(always)]
    fn locate(
        self,
        offset: i64,
        axes: impl Iterator<Item = Axis> + Clone,
    ) -> Option<(usize, usize)> {
        if axes.clone().any(|axis| axis.len == 0) {
            return Some((0, 0));
        }
        let (low, high) = extent(axes)?;
        let offset = isize::try_from(offset).ok()?;
        let (lowest, highest) = (offset.checked_add(low)?, offset.checked_add(high)? as usize);
        (lowest >= 0 && highest < self.capacity).then_some((offset as usize, highest))
    }
}

#[cold]
fn vector_outside(n: usize, offset: i64, increment: i64, capacity: usize) -> Error {
    Error::argument(format_args!(
        "{n} elements with increment {increment} at offset {offset} leave a buffer of {capacity}"
    ))
}

/// An n-dimensional array that lies inside its [`Region`].
#[derive(Clone, Debug)]
pub struct View<'a> {
    pub(crate) first: *mut u8,
    pub(crate) dtype: DType,
    pub(crate) len: usize,
    pub(crate) axes: Axes,
    pub(crate) memory: PhantomData<&'a ()>,
}

// SAFETY: as for `Run`, through which all access goes.
unsafe impl Send for View<'_> {}
// SAFETY: as for `Run`.
unsafe impl Sync for View<'_> {}

impl<'a> View<'a> {
    /// Checks a view whose first element is slot `offset` of `region`.
    #[inline(always)]
    pub fn new(region: Region<'a>, offset: i64, shape: &[i64], strides: &[i64]) -> Result<Self> {
        let axis = |k: usize| Axis { len: shape[k] as usize, stride: strides[k] as isize };
        let located = (shape.len() == strides.len() && shape.len() <= MAX_RANK)
            .then(|| Some((length(shape)?, region.locate(offset, (0..shape.len()).map(axis))?)));
        let Some(Some((len, (first, _)))) = located else {
            return Err(view_refused(offset, shape, strides, region.capacity));
        };
        let first = region.start.wrapping_add(first * region.dtype.size());
        let axes = per_axis(shape.len(), axis);
        Ok(Self { first, dtype: region.dtype, len, axes, memory: PhantomData })
    }

    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether some axis has no positions.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> Dims {
        per_axis(self.rank(), |k| self.axes[k].len)
    }

    /// The number of axes.
    #[inline]
    pub fn rank(&self) -> usize {
        self.axes.len()
    }

    /// The axes, outermost first.
    #[inline]
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The first element, which exists unless the view is empty. It may be unaligned.
    #[inline]
    pub fn address(&self) -> *mut u8 {
        self.first
    }

    /// Whether the axes have the lengths of `other`'s.
    #[inline]
    pub fn same_shape(&self, other: &View) -> bool {
        self.rank() == other.rank()
            && self.axes.iter().zip(&other.axes).all(|(a, b)| a.len == b.len)
    }

    /// Checks the number of an axis. A negative one counts from the end.
    pub fn axis(&self, number: i64) -> Result<usize> {
        let resolved = if number < 0 { number + self.rank() as i64 } else { number };
        usize::try_from(resolved).ok().filter(|&axis| axis < self.rank()).ok_or_else(|| {
            Error::argument(format_args!("shape {:?} has no axis {number}", self.shape()))
        })
    }

    /// All elements in row-major order, if they are evenly spaced.
    #[inline]
    pub fn as_line(&self) -> Option<Line<'a>> {
        let mut moving = self.axes.iter().rev().filter(|axis| axis.len > 1 && self.len > 0);
        let mut whole = moving.next().copied().unwrap_or(Axis { len: self.len, stride: 1 });
        for axis in moving {
            if whole.stride.checked_mul(whole.len as isize) != Some(axis.stride) {
                return None;
            }
            whole.len *= axis.len;
        }
        // SAFETY: the axes continue each other, so these are the view's own slots.
        Some(unsafe { Line::from_raw(self.first, self.dtype, whole.len, whole.stride) })
    }

    /// The first `n` elements in row-major order.
    pub fn prefix<T: Scalar>(&self, n: usize) -> Result<Sequence<'_, T>> {
        expect_type::<T>(self.dtype)?;
        if n > self.len {
            let len = self.len;
            return Err(Error::argument(format_args!("n is {n}, but there are {len} elements")));
        }
        Ok(self.elements().truncate(n))
    }

    /// All elements in row-major order, as any type of their width.
    ///
    /// # Panics
    /// If `T` has another width.
    pub fn elements<T: Plain>(&self) -> Sequence<'_, T> {
        assert_eq!(size_of::<T>(), self.dtype.size());
        let geometry = match (Geometry { len: self.len, stride: 1, axes: &self.axes }) {
            _ if self.is_empty() => Geometry::line(0, 1),
            full => match *full.merged() {
                [only] => Geometry::line(only.len, only.stride),
                _ => full,
            },
        };
        // SAFETY: these are the view's own slots, and any bits of this width are a `T`.
        unsafe { Sequence::from_raw(self.first.cast(), geometry) }
    }
}

#[inline(always)]
fn length(shape: &[i64]) -> Option<usize> {
    let product = |len: i64, &size: &i64| len.checked_mul(size).filter(|_| size >= 0);
    shape.iter().try_fold(1, product).map(|len| len as usize)
}

#[cold]
fn view_refused(offset: i64, shape: &[i64], strides: &[i64], capacity: usize) -> Error {
    Error::argument(if shape.len() != strides.len() || shape.len() > MAX_RANK {
        format!("shape {shape:?} and strides {strides:?} need one rank of at most {MAX_RANK}")
    } else if length(shape).is_none() {
        format!("{shape:?} is not a valid shape")
    } else {
        format!(
            "shape {shape:?} and strides {strides:?} at offset {offset} leave a buffer of {capacity}"
        )
    })
}

#[inline(always)]
fn expect_type<T: Scalar>(dtype: DType) -> Result<()> {
    #[cold]
    fn mismatch(found: DType, expected: DType) -> Error {
        Error::argument(format_args!("the type is {found}, but must be {expected}"))
    }
    if dtype == T::DTYPE { Ok(()) } else { Err(mismatch(dtype, T::DTYPE)) }
}
