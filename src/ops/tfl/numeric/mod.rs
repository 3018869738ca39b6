//! Fourier transforms, random numbers, hashes of features, and the ops that end detection models.

mod detection;
mod fingerprint;
mod signal;

mod text;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[detection::OPS, signal::OPS, text::OPS];
