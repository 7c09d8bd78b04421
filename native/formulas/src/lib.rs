//! Every element-wise formula, compiled for each type and instruction set.
//!
//! An op is one row of a table here, under ND4J's name for it. Formulas are written for `f32` and
//! `f64` at once, in [`Lanes`](nd4j_kernels::math::Lanes). One that integers must compute exactly
//! has a second form for them. The drivers in `nd4j-ops` supply all other types and any layout.
//! [`softmax()`] is here too: not element-wise, but made of the same functions.
//!
//! This is a crate of its own because it is most of the machine code, and rarely changes.

#[macro_use]
mod row;

mod activation;
mod arithmetic;
mod comparison;
mod elementary;
mod integer;
mod softmax;

pub use row::Formula;
pub use softmax::{softmax, suits_softmax};

/// Every formula.
pub fn all() -> impl Iterator<Item = &'static Formula> {
    [arithmetic::TABLE, comparison::TABLE, elementary::TABLE, activation::TABLE]
        .into_iter()
        .flatten()
}

/// The formula of this name.
pub fn find(name: &str) -> Option<&'static Formula> {
    all().find(|formula| formula.name == name)
}
