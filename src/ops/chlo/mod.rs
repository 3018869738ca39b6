//! The elementwise ops of the chlo and arith dialects.

mod arith;
mod elementwise;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[elementwise::OPS, arith::OPS];
