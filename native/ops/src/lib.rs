//! Named operations on whole arrays of any element type.
//!
//! Each takes checked views, settles shapes and types before it writes anything, and leaves loops,
//! overlap and threads to `nd4j-kernels`.

mod align;
mod arranged;
mod assign;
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
mod stage;

pub use arranged::{Arranged, copied};
pub use assign::{Number, assign, fill};
pub use compare::{equal, hash};
pub use condition::Condition;
pub use progression::{linspace, range};
