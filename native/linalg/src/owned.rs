//! Temporary matrices.

use nd4j_array::{DType, Result, Scratch};
use nd4j_kernels::Isa;

use crate::Matrix;

/// A dense matrix that owns its memory.
#[derive(Debug)]
pub struct Owned {
    scratch: Scratch,
    column_major: bool,
}

impl Owned {
    pub(crate) fn zeros(dtype: DType, shape: [usize; 2], column_major: bool) -> Result<Self> {
        let stored = if column_major { [shape[1], shape[0]] } else { shape };
        Ok(Self { scratch: Scratch::new(dtype, &stored)?, column_major })
    }

    pub(crate) fn copy(isa: Isa, source: Matrix, dtype: DType, column_major: bool) -> Result<Self> {
        let copy = Self::zeros(dtype, source.shape(), column_major)?;
        source.copy_to(isa, copy.matrix());
        Ok(copy)
    }

    /// All of it, to read or write.
    pub fn matrix(&self) -> Matrix<'_> {
        let stored = Matrix::of(self.scratch.view()).expect("it was made with two axes");
        stored.transposed_if(self.column_major)
    }
}

/// An operand as a routine needs it: the caller's own matrix if that will do, else a copy.
pub(crate) struct Working<'a> {
    given: Matrix<'a>,
    copy: Option<Owned>,
}

impl<'a> Working<'a> {
    /// `given` as `dtype`, safe from writes to `output`.
    pub fn input(isa: Isa, given: Matrix<'a>, dtype: DType, output: Matrix) -> Result<Self> {
        let copied = given.dtype() != dtype || given.may_overlap(*output);
        Self::new(isa, given, copied.then_some((dtype, given.is_column_major())))
    }

    /// `given` as `dtype`, with a slot for each element. To be ended with [`Self::write_back`].
    pub fn output(isa: Isa, given: Matrix<'a>, dtype: DType) -> Result<Self> {
        let copied = given.dtype() != dtype || given.repeats_slots();
        Self::new(isa, given, copied.then_some((dtype, given.is_column_major())))
    }

    /// The same, with contiguous rows.
    pub fn output_by_rows(isa: Isa, given: Matrix<'a>, dtype: DType) -> Result<Self> {
        let suits = given.dtype() == dtype && given.has_contiguous_rows() && !given.repeats_slots();
        Self::new(isa, given, (!suits).then_some((dtype, false)))
    }

    fn new(isa: Isa, given: Matrix<'a>, copy_as: Option<(DType, bool)>) -> Result<Self> {
        let copy = copy_as.map(|(dtype, order)| Owned::copy(isa, given, dtype, order));
        Ok(Self { given, copy: copy.transpose()? })
    }

    pub fn matrix(&self) -> Matrix<'_> {
        self.copy.as_ref().map_or(self.given, Owned::matrix)
    }

    pub fn write_back(self, isa: Isa) {
        if let Some(copy) = &self.copy {
            copy.matrix().copy_to(isa, self.given);
        }
    }
}
