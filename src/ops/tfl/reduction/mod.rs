//! Reductions, pools and resizes.

mod pool;
mod reduce;
mod resize;
mod sum;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[pool::OPS, reduce::OPS, resize::OPS, sum::OPS];
