//! TensorFlow's ops on `qint8` and its kin, whose ranges or scales are operands.

use kernels::bounds::Bounds;
use kernels::fixed_point::{Multiplier, saturate_i32};
use kernels::quantize::Affine;
use kernels::reused::Reused;

use super::convert::{Channels, expect_f32};
use crate::error::{ensure, unsupported};
use crate::eval::op::{Inputs, OpDef, Prepare, Step};
use crate::tensor::{Scalar, Spec};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.Quantize", quantize).reads(QUANTIZE),
    OpDef::new("tf.QuantizeV2", quantize).reads(QUANTIZE),
    OpDef::new("tf.Dequantize", dequantize).reads(&["axis", "mode", "narrow_range"]),
    OpDef::new("tf.UniformQuantize", uniform_quantize).reads(UNIFORM),
    OpDef::new("tf.UniformDequantize", uniform_dequantize).reads(UNIFORM),
    OpDef::new("tf.UniformRequantize", uniform_requantize).reads(REQUANTIZE),
];

const QUANTIZE: &[&str] = &["axis", "ensure_minimum_range", "mode", "narrow_range", "round_mode"];
const REQUANTIZE: &[&str] = &[
    "input_quantization_axis",
    "input_quantization_max_val",
    "input_quantization_min_val",
    "output_quantization_axis",
    "output_quantization_max_val",
    "output_quantization_min_val",
];
const UNIFORM: &[&str] = &["quantization_axis", "quantization_max_val", "quantization_min_val"];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    MinCombined,
    MinFirst,
    Scaled,
}

/// How `Quantize` and `Dequantize` spread a range over the integers of a type.
#[derive(Clone, Copy)]
struct Spread {
    mode: Mode,
    low: f64,
    high: f64,
    narrow: bool,
    channels: Channels,
}

fn expect_integers(spec: &Spec) -> Result<()> {
    ensure!(spec.dtype().is_integer() && spec.dtype().bits() <= 32, "expected a quantized integer type, found {spec}");
    Ok(())
}

impl Spread {
    fn of(op: &Prepare, stored: &Spec) -> Result<Spread> {
        expect_integers(stored)?;
        let modes = [("MIN_COMBINED", Mode::MinCombined), ("MIN_FIRST", Mode::MinFirst), ("SCALED", Mode::Scaled)];
        let mode = op.attr_case("mode", Some("MIN_COMBINED"), &modes)?;
        let channels = Channels::of(op, "axis", stored)?;
        if mode == Mode::MinFirst && channels.axis.is_some() {
            return Err(unsupported!("mode MIN_FIRST is not supported with an `axis`, as in TensorFlow"));
        }
        (1..3).try_for_each(|position| channels.check(op, position, DType::F32))?;
        let (low, high) = stored.dtype().range();
        Ok(Spread { mode, low: low as f64, high: high as f64, narrow: op.attr_or("narrow_range", false)?, channels })
    }

    fn ranges(inputs: &Inputs) -> Reused<Bounds<f32>> {
        inputs[1].as_slice().iter().zip(inputs[2].as_slice()).map(|(&min, &max)| Bounds(min, max)).collect()
    }

    /// The least integer that `SCALED` uses.
    fn scaled_low(&self) -> f32 {
        (self.low + f64::from(self.narrow)) as f32
    }

    /// The range that is reported, and the integers in a unit (`quantize_op.cc`).
    fn widen(&self, Bounds(min, max): Bounds<f32>, least_width: f32) -> (Bounds<f32>, f32) {
        let width = min.abs().max(max.abs()).max(1.0) * least_width;
        let min = min.min(0.0);
        let max = max.max(min + width).max(0.0);
        if self.mode != Mode::Scaled {
            return (Bounds(min, max), ((self.high - self.low) / f64::from(max - min)) as f32);
        }
        let low = self.scaled_low();
        let high = self.high as f32;
        let per_unit = |code: f32, bound: f32| if code * bound > 0.0 { code / bound } else { f32::MAX };
        let factor = per_unit(low, min).min(per_unit(high, max));
        (Bounds(low / factor, high / factor), factor)
    }

    fn quantize(&self, x: f32, (range, factor): (Bounds<f32>, f32), to_even: bool) -> f32 {
        let low = self.low as f32;
        let clamped = range.clamp(x);
        match self.mode {
            Mode::MinCombined if low < 0.0 => ((clamped - range.0) * factor + low).round(),
            Mode::MinCombined => (clamped - range.0) * factor + 0.5,
            // The upper bound is the largest f32 that an i32 holds.
            Mode::MinFirst => ((x * factor).round() - ((range.0 * factor).round() - low)).min(2_147_483_520.0),
            Mode::Scaled if to_even => (clamped * factor).round_ties_even(),
            Mode::Scaled => (clamped * factor).round(),
        }
    }

    /// `dequantize_op.cc`
    fn dequantize(&self, stored: f32, Bounds(min, max): Bounds<f32>) -> f32 {
        let low = self.low as f32;
        let high = self.high as f32;
        match self.mode {
            Mode::MinCombined => (stored - low) * ((max - min) / (high - low)) + min,
            Mode::MinFirst => {
                let step = (f64::from(max - min) / (self.high - self.low)) as f32;
                let start = if max == min { min } else { (min / step).round() * step };
                (start - low * step) + stored * step
            }
            Mode::Scaled if low == 0.0 => stored * (max / high),
            Mode::Scaled => stored * (min / self.scaled_low()).max(max / high),
        }
    }
}

fn quantize(op: &mut Prepare) -> Result<Step> {
    let [input, _, _] = op.operands()?;
    expect_f32(&input)?;
    let result = op.result(input.shape())?;
    let spread = Spread::of(op, &result)?;
    let roundings = [("HALF_AWAY_FROM_ZERO", false), ("HALF_TO_EVEN", true)];
    let to_even = op.attr_case("round_mode", Some("HALF_AWAY_FROM_ZERO"), &roundings)?;
    ensure!(!to_even || spread.mode == Mode::Scaled, "round_mode HALF_TO_EVEN needs mode SCALED");
    let least_width: f32 = op.attr_or("ensure_minimum_range", 0.01)?;
    let bounds = input.with_shape(Vec::from_iter(spread.channels.axis.map(|_| spread.channels.count)));
    (0..2).try_for_each(|_| op.result_like(&bounds).map(drop))?;
    Ok(Step::kernel(move |inputs, outputs| {
        let ranges = Spread::ranges(inputs);
        for Bounds(min, max) in &ranges {
            ensure!(max >= min || min.is_nan() || max.is_nan(), "max_range {max} is below min_range {min}");
        }
        let grids: Reused<_> = ranges.into_iter().map(|range| spread.widen(range, least_width)).collect();
        let values = inputs[0].as_slice().iter().enumerate();
        outputs[0]
            .assign(values.map(|(position, &x)| spread.quantize(x, grids[spread.channels.at(position)], to_even)));
        outputs[1].assign(grids.iter().map(|(range, _)| range.0));
        outputs[2].assign(grids.iter().map(|(range, _)| range.1));
        Ok(())
    }))
}

fn dequantize(op: &mut Prepare) -> Result<Step> {
    let [input, _, _] = op.operands()?;
    let spread = Spread::of(op, &input)?;
    let result = op.result(input.shape())?;
    ensure!(matches!(result.dtype(), DType::F32 | DType::BF16), "expected a result of f32 or bf16, found {result}");
    Ok(Step::kernel(move |inputs, outputs| {
        let ranges = Spread::ranges(inputs);
        let values = inputs[0].values().enumerate();
        outputs[0].assign(
            values.map(|(at, stored)| spread.dequantize(stored.to_f64() as f32, ranges[spread.channels.at(at)])),
        );
        Ok(())
    }))
}

/// One side of a `Uniform…` op: its scales and zero points are two operands, and attributes give the rest.
#[derive(Clone, Copy)]
struct Uniform {
    first: usize,
    channels: Channels,
    codes: Bounds<i64>,
}

impl Uniform {
    fn of(op: &Prepare, prefix: &str, first: usize, stored: &Spec) -> Result<Uniform> {
        expect_integers(stored)?;
        let channels = Channels::of(op, &format!("{prefix}quantization_axis"), stored)?;
        channels.check(op, first, DType::F32)?;
        channels.check(op, first + 1, DType::I32)?;
        let bound = |name| op.attr::<i64>(&format!("{prefix}quantization_{name}_val"));
        let (min, max) = (bound("min")?, bound("max")?);
        let (low, high) = stored.dtype().range();
        let fits = low <= min.into() && min <= max && i128::from(max) <= high;
        ensure!(fits, "the quantization range [{min}, {max}] is not within {}", stored.dtype());
        Ok(Uniform { first, channels, codes: Bounds(min, max) })
    }

    /// The parameters of the element at `position`.
    fn at(&self, inputs: &Inputs, position: usize) -> Affine {
        let channel = self.channels.at(position);
        let scale = inputs[self.first].as_slice()[channel];
        let zero_point = inputs[self.first + 1].as_slice::<i32>()[channel];
        Affine { scale, zero_point: zero_point.into(), min: self.codes.0, max: self.codes.1 }
    }
}

/// Maps each element, with its parameters on each of the `sides` (`uniform_quant_ops/math_utils.h`).
fn uniform<const N: usize>(sides: [Uniform; N], function: fn(Scalar, [Affine; N]) -> Scalar) -> Step {
    Step::kernel(move |inputs, outputs| {
        for scale in sides.iter().flat_map(|side| inputs[side.first].as_slice::<f32>()) {
            ensure!(*scale > 0.0, "expected positive scales, found {scale}");
        }
        let values = inputs[0].values().enumerate();
        outputs[0].assign(values.map(|(position, x)| function(x, sides.map(|side| side.at(inputs, position)))));
        Ok(())
    })
}

fn store(to: Affine, centred: i32) -> Scalar {
    (i64::from(centred) + to.zero_point).clamp(to.min, to.max).into()
}

fn uniform_quantize(op: &mut Prepare) -> Result<Step> {
    let [input, _, _] = op.operands()?;
    expect_f32(&input)?;
    let result = op.result(input.shape())?;
    let side = Uniform::of(op, "", 1, &result)?;
    Ok(uniform([side], |x, [to]| store(to, (x.to_f64() as f32 * (1.0 / to.scale) + 0.5).floor() as i32)))
}

fn uniform_dequantize(op: &mut Prepare) -> Result<Step> {
    let [input, _, _] = op.operands()?;
    expect_f32(&op.result(input.shape())?)?;
    Ok(uniform([Uniform::of(op, "", 1, &input)?], |stored, [from]| {
        ((stored.to_i64() as f32 - from.zero_point as f32) * from.scale).into()
    }))
}

fn uniform_requantize(op: &mut Prepare) -> Result<Step> {
    let [input, _, _, _, _] = op.operands()?;
    let result = op.result(input.shape())?;
    let sides = [Uniform::of(op, "input_", 1, &input)?, Uniform::of(op, "output_", 3, &result)?];
    if let [Some(from), Some(to)] = sides.map(|side| side.channels.axis) {
        ensure!(from == to, "the input is quantized along axis {from}, but the output along axis {to}");
    }
    Ok(uniform(sides, |stored, [from, to]| {
        let multiplier = Multiplier::new(f64::from(from.scale) / f64::from(to.scale));
        store(to, multiplier.scale_once(saturate_i32(stored.to_i64() - from.zero_point)))
    }))
}
