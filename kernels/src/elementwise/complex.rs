//! Complex functions in f64, with the special values of C's annex G, which the interpreter gets from its C library.

use std::f64::consts::LN_2;

use libm::{atan2 as angle, hypot, log1p, scalbn, sincos};
use num_complex::Complex64 as C;

use super::Kind;

const INFINITY: f64 = f64::INFINITY;

/// Rounds each part to the parts of `kind`.
pub(super) fn round(kind: Kind, z: C) -> C {
    C::new(kind.round(z.re), kind.round(z.im))
}

/// Four products and two sums, each rounded to the parts of `kind`.
pub(super) fn multiply(kind: Kind, a: C, b: C) -> C {
    let product = |x: f64, y: f64| kind.round(x * y);
    round(kind, C::new(product(a.re, b.re) - product(a.im, b.im), product(a.re, b.im) + product(a.im, b.re)))
}

/// ±1 for an infinity and ±0 for anything else.
fn unit(x: f64) -> f64 {
    f64::from(x.is_infinite()).copysign(x)
}

fn is_infinite(z: C) -> bool {
    z.re.is_infinite() || z.im.is_infinite()
}

/// Smith's method, then annex G's recovery of infinities and zeros.
pub(super) fn divide(a: C, b: C) -> C {
    let size = b.re.abs().max(b.im.abs());
    let scale = if size >= f64::MAX / 2.0 {
        0.5
    } else if size < f64::EPSILON {
        1.0 / f64::EPSILON
    } else {
        1.0
    };
    let (n, d) = (a * scale, b * scale);
    let quotient = if d.re.abs() < d.im.abs() {
        let ratio = d.re / d.im;
        C::new(n.re * ratio + n.im, n.im * ratio - n.re) / (d.re * ratio + d.im)
    } else {
        let ratio = d.im / d.re;
        C::new(n.im * ratio + n.re, n.im - n.re * ratio) / (d.im * ratio + d.re)
    };
    if !(quotient.re.is_nan() && quotient.im.is_nan()) {
        quotient
    } else if b == C::ZERO {
        a * INFINITY.copysign(b.re)
    } else if is_infinite(a) && b.is_finite() {
        C::new(unit(a.re), unit(a.im)) * b.conj() * INFINITY
    } else if is_infinite(b) && a.is_finite() {
        a * C::new(unit(b.re), -unit(b.im)) * 0.0
    } else {
        quotient
    }
}

/// `x² + y² + c`, with the rounding errors of the squares and the sums added back.
fn squares_plus(x: f64, y: f64, c: f64) -> f64 {
    let (xx, yy) = (x * x, y * y);
    let (mut sum, mut error) = (0.0, 0.0);
    for term in [c, xx.max(yy), xx.min(yy), libm::fma(x, x, -xx), libm::fma(y, y, -yy)] {
        let next = sum + term;
        let taken = next - sum;
        (sum, error) = (next, error + ((sum - (next - taken)) + (term - taken)));
    }
    sum + error
}

/// `factor · e^x`, also where `e^x` alone overflows.
fn times_exp(factor: f64, x: f64) -> f64 {
    if x < 709.0 {
        return factor * libm::exp(x);
    }
    let quarter = libm::exp(x / 4.0);
    if x < 1400.0 {
        factor * libm::exp(x / 2.0) * libm::exp(x / 2.0)
    } else {
        factor * quarter * quarter * quarter * quarter
    }
}

pub(super) fn exp(z: C) -> C {
    if z.im == 0.0 {
        return C::new(libm::exp(z.re), z.im);
    }
    if z.re.is_infinite() && !z.im.is_finite() {
        return if z.re < 0.0 { C::new(0.0, 0.0f64.copysign(z.im)) } else { C::new(INFINITY, f64::NAN) };
    }
    let (sin, cos) = sincos(z.im);
    C::new(times_exp(cos, z.re), times_exp(sin, z.re))
}

pub(super) fn log(z: C) -> C {
    let size = z.re.abs().max(z.im.abs());
    let magnitude = if (0.5..2.0).contains(&size) {
        0.5 * log1p(squares_plus(z.re, z.im, -1.0))
    } else {
        let shift = if size > 1e300 { -2 } else { 54 * i32::from(size < 1e-300) };
        libm::log(hypot(scalbn(z.re, shift), scalbn(z.im, shift))) - f64::from(shift) * LN_2
    };
    C::new(magnitude, angle(z.im, z.re))
}

pub(super) fn sqrt(z: C) -> C {
    if z.im.is_infinite() {
        return C::new(INFINITY, z.im);
    }
    if z == C::ZERO {
        return C::new(0.0, z.im);
    }
    let size = z.re.abs().max(z.im.abs());
    let shift = if size > 1e300 { -1 } else { 54 * i32::from(size < 1e-290) };
    let (x, y) = (scalbn(z.re, 2 * shift), scalbn(z.im, 2 * shift));
    let larger = scalbn((0.5 * (hypot(x, y) + x.abs())).sqrt(), -shift);
    let smaller = if z.re == 0.0 { larger } else { z.im.abs() / (2.0 * larger) };
    if z.re < 0.0 { C::new(smaller, larger.copysign(z.im)) } else { C::new(larger, smaller.copysign(z.im)) }
}

/// `exp(b · log(a))`
pub(super) fn power(a: C, b: C) -> C {
    let logarithm = log(a);
    let product = b * logarithm;
    // Annex G's product recovers an infinity, which makes a positive power of zero 0.
    if product.re.is_nan() && product.im.is_nan() && is_infinite(logarithm) && b.is_finite() {
        return exp(b * C::new(unit(logarithm.re), unit(logarithm.im)) * INFINITY);
    }
    exp(product)
}

/// `-i · log((x + i·y) / sqrt(x² + y²))`, with each step rounded to `kind`.
pub(super) fn atan2(kind: Kind, y: C, x: C) -> C {
    let (times, round) = (|a, b| multiply(kind, a, b), |z| round(kind, z));
    let length = round(sqrt(round(times(x, x) + times(y, y))));
    times(-C::I, round(log(round(divide(round(x + times(C::I, y)), length)))))
}
