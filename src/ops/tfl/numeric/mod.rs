//! Transforms, factorizations, normalizations and random numbers.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
