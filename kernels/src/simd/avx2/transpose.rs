//! Transposes of small blocks in AVX2 registers.

use std::arch::x86_64::{
    __m256i, _mm256_loadu2_m128i, _mm256_setzero_si256, _mm256_storeu_si256, _mm256_unpackhi_epi8,
    _mm256_unpackhi_epi16, _mm256_unpackhi_epi32, _mm256_unpackhi_epi64, _mm256_unpacklo_epi8, _mm256_unpacklo_epi16,
    _mm256_unpacklo_epi32, _mm256_unpacklo_epi64,
};

use crate::movement::transpose::Transposition;

/// The rows that are taken together, so that their cache lines last for the next columns.
const BAND: usize = 128;

/// `K` elements fill half a register, and a block has `2 · K` rows of `K`.
#[target_feature(enable = "avx2")]
pub(in crate::simd) fn transpose<const K: usize>(matrix: &Transposition, source: &[u8], out: &mut [u8]) -> bool {
    let &Transposition { rows, columns, .. } = matrix;
    let width = 16 / K;
    if rows < 2 * K || columns < K {
        return false;
    }
    let stride = matrix.stride * width;
    let out_stride = matrix.out_stride * width;
    let source = source[..(rows - 1) * stride + columns * width].as_ptr();
    let out = out[..(columns - 1) * out_stride + rows * width].as_mut_ptr();
    // SAFETY: each block lies within the matrix, whose last element both slices were seen to hold.
    matrix.for_each_block([2 * K, K], BAND, |row, column| unsafe {
        let from = source.add(row * stride + column * width);
        block::<K>(from, stride, out.add(column * out_stride + row * width), out_stride);
    });
    true
}

/// # Safety
/// `source` has `2 · K` rows of 16 bytes, `stride` apart, and `out` has `K` rows of 32 bytes, `out_stride` apart.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn block<const K: usize>(source: *const u8, stride: usize, out: *mut u8, out_stride: usize) {
    let mut rows = [_mm256_setzero_si256(); K];
    for (i, row) in rows.iter_mut().enumerate() {
        // SAFETY: the caller vouches for rows `i` and `K + i`.
        *row = unsafe { _mm256_loadu2_m128i(source.add((K + i) * stride).cast(), source.add(i * stride).cast()) };
    }
    // Each perfect shuffle rotates the bits of (row, column) by one, in both halves of the registers.
    for _ in 0..K.ilog2() {
        let previous = rows;
        for i in 0..K / 2 {
            (rows[2 * i], rows[2 * i + 1]) = interleave::<K>(previous[i], previous[K / 2 + i]);
        }
    }
    for (i, row) in rows.into_iter().enumerate() {
        // SAFETY: the caller vouches for row `i`.
        unsafe { _mm256_storeu_si256(out.add(i * out_stride).cast(), row) };
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn interleave<const K: usize>(a: __m256i, b: __m256i) -> (__m256i, __m256i) {
    match K {
        16 => (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)),
        8 => (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)),
        4 => (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
        _ => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
    }
}
