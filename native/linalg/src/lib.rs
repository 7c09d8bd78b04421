//! BLAS Levels 2 and 3, and factorisations.
//!
//! Operands are [`Matrix`] values with any strides; a vector is a matrix of one column. Every
//! routine checks shapes and types before it writes, and operands that overlap behave as if the
//! inputs were copied first. A zero `beta` never reads the output, and a zero `alpha` never reads
//! the inputs.
//!
//! For one instruction set, results depend on values, shapes and strides alone: never on the
//! thread count or on alignment.

mod batch;
pub mod factor;
mod matrix;
mod owned;
mod product;
pub mod structured;

pub use batch::{Batch, matmul};
pub use matrix::Matrix;
pub use owned::Owned;
pub use product::gemm;
