//! Ops that rearrange elements.

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[];
