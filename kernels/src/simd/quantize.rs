//! Vector kernels that turn floats into stored integers.

use super::isa::{Isa, Level};
use crate::quantize::{Affine, Rounding, Storage};

/// Quantizes as many leading elements as this instruction set has a kernel for, and returns how many.
/// The zero point and the bounds must be exact in an f32.
pub(crate) fn quantize(
    isa: Isa,
    affine: &Affine,
    rounding: Rounding,
    storage: Storage,
    input: &[f32],
    out: &mut [u8],
) -> usize {
    match isa.0 {
        Level::Scalar => {
            let _ = (affine, rounding, storage, input, out);
            0
        }
        // SAFETY: an `Isa` of this level exists only where the CPU has AVX2.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2::quantize(affine, rounding, storage, input, out) },
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256, __m256i, _CMP_ORD_Q, _mm256_add_epi32, _mm256_add_ps, _mm256_and_ps, _mm256_cmp_ps, _mm256_cvtps_epi32,
        _mm256_cvttps_epi32, _mm256_div_ps, _mm256_max_ps, _mm256_min_ps, _mm256_mul_ps, _mm256_or_ps,
        _mm256_packs_epi16, _mm256_packs_epi32, _mm256_packus_epi16, _mm256_packus_epi32, _mm256_permute4x64_epi64,
        _mm256_permutevar8x32_epi32, _mm256_set1_epi32, _mm256_set1_ps, _mm256_setr_epi32,
    };

    use bytemuck::cast;

    use super::{Affine, Rounding, Storage};

    #[target_feature(enable = "avx2")]
    pub(super) fn quantize(
        affine: &Affine,
        rounding: Rounding,
        storage: Storage,
        input: &[f32],
        out: &mut [u8],
    ) -> usize {
        let after = if rounding == Rounding::Even { 0 } else { affine.zero_point };
        let (low, high) = (_mm256_set1_ps((affine.min - after) as f32), _mm256_set1_ps((affine.max - after) as f32));
        // The bounds are integers, so clamping may come before rounding. NaN becomes 0.
        let clamp = |x| _mm256_min_ps(_mm256_max_ps(_mm256_and_ps(x, _mm256_cmp_ps::<_CMP_ORD_Q>(x, x)), low), high);
        let (scale, after) = (_mm256_set1_ps(affine.scale), _mm256_set1_epi32(after as i32));
        match rounding {
            Rounding::Even => {
                let before = _mm256_set1_ps(affine.zero_point as f32);
                store(storage, input, out, |x| {
                    _mm256_cvtps_epi32(clamp(_mm256_add_ps(_mm256_div_ps(x, scale), before)))
                })
            }
            Rounding::Away => store(storage, input, out, |x| {
                let x = clamp(_mm256_div_ps(x, scale));
                // Adding the float just below ½ carries exactly when the fraction is ½ or more.
                let half = _mm256_or_ps(_mm256_and_ps(x, _mm256_set1_ps(-0.0)), _mm256_set1_ps(0.5f32.next_down()));
                _mm256_add_epi32(_mm256_cvttps_epi32(_mm256_add_ps(x, half)), after)
            }),
            Rounding::Reciprocal => {
                let factor = _mm256_set1_ps(1.0 / affine.scale);
                store(storage, input, out, |x| {
                    _mm256_add_epi32(_mm256_cvtps_epi32(clamp(_mm256_mul_ps(x, factor))), after)
                })
            }
            Rounding::AwayF64 => 0,
        }
    }

    /// Narrows the results of `round`, which lie in the range of `storage`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn store(storage: Storage, input: &[f32], out: &mut [u8], round: impl Fn(__m256) -> __m256i) -> usize {
        let (vectors, out) = (input.as_chunks::<8>().0, out.as_chunks_mut::<32>().0);
        let signed = matches!(storage, Storage::I8 | Storage::I16);
        match storage.width() {
            1 => {
                for (out, &[a, b, c, d]) in out.iter_mut().zip(vectors.as_chunks().0) {
                    let first = _mm256_packs_epi32(round(cast(a)), round(cast(b)));
                    let second = _mm256_packs_epi32(round(cast(c)), round(cast(d)));
                    let bytes =
                        if signed { _mm256_packs_epi16(first, second) } else { _mm256_packus_epi16(first, second) };
                    *out = cast(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
                }
                out.len() * 32
            }
            2 => {
                for (out, &[a, b]) in out.iter_mut().zip(vectors.as_chunks().0) {
                    let (a, b) = (round(cast(a)), round(cast(b)));
                    let words = if signed { _mm256_packs_epi32(a, b) } else { _mm256_packus_epi32(a, b) };
                    *out = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(words));
                }
                out.len() * 16
            }
            _ => 0,
        }
    }
}
