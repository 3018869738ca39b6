//! Ops that move data.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
