//! Evenly spaced elements: the only kind of operand that a kernel sees.

use std::marker::PhantomData;

use crate::Plain;

/// `len` valid elements, `stride` apart. They may be unaligned, and may be shared with other runs.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a, T> {
    first: *mut T,
    len: usize,
    stride: isize,
    memory: PhantomData<&'a ()>,
}

// SAFETY: a run only copies plain values in and out, and its memory is tied to no thread. The
// crate's contract says what holds if threads race on it.
unsafe impl<T: Plain> Send for Run<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Plain> Sync for Run<'_, T> {}

impl<'a, T: Plain> Run<'a, T> {
    /// # Safety
    /// The `len` slots must be readable and writable during `'a`.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(first: *mut T, len: usize, stride: isize) -> Self {
        Self { first, len, stride, memory: PhantomData }
    }

    /// Borrows a slice.
    #[inline(always)]
    pub fn of(slice: &'a mut [T]) -> Self {
        // SAFETY: the exclusive borrow lasts for `'a`.
        unsafe { Self::from_raw(slice.as_mut_ptr(), slice.len(), 1) }
    }

    /// One value, seen `len` times.
    #[inline(always)]
    pub fn repeat(value: &'a mut T, len: usize) -> Self {
        // SAFETY: every slot is `value`, which is borrowed for `'a`.
        unsafe { Self::from_raw(value, len, 0) }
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

    /// Whether the elements are adjacent and ascending.
    #[inline(always)]
    pub fn is_contiguous(self) -> bool {
        self.stride == 1
    }

    /// The address of element `index`, which is valid if `index < len`.
    #[inline(always)]
    pub fn address(self, index: usize) -> *mut T {
        self.first.wrapping_offset((index as isize).wrapping_mul(self.stride))
    }

    /// Reads element `index`, and panics if there is none.
    #[inline(always)]
    pub fn get(self, index: usize) -> T {
        assert!(index < self.len);
        // SAFETY: the index is in range.
        unsafe { self.address(index).read_unaligned() }
    }

    /// Writes element `index`, and panics if there is none.
    #[inline(always)]
    pub fn set(self, index: usize, value: T) {
        assert!(index < self.len);
        // SAFETY: the index is in range.
        unsafe { self.address(index).write_unaligned(value) }
    }

    /// `len` elements from `start` on; panics if they pass the end.
    #[inline(always)]
    #[must_use]
    pub fn slice(self, start: usize, len: usize) -> Self {
        assert!(start <= self.len && len <= self.len - start);
        Self { first: self.address(start), len, ..self }
    }

    /// The same bits as another type of the same width.
    #[inline(always)]
    pub fn bitcast<U: Plain>(self) -> Run<'a, U> {
        assert_eq!(size_of::<T>(), size_of::<U>());
        Run { first: self.first.cast(), len: self.len, stride: self.stride, memory: PhantomData }
    }
}
