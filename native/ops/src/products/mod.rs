//! Matrix products and factorisations, as named ops.

mod factors;
mod matmul;
mod tensordot;

use nd4j_array::{DType, Error, Result, View};

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[matmul::OP, tensordot::OP, factors::INVERSE, factors::SVD];

/// The numeric type that both factors must have.
fn common_type(x: &View, y: &View) -> Result<DType> {
    match (x.dtype(), y.dtype()) {
        (x, y) if x == y && x != DType::Bool => Ok(x),
        (x, y) => Err(Error::argument(format_args!("{x} and {y} must be one numeric type"))),
    }
}
