//! The elements of any view, taken in row-major order.

use num_complex::Complex;

use crate::geometry::Geometry;
use crate::{Axes, Axis, Plain, Run};

/// A vector operand: a [`Run`], or the leading elements of a view that has no single stride.
#[derive(Clone, Copy, Debug)]
pub struct Sequence<'a, T> {
    pub(crate) first: *mut T,
    pub(crate) geometry: Geometry<'a>,
}

// SAFETY: as for `Run`, through which all access goes.
unsafe impl<T: Plain> Send for Sequence<'_, T> {}
// SAFETY: as for `Run`.
unsafe impl<T: Plain> Sync for Sequence<'_, T> {}

impl<'a, T: Plain> From<Run<'a, T>> for Sequence<'a, T> {
    #[inline(always)]
    fn from(run: Run<'a, T>) -> Self {
        Self { first: run.address(0), geometry: Geometry::line(run.len(), run.stride()) }
    }
}

impl<'a, T: Plain> Sequence<'a, T> {
    /// # Safety
    /// Every slot of `geometry`'s axes must be readable and writable during `'a`.
    pub(crate) unsafe fn from_raw(first: *mut T, geometry: Geometry<'a>) -> Self {
        Self { first, geometry }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.geometry.len
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Where the first element is.
    pub fn address(self) -> usize {
        self.first.addr()
    }

    /// The same elements as one run, if they are evenly spaced.
    #[inline(always)]
    pub fn as_run(self) -> Option<Run<'a, T>> {
        let Geometry { len, stride, axes } = self.geometry;
        // SAFETY: without axes, the sequence is exactly these slots.
        axes.is_empty().then(|| unsafe { Run::from_raw(self.first, len, stride) })
    }

    /// A copy for a rare branch to pass on. Passing `self` would keep it in memory in the common
    /// branch too, which costs a short call a fifth of its time.
    #[inline(always)]
    #[must_use]
    pub fn spilled(self) -> Self {
        // Without the box, the compiler sees that this is `self`, and passes that after all.
        Self { first: std::hint::black_box(self.first), geometry: self.geometry }
    }

    /// At most the first `len` elements.
    #[must_use]
    pub fn truncate(mut self, len: usize) -> Self {
        self.geometry.len = self.len().min(len);
        self
    }

    /// The same bits as another type of the same width.
    pub fn bitcast<U: Plain>(self) -> Sequence<'a, U> {
        assert_eq!(size_of::<T>(), size_of::<U>());
        Sequence { first: self.first.cast(), geometry: self.geometry }
    }

    /// Reads the elements as (re, im) pairs, if each pair is adjacent in memory and whole pairs lie
    /// between any two. `storage` receives the new axes.
    pub fn as_complex<'b>(self, storage: &'b mut Axes) -> Option<Sequence<'b, Complex<T>>>
    where
        'a: 'b,
    {
        let merged = self.geometry.merged();
        let (inner, outer) = merged.split_first()?;
        if inner.stride != 1 || inner.len % 2 != 0 || outer.iter().any(|a| a.stride % 2 != 0) {
            return None;
        }
        storage.clear();
        storage.extend(outer.iter().rev().map(|a| Axis { len: a.len, stride: a.stride / 2 }));
        if inner.len != 2 || outer.is_empty() {
            storage.push(Axis { len: inner.len / 2, stride: 1 });
        }
        let geometry = match **storage {
            [only] => Geometry::line(self.len() / 2, only.stride),
            _ => Geometry { len: self.len() / 2, stride: 1, axes: storage },
        };
        Some(Sequence { first: self.first.cast(), geometry })
    }
}
