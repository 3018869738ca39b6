//! The elements of a drawn tensor.

use kernels::quantize::Affine;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::RngCore;

use super::domains::{Domain, Need};
use crate::tensor::{Scalar, Spec};
use crate::{DType, Result, Tensor};

/// What kind of values a trial has.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Flavor {
    /// Within the known range, or within ±2.
    Ordinary,
    /// Four times as wide, which reaches clamps such as that of RELU6.
    Wide,
    /// Half way between steps, and few enough values that equal ones meet.
    Ties,
    /// At and just past the ends of ranges and types.
    Edges,
    /// Infinities, NaN, signed zeros and subnormals among ordinary values.
    Special,
}

struct Dice<'a>(&'a mut ChaCha8Rng);

impl Dice<'_> {
    fn between(&mut self, least: i128, greatest: i128) -> i128 {
        least + i128::from(self.0.next_u64()) % (greatest - least + 1).max(1)
    }

    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }
}

pub(super) fn draw(spec: Spec, domain: &Domain, flavor: Flavor, random: &mut ChaCha8Rng) -> Result<Tensor> {
    let (dtype, mut dice) = (spec.dtype(), Dice(random));
    if dtype == DType::String {
        let words: Vec<_> = (0..spec.len()).map(|_| dice.pick(&["", "a", "gold", "bit", "two words"])).collect();
        return Tensor::from_strings(spec.shape(), &words);
    }
    let grid = domain.grid.as_ref().filter(|grid| grid.check_shape(spec.shape()).is_ok());
    let values = (0..spec.len()).map(|position| match (&domain.need, spec.quant()) {
        (Need::Exactly(values), _) if !values.is_empty() => Scalar::from(values[position % values.len()]),
        (need, Some(quant)) => {
            let zero: i128 = quant.affine_at(spec.shape(), position).zero_point.clamp(quant.min, quant.max - 1).into();
            let (least, greatest): (i128, i128) =
                (if *need == Need::Any { quant.min.into() } else { zero + 1 }, quant.max.into());
            // A 32-bit value is a bias or a sum, of which the far ends would only overflow.
            let (least, greatest) =
                if dtype.bits() > 16 { (least.max(zero - 1000), greatest.min(zero + 1000)) } else { (least, greatest) };
            let edge = dice.pick(&[least, least + 1, zero, zero + 1, greatest - 1, greatest]).clamp(least, greatest);
            Scalar::Int(if flavor == Flavor::Edges { edge } else { dice.between(least, greatest) })
        }
        _ if dtype.is_complex() => Scalar::Complex(float(&mut dice, None, flavor), float(&mut dice, None, flavor)),
        (need, _) if dtype.is_float() => {
            let value = float(&mut dice, grid.map(|grid| grid.affine_at(spec.shape(), position)), flavor);
            Scalar::Float(match need {
                _ if flavor == Flavor::Special && dice.pick(&[true, false]) => special(&mut dice, dtype),
                Need::Positive => value.abs().max(0.125),
                Need::NonZero => value.abs().max(0.125).copysign(value),
                Need::Below(bound) => dice.between(0, i128::from(*bound) - 1) as f64,
                _ => value,
            })
        }
        (need, _) => Scalar::Int(integer(&mut dice, dtype, need, flavor, position)),
    });
    Tensor::from_values(spec.clone(), values)
}

fn float(dice: &mut Dice, grid: Option<Affine>, flavor: Flavor) -> f64 {
    let Some(grid) = grid else {
        return match flavor {
            Flavor::Ordinary | Flavor::Special => dice.uniform(-2.0, 2.0),
            Flavor::Wide => dice.uniform(-8.0, 8.0),
            Flavor::Ties => dice.between(-6, 6) as f64 / 2.0,
            Flavor::Edges => dice.pick(&[0.0, 1.0, -1.0, 6.0, 6.5, -6.0, 0.25, 20.0, -20.0]),
        };
    };
    let (least, greatest) = (grid.min as f64 - grid.zero_point as f64, grid.max as f64 - grid.zero_point as f64);
    let steps = match flavor {
        Flavor::Ordinary | Flavor::Special => dice.uniform(least, greatest),
        Flavor::Wide => dice.uniform(least, greatest) * 1.5,
        Flavor::Ties => dice.uniform(least, greatest).floor() + 0.5,
        Flavor::Edges => dice.pick(&[least, greatest, 0.0]) + dice.pick(&[0.0, 0.0, 0.5, -0.5, 1.0, -1.0, 8.0, -8.0]),
    };
    steps * f64::from(grid.scale)
}

fn special(dice: &mut Dice, dtype: DType) -> f64 {
    let tiny = Scalar::read(dtype, &1u64.to_le_bytes()[..dtype.width()]).to_f64();
    dice.pick(&[f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.0, -0.0, tiny, -tiny])
}

fn integer(dice: &mut Dice, dtype: DType, need: &Need, flavor: Flavor, position: usize) -> i128 {
    let (least, greatest) = dtype.range();
    let reach = match flavor {
        _ if dtype.bits() <= 8 && flavor == Flavor::Wide => 255,
        Flavor::Wide => 100,
        Flavor::Ties => 2,
        _ => 9,
    };
    let value = match *need {
        Need::Below(bound) => dice.between(0, i128::from(bound).min(greatest + 1) - 1),
        Need::Ascending => position as i128,
        Need::Positive => dice.between(1, 4),
        Need::NonZero => dice.between(1, reach) * dice.pick(&[1, least.signum() | 1]),
        // The ends of wide types overflow in C++, where no reference says what comes of it.
        _ if flavor == Flavor::Edges && dtype.bits() <= 16 => {
            dice.pick(&[least, least + 1, 0, 1, greatest - 1, greatest])
        }
        _ => dice.between(least.max(-reach), greatest.min(reach)),
    };
    value.clamp(least, greatest)
}
