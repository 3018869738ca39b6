//! Fourier transforms, linear algebra, batch normalization and random numbers.

mod batch_norm;
mod linear;
mod random;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[batch_norm::OPS, linear::OPS, random::OPS];
