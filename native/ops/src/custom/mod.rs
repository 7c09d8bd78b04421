//! Ops that ND4J calls by name. Each family keeps its own table.

mod call;
mod plan;
mod read;

pub use call::{Call, CustomOp, Output, outputs};
pub(crate) use plan::{Plan, planned};
pub(crate) use read::{read_all, view_of, zeroed};
pub use read::{read_integers, read_number};

use crate::{elementwise, movement, products, progression, random, reduce};

/// Every named op.
pub fn all() -> impl Iterator<Item = &'static CustomOp> {
    [
        elementwise::NAMED,
        movement::NAMED,
        products::NAMED,
        progression::NAMED,
        random::NAMED,
        reduce::NAMED,
    ]
    .into_iter()
    .flatten()
}
