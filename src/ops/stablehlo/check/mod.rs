//! Assertions.

mod expect;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[expect::OPS];
