//! Depthwise convolutions of 3 by 3, on instruction sets whose registers hold a window and its weights. In AVX2's
//! sixteen, the tiles are faster.

use super::Isa;
#[cfg(target_arch = "x86_64")]
use super::{avx512, isa::Level};
use crate::dense::sliding::Strip;
use crate::dense::task::Weight;

pub fn has_kernel(isa: Isa) -> bool {
    match isa.0 {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => true,
        _ => false,
    }
}

/// Writes the sums of the strip's lines. Panics unless [`has_kernel`].
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn run<W: Weight>(isa: Isa, strip: &Strip<W>, out: &mut [W::Sum]) {
    match isa.0 {
        // SAFETY: the value of `isa` proves the CPU's features.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx512::depthwise(strip, out) },
        _ => unreachable!("{} has no such kernel", isa.name()),
    }
}
