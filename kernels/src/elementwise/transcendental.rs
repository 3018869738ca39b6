//! Transcendental functions on slices of f32: the bits of their formulas in f64, rounded once.
//!
//! The vector path estimates each result in f64 lanes. Where both ends of the estimate's error bound round to the
//! same f32, that is the result; the other elements, about one in ten thousand, go to the formula. With AVX-512,
//! `exp`, `tanh` and the logistic function try a cruder estimate in f32 lanes first.

use super::estimates::{self, ERROR, Estimate};
use super::special;
use crate::float::canonical_f32;
use crate::scratch::Scratch;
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
            Transcendental::Exp => round_once::<estimates::Exp>(isa, operand, out, libm::exp),
            Transcendental::Tanh => round_once::<estimates::Tanh>(isa, operand, out, libm::tanh),
            Transcendental::Logistic => round_once::<estimates::Logistic>(isa, operand, out, logistic),
            Transcendental::Log => round_once::<estimates::Log>(isa, operand, out, libm::log),
            Transcendental::LogPlusOne => round_once::<estimates::LogPlusOne>(isa, operand, out, libm::log1p),
            Transcendental::Erf => round_once::<estimates::Erf>(isa, operand, out, libm::erf),
            Transcendental::Erfc => simd::erfc::erfc(isa, operand, out, &|operand, out| {
                round_once::<estimates::Erfc>(isa, operand, out, libm::erfc)
            }),
            Transcendental::ErfInv => round_once::<estimates::ErfInv>(isa, operand, out, special::erf_inv),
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

fn round_once<E: Estimate>(isa: Isa, operand: &[f32], out: &mut [f32], exact: fn(f64) -> f64) {
    const BLOCK: usize = 256;
    let plain = |x: f32| canonical_f32(exact(x.into()) as f32);
    // The estimates need fused multiply-adds to be fast.
    if isa == Isa::SCALAR {
        return out.iter_mut().zip(operand).for_each(|(out, &x)| *out = plain(x));
    }
    let space = &mut *Scratch::new(2 * BLOCK);
    let (estimates, spare) = space.split_at_mut(BLOCK);
    for (operand, out) in operand.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        let any_unsure = isa.run(
            #[inline(always)]
            || estimate_block::<E>(operand, estimates, spare, out),
        );
        if any_unsure {
            for ((out, &x), &y) in out.iter_mut().zip(operand).zip(&*estimates) {
                if !round(y).1 {
                    *out = plain(x);
                }
            }
        }
    }
}

/// Writes the estimates and their roundings, and returns whether one of those is not certain.
#[inline(always)]
fn estimate_block<E: Estimate>(operand: &[f32], estimates: &mut [f64], spare: &mut [f64], out: &mut [f32]) -> bool {
    for ((first, second), &x) in estimates.iter_mut().zip(&mut *spare).zip(operand) {
        [*first, *second] = E::reduce(x);
    }
    for ((first, &second), &x) in estimates.iter_mut().zip(&*spare).zip(operand) {
        *first = E::finish(x, [*first, second]);
    }
    let mut unsure = 0;
    for (out, &y) in out.iter_mut().zip(&estimates[..operand.len()]) {
        let (rounded, is_certain) = round(y);
        *out = rounded;
        unsure |= u32::from(!is_certain);
    }
    unsure != 0
}

/// The nearest f32, and whether it is the same for all within the bound of the estimate.
#[inline(always)]
fn round(estimate: f64) -> (f32, bool) {
    let inner = (estimate * (1.0 - ERROR)) as f32;
    let outer = (estimate * (1.0 + ERROR)) as f32;
    (inner, inner == outer)
}
