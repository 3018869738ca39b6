//! Quantization to bytes in AVX-512.

use std::arch::x86_64::*;

use crate::quantize::{Affine, Rounding, Storage};
use crate::simd::avx2::quantize_exactly;
use crate::simd::estimated_bytes::{BLOCK, Estimate, in_batches};
use crate::simd::vector::Vector;

#[target_feature(enable = "avx512f,avx512bw")]
pub(in crate::simd) fn quantize(
    affine: &Affine,
    rounding: Rounding,
    storage: Storage,
    input: &[f32],
    out: &mut [u8],
) -> usize {
    let exactly = |input: &[f32], out: &mut [u8]| quantize_exactly(affine, rounding, storage, input, out);
    let Some(estimate) = Estimate::new(affine, rounding, storage) else {
        return exactly(input, out);
    };
    let [min, max] = [_mm512_set1_epi8(affine.min as i8), _mm512_set1_epi8(affine.max as i8)];
    let is_whole_range = affine.max - affine.min == 255;
    in_batches(input, out, exactly, |blocks, out| match storage {
        Storage::I8 if is_whole_range => {
            estimate_batch(estimate, blocks, out, |low, high| _mm512_packs_epi16(low, high))
        }
        Storage::I8 => estimate_batch(estimate, blocks, out, |low, high| {
            _mm512_min_epi8(_mm512_max_epi8(_mm512_packs_epi16(low, high), min), max)
        }),
        _ => estimate_batch(estimate, blocks, out, |low, high| {
            _mm512_min_epu8(_mm512_max_epu8(_mm512_packus_epi16(low, high), min), max)
        }),
    })
}

/// Returns a bit for each block whose rounding is open, the last one's lowest. `narrow` packs 16-bit results to bytes.
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn estimate_batch(
    Estimate { factor, offset }: Estimate,
    blocks: &[[f32; BLOCK]],
    out: &mut [[u8; BLOCK]],
    narrow: impl Fn(__m512i, __m512i) -> __m512i,
) -> u64 {
    // The upper halves of the lanes of two vectors.
    let upper_halves: [u16; 32] = std::array::from_fn(|lane| 2 * lane as u16 + 1);
    // SAFETY: the array fills a register.
    let upper_halves = unsafe { __m512i::load(upper_halves.as_ptr()) };
    // Packing takes eight bytes of each operand in turn.
    let in_order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    let mut open = 0;
    for (block, out) in blocks.iter().zip(out) {
        let estimate = |first: usize| {
            // SAFETY: the block has a vector from `first` on.
            let x = unsafe { _mm512_loadu_ps(block[first..first + 16].as_ptr()) };
            _mm512_cvtps_epi32(_mm512_fmadd_ps(x, _mm512_set1_ps(factor), _mm512_set1_ps(offset)))
        };
        let [a, b, c, d] = [estimate(0), estimate(16), estimate(32), estimate(48)];
        let bytes =
            narrow(_mm512_permutex2var_epi16(a, upper_halves, b), _mm512_permutex2var_epi16(c, upper_halves, d));
        // SAFETY: this function has the features, and `out` holds a vector.
        unsafe { _mm512_permutexvar_epi64(in_order, bytes).store(out.as_mut_ptr()) };
        let least = _mm512_min_epu16(_mm512_min_epu16(a, b), _mm512_min_epu16(c, d));
        open = 2 * open + u64::from(_mm512_cmplt_epu16_mask(least, _mm512_set1_epi32(2 * Estimate::MARGIN)) != 0);
    }
    open
}
