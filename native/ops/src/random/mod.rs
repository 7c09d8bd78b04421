//! Random fills and masks.

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[];
