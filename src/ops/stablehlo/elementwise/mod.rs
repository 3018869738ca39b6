//! Arithmetic element by element.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
