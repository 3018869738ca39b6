//! Fourier transforms, random numbers, hashes of features, and the ops that end detection models.

mod boxes;
mod detection;
mod fingerprint;
mod signal;
mod suppression;
mod text;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[detection::OPS, signal::OPS, suppression::OPS, text::OPS];
