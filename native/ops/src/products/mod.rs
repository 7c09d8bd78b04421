//! Matrix products and factorisations, as named ops.

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[];
