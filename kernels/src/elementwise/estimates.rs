//! Estimates in f64 of transcendental functions of an f32, without branches, for the compiler to vectorize.
//!
//! Each is within [`ERROR`] of the function, or else NaN. The tables of coefficients are Chebyshev interpolants.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::float::power_of_two;

/// Bounds the relative error of every estimate.
pub(super) const ERROR: f64 = power_of_two(-38);

/// An estimate in two stages, each of which is a loop of its own. In one loop the chain of dependent steps would be too
/// long for the CPU to overlap it with those of the next elements.
pub(super) trait Estimate {
    fn reduce(x: f32) -> [f64; 2];
    fn finish(x: f32, reduced: [f64; 2]) -> f64;
}

/// The coefficients go from the constant term up, and are taken in pairs so that the chain of dependent steps is short.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    const { assert!(N.is_multiple_of(2)) };
    let square = x * x;
    let mut sum = x.mul_add(coefficients[N - 1], coefficients[N - 2]);
    for pair in 1..N / 2 {
        sum = sum.mul_add(square, x.mul_add(coefficients[N - 2 * pair - 1], coefficients[N - 2 * pair - 2]));
    }
    sum
}

/// `[2^k, r]`, where `x = k·ln 2 + r` and `|r| ≤ ln 2 / 2`.
#[inline(always)]
fn reduce_exponent(x: f64) -> [f64; 2] {
    /// Adding this rounds to an integer, and leaves it in the low bits with the bias of an exponent.
    const ROUNDER: f64 = 1.5 * power_of_two(52) + 1023.0;
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    [f64::from_bits(shifted.to_bits() << 52), (shifted - ROUNDER).mul_add(-LN_2, x)]
}

/// `2^k · e^r + offset`
#[inline(always)]
fn exp_plus([scale, r]: [f64; 2], offset: f64) -> f64 {
    const TAYLOR: [f64; 10] = [
        1.0,
        0.5,
        1.0 / 6.0,
        1.0 / 24.0,
        1.0 / 120.0,
        1.0 / 720.0,
        1.0 / 5040.0,
        1.0 / 40320.0,
        1.0 / 362880.0,
        1.0 / 3628800.0,
    ];
    (scale * r).mul_add(polynomial(&TAYLOR, r), scale + offset)
}

pub(super) struct Exp;

impl Estimate for Exp {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        // Beyond these bounds the f32 result no longer changes.
        reduce_exponent(x.clamp(-120.0, 120.0).into())
    }

    #[inline(always)]
    fn finish(_: f32, reduced: [f64; 2]) -> f64 {
        exp_plus(reduced, -0.0)
    }
}

pub(super) struct Tanh;

impl Estimate for Tanh {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        reduce_exponent((2.0 * x).clamp(-40.0, 40.0).into())
    }

    #[inline(always)]
    fn finish(x: f32, reduced: [f64; 2]) -> f64 {
        let exp_minus_one = exp_plus(reduced, -1.0);
        (exp_minus_one / (exp_minus_one + 2.0)).copysign(x.into())
    }
}

pub(super) struct Logistic;

impl Estimate for Logistic {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        Exp::reduce(-x)
    }

    #[inline(always)]
    fn finish(_: f32, reduced: [f64; 2]) -> f64 {
        1.0 / exp_plus(reduced, 1.0)
    }
}

/// `[k, r]`, where `x + offset = 2^k · (1 + r) / (1 - r)`, for an offset of 0 or 1. The rounded sum only chooses `k`,
/// so a tiny `x` loses nothing.
#[inline(always)]
fn reduce_logarithm(x: f64, offset: f64) -> [f64; 2] {
    const TWO_TO_52: f64 = power_of_two(52);
    let sum = x + offset;
    // That of the power of two within a factor of √2 from the sum.
    let biased_exponent = sum.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let power = f64::from_bits(biased_exponent << 52);
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | biased_exponent) - (TWO_TO_52 + 1023.0);
    [if sum > 0.0 { exponent } else { f64::NAN }, (x + (offset - power)) / (sum + power)]
}

#[inline(always)]
fn logarithm([exponent, r]: [f64; 2]) -> f64 {
    const ATANH: [f64; 8] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0];
    exponent.mul_add(LN_2, polynomial(&ATANH, r * r) * r)
}

pub(super) struct Log;

impl Estimate for Log {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        reduce_logarithm(x.into(), 0.0)
    }

    #[inline(always)]
    fn finish(_: f32, reduced: [f64; 2]) -> f64 {
        logarithm(reduced)
    }
}

pub(super) struct LogPlusOne;

impl Estimate for LogPlusOne {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        reduce_logarithm(x.into(), 1.0)
    }

    #[inline(always)]
    fn finish(x: f32, reduced: [f64; 2]) -> f64 {
        logarithm(reduced).copysign(x.into())
    }
}

/// erfc of the magnitude, from what [`Erfc::reduce`] gives.
#[inline(always)]
fn tail([gaussian, inverse]: [f64; 2]) -> f64 {
    /// `(x + 3) · exp(x²) · erfc(x)` as a function of `(x - 3) / (x + 3)`.
    const SCALED: [f64; 16] = [
        1.0740069070883485,
        -0.8833944531718951,
        0.5902283571028337,
        -0.31046726174505873,
        0.11952776136730779,
        -0.026827238102178477,
        -0.0012124191633197652,
        0.0030340959125108174,
        -0.0005482750815710527,
        -0.00027694011504420494,
        0.00010733949446632404,
        3.076111207112267e-05,
        -1.6779863522701603e-05,
        -4.979009727993897e-06,
        1.8112418741107777e-06,
        7.173058976043462e-07,
    ];
    gaussian * inverse * polynomial(&SCALED, inverse.mul_add(-6.0, 1.0))
}

pub(super) struct Erfc;

impl Estimate for Erfc {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        // Beyond this bound the f32 result no longer changes.
        let size = f64::from(x.abs().clamp(0.0, 10.5));
        [exp_plus(reduce_exponent(-size * size), -0.0), 1.0 / (size + 3.0)]
    }

    #[inline(always)]
    fn finish(x: f32, reduced: [f64; 2]) -> f64 {
        let tail = tail(reduced);
        if x < 0.0 { 2.0 - tail } else { tail }
    }
}

pub(super) struct Erf;

impl Estimate for Erf {
    #[inline(always)]
    fn reduce(x: f32) -> [f64; 2] {
        Erfc::reduce(x)
    }

    #[inline(always)]
    fn finish(x: f32, reduced: [f64; 2]) -> f64 {
        /// `erf(x) / x` as a function of `x²`, up to `x = ½`.
        const CENTRAL: [f64; 8] = [
            1.1283791670954118,
            -0.3761263889922881,
            0.11283791417337494,
            -0.026866109579844182,
            0.005223276004211843,
            -0.0008506776066496966,
            0.00010822926248822893,
            0.0,
        ];
        let wide = f64::from(x);
        let central = wide * polynomial(&CENTRAL, wide * wide);
        let outer = (1.0 - tail(reduced)).copysign(wide);
        if x.abs() < 0.5 { central } else { outer }
    }
}

pub(super) struct ErfInv;

impl Estimate for ErfInv {
    #[inline(always)]
    fn reduce(y: f32) -> [f64; 2] {
        let y = f64::from(y);
        [y, -logarithm(reduce_logarithm(-y * y, 1.0))]
    }

    #[inline(always)]
    fn finish(_: f32, [y, w]: [f64; 2]) -> f64 {
        /// `erf_inv(y) / y` as a function of `(w - 6) / (w + 6)`, where `w = -log(1 - y²)` is at most 16 for an f32.
        const SCALED: [f64; 24] = [
            2.2864244149063113,
            2.396751902339601,
            1.4396074116830215,
            0.9242300516430462,
            1.1441036834656477,
            1.0879090795929893,
            0.5659512789906158,
            0.4645325275646383,
            0.9389886283742173,
            1.058164802307755,
            0.5034503436713221,
            0.1390764013774824,
            0.4751941961689198,
            0.8615761260483661,
            0.7082762376584066,
            0.3772718442318271,
            0.36635958659947476,
            0.554616135598622,
            0.6339370332933945,
            0.5600692828244617,
            0.3998260551409154,
            0.20909024207915358,
            0.06695599058714631,
            0.009559539479205948,
        ];
        y * polynomial(&SCALED, (w - 6.0) / (w + 6.0))
    }
}
