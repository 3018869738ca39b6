//! Transcendental functions on slices of f32: the bits of their formulas in f64, rounded once.
//!
//! The vector path estimates each result in f64 lanes. Where both ends of the estimate's error bound round to the
//! same f32, that is the result; the other elements, about one in ten thousand, go to the formula. With AVX-512,
//! `exp`, `tanh` and the logistic function try a cruder estimate in f32 lanes first.

use super::estimates::{self, ERROR};
use super::special;
use crate::float::canonical_f32;
use crate::simd::exponential::Quick;
use crate::simd::{self, Isa};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transcendental {
    Exp,
    Tanh,
    /// `1 / (1 + exp(-x))`, with nothing rounded to f32 before the end.
    Logistic,
    Log,
    LogPlusOne,
    Erf,
    Erfc,
    ErfInv,
}

impl Transcendental {
    pub fn apply(self, isa: Isa, operand: &[f32], out: &mut [f32]) {
        let quick = match self {
            Transcendental::Exp => Quick::Exp,
            Transcendental::Tanh => Quick::Tanh,
            Transcendental::Logistic => Quick::Logistic,
            _ => return self.apply_in_f64(isa, operand, out),
        };
        quick.apply(isa, operand, out, &|operand, out| self.apply_in_f64(isa, operand, out));
    }

    fn apply_in_f64(self, isa: Isa, operand: &[f32], out: &mut [f32]) {
        match self {
            Transcendental::Exp => round_once(isa, operand, out, libm::exp, estimates::exp),
            Transcendental::Tanh => round_once(isa, operand, out, libm::tanh, estimates::tanh),
            Transcendental::Logistic => round_once(isa, operand, out, logistic, estimates::logistic),
            Transcendental::Log => round_once(isa, operand, out, libm::log, estimates::log),
            Transcendental::LogPlusOne => round_once(isa, operand, out, libm::log1p, estimates::log_plus_one),
            Transcendental::Erf => round_once(isa, operand, out, libm::erf, estimates::erf),
            Transcendental::Erfc => simd::erfc::erfc(isa, operand, out, &|operand, out| {
                round_once(isa, operand, out, libm::erfc, estimates::erfc)
            }),
            Transcendental::ErfInv => round_once(isa, operand, out, special::erf_inv, estimates::erf_inv),
        }
    }
}

pub fn exp_f32(operand: &[f32], out: &mut [f32]) {
    Transcendental::Exp.apply(Isa::active(), operand, out);
}

pub fn tanh_f32(operand: &[f32], out: &mut [f32]) {
    Transcendental::Tanh.apply(Isa::active(), operand, out);
}

/// See [`Transcendental::Logistic`].
pub fn logistic_f32(operand: &[f32], out: &mut [f32]) {
    Transcendental::Logistic.apply(Isa::active(), operand, out);
}

pub(super) fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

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
                    let inner = (y * (1.0 - ERROR)) as f32;
                    let outer = (y * (1.0 + ERROR)) as f32;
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
