//! Each thread's room for blocks. Only the pages that are used become resident.

use std::cell::OnceCell;

use nd4j_array::{Axis, DType, Scratch};
use nd4j_kernels::Isa;
use nd4j_kernels::simd::CACHE_LINE;

use crate::Matrix;

/// Half of a usual second-level cache.
pub(super) const BUFFER_BYTES: usize = 512 << 10;

thread_local! {
    static MEMORY: OnceCell<Scratch> = const { OnceCell::new() };
}

/// [`BUFFER_BYTES`] of this thread's own.
#[derive(Clone, Copy)]
pub(super) struct Buffer<'a>(Matrix<'a>);

/// Lends three buffers. What they held for an earlier call is of no use.
pub(super) fn with_buffers(body: impl FnOnce([Buffer; 3])) {
    MEMORY.with(|memory| {
        let memory = memory.get_or_init(|| {
            let bytes = 3 * BUFFER_BYTES + CACHE_LINE;
            Scratch::new(DType::U8, &[bytes, 1]).unwrap_or_else(|error| panic!("{error}"))
        });
        let bytes = Matrix::of(memory.view()).expect("it was made with two axes");
        let skipped = bytes.address().addr().wrapping_neg() % CACHE_LINE;
        body(std::array::from_fn(|i| {
            let start = skipped + i * BUFFER_BYTES;
            Buffer(bytes.row_block(start..start + BUFFER_BYTES))
        }));
    });
}

impl<'a> Buffer<'a> {
    /// A dense, row-major matrix of unspecified values; panics if it does not fit.
    pub fn matrix(self, dtype: DType, [rows, columns]: [usize; 2]) -> Matrix<'a> {
        assert!(rows * columns * dtype.size() <= BUFFER_BYTES);
        let down = Axis { len: rows, stride: columns as isize };
        // SAFETY: it lies within the buffer.
        unsafe { Matrix::from_raw(self.0.address(), dtype, down, Axis { len: columns, stride: 1 }) }
    }

    /// A dense copy of `source` as `dtype`.
    pub fn stage(self, isa: Isa, source: Matrix, dtype: DType, column_major: bool) -> Matrix<'a> {
        let shape = source.transposed_if(column_major).shape();
        let copy = self.matrix(dtype, shape).transposed_if(column_major);
        source.copy_to(isa, copy);
        copy
    }
}
