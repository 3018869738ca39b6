//! Ops that move data.

mod concatenation;
mod lookup;
mod shared;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[concatenation::OPS, shared::OPS, lookup::OPS];
