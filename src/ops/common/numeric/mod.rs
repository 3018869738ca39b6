//! Fourier transforms, batch normalization, random numbers and non-max suppression.

pub(in crate::ops) mod batch_norm;
pub(in crate::ops) mod boxes;
pub(in crate::ops) mod fft;
pub(in crate::ops) mod random;
pub(in crate::ops) mod suppression;
