//! The quick estimates of `exp`, `tanh` and the logistic function, for the instruction sets that have them.

use super::Isa;
#[cfg(target_arch = "x86_64")]
use super::{avx512, isa::Level};

#[derive(Clone, Copy)]
pub(crate) enum Quick {
    Exp,
    Tanh,
    Logistic,
}

/// The function on any elements.
pub(crate) type General<'a> = &'a dyn Fn(&[f32], &mut [f32]);

impl Quick {
    /// Gives the bits of `general`, which does the elements that the estimate leaves open, or else all.
    pub fn apply(self, isa: Isa, operand: &[f32], out: &mut [f32], general: General) {
        match isa.0 {
            // SAFETY: the value of `isa` proves the CPU's features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::exponential::apply(self, operand, out, general) },
            _ => general(operand, out),
        }
    }
}
