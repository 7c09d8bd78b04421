//! Ops that ND4J calls by name. Each family keeps its own table.

mod call;

pub use call::{Call, CustomOp, Output};

use crate::{elementwise, movement, products, random, reduce};

/// Every named op.
pub fn all() -> impl Iterator<Item = &'static CustomOp> {
    [elementwise::NAMED, movement::NAMED, products::NAMED, random::NAMED, reduce::NAMED]
        .into_iter()
        .flatten()
}
