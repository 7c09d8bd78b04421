//! A matrix of elements: the unit in which drivers change the order or the type of memory.

use std::marker::PhantomData;
use std::ops::Range;

use crate::{Axis, DType, Line, View};

/// Equally spaced [`Line`]s. Unlike a [`View`], it is small enough to copy freely.
#[derive(Clone, Copy, Debug)]
pub struct Sheet<'a> {
    pub(crate) first: *mut u8,
    pub(crate) dtype: DType,
    /// From row to row, then along each.
    pub(crate) axes: [Axis; 2],
    pub(crate) memory: PhantomData<&'a ()>,
}

// SAFETY: as for `Run`, through which all access goes.
unsafe impl Send for Sheet<'_> {}
// SAFETY: as for `Run`.
unsafe impl Sync for Sheet<'_> {}

impl<'a> View<'a> {
    /// This view, if it has elements and at most two axes. A vector is one row.
    #[inline(always)]
    pub fn as_sheet(&self) -> Option<Sheet<'a>> {
        const ONE: Axis = Axis { len: 1, stride: 0 };
        let axes = match *self.axes() {
            _ if self.is_empty() => return None,
            [] => [ONE, ONE],
            [along] => [ONE, along],
            [down, along] => [down, along],
            _ => return None,
        };
        Some(Sheet { first: self.first, dtype: self.dtype, axes, memory: PhantomData })
    }
}

impl<'a> From<Sheet<'a>> for View<'a> {
    fn from(Sheet { first, dtype, axes, memory }: Sheet<'a>) -> Self {
        Self { first, dtype, len: axes[0].len * axes[1].len, axes: axes[..].into(), memory }
    }
}

impl<'a> Sheet<'a> {
    /// Cuts a line into rows of `columns` elements; panics unless they fill it.
    #[inline(always)]
    pub fn folding(line: Line<'a>, rows: usize, columns: usize) -> Self {
        assert_eq!(rows.checked_mul(columns), Some(line.len()));
        let down = Axis { len: rows, stride: line.stride().wrapping_mul(columns as isize) };
        let axes = [down, Axis { len: columns, stride: line.stride() }];
        Self { first: line.address(), dtype: line.dtype(), axes, memory: PhantomData }
    }

    /// The axes go from row to row, and then along each.
    ///
    /// # Safety
    /// Every slot that they reach from `first` must be readable and writable during `'a`.
    #[inline(always)]
    pub unsafe fn from_raw(first: *mut u8, dtype: DType, axes: [Axis; 2]) -> Self {
        Self { first, dtype, axes, memory: PhantomData }
    }

    /// The first element, if there is one.
    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.first
    }

    /// From row to row, then along each.
    #[inline(always)]
    pub fn axes(self) -> [Axis; 2] {
        self.axes
    }

    /// The element type.
    #[inline(always)]
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The numbers of rows and columns.
    #[inline(always)]
    pub fn shape(self) -> [usize; 2] {
        [self.axes[0].len, self.axes[1].len]
    }

    /// The distance between rows, and between the elements of one.
    #[inline(always)]
    pub fn strides(self) -> [isize; 2] {
        [self.axes[0].stride, self.axes[1].stride]
    }

    /// Rows become columns.
    #[inline(always)]
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { axes: [self.axes[1], self.axes[0]], ..self }
    }

    /// Whether its columns are better to run along than its rows.
    #[inline(always)]
    pub fn is_column_major(self) -> bool {
        let [down, along] = self.axes;
        down.len > 1 && (along.len == 1 || down.stride.unsigned_abs() < along.stride.unsigned_abs())
    }

    /// The block of this shape whose first element is at `corner`; panics if it passes an edge.
    #[inline(always)]
    #[must_use]
    pub fn block(mut self, corner: [usize; 2], shape: [usize; 2]) -> Self {
        for k in 0..2 {
            let Axis { len, stride } = self.axes[k];
            assert!(corner[k] < len && shape[k] <= len - corner[k]);
            self.first = self.first.wrapping_offset(corner[k] as isize * stride * self.width());
            self.axes[k].len = shape[k];
        }
        self
    }

    /// One row; panics if there is none.
    #[inline(always)]
    pub fn row(self, index: usize) -> Line<'a> {
        let [down, along] = self.axes;
        assert!(index < down.len);
        let first = self.first.wrapping_offset(index as isize * down.stride * self.width());
        // SAFETY: these are the sheet's own slots.
        unsafe { Line::from_raw(first, self.dtype, along.len, along.stride) }
    }

    /// All elements in row-major order, if each row continues the one before.
    #[inline(always)]
    pub fn as_line(self) -> Option<Line<'a>> {
        let [down, along] = self.axes;
        let even = down.len == 1 || along.stride.checked_mul(along.len as _) == Some(down.stride);
        let len = down.len * along.len;
        // SAFETY: these are the sheet's own slots.
        even.then(|| unsafe { Line::from_raw(self.first, self.dtype, len, along.stride) })
    }

    /// Repeated along its axes of length one, if that gives this shape.
    #[inline(always)]
    pub fn broadcast_to(mut self, shape: [usize; 2]) -> Option<Self> {
        for (axis, len) in self.axes.iter_mut().zip(shape) {
            match axis.len {
                1 => *axis = Axis { len, stride: 0 },
                own if own != len => return None,
                _ => {}
            }
        }
        Some(self)
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.axes[0].len == 0 || self.axes[1].len == 0
    }

    /// The addresses from the lowest element to the highest.
    #[inline(always)]
    pub fn bytes(self) -> Range<usize> {
        if self.is_empty() {
            return 0..0;
        }
        let reach = |axis: Axis| (axis.len - 1) as isize * axis.stride;
        let (down, along) = (reach(self.axes[0]), reach(self.axes[1]));
        let address = |slot: isize| self.first.addr().wrapping_add_signed(slot * self.width());
        address(down.min(0) + along.min(0))..address(down.max(0) + along.max(0) + 1)
    }

    #[inline(always)]
    pub(crate) fn width(self) -> isize {
        self.dtype.size() as isize
    }
}
