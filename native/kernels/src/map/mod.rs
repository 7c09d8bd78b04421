//! The loops under every element-wise op.
//!
//! They are compiled once per formula, so they know one case only: operands of one type that are
//! contiguous, or inputs that repeat one value. Drivers bring all else into that form.

mod floats;
mod integers;

pub use floats::{Function, Predicate, function, predicate};
pub use integers::integers;
use nd4j_array::{Line, Plain, Run};

use crate::Isa;

/// One formula's loop for one type.
pub type Kernel = fn(Isa, &Block);

/// The operands of a kernel, equally long. The output is apart from each input, or the same.
pub struct Block<'a> {
    /// The first input, with stride 0 or 1.
    pub x: Line<'a>,
    /// The second input, likewise. A formula of one input gets that twice.
    pub y: Line<'a>,
    /// The output, with stride 1.
    pub z: Line<'a>,
    /// The formula's parameters.
    pub constants: [f64; 2],
}

/// An input that one loop can read whether it moves or repeats.
#[derive(Clone, Copy)]
struct Source<'a, T> {
    run: Run<'a, T>,
    /// Clears every index if the input repeats.
    index_mask: usize,
}

impl<'a, T: Plain> Source<'a, T> {
    /// `copies` makes the first value as long as the loop's widest read.
    #[inline(always)]
    fn new(line: Line<'a>, len: usize, copies: impl FnOnce(T) -> &'a mut [T]) -> Self {
        assert!(line.len() == len && matches!(line.stride(), 0 | 1));
        match line.stride() {
            0 if len > 0 => Self { run: Run::of(copies(line.run().get(0))), index_mask: 0 },
            _ => Self { run: line.run(), index_mask: usize::MAX },
        }
    }
}
