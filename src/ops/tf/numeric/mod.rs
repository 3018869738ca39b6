//! Fourier transforms, batch normalization and random numbers.

mod batch_norm;
mod fft;
mod random;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[batch_norm::OPS, fft::OPS, random::OPS];
