//! Level 1 BLAS.
//!
//! Operands are sequences of equal length, whose elements pair up by position. `docs/numerics.md`
//! states the rules for accuracy, NaN, ties and overlap. A routine fails only if it cannot get the
//! scratch memory for overlapping operands, and has then written nothing.

pub mod complex;
mod generate;
mod reduce;
mod search;
mod update;

pub use generate::{Givens, Modified, ModifiedGivens, rotg, rotmg};
pub use reduce::{asum, dot, nrm2, wide_dot};
pub use search::{iamax, iamin};
pub use update::{axpby, axpy, copy, rot, rotm, scal, swap};
