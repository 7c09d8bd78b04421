//! Dense and sparse vector math, for linear learners and vector search.
//!
//! [`update`], [`reduce`], [`matrix`] and [`sparse`] serve Java's arrays, where a whole call may
//! take a few dozen nanoseconds. Java has loops of its own for short vectors, so every rounding here
//! is part of a contract, which `docs/vector-math.md` states. [`NAMED`] has the same routines for
//! any view of any floating type. [`complex_iamin`] completes the complex Level 1.

mod access;
mod complex;
pub mod matrix;
mod named;
pub mod reduce;
pub mod sparse;
pub mod update;

pub use complex::complex_iamin;
pub use named::NAMED;

/// The elements that one thread takes at a time.
const TASK: usize = 1 << 14;

/// The start and length of part `index`, when `len` elements are cut into parts of `size`.
#[inline(always)]
fn part(len: usize, size: usize, index: usize) -> (usize, usize) {
    (index * size, size.min(len - index * size))
}
