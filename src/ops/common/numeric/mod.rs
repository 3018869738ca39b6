//! Fourier transforms, batch normalization and random numbers.

pub(in crate::ops) mod batch_norm;
pub(in crate::ops) mod fft;
pub(in crate::ops) mod random;

use num_complex::Complex64;

use crate::tensor::{Scalar, Spec, check_memory};
use crate::{Result, Tensor};

impl Tensor {
    pub(in crate::ops) fn to_complexes(&self) -> Vec<Complex64> {
        self.values().map(Scalar::parts).map(|(real, imaginary)| Complex64::new(real, imaginary)).collect()
    }

    /// Rounds each part once. A real tensor takes the real parts.
    pub(in crate::ops) fn assign_complexes(&mut self, values: &[Complex64]) {
        self.assign(values.iter().map(|z| Scalar::Complex(z.re, z.im)));
    }
}

/// Checks that there is room to hold a tensor as scratch of `width` bytes for each element.
pub(in crate::ops) fn check_scratch(spec: &Spec, width: usize) -> Result<()> {
    check_memory(spec.len().saturating_mul(width), spec)
}
