//! Symmetric, triangular and banded matrices. Elements outside the structure are never used.

mod column;
mod level2;
mod level3;
mod stored;

pub use level2::{Structure, multiply_vector, rank_update, solve_vector};
pub use level3::{solve, symm, syrk, transform};
pub(crate) use level3::{solve_in_place, update_lower};
pub use stored::{Storage, Stored};

use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;

use crate::Matrix;

/// One side of a diagonal, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triangle {
    /// On and above it.
    Upper,
    /// On and below it.
    Lower,
}

impl Triangle {
    /// Where the triangle is after a transposition, if there is one.
    #[must_use]
    pub fn transposed_if(self, transpose: bool) -> Self {
        if (self == Self::Upper) != transpose { Self::Upper } else { Self::Lower }
    }

    /// `matrix`, turned so that this triangle is its lower one.
    pub(crate) fn as_lower(self, matrix: Matrix) -> Matrix {
        matrix.transposed_if(self == Self::Upper)
    }
}

/// What lies on the diagonal of a triangular matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonal {
    /// What is stored there.
    Stored,
    /// Ones, whatever is stored.
    Unit,
}

/// A triangular matrix in full storage.
#[derive(Clone, Copy, Debug)]
pub struct Triangular<'a> {
    /// Its storage.
    pub matrix: Matrix<'a>,
    /// The part that is not zero.
    pub triangle: Triangle,
    /// Its diagonal.
    pub diagonal: Diagonal,
}

impl Triangular<'_> {
    /// The transpose, or else unchanged.
    #[must_use]
    pub fn transposed_if(self, transpose: bool) -> Self {
        let triangle = self.triangle.transposed_if(transpose);
        Self { matrix: self.matrix.transposed_if(transpose), triangle, ..self }
    }
}

/// Copies what is on and below the diagonal of one matrix to another that has room for it.
pub(crate) fn copy_lower(isa: Isa, source: Matrix, target: Matrix) {
    for j in 0..source.rows().min(source.columns()) {
        let len = source.rows() - j;
        convert_line(isa, source.column(j).slice(j, len), target.column(j).slice(j, len));
    }
}
