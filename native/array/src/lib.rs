//! Checked views of memory that someone else owns.
//!
//! The only unchecked fact is a [`Region`]: an address, a capacity and an element type. Every
//! [`View`], [`Sequence`] and [`Run`] is derived from one, and is proven in 64-bit arithmetic to
//! stay inside it, so the crates above never check bounds again.
//!
//! Views may alias each other, and other threads may write to them. They therefore hand out raw
//! pointers and copies, never references. A race can give a wrong number but cannot fault, as
//! long as nothing that is read from a view is used as an index unchecked.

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
pub use scratch::{Registry, Scratch, register_scratch_with};
pub use sequence::Sequence;
pub use sheet::Sheet;
pub use stride::Loop;
pub use view::{Region, View};
pub use walk::{Pairs, Positions};
