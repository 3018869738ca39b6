//! The AVX2 arithmetic of each type of weight. Its products of bytes saturate, so integers are multiplied in 16 bits.

#![expect(unsafe_op_in_unsafe_fn, reason = "each method is a few intrinsics, under the contract of its trait")]

use std::arch::asm;
use std::arch::x86_64::{_mm256_castps_si256 as bits, _mm256_castsi256_ps as floats, *};

use crate::dense::task::{Form, Weight};
use crate::simd::tiles::Products;
use crate::simd::vector::{Vector, leading};

impl Products for __m256i {
    const PANELS: usize = 1;

    #[inline(always)]
    unsafe fn load_weights<W: Weight>(weights: *const W) -> Self {
        match W::FORM {
            Form::WidenedBytes => _mm256_cvtepi8_epi16(_mm_loadu_si128(weights.cast())),
            _ => Self::load(weights),
        }
    }

    #[inline(always)]
    unsafe fn multiply(self, factor: Self) -> Self {
        _mm256_mullo_epi32(self, factor)
    }

    #[inline(always)]
    unsafe fn add_terms<W: Weight>(self, inputs: Self, weights: Self) -> Self {
        match W::FORM {
            Form::Floats => bits(_mm256_add_ps(floats(self), _mm256_mul_ps(floats(inputs), floats(weights)))),
            Form::Shorts | Form::WidenedBytes => _mm256_add_epi32(self, _mm256_madd_epi16(inputs, weights)),
            Form::Bytes => unreachable!("AVX2 has no dot products"),
        }
    }

    /// Zen 3 keeps its four pipes busy only if the multiplications stand together. The compiler would put each before its
    /// addition, which costs up to a sixth of the speed.
    #[target_feature(enable = "avx2")]
    #[inline]
    unsafe fn add_to_pair<W: Weight>(
        sums: [Self; 2],
        input: *const W::Input,
        at: usize,
        weights: [Self; 2],
    ) -> [Self; 2] {
        let [mut left, mut right] = sums;
        macro_rules! with {
            ($broadcast:literal, $multiply:literal, $add:literal) => {
                asm!(
                    concat!($broadcast, " {shared}, dword ptr [{input} + {width} * {at}]"),
                    concat!($multiply, " {product}, {shared}, {first}"),
                    concat!($multiply, " {shared}, {shared}, {second}"),
                    concat!($add, " {left}, {left}, {product}"),
                    concat!($add, " {right}, {right}, {shared}"),
                    input = in(reg) input,
                    width = const size_of::<W::Input>(),
                    at = in(reg) at,
                    first = in(ymm_reg) weights[0],
                    second = in(ymm_reg) weights[1],
                    left = inout(ymm_reg) left,
                    right = inout(ymm_reg) right,
                    shared = out(ymm_reg) _,
                    product = out(ymm_reg) _,
                    options(pure, readonly, nostack, preserves_flags),
                )
            };
        }
        match W::FORM {
            Form::Floats => with!("vbroadcastss", "vmulps", "vaddps"),
            Form::Shorts | Form::WidenedBytes => with!("vpbroadcastd", "vpmaddwd", "vpaddd"),
            Form::Bytes => unreachable!("AVX2 has no dot products"),
        }
        [left, right]
    }

    #[inline(always)]
    unsafe fn load_taps<W: Weight, const N: usize>(input: *const W::Input, offsets: &[usize]) -> [Self; N] {
        let first = input.add(offsets[0]);
        let second = input.add(offsets[offsets.len() - 1]);
        let vectors = if W::FORM == Form::Floats {
            [Self::load(first), Self::load(first.add((N - 1) * Self::LANES))]
        } else {
            let [a, b] = [Self::load(first), Self::load(second)];
            let [low, high] = [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)];
            if N == 1 { swap_middle([low, high]) } else { [low, high] }
        };
        leading(vectors)
    }

    /// Interleaving two taps of integers works within halves of a register: the first vector gets columns 0 to 3 and
    /// 8 to 11.
    #[inline(always)]
    unsafe fn reorder<W: Weight, const N: usize>(mut vectors: [Self; N]) -> [Self; N] {
        if W::FORM != Form::Floats
            && let [a, b] = &mut vectors[..]
        {
            [*a, *b] = swap_middle([*a, *b]);
        }
        vectors
    }

    #[inline(always)]
    unsafe fn finish(self, bias: Self, [min, max]: [Self; 2]) -> Self {
        // These instructions give their second operand if it is NaN or a zero equal to the first.
        let raised = _mm256_max_ps(floats(min), _mm256_add_ps(floats(self), floats(bias)));
        bits(_mm256_min_ps(floats(max), raised))
    }

    #[inline(always)]
    unsafe fn nans(self, other: Self) -> u32 {
        _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_UNORD_Q>(floats(self), floats(other))) as u32
    }
}

/// Swaps the upper half of the first register with the lower half of the second.
#[inline(always)]
unsafe fn swap_middle([a, b]: [__m256i; 2]) -> [__m256i; 2] {
    [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]
}
