//! exp, tanh and logistic on slices of f32: the bits of `libm` in f64, rounded once.
//!
//! The vector path estimates each result in f64 lanes. Where both ends of the estimate's error bound round to the
//! same f32, that is the result; the other elements, about one in ten thousand, go to `libm`.

use std::f64::consts::{LN_2, LOG2_E};

use crate::float::{canonical_f32, power_of_two};
use crate::simd::Isa;

pub fn exp_f32(operand: &[f32], out: &mut [f32]) {
    exp_on(Isa::active(), operand, out);
}

pub fn tanh_f32(operand: &[f32], out: &mut [f32]) {
    tanh_on(Isa::active(), operand, out);
}

/// `1 / (1 + exp(-x))`, with nothing rounded to f32 before the end.
pub fn logistic_f32(operand: &[f32], out: &mut [f32]) {
    logistic_on(Isa::active(), operand, out);
}

pub(super) fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

pub(super) fn exp_on(isa: Isa, operand: &[f32], out: &mut [f32]) {
    round_once(isa, operand, out, libm::exp, estimate_exp);
}

pub(super) fn tanh_on(isa: Isa, operand: &[f32], out: &mut [f32]) {
    round_once(isa, operand, out, libm::tanh, estimate_tanh);
}

pub(super) fn logistic_on(isa: Isa, operand: &[f32], out: &mut [f32]) {
    round_once(isa, operand, out, logistic, estimate_logistic);
}

/// Bounds the relative error of every estimate.
const ERROR: f64 = power_of_two(-38);

#[inline(always)]
fn round_once(isa: Isa, operand: &[f32], out: &mut [f32], exact: fn(f64) -> f64, estimate: impl Fn(f32) -> f64) {
    const BLOCK: usize = 256;
    let plain = |x: f32| canonical_f32(exact(x.into()) as f32);
    // The estimates need fused multiply-adds to be fast.
    if isa == Isa::SCALAR {
        return out.iter_mut().zip(operand).for_each(|(out, &x)| *out = plain(x));
    }
    for (operand, out) in operand.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        let any_unsure = isa.run(
            #[inline(always)]
            || {
                let mut any_unsure = false;
                for (out, &x) in out.iter_mut().zip(operand) {
                    let y = estimate(x);
                    let (inner, outer) = ((y * (1.0 - ERROR)) as f32, (y * (1.0 + ERROR)) as f32);
                    *out = if inner == outer { inner } else { f32::NAN };
                    any_unsure |= inner != outer;
                }
                any_unsure
            },
        );
        if any_unsure {
            out.iter_mut().zip(operand).filter(|(out, _)| out.is_nan()).for_each(|(out, &x)| *out = plain(x));
        }
    }
}

/// `(2^k, e^r - 1)`, where `x = k·ln 2 + r` and `|r| ≤ ln 2 / 2`.
#[inline(always)]
fn reduce(x: f64) -> (f64, f64) {
    /// Adding this rounds to an integer, and leaves it in the low bits with the bias of an exponent.
    const ROUNDER: f64 = 1.5 * power_of_two(52) + 1023.0;
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let r = (shifted - ROUNDER).mul_add(-LN_2, x);
    // Taylor's series to r^10, in pairs of terms so that the chain of dependent steps is short.
    let square = r * r;
    let mut sum = r.mul_add(1.0 / 3628800.0, 1.0 / 362880.0);
    sum = sum.mul_add(square, r.mul_add(1.0 / 40320.0, 1.0 / 5040.0));
    sum = sum.mul_add(square, r.mul_add(1.0 / 720.0, 1.0 / 120.0));
    sum = sum.mul_add(square, r.mul_add(1.0 / 24.0, 1.0 / 6.0));
    sum = sum.mul_add(square, r.mul_add(0.5, 1.0));
    (f64::from_bits(shifted.to_bits() << 52), sum * r)
}

#[inline(always)]
fn estimate_exp(x: f32) -> f64 {
    // Beyond these bounds the f32 result no longer changes.
    let (scale, fraction) = reduce(x.clamp(-120.0, 120.0).into());
    scale.mul_add(fraction, scale)
}

#[inline(always)]
fn estimate_tanh(x: f32) -> f64 {
    let (scale, fraction) = reduce((2.0 * x).clamp(-40.0, 40.0).into());
    let exp_minus_one = scale.mul_add(fraction, scale - 1.0);
    (exp_minus_one / (exp_minus_one + 2.0)).copysign(x.into())
}

#[inline(always)]
fn estimate_logistic(x: f32) -> f64 {
    1.0 / (1.0 + estimate_exp(-x))
}
