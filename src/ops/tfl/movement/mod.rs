//! Ops that move data.

mod concatenation;
mod layout;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[concatenation::OPS, layout::OPS];
