//! Transposes of small blocks in registers.

use super::Isa;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, isa::Level};
use crate::movement::transpose::Transposition;

/// Transposes with vector registers. Returns false, having done nothing, if `isa` has no block that fits in the matrix.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn in_blocks<const N: usize>(
    isa: Isa,
    matrix: &Transposition,
    source: &[[u8; N]],
    out: &mut [[u8; N]],
) -> bool {
    match isa.0 {
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 | Level::Avx512 => {
            let source = source.as_flattened();
            let out = out.as_flattened_mut();
            // SAFETY: the value of `isa` proves the CPU's features.
            unsafe {
                match N {
                    4 if isa.0 == Level::Avx512
                        && avx512::transpose(matrix, source.as_chunks().0, out.as_chunks_mut().0) =>
                    {
                        true
                    }
                    1 => avx2::transpose::<16>(matrix, source, out),
                    2 => avx2::transpose::<8>(matrix, source, out),
                    4 => avx2::transpose::<4>(matrix, source, out),
                    8 => avx2::transpose::<2>(matrix, source, out),
                    _ => false,
                }
            }
        }
        _ => false,
    }
}

/// Continues some of `sums`, from the first on, each with its row of `block` in order. Returns how many.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn add_rows(isa: Isa, block: &[f32], sums: &mut [f32]) -> usize {
    match isa.0 {
        // SAFETY: the value of `isa` proves the CPU's features.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 | Level::Avx512 => unsafe { avx2::add_rows(block, block.len() / sums.len(), sums) },
        _ => 0,
    }
}
