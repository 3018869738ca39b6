//! Reductions, windows and sorts.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
