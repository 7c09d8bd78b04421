//! Reductions.

use crate::custom::CustomOp;

pub(crate) const NAMED: &[CustomOp] = &[];
