//! Reductions, windows and sorts.

mod body;
mod map;
mod reduce;
mod scatter;
mod sort;
mod term;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[map::OPS, reduce::OPS, scatter::OPS, sort::OPS];
