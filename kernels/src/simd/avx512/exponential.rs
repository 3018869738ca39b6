//! `exp`, `tanh` and the logistic function in sixteen lanes of f32, each value held as a sum of two.
//!
//! A lane whose error bound leaves its rounding open is reported, as are the few kinds of operand that have no path here.

use std::arch::x86_64::*;
use std::f32::consts::SQRT_2;
use std::f64::consts::LN_2;

use crate::float::power_of_two;
use crate::simd::exponential::{General, Quick};

/// `2^(j/32)`, rounded.
#[rustfmt::skip]
const POWERS: [f32; 32] = [
    1.0, 1.0218972, 1.0442737, 1.0671405, 1.0905077, 1.1143868, 1.1387886, 1.1637249,
    1.1892071, 1.2152474, 1.2418578, 1.269051, 1.2968396, 1.3252367, 1.3542556, 1.38391,
    SQRT_2, 1.4451808, 1.4768262, 1.5091645, 1.5422108, 1.5759809, 1.6104903, 1.6457555,
    1.6817929, 1.7186193, 1.7562522, 1.7947091, 1.8340081, 1.8741677, 1.9152066, 1.9571441,
];

/// The logarithm of each exact power over the rounded one.
#[rustfmt::skip]
const SHORTFALLS: [f32; 32] = [
    0.0, -4.708458e-8, 4.628547e-8, -5.560423e-8, -1.19921575e-8, -4.8776066e-8, 4.729782e-8, -3.4814427e-8,
    3.193418e-8, -2.6886665e-8, 3.6210572e-8, 1.118421e-9, -3.0990723e-8, -2.6383011e-8, -7.475213e-9, -4.2456357e-8,
    1.7114271e-8, 2.3001967e-8, -3.0476834e-8, -1.6538538e-8, 5.233334e-9, -3.5920646e-8, 6.1075918e-9, -3.1140544e-8,
    -1.4719606e-8, -2.8218102e-8, -5.258795e-9, -6.3603873e-9, -6.1282597e-9, -2.4880409e-8, 5.1406093e-9, -8.697267e-9,
];

/// A value that is `high + low`, but for a small error.
#[derive(Clone, Copy)]
struct Sum {
    high: __m512,
    low: __m512,
}

#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn splat(value: f64) -> __m512 {
    _mm512_set1_ps(value as f32)
}

#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn look_up(table: &[f32; 32], indices: __m512) -> __m512 {
    // SAFETY: each half of the table fills a register.
    let [first, second] = unsafe { [_mm512_loadu_ps(table.as_ptr()), _mm512_loadu_ps(table[16..].as_ptr())] };
    _mm512_permutex2var_ps(first, _mm512_castps_si512(indices), second)
}

/// `e^x` as a sum from 0.98 to 2, within `2^-34`, and a number whose floor is the power of two to scale it by.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn exponential(x: __m512) -> (Sum, __m512) {
    /// Adding this rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f64 = 1.5 * power_of_two(23);
    const STEP: f64 = LN_2 / 32.0;
    let shifted = _mm512_fmadd_ps(x, splat(1.0 / STEP), splat(ROUNDER));
    let steps = _mm512_sub_ps(shifted, splat(ROUNDER));
    // What is left of `x` is `rest + slight`. The first is exact.
    let rest = _mm512_fnmadd_ps(steps, splat(STEP), x);
    let slight = _mm512_fnmadd_ps(steps, splat(STEP - f64::from(STEP as f32)), look_up(&SHORTFALLS, shifted));
    let both = _mm512_add_ps(rest, slight);
    let series = _mm512_fmadd_ps(_mm512_fmadd_ps(both, splat(1.0 / 24.0), splat(1.0 / 6.0)), both, splat(0.5));
    let higher_terms = _mm512_fmadd_ps(_mm512_mul_ps(both, both), series, slight);

    let power = look_up(&POWERS, shifted);
    let high = _mm512_fmadd_ps(power, rest, power);
    let lost = _mm512_fmadd_ps(power, rest, _mm512_sub_ps(power, high));
    (Sum { high, low: _mm512_fmadd_ps(power, higher_terms, lost) }, _mm512_mul_ps(steps, splat(1.0 / 32.0)))
}

/// The rounded sum, and the lanes in which an error of `margin` could round it otherwise.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn round(sum: Sum, margin: __m512) -> (__m512, u16) {
    let above = _mm512_add_ps(sum.high, _mm512_add_ps(sum.low, margin));
    let below = _mm512_add_ps(sum.high, _mm512_sub_ps(sum.low, margin));
    (above, _mm512_cmp_ps_mask::<_CMP_NEQ_UQ>(above, below))
}

#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn exp_lanes(x: __m512) -> (__m512, u16) {
    const ZERO_UP_TO: f64 = -104.0;
    const SUBNORMAL_BELOW: f64 = -87.3;
    // These give their second operand if it is NaN.
    let (sum, scale) = exponential(_mm512_min_ps(splat(100.0), _mm512_max_ps(splat(ZERO_UP_TO), x)));
    let (rounded, open) = round(sum, splat(power_of_two(-34)));
    let is_nonzero = _mm512_cmp_ps_mask::<_CMP_NLE_UQ>(x, splat(ZERO_UP_TO));
    let is_subnormal = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(x, splat(SUBNORMAL_BELOW));
    (_mm512_maskz_scalef_ps(is_nonzero, rounded, scale), (open | is_subnormal) & is_nonzero)
}

/// `e^x`, whose low part is at most half a unit in the last place of the high one.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn scaled_exponential(x: __m512) -> Sum {
    let (sum, scale) = exponential(x);
    let rounded = _mm512_add_ps(sum.high, sum.low);
    let lost = _mm512_add_ps(_mm512_sub_ps(sum.high, rounded), sum.low);
    Sum { high: _mm512_scalef_ps(rounded, scale), low: _mm512_scalef_ps(lost, scale) }
}

/// `1 / (1 + e^-x)`, whose relative error is no more than that of the power.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn logistic_lanes(x: __m512) -> (__m512, u16) {
    /// Below this the low part of the result may be subnormal.
    const LEAST: f64 = -60.0;
    let one = splat(1.0);
    // From 20 on the result is 1.
    let Sum { high, low } = scaled_exponential(_mm512_max_ps(splat(-20.0), _mm512_xor_ps(x, splat(-0.0))));
    let denominator = _mm512_add_ps(one, high);
    let lost = _mm512_add_ps(_mm512_sub_ps(_mm512_max_ps(one, high), denominator), _mm512_min_ps(one, high));

    let inverse = _mm512_div_ps(one, denominator);
    let remainder = _mm512_fnmadd_ps(inverse, _mm512_add_ps(lost, low), _mm512_fnmadd_ps(inverse, denominator, one));
    let sum = Sum { high: inverse, low: _mm512_mul_ps(remainder, inverse) };
    let (rounded, open) = round(sum, _mm512_mul_ps(inverse, splat(1.125 * power_of_two(-34))));
    (rounded, open | _mm512_cmp_ps_mask::<_CMP_LT_OQ>(x, splat(LEAST)))
}

/// `(1 - e) / (1 + e)`, where `e = e^(-2x)`, within `2^-35`.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn tanh_by_quotient(x: __m512) -> Sum {
    let one = splat(1.0);
    let Sum { high, low } = scaled_exponential(_mm512_mul_ps(x, splat(-2.0)));

    let numerator = _mm512_sub_ps(one, high);
    let numerator_low = _mm512_sub_ps(_mm512_sub_ps(_mm512_sub_ps(one, numerator), high), low);
    let denominator = _mm512_add_ps(one, high);
    let denominator_low = _mm512_add_ps(_mm512_add_ps(_mm512_sub_ps(one, denominator), high), low);

    let inverse = _mm512_div_ps(one, denominator);
    let quotient = _mm512_mul_ps(numerator, inverse);
    let remainder = _mm512_add_ps(_mm512_fnmadd_ps(quotient, denominator, numerator), numerator_low);
    Sum { high: quotient, low: _mm512_mul_ps(_mm512_fnmadd_ps(quotient, denominator_low, remainder), inverse) }
}

#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn tanh_lanes(x: __m512) -> (__m512, u16) {
    /// Below this the quotient loses too many digits, and Taylor's series is within `2^-21` of its second term.
    const SMALL: f64 = 0.0625;
    // From 10 on the result is 1.
    let size = _mm512_min_ps(splat(10.0), _mm512_abs_ps(x));
    let square = _mm512_mul_ps(size, size);
    let series = _mm512_fmadd_ps(square, splat(-17.0 / 315.0), splat(2.0 / 15.0));
    let series = _mm512_fmadd_ps(square, series, splat(-1.0 / 3.0));
    let higher_terms = _mm512_mul_ps(_mm512_mul_ps(square, series), size);

    let large = tanh_by_quotient(size);
    let is_small = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(size, splat(SMALL));
    let sum = Sum {
        high: _mm512_mask_blend_ps(is_small, large.high, size),
        low: _mm512_mask_blend_ps(is_small, large.low, higher_terms),
    };
    let small_margin = _mm512_mul_ps(higher_terms, splat(power_of_two(-21)));
    let (rounded, open) = round(sum, _mm512_mask_blend_ps(is_small, splat(power_of_two(-35)), small_margin));
    (_mm512_or_ps(rounded, _mm512_and_ps(x, splat(-0.0))), open)
}

#[target_feature(enable = "avx512f,avx512dq")]
pub(in crate::simd) fn apply(quick: Quick, operand: &[f32], out: &mut [f32], general: General) {
    match quick {
        Quick::Exp => on_vectors(operand, out, general, |x| exp_lanes(x)),
        Quick::Tanh => on_vectors(operand, out, general, |x| tanh_lanes(x)),
        Quick::Logistic => on_vectors(operand, out, general, |x| logistic_lanes(x)),
    }
}

/// Applies `function`, and then `general` to the lanes that it leaves open.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn on_vectors(operand: &[f32], out: &mut [f32], general: General, function: impl Fn(__m512) -> (__m512, u16)) {
    const LANES: usize = u16::BITS as usize;
    // A branch on each vector would stall the long chains of those after it.
    const VECTORS: usize = u32::BITS as usize;
    for (operand, out) in operand[..out.len()].chunks(VECTORS * LANES).zip(out.chunks_mut(VECTORS * LANES)) {
        let mut open = [0; VECTORS];
        let mut open_vectors = 0u32;
        for (vector, (x, out)) in operand.chunks(LANES).zip(out.chunks_mut(LANES)).enumerate() {
            let used = u16::MAX >> (LANES - x.len());
            // SAFETY: the mask covers no more than the slice.
            let (result, lanes) = function(unsafe { _mm512_maskz_loadu_ps(used, x.as_ptr()) });
            // SAFETY: likewise, since `out` is as long as the operand.
            unsafe { _mm512_mask_storeu_ps(out.as_mut_ptr(), used, result) };
            open[vector] = lanes & used;
            open_vectors |= u32::from(lanes & used != 0) << vector;
        }
        while open_vectors != 0 {
            let vector = open_vectors.trailing_zeros() as usize;
            let first = vector * LANES + open[vector].trailing_zeros() as usize;
            let end = (vector + 1) * LANES - open[vector].leading_zeros() as usize;
            general(&operand[first..end], &mut out[first..end]);
            open_vectors &= open_vectors - 1;
        }
    }
}
