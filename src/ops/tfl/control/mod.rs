//! Control flow, state, and constants that are not stored as they are.

mod regions;
mod resources;
mod sparse;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[regions::OPS, resources::OPS, sparse::OPS];
