//! A [`Run`] whose element type is known only at run time.

use std::marker::PhantomData;

use crate::{Axes, Axis, DType, Plain, Run, Scalar, View};

/// Evenly spaced elements of any type. Drivers pass these, and so are compiled once for all types.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    first: *mut u8,
    len: usize,
    stride: isize,
    dtype: DType,
    memory: PhantomData<&'a ()>,
}

// SAFETY: as for `Run`, through which all access goes.
unsafe impl Send for Line<'_> {}
// SAFETY: as for `Run`.
unsafe impl Sync for Line<'_> {}

impl<'a, T: Scalar> From<Run<'a, T>> for Line<'a> {
    #[inline(always)]
    fn from(run: Run<'a, T>) -> Self {
        // SAFETY: these are the run's own slots.
        unsafe { Self::from_raw(run.address(0).cast(), T::DTYPE, run.len(), run.stride()) }
    }
}

impl<'a> From<Line<'a>> for View<'a> {
    fn from(Line { first, len, stride, dtype, memory }: Line<'a>) -> Self {
        Self { first, dtype, len, axes: Axes::from_slice(&[Axis { len, stride }]), memory }
    }
}

impl<'a> Line<'a> {
    /// # Safety
    /// The `len` slots must be readable and writable during `'a`.
    #[inline(always)]
    pub unsafe fn from_raw(first: *mut u8, dtype: DType, len: usize, stride: isize) -> Self {
        Self { first, len, stride, dtype, memory: PhantomData }
    }

    /// The element type.
    #[inline(always)]
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The distance between neighbours, in elements.
    #[inline(always)]
    pub fn stride(self) -> isize {
        self.stride
    }

    /// The first element, if there is one.
    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.first
    }

    /// `len` elements from `start` on; panics if they pass the end.
    #[inline(always)]
    #[must_use]
    pub fn slice(self, start: usize, len: usize) -> Self {
        assert!(start <= self.len && len <= self.len - start);
        let bytes = (start as isize).wrapping_mul(self.stride).wrapping_mul(self.dtype.size() as _);
        Self { first: self.first.wrapping_offset(bytes), len, ..self }
    }

    /// The first element, seen `len` times; panics if there is none.
    #[inline(always)]
    #[must_use]
    pub fn repeat_first(self, len: usize) -> Self {
        assert!(self.len > 0);
        Self { len, stride: 0, ..self }
    }

    /// The elements as any type of their width; panics for another width.
    #[inline(always)]
    pub fn run<T: Plain>(self) -> Run<'a, T> {
        assert_eq!(size_of::<T>(), self.dtype.size());
        // SAFETY: these are the line's own slots, and any bits of this width are a `T`.
        unsafe { Run::from_raw(self.first.cast(), self.len, self.stride) }
    }
}
