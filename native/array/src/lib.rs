//! Checked views of memory that someone else owns.
//!
//! What is taken on trust is a [`Region`]: an address, a capacity and an element type. A [`View`]
//! is proven in 64-bit arithmetic to stay inside one, and so is everything derived from it, so the
//! crates above never check bounds again. Callers that have checked already may make a [`Line`] or
//! a [`Sheet`] from an address, which is as unsafe as making a region.
//!
//! | Type | Axes | Element type |
//! |-|-|-|
//! | [`View`] | any number | a value |
//! | [`Sheet`] | two | a value |
//! | [`Line`] | one | a value |
//! | [`Run`] | one | a parameter |
//! | [`Sequence`] | any number, taken in row-major order | a parameter |
//!
//! Nothing is proven about a stride that is never taken, or about the address and strides of
//! something empty. Arithmetic that may meet those must wrap.
//!
//! Views may alias each other, and other threads may write to them. They therefore hand out raw
//! pointers and copies, never references. Drivers give their own threads disjoint outputs, but a
//! program can still race on an array. Rust does not define that. What is relied on is that such a
//! load gives some bits, all of which are valid, and that nothing read from a view is used as an
//! index unchecked.

mod apart;
mod derive;
mod dtype;
mod error;
mod geometry;
mod line;
mod lockstep;
mod nest;
mod overlap;
mod run;
mod scratch;
mod sequence;
mod sheet;
mod stride;
mod view;
mod walk;

pub use dtype::{Bool, DType, Plain, Scalar};
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Axes, Axis, Dims, MAX_RANK, broadcast_dims};
pub use half::{bf16, f16};
pub use line::Line;
pub use lockstep::Lockstep;
pub use nest::TASK_LEN;
pub use overlap::Overlap;
pub use run::Run;
pub use scratch::{Registry, Scratch, register_scratch_with, zeroed};
pub use sequence::Sequence;
pub use sheet::Sheet;
pub use stride::Loop;
pub use view::{Region, View};
pub use walk::{Pairs, Positions};
