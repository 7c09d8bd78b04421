//! The plumbing of the ops that ND4J calls by name. Each family keeps its own table of them.
//!
//! Most are one function from a [`Call`] to a [`Plan`]. It makes every check, with the help of
//! [`arguments`], and writes nothing: it also runs when Java only asks for the outputs' shapes.
//!
//! Rows whose names begin with `Nd4j.` are not ops to ND4J, but methods of its factory and
//! executioner, which take the same route.

pub mod arguments;
mod call;
mod plan;
mod read;
mod written;

pub(crate) use call::miscounted;
pub use call::{Call, CustomOp, Output, like_first_input, no_new_outputs, outputs};
pub use plan::Plan;
pub use read::{
    collected, read_all, read_integers, read_number, read_settings, reserve, view_of, zeroed,
};
pub(crate) use written::Written;

pub use crate::planned;

/// Every named op of this crate.
pub fn all() -> impl Iterator<Item = &'static CustomOp> {
    [
        crate::elementwise::NAMED,
        crate::fused::NAMED,
        crate::gradients::NAMED,
        crate::graph::NAMED,
        crate::image::NAMED,
        crate::indexing::NAMED,
        crate::math::NAMED,
        crate::movement::NAMED,
        crate::products::NAMED,
        crate::progression::NAMED,
        crate::random::NAMED,
        crate::reduce::NAMED,
    ]
    .into_iter()
    .flatten()
}
