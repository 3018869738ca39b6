//! Transposes of words in AVX-512 registers, in blocks whose rows are whole cache lines.

#![expect(clippy::needless_range_loop, reason = "an iterator may keep an array of registers in memory")]

use std::arch::x86_64::*;

use crate::movement::transpose::Transposition;
use crate::simd::vector::Vector;

const SIDE: usize = 16;

/// The rows that are taken together, so that their pages stay mapped and cached for the next columns.
const BAND: usize = 256;

/// Returns false, having done nothing, if no block fits in the matrix.
#[target_feature(enable = "avx512f")]
pub(in crate::simd) fn transpose(matrix: &Transposition, source: &[[u8; 4]], out: &mut [[u8; 4]]) -> bool {
    let &Transposition { rows, columns, stride, out_stride } = matrix;
    if rows < SIDE || columns < SIDE {
        return false;
    }
    let source = source[..(rows - 1) * stride + columns].as_ptr();
    let out = out[..(columns - 1) * out_stride + rows].as_mut_ptr();
    // SAFETY: each block lies within the matrix, whose last element both slices were seen to hold.
    matrix.for_each_block([SIDE; 2], BAND, |row, column| unsafe {
        block(source.add(row * stride + column), stride, out.add(column * out_stride + row), out_stride);
    });
    true
}

/// # Safety
/// Both point at [`SIDE`] rows of as many words.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn block(source: *const [u8; 4], stride: usize, out: *mut [u8; 4], out_stride: usize) {
    let mut rows = [_mm512_setzero_si512(); SIDE];
    for row in 0..SIDE {
        // SAFETY: the caller's promise.
        rows[row] = unsafe { __m512i::load(source.add(row * stride)) };
    }
    let rows = shuffled(shuffled(shuffled(shuffled(rows))));
    for row in 0..SIDE {
        // SAFETY: the caller's promise.
        unsafe { rows[row].store(out.add(row * out_stride)) };
    }
}

/// A perfect shuffle, which rotates the bits of (row, column) by one.
#[inline]
#[target_feature(enable = "avx512f")]
fn shuffled(rows: [__m512i; SIDE]) -> [__m512i; SIDE] {
    let lower = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let upper = _mm512_add_epi32(lower, _mm512_set1_epi32(8));
    let mut shuffled = rows;
    for row in 0..SIDE / 2 {
        shuffled[2 * row] = _mm512_permutex2var_epi32(rows[row], lower, rows[SIDE / 2 + row]);
        shuffled[2 * row + 1] = _mm512_permutex2var_epi32(rows[row], upper, rows[SIDE / 2 + row]);
    }
    shuffled
}
