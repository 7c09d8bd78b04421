//! Ops that compute each element from the same position of their inputs.

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[];
