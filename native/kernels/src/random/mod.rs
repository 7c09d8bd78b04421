//! Counter-based random numbers.
//!
//! Value `i` of a [`Stream`] is a pure function of the stream and `i`, so work may be split among
//! threads in any way. The bits, and the uniform values, are the same on every instruction set.
//! Values that pass through a logarithm may differ in their last digits between sets.

mod binomial;
mod continuous;
mod stream;

pub use binomial::binomial;
pub use continuous::{GROUP, exponential, exponentiate, normal, truncated_normal, uniform};
pub use stream::Stream;
