//! Control flow, calls and state.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
