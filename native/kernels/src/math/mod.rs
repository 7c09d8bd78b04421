//! Elementary functions on whole vectors, for `f32` and `f64` on every instruction set.
//!
//! They are methods of [`Lanes`]. `docs/elementwise.md` gives the error bound of each. All handle
//! subnormal, infinite and NaN arguments as C's do, and a lane never depends on its neighbours.

mod erf;
mod exact;
mod exp;
mod hyperbolic;
mod lanes;
mod log;
mod operators;
mod pow;
mod tables;
mod trig;

pub use lanes::{Flags, Lanes, Splat};
pub use tables::Tables;
