//! Blocks of elements, converted and made contiguous on their way to a kernel.

use std::mem::MaybeUninit;

use nd4j_array::{DType, Line};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;

/// Elements per block. Three blocks of doubles stay well inside the first-level cache.
pub(super) const BLOCK: usize = 512;

/// Room for one block of any type.
#[repr(align(64))]
pub(super) struct Stage(MaybeUninit<[u64; BLOCK]>);

impl Stage {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Whether a kernel for `dtype` can read a line where it is.
    #[inline(always)]
    pub fn suits(line: Line, dtype: DType) -> bool {
        line.dtype() == dtype && matches!(line.stride(), 0 | 1)
    }

    /// A block as a kernel for `dtype` can read it, copied here if need be.
    #[inline]
    pub fn read<'a>(&'a mut self, isa: Isa, line: Line<'a>, dtype: DType) -> Line<'a> {
        match line.stride() {
            _ if Self::suits(line, dtype) => line,
            0 => self.copy(isa, line.slice(0, 1), dtype).repeat_first(line.len()),
            _ => self.copy(isa, line, dtype),
        }
    }

    /// A contiguous copy of a block.
    #[inline]
    pub fn copy(&mut self, isa: Isa, line: Line, dtype: DType) -> Line<'_> {
        // SAFETY: the conversion writes all of it.
        let copy = unsafe { self.blank(dtype, line.len()) };
        convert_line(isa, line, copy);
        copy
    }

    /// # Safety
    /// No element may be read before it is written.
    #[inline(always)]
    pub unsafe fn blank(&mut self, dtype: DType, len: usize) -> Line<'_> {
        assert!(len <= BLOCK);
        // SAFETY: the room is borrowed, and holds that many of the widest element.
        unsafe { Line::from_raw(self.0.as_mut_ptr().cast(), dtype, len, 1) }
    }
}

/// Cuts lines of one length into blocks.
#[inline]
pub(super) fn blocks<'a>(lines: [Line<'a>; 3]) -> impl Iterator<Item = [Line<'a>; 3]> {
    let len = lines[2].len();
    (0..len).step_by(BLOCK).map(move |at| lines.map(|line| line.slice(at, BLOCK.min(len - at))))
}
