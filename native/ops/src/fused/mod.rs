//! Chains of element-wise formulas that run in one pass over memory.
//!
//! An [`Expr`] only records what to compute. Writing it compiles a short program, which runs the
//! engine's own kernels on one cache-sized block after another, so a new chain adds no machine code.
//! Neighbouring steps of plain arithmetic skip the blocks, and run together as a `strand`.
//!
//! Arrays broadcast by NumPy's rules, and may be any views of any types. Outputs may overlap them.
//! A chain computes in `f64` if an operand is DOUBLE or an integer of 32 bits or more, and
//! otherwise in `f32`. A comparison counts as 0 or 1 in arithmetic.

mod cache;
mod encoded;
mod expr;
mod fold;
mod offer;
mod program;
mod results;
mod run;
mod schedule;
mod strand;

pub(crate) use encoded::NAMED;
pub use expr::Expr;
pub use program::Action;
pub use run::write_all;
