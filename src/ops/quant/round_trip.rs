//! TensorFlow's `QuantizeAndDequantize` ops (`quantize_and_dequantize_op.h`). Each step rounds to the input's type.

use kernels::bounds::Bounds;
use kernels::elementwise::Kind;
use kernels::reused::Reused;

use super::convert::Channels;
use crate::error::ensure;
use crate::eval::op::{Inputs, OpDef, Prepare, Role, Step};
use crate::tensor::{Granularity, Scalar, Spec};
use crate::{DType, Quantization, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.QuantizeAndDequantize", |op| round_trip(op, 1)).role(Role::FakeQuant).reads(&[
        "axis",
        "input_max",
        "input_min",
        "narrow_range",
        "num_bits",
        "range_given",
        "round_mode",
        "signed_input",
    ]),
    OpDef::new("tf.QuantizeAndDequantizeV2", |op| round_trip(op, 2)).role(Role::FakeQuant).reads(ROUNDING),
    OpDef::new("tf.QuantizeAndDequantizeV3", |op| round_trip(op, 3)).role(Role::FakeQuant).reads(&[
        "axis",
        "narrow_range",
        "range_given",
        "round_mode",
        "signed_input",
    ]),
    OpDef::new("tf.QuantizeAndDequantizeV4", |op| round_trip(op, 4)).role(Role::FakeQuant).reads(ROUNDING),
    OpDef::new("tf.QuantizeAndDequantizeV4Grad", gradient).reads(&["axis"]),
];

const ROUNDING: &[&str] = &["axis", "narrow_range", "num_bits", "range_given", "round_mode", "signed_input"];

/// The widest symmetric grid of some integers that fits a range.
#[derive(Clone, Copy)]
struct Steps {
    range: Bounds,
    per_unit: f64,
    size: f64,
}

impl Steps {
    fn new(kind: Kind, Bounds(min, max): Bounds, codes: Bounds<i64>) -> Steps {
        let [low, high] = [codes.0, codes.1].map(|code| kind.round(code as f64));
        let largest = kind.largest();
        let per_unit =
            |code: f64, bound: f64| if kind.round(code * bound) > 0.0 { kind.round(code / bound) } else { largest };
        if per_unit(low, min) < per_unit(high, max) {
            let size = kind.round(min / low);
            Steps { range: Bounds(min, kind.round(high * size)), per_unit: per_unit(low, min), size }
        } else {
            let size = kind.round(max / high);
            Steps { range: Bounds(kind.round(low * size), max), per_unit: per_unit(high, max), size }
        }
    }
}

fn float_input(op: &Prepare, position: usize) -> Result<(Spec, Channels)> {
    let input = op.operand(position)?;
    ensure!(input.dtype().is_float(), "expected floats, found {input}");
    let channels = Channels::of(op, "axis", &input)?;
    Ok((input, channels))
}

fn pairs(mins: &Tensor, maxes: &Tensor) -> Reused<Bounds> {
    mins.values().zip(maxes.values()).map(|(min, max)| Bounds(min.to_f64(), max.to_f64())).collect()
}

/// The integers of the grid.
fn codes(op: &Prepare, version: usize) -> Result<Bounds<i64>> {
    let bits = if version == 3 { op.int_value(3)? } else { op.attr_or("num_bits", 8)? };
    let signed = op.attr_or("signed_input", true)?;
    let most = 62 - i64::from(signed);
    ensure!((1..=most).contains(&bits), "`num_bits` is {bits}, expected 1 to {most}");
    let narrow = i64::from(op.attr_or("narrow_range", false)?);
    Ok(if signed { Bounds(narrow - (1 << (bits - 1)), (1 << (bits - 1)) - 1) } else { Bounds(0, (1 << bits) - 1) })
}

/// The range of each channel, unless it is to be measured.
fn given_ranges(op: &Prepare, version: usize, dtype: DType, channels: Channels) -> Result<Option<Reused<Bounds>>> {
    if !op.attr_or("range_given", version == 3)? {
        return Ok(None);
    }
    let ranges = if version == 1 {
        let kind = dtype.kind()?;
        let range = Bounds(kind.round(op.attr_or("input_min", 0.0)?), kind.round(op.attr_or("input_max", 0.0)?));
        Reused::filled(range, channels.count)
    } else {
        (1..3).try_for_each(|position| channels.check(op, position, dtype))?;
        pairs(&op.value(1)?, &op.value(2)?)
    };
    for Bounds(min, max) in &ranges {
        ensure!(min <= max, "the range is invalid: input_min {min} is above input_max {max}");
    }
    Ok(Some(ranges))
}

fn measured_ranges(input: &Tensor, channels: Channels) -> Reused<Bounds> {
    let mut ranges = Reused::filled(Bounds(f64::INFINITY, f64::NEG_INFINITY), channels.count);
    for (position, x) in input.values().map(Scalar::to_f64).enumerate() {
        let range = &mut ranges[channels.at(position)];
        *range = Bounds(range.0.min(x), range.1.max(x));
    }
    ranges
}

fn round_trip(op: &mut Prepare, version: usize) -> Result<Step> {
    let count = [1, 3, 4, 3][version - 1];
    op.check_operand_count(count)?;
    let (input, channels) = float_input(op, 0)?;
    let kind = input.dtype().kind()?;
    let codes = codes(op, version)?;
    let half_up = op.attr_case("round_mode", Some("HALF_TO_EVEN"), &[("HALF_TO_EVEN", false), ("HALF_UP", true)])?;
    let grids = move |ranges: Reused<Bounds>| -> Reused<_> {
        ranges.into_iter().map(|range| Steps::new(kind, range, codes)).collect()
    };
    let given = given_ranges(op, version, input.dtype(), channels)?.map(grids);
    op.result_like(&input)?;
    if let Some(given) = given.as_ref().filter(|given| given.iter().all(|steps| steps.size > 0.0)) {
        op.report_grid(Quantization {
            min: codes.0,
            max: codes.1,
            scales: given.iter().map(|steps| steps.size).collect(),
            zero_points: vec![0; given.len()],
            granularity: channels.axis.map_or(Granularity::Tensor, Granularity::Axis),
            ..Quantization::per_tensor(DType::I64, 1.0, 0)
        });
    }
    Ok(Step::unary(move |x, out| {
        let grids = given.clone().unwrap_or_else(|| grids(measured_ranges(x, channels)));
        out.assign(x.values().map(Scalar::to_f64).enumerate().map(|(position, x)| {
            let steps = grids[channels.at(position)];
            let place = kind.round(if given.is_some() { steps.range.clamp(x) } else { x } * steps.per_unit);
            steps.size * if half_up { kind.round(place + 0.5).floor() } else { place.round_ties_even() }
        }));
    }))
}

/// Passes the gradients of the elements within the range. Those of the range itself are zero.
fn gradient(op: &mut Prepare) -> Result<Step> {
    let [gradients, _, min, max] = op.operands()?;
    let (input, channels) = float_input(op, 1)?;
    ensure!(gradients == input, "the gradients are {gradients}, but the input is {input}");
    (2..4).try_for_each(|position| channels.check(op, position, input.dtype()))?;
    [input, min, max].iter().try_for_each(|like| op.result_like(like).map(drop))?;
    Ok(Step::kernel(move |inputs: &Inputs, outputs| {
        let ranges = pairs(&inputs[2], &inputs[3]);
        outputs[0].assign(inputs[0].values().zip(inputs[1].values()).enumerate().map(|(position, (gradient, x))| {
            let Bounds(min, max) = ranges[channels.at(position)];
            gradient.to_f64() * f64::from((min..=max).contains(&x.to_f64()))
        }));
        outputs[1..].iter_mut().for_each(|out| out.bytes_mut().fill(0));
        Ok(())
    }))
}
