//! Numerical loops over checked memory.
//!
//! The layers, from the bottom:
//! - [`simd`] and [`Isa`]: what differs between instruction sets and element types.
//! - `loops`: one vector loop per shape of work (sum, update, search, copy) on a single
//!   [`Run`](nd4j_array::Run). They own unrolling and tails.
//! - [`math`] and [`map`]: elementary functions, and the loops for element-wise formulas.
//! - [`convert`] and [`rearrange`]: copies of a line or a sheet into another type or layout.
//! - [`random`]: a stream of bits, and the distributions that are drawn from it.
//! - [`threads`] and [`traverse`]: parallel tasks, over sequences of any layout and overlap.
//! - [`level1`] and [`reduce`]: BLAS routines, and reductions along any axes.
//!
//! For one instruction set, results depend on values, lengths and strides alone: never on the
//! thread count or on alignment.

pub mod convert;
mod isa;
pub mod level1;
mod loops;
pub mod map;
pub mod math;
pub mod random;
pub mod rearrange;
pub mod reduce;
pub mod simd;
pub mod threads;
pub mod traverse;

pub use fearless_simd;
pub use isa::Isa;
pub use simd::{Float, Real};
