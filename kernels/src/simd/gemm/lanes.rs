//! The AVX2 arithmetic of each type of weight. Integer lanes are held as `__m256` too, which costs nothing.

use std::arch::x86_64::{
    __m256, _mm_loadu_si128, _mm256_add_epi32, _mm256_add_ps, _mm256_castps_si256, _mm256_castsi256_ps,
    _mm256_cvtepi8_epi16, _mm256_loadu_ps, _mm256_madd_epi16, _mm256_max_ps, _mm256_min_ps, _mm256_mul_ps,
    _mm256_set1_ps,
};

use crate::dense::task::Weight;

/// A type of weight that has tuned kernels. [`Weight::STEP`] of its inputs take four bytes, as does a sum.
///
/// Every method needs AVX2.
pub trait Tuned: Weight {
    const FLOAT: bool = false;

    /// One step of the weights of eight columns.
    ///
    /// # Safety
    /// `weights` points at `8 · STEP` of them.
    #[inline(always)]
    unsafe fn load(weights: *const Self) -> __m256 {
        // SAFETY: the caller's promise.
        unsafe { _mm256_loadu_ps(weights.cast()) }
    }

    /// [`Weight::add_term`] for one step.
    ///
    /// # Safety
    /// The CPU has AVX2.
    #[inline(always)]
    unsafe fn add_terms(sums: __m256, inputs: __m256, weights: __m256) -> __m256 {
        // SAFETY: the caller's promise.
        unsafe {
            let products = _mm256_madd_epi16(_mm256_castps_si256(inputs), _mm256_castps_si256(weights));
            _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(sums), products))
        }
    }

    /// [`Weight::finish`], except that a NaN keeps its sign and payload.
    ///
    /// # Safety
    /// The CPU has AVX2.
    #[inline(always)]
    unsafe fn finish_lanes(sums: __m256, _bias: __m256, _clamp: (f32, f32)) -> __m256 {
        sums
    }
}

impl Tuned for f32 {
    const FLOAT: bool = true;

    #[inline(always)]
    unsafe fn add_terms(sums: __m256, inputs: __m256, weights: __m256) -> __m256 {
        // SAFETY: the caller's promise.
        unsafe { _mm256_add_ps(sums, _mm256_mul_ps(inputs, weights)) }
    }

    #[inline(always)]
    unsafe fn finish_lanes(sums: __m256, bias: __m256, (min, max): (f32, f32)) -> __m256 {
        // SAFETY: the caller's promise.
        unsafe {
            // These instructions give their second operand if it is NaN or a zero equal to the first.
            let raised = _mm256_max_ps(_mm256_set1_ps(min), _mm256_add_ps(sums, bias));
            _mm256_min_ps(_mm256_set1_ps(max), raised)
        }
    }
}

impl Tuned for i16 {}

impl Tuned for i8 {
    #[inline(always)]
    unsafe fn load(weights: *const i8) -> __m256 {
        // SAFETY: the caller's promise.
        unsafe { _mm256_castsi256_ps(_mm256_cvtepi8_epi16(_mm_loadu_si128(weights.cast()))) }
    }
}
