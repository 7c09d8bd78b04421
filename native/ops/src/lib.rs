//! Operations on whole arrays of any element type.
//!
//! Each takes checked views, and settles shapes, types and overlap before it writes anything. The
//! vector loops that ops share, and the threads, are in the crates below.
//!
//! - The *primitives* are what other ops are made of: [`assign()`], [`elementwise`], [`fused`],
//!   [`reduce`], [`products`] and [`random`]. [`offload`] lets a device take them over, and so limits
//!   where code may touch elements itself.
//! - [`custom`] is the plumbing of the ops that ND4J calls by name. Every other folder but `offload`
//!   is a family of them, with a table called `NAMED`. `docs/named-ops.md` shows how to add one.
//! - Of the single files, `graph` and `progression` are small families. The others are small
//!   primitives, and the parts that families share.

mod align;
mod arranged;
mod assign;
mod blend;
mod compare;
mod condition;
pub mod custom;
pub mod elementwise;
pub mod fused;
pub mod gradients;
mod graph;
mod image;
mod indexing;
mod math;
pub mod movement;
pub mod offload;
pub mod products;
mod progression;
pub mod random;
pub mod reduce;
pub mod slide;
mod stage;

pub use arranged::{Arranged, copied};
pub use assign::{Number, assign, fill};
pub use compare::{equal, hash};
pub use condition::Condition;
pub use progression::{linspace, range};
