//! Reductions, pools and resizes.

mod image;
mod pool;
mod reduce;
pub(super) mod sliding;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[image::OPS, pool::OPS, reduce::OPS];
