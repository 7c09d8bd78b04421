//! BLAS's three ways of storing part of a matrix, behind one way of reading it.

use std::ops::Range;

use nd4j_array::{DType, Error, Line, Result, View};

use super::Triangle;
use crate::Matrix;

/// Where element `(i, j)` is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// At `(i, j)`.
    Full,
    /// In column `j`, with a row for each diagonal, from the uppermost down.
    Band,
    /// In a vector that holds the triangle's part of each column in turn.
    Packed,
}

/// A band around the diagonal of a matrix, or of its transpose. A triangle is such a band.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    data: Matrix<'a>,
    storage: Storage,
    rows: usize,
    columns: usize,
    below: usize,
    above: usize,
    /// Whether the matrix that is meant is the transpose of the one that the other fields describe.
    pub(super) transposed: bool,
}

impl<'a> Stored<'a> {
    /// A triangle of order `n`. In band storage, every row of `view` is one of its diagonals.
    pub fn triangle(view: &View<'a>, storage: Storage, side: Triangle, n: usize) -> Result<Self> {
        let data =
            if storage == Storage::Packed { Matrix::vector(view) } else { Matrix::of(view) }?;
        let dtype = data.expect_floating("A")?;
        let (shape, reach) = match storage {
            Storage::Full => ([n, n], n),
            Storage::Band => ([data.rows().max(1), n], data.rows().saturating_sub(1)),
            Storage::Packed => ([n.saturating_mul(n + 1) / 2, 1], n),
        };
        data.expect("A", shape, dtype)?;
        let transposed = storage == Storage::Full && !data.is_column_major();
        let upper = side.transposed_if(transposed) == Triangle::Upper;
        let (below, above) = if upper { (0, reach) } else { (reach, 0) };
        let data = data.transposed_if(transposed);
        Ok(Self { data, storage, rows: n, columns: n, below, above, transposed })
    }

    /// A matrix of `rows` in band storage, with so many diagonals below and above the main one.
    pub fn band(data: Matrix<'a>, rows: usize, [below, above]: [i64; 2]) -> Result<Self> {
        data.expect_floating("A")?;
        if below < 0 || above < 0 || below.saturating_add(above) as usize >= data.rows() {
            return Err(Error::argument(format_args!(
                "A is {data}, so it cannot hold {below} diagonals below and {above} above the main one"
            )));
        }
        let (columns, below, above) = (data.columns(), below as usize, above as usize);
        Ok(Self { data, storage: Storage::Band, rows, columns, below, above, transposed: false })
    }

    /// The transpose, or else unchanged.
    #[must_use]
    pub fn transposed_if(self, transpose: bool) -> Self {
        Self { transposed: self.transposed != transpose, ..self }
    }

    pub(super) fn dtype(self) -> DType {
        self.data.dtype()
    }

    /// The shape of the matrix that is meant.
    pub(super) fn shape(self) -> [usize; 2] {
        if self.transposed { [self.columns, self.rows] } else { [self.rows, self.columns] }
    }

    /// The number of stored columns that the band passes through.
    pub(super) fn lines(self) -> usize {
        self.columns.min(self.rows.saturating_add(self.above))
    }

    /// Whether a stored column has nothing below the diagonal.
    pub(super) fn is_stored_upper(self) -> bool {
        self.below == 0
    }

    /// The rows of stored column `j` that are in the band, and their elements.
    pub(super) fn line(self, j: usize) -> (Range<usize>, Line<'a>) {
        let rows = j.saturating_sub(self.above)..self.rows.min(j + self.below + 1);
        let (column, start) = match self.storage {
            Storage::Full => (j, rows.start),
            Storage::Band => (j, self.above + rows.start - j),
            Storage::Packed if self.is_stored_upper() => (0, j * (j + 1) / 2),
            Storage::Packed => (0, j * (2 * self.rows + 1 - j) / 2),
        };
        let line = self.data.column(column).slice(start, rows.len());
        (rows, line)
    }
}
