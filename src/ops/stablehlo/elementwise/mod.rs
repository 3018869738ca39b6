//! Arithmetic element by element.

mod convert;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[convert::OPS];
