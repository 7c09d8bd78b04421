//! The operand of every routine.

use std::fmt;
use std::ops::{Deref, Range};

use nd4j_array::{Axis, DType, Error, Line, Result, Run, Scalar, Sheet, View};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::rearrange::convert_sheet;
use nd4j_kernels::simd::{CACHE_LINE, prefetch};

/// A [`Sheet`] with what linear algebra adds to one. It prints as its shape.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a>(Sheet<'a>);

impl<'a> Deref for Matrix<'a> {
    type Target = Sheet<'a>;

    #[inline(always)]
    fn deref(&self) -> &Sheet<'a> {
        &self.0
    }
}

const SINGLE: Axis = Axis { len: 1, stride: 1 };

impl<'a> Matrix<'a> {
    /// # Safety
    /// Every slot that the axes reach from `first` must be readable and writable during `'a`.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(first: *mut u8, dtype: DType, down: Axis, across: Axis) -> Self {
        // A stride that is never taken counts as one, so a single row or column suits either order.
        let tidy = |axis: Axis| if axis.len > 1 { axis } else { Axis { stride: 1, ..axis } };
        // SAFETY: passed on from the caller.
        Self(unsafe { Sheet::from_raw(first, dtype, [tidy(down), tidy(across)]) })
    }

    /// A view of rank two.
    #[inline]
    pub fn of(view: &View<'a>) -> Result<Self> {
        let &[down, across] = view.axes() else { return Err(wrong_rank(view, "matrix")) };
        // SAFETY: these are the view's own slots.
        Ok(unsafe { Self::from_raw(view.address(), view.dtype(), down, across) })
    }

    /// A view with at most one axis whose length is not one, as a column.
    #[inline]
    pub fn vector(view: &View<'a>) -> Result<Self> {
        let mut long = view.axes().iter().filter(|axis| axis.len != 1);
        let (down, None) = (long.next().copied().unwrap_or(SINGLE), long.next()) else {
            return Err(wrong_rank(view, "vector"));
        };
        // SAFETY: these are the view's own slots.
        Ok(unsafe { Self::from_raw(view.address(), view.dtype(), down, SINGLE) })
    }

    /// A slice as a column.
    pub(crate) fn of_slice<T: Scalar>(slice: &'a mut [T]) -> Self {
        let rows = slice.len();
        Self(Sheet::folding(Run::of(slice).into(), rows, 1))
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(self) -> usize {
        self.shape()[0]
    }

    /// The number of columns.
    #[inline(always)]
    pub fn columns(self) -> usize {
        self.shape()[1]
    }

    #[inline(always)]
    pub(crate) fn has_contiguous_rows(self) -> bool {
        self.strides()[1] == 1
    }

    /// Rows for columns.
    #[inline(always)]
    #[must_use]
    pub fn transposed(self) -> Self {
        Self(self.0.transposed())
    }

    /// [`Self::transposed`], or else unchanged.
    #[inline(always)]
    #[must_use]
    pub fn transposed_if(self, transpose: bool) -> Self {
        if transpose { self.transposed() } else { self }
    }

    /// Some rows; panics if they pass the end.
    #[inline(always)]
    #[must_use]
    pub fn row_block(self, rows: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows());
        let [down, across] = self.axes();
        let step = down.stride.wrapping_mul(self.dtype().size() as isize);
        let first = self.address().wrapping_offset(step.wrapping_mul(rows.start as isize));
        // SAFETY: these are some of this matrix's slots.
        unsafe { Self::from_raw(first, self.dtype(), Axis { len: rows.len(), ..down }, across) }
    }

    /// Some columns; panics if they pass the end.
    #[inline(always)]
    #[must_use]
    pub fn column_block(self, columns: Range<usize>) -> Self {
        self.transposed().row_block(columns).transposed()
    }

    /// Where some rows and some columns cross.
    #[inline(always)]
    #[must_use]
    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        self.row_block(rows).column_block(columns)
    }

    /// The rows before `at`, and the rest.
    pub(crate) fn split_rows(self, at: usize) -> [Self; 2] {
        [self.row_block(0..at), self.row_block(at..self.rows())]
    }

    /// The columns before `at`, and the rest.
    pub(crate) fn split_columns(self, at: usize) -> [Self; 2] {
        self.transposed().split_rows(at).map(Self::transposed)
    }

    /// The four blocks that meet at diagonal position `at`, row by row.
    pub(crate) fn quarters(self, at: usize) -> [[Self; 2]; 2] {
        self.split_rows(at).map(|half| half.split_columns(at))
    }

    /// One column; panics if there is none.
    #[inline(always)]
    pub fn column(self, index: usize) -> Line<'a> {
        self.transposed().row(index)
    }

    /// Converts this matrix into one of its shape that shares no memory with it.
    pub(crate) fn copy_to(self, isa: Isa, target: Matrix) {
        /// Lines are cut to this length where orders differ, so the source's cache lines are reused.
        const CROSSWISE_PIECE: usize = 64;
        assert_eq!(self.shape(), target.shape());
        let turn = target.is_column_major();
        let (source, target) = (self.transposed_if(turn), target.transposed_if(turn));
        if source.is_column_major() {
            for columns in pieces(source.columns(), CROSSWISE_PIECE) {
                convert_sheet(
                    isa,
                    *source.column_block(columns.clone()),
                    *target.column_block(columns),
                );
            }
        } else if !source.is_empty() {
            for i in 0..source.rows() {
                source.prefetch_beyond(i);
                convert_line(isa, source.row(i), target.row(i));
            }
        }
    }

    /// Asks for the start of a row some way after `row`. Processors do not foresee the jump from
    /// one short row to the next.
    #[inline(always)]
    pub(crate) fn prefetch_beyond(self, row: usize) {
        const ROWS_AHEAD: usize = 8;
        const MOST_BYTES: usize = 1024;
        if self.has_contiguous_rows() && row + ROWS_AHEAD < self.rows() {
            let first = self.row(row + ROWS_AHEAD).address();
            let bytes = MOST_BYTES.min(self.columns() * self.dtype().size());
            (0..bytes).step_by(CACHE_LINE).for_each(|at| prefetch(first.wrapping_add(at)));
        }
    }

    /// Sets every element.
    pub(crate) fn fill(self, isa: Isa, mut value: f64) {
        let [rows, columns] = self.shape();
        let repeated = Run::repeat(&mut value, rows * columns);
        Matrix(Sheet::folding(repeated.into(), rows, columns)).copy_to(isa, self);
    }

    /// Refuses an argument of another shape or type.
    #[inline(always)]
    pub(crate) fn expect(self, name: &str, shape: [usize; 2], dtype: DType) -> Result<()> {
        if self.shape() == shape && self.dtype() == dtype {
            return Ok(());
        }
        let found = self.dtype();
        Err(Error::argument(format_args!(
            "{name} is {found} {self}, but must be {dtype} {shape:?}"
        )))
    }

    /// Refuses integers and booleans.
    pub(crate) fn expect_floating(self, name: &str) -> Result<DType> {
        let dtype = self.dtype();
        let refusal = || Error::argument(format_args!("{name} is {dtype}, but must be floating"));
        dtype.is_floating().then_some(dtype).ok_or_else(refusal)
    }

    /// The order of a square matrix.
    pub(crate) fn expect_square(self, name: &str) -> Result<usize> {
        let refusal = || Error::argument(format_args!("{name} is {self}, but must be square"));
        (self.rows() == self.columns()).then_some(self.rows()).ok_or_else(refusal)
    }
}

impl fmt::Display for Matrix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.shape())
    }
}

#[cold]
fn wrong_rank(view: &View, wanted: &str) -> Error {
    Error::argument(format_args!("shape {:?} is not that of a {wanted}", view.shape()))
}

/// Cuts `0..len` into ranges of `piece`, of which the last may be shorter.
#[inline(always)]
pub(crate) fn pieces(len: usize, piece: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let range = start..len.min(start + piece);
        start = range.end;
        (!range.is_empty()).then_some(range)
    })
}
