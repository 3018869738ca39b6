//! Matrix products and convolutions.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
