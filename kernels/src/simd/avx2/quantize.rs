//! Quantization to 8 and 16 bits in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::quantize::{Affine, Rounding, Storage};
use crate::simd::estimated_bytes::{BLOCK, Estimate, in_batches};

#[target_feature(enable = "avx2,fma")]
pub(in crate::simd) fn quantize(
    affine: &Affine,
    rounding: Rounding,
    storage: Storage,
    input: &[f32],
    out: &mut [u8],
) -> usize {
    let exactly = |input: &[f32], out: &mut [u8]| exact(affine, rounding, storage, input, out);
    let Some(estimate) = Estimate::new(affine, rounding, storage) else {
        return exactly(input, out);
    };
    let min = _mm256_set1_epi8(affine.min as i8);
    let max = _mm256_set1_epi8(affine.max as i8);
    let is_whole_range = affine.max - affine.min == 255;
    in_batches(input, out, exactly, |blocks, out| match storage {
        Storage::I8 if is_whole_range => estimate_batch(estimate, blocks, out, |a, b| _mm256_packs_epi16(a, b)),
        Storage::I8 => estimate_batch(estimate, blocks, out, |a, b| {
            _mm256_min_epi8(_mm256_max_epi8(_mm256_packs_epi16(a, b), min), max)
        }),
        _ => estimate_batch(estimate, blocks, out, |a, b| {
            _mm256_min_epu8(_mm256_max_epu8(_mm256_packus_epi16(a, b), min), max)
        }),
    })
}

/// Returns a bit for each block whose rounding is open, the last one's lowest. `narrow` packs 16-bit results to bytes.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn estimate_batch(
    Estimate { factor, offset }: Estimate,
    blocks: &[[f32; BLOCK]],
    out: &mut [[u8; BLOCK]],
    narrow: impl Fn(__m256i, __m256i) -> __m256i,
) -> u64 {
    /// The elements by which fetching runs ahead.
    const AHEAD: usize = 256;
    let estimate =
        |x: [f32; 8]| _mm256_cvtps_epi32(_mm256_fmadd_ps(cast(x), _mm256_set1_ps(factor), _mm256_set1_ps(offset)));
    let upper_halves = |a, b| _mm256_packs_epi32(_mm256_srai_epi32::<16>(a), _mm256_srai_epi32::<16>(b));
    let mut open = 0;
    for (block, out) in blocks.iter().zip(out) {
        for line in block.as_chunks::<16>().0 {
            _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().wrapping_add(AHEAD).cast());
        }
        let mut least = _mm256_set1_epi32(-1);
        for (x, out) in block.as_chunks::<8>().0.as_chunks::<4>().0.iter().zip(out.as_chunks_mut().0) {
            let [a, b, c, d] = [estimate(x[0]), estimate(x[1]), estimate(x[2]), estimate(x[3])];
            *out = in_order(narrow(upper_halves(a, b), upper_halves(c, d)));
            least = _mm256_min_epu16(least, _mm256_min_epu16(_mm256_min_epu16(a, b), _mm256_min_epu16(c, d)));
        }
        let shortfall = _mm256_subs_epu16(_mm256_set1_epi32(2 * Estimate::MARGIN), least);
        open = 2 * open + u64::from(_mm256_testz_si256(shortfall, shortfall) == 0);
    }
    open
}

/// Undoes the order that packing four registers to bytes leaves them in.
#[inline]
#[target_feature(enable = "avx2")]
fn in_order(bytes: __m256i) -> [u8; 32] {
    cast(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)))
}

#[inline(never)]
#[target_feature(enable = "avx2")]
pub(in crate::simd) fn exact(
    affine: &Affine,
    rounding: Rounding,
    storage: Storage,
    input: &[f32],
    out: &mut [u8],
) -> usize {
    let after = if rounding == Rounding::Even { 0 } else { affine.zero_point };
    let low = _mm256_set1_ps((affine.min - after) as f32);
    let high = _mm256_set1_ps((affine.max - after) as f32);
    // The bounds are integers, so clamping may come before rounding. NaN becomes 0.
    let clamp = |x| _mm256_min_ps(_mm256_max_ps(_mm256_and_ps(x, _mm256_cmp_ps::<_CMP_ORD_Q>(x, x)), low), high);
    let scale = _mm256_set1_ps(affine.scale);
    let after = _mm256_set1_epi32(after as i32);
    match rounding {
        Rounding::Even => {
            let before = _mm256_set1_ps(affine.zero_point as f32);
            store(storage, input, out, |x| _mm256_cvtps_epi32(clamp(_mm256_add_ps(_mm256_div_ps(x, scale), before))))
        }
        Rounding::Away => store(storage, input, out, |x| {
            let x = clamp(_mm256_div_ps(x, scale));
            // Adding the float just below ½ carries exactly when the fraction is ½ or more.
            let half = _mm256_or_ps(_mm256_and_ps(x, _mm256_set1_ps(-0.0)), _mm256_set1_ps(0.5f32.next_down()));
            _mm256_add_epi32(_mm256_cvttps_epi32(_mm256_add_ps(x, half)), after)
        }),
        Rounding::Reciprocal => {
            let factor = _mm256_set1_ps(1.0 / affine.scale);
            store(storage, input, out, |x| _mm256_add_epi32(_mm256_cvtps_epi32(clamp(_mm256_mul_ps(x, factor))), after))
        }
        Rounding::AwayF64 => 0,
    }
}

/// Narrows the results of `round`, which lie in the range of `storage`.
#[inline]
#[target_feature(enable = "avx2")]
fn store(storage: Storage, input: &[f32], out: &mut [u8], round: impl Fn(__m256) -> __m256i) -> usize {
    let vectors = input.as_chunks::<8>().0;
    let out = out.as_chunks_mut::<32>().0;
    match storage.width() {
        1 => {
            for (out, &[a, b, c, d]) in out.iter_mut().zip(vectors.as_chunks().0) {
                let first = _mm256_packs_epi32(round(cast(a)), round(cast(b)));
                let second = _mm256_packs_epi32(round(cast(c)), round(cast(d)));
                *out = in_order(match storage {
                    Storage::I8 => _mm256_packs_epi16(first, second),
                    _ => _mm256_packus_epi16(first, second),
                });
            }
            out.len() * 32
        }
        2 => {
            for (out, &[a, b]) in out.iter_mut().zip(vectors.as_chunks().0) {
                let a = round(cast(a));
                let b = round(cast(b));
                let words = if storage == Storage::I16 { _mm256_packs_epi32(a, b) } else { _mm256_packus_epi32(a, b) };
                *out = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(words));
            }
            out.len() * 16
        }
        _ => 0,
    }
}
