//! The ops of MLIR's quant dialect and of its forks, and the calibration ops that pass a value through.

use super::stablehlo;
use crate::error::{ensure, invalid};
use crate::eval::Mode;
use crate::eval::op::{Numerics, OpDef, Prepare, Role, Step};
use crate::ops::common::movement::shape::unchanged;
use crate::ops::domains;
use crate::tensor::{Granularity, Spec};
use crate::{DType, Quantization, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("quant.stats", stats)
        .role(Role::Stats)
        .reads(STATS)
        .numerics(Numerics::Converted)
        .domain(domains::stats_grid),
    OpDef::new("quant.qcast", qcast).role(Role::Quantize).numerics(Numerics::Converted).domain(domains::result_grid),
    OpDef::new("quant.dcast", dcast).role(Role::Quantize).numerics(Numerics::Converted),
    OpDef::new("quant.scast", scast).role(Role::Storage),
    OpDef::new("quantfork.stats", stats)
        .role(Role::Stats)
        .reads(STATS)
        .numerics(Numerics::Converted)
        .domain(domains::stats_grid),
    OpDef::new("quantfork.qcast", qcast)
        .role(Role::Quantize)
        .numerics(Numerics::Converted)
        .domain(domains::result_grid),
    OpDef::new("quantfork.dcast", dcast).role(Role::Quantize).numerics(Numerics::Converted),
    OpDef::new("quantfork.scast", scast).role(Role::Storage),
    OpDef::new("quantization.stats", stats)
        .role(Role::Stats)
        .reads(STATS)
        .numerics(Numerics::Converted)
        .domain(domains::stats_grid),
    OpDef::new("quantization.qcast", qcast)
        .role(Role::Quantize)
        .numerics(Numerics::Converted)
        .domain(domains::result_grid),
    OpDef::new("quantization.dcast", dcast).role(Role::Quantize).numerics(Numerics::Converted),
    OpDef::new("quantization.scast", scast).role(Role::Storage),
    OpDef::new("tf.CustomAggregator", custom_aggregator).reads(&["num_bins"]).harmless(&[
        "calibration_method",
        "id",
        "max_percentile",
        "min_percentile",
    ]),
];

const STATS: &[&str] = &["axis", "axisStats", "bitsNum", "layerStats", "narrowRange"];

/// Before a pass has chosen a type, the casts are from floats to floats and change nothing.
fn is_unresolved(op: &Prepare) -> Result<bool> {
    let [operand] = op.operands()?;
    Ok(operand.dtype().is_float() && op.result_element(0)? == *operand.element())
}

fn qcast(op: &mut Prepare) -> Result<Step> {
    if is_unresolved(op)? { unchanged(op) } else { stablehlo::quantize(op) }
}

fn dcast(op: &mut Prepare) -> Result<Step> {
    if is_unresolved(op)? { unchanged(op) } else { stablehlo::dequantize(op) }
}

/// The same bits, with or without quantization parameters. The plain side is signless.
fn scast(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    let from = operand.dtype();
    let to = result.dtype();
    ensure!(
        from.is_integer() && to.is_integer() && from.bits() == to.bits(),
        "expected a quantized type and its storage type, found {operand} and {result}"
    );
    // A byte holds a narrower integer by value, so a change of sign changes it.
    Ok(if from.bits() >= 8 { Step::forward([0]) } else { Step::unary(|x, out| out.assign(x.values())) })
}

fn stats(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let implied = implied_type(op, &operand)?;
    let Some(quant) = implied.filter(|_| operand.dtype().is_float()) else { return unchanged(op) };
    op.report_grid(quant.clone());
    if op.mode() != Mode::Simulated {
        return unchanged(op);
    }
    op.result_like(&operand)?;
    let quantized = operand.with_element(quant);
    let quantize = op.nested_unary("quantfork.qcast", &operand, quantized.element())?;
    let dequantize = op.nested_unary("quantfork.dcast", &quantized, operand.element())?;
    Ok(Step::kernel(move |inputs, outputs| {
        dequantize.apply_one(&[&*quantize.apply_one(&[&inputs[0]])?])?.move_to(&mut outputs[0]);
        Ok(())
    }))
}

/// The type that covers the recorded ranges. There is none if a range is not finite, which only simulation minds.
fn implied_type(op: &Prepare, operand: &Spec) -> Result<Option<Quantization>> {
    let layer: Tensor = op.attr("layerStats")?;
    ensure!(
        layer.shape() == [2] && layer.dtype().is_float(),
        "expected 2 floats as `layerStats`, found {}",
        layer.spec()
    );
    let (ranges, granularity) = match op.attr_opt::<Tensor>("axisStats")? {
        Some(ranges) => {
            let granularity = granularity(operand, &ranges, op.attr("axis")?)?;
            (ranges, granularity)
        }
        None => (layer, Granularity::Tensor),
    };
    let bounds = ranges.to_f64s();
    if !bounds.iter().all(|bound| bound.is_finite()) {
        ensure!(op.mode() != Mode::Simulated, "a range that is not finite cannot be simulated");
        return Ok(None);
    }
    let ranges: Vec<_> = bounds.chunks(2).map(|range| (range[0], range[1])).collect();
    let bits = u32::try_from(op.attr_or("bitsNum", 8usize)?).unwrap_or(u32::MAX);
    let covering = Quantization::covering(&ranges, bits, op.attr_or("narrowRange", false)?, None)?;
    Ok(Some(Quantization { expressed: operand.dtype(), granularity, ..covering }))
}

/// Converters give a range for each channel of `axis`. MLIR's verifier asks for one for each element of the axes from
/// `axis` on.
fn granularity(operand: &Spec, ranges: &Tensor, axis: usize) -> Result<Granularity> {
    let shape = operand.shape();
    ensure!(axis < shape.len(), "axis {axis} is out of range for rank {}", shape.len());
    match *ranges.shape() {
        [count, 2] if ranges.dtype().is_float() && count == shape[axis] => Ok(Granularity::Axis(axis)),
        [count, 2] if ranges.dtype().is_float() && count == shape[axis..].iter().product::<usize>() => {
            Ok(Granularity::Blocks {
                sizes: (axis..shape.len()).map(|axis| (axis, 1)).collect(),
                counts: [&vec![1; axis], &shape[axis..]].concat(),
            })
        }
        _ => Err(invalid!("expected {}x2 floats as `axisStats`, found {}", shape[axis], ranges.spec())),
    }
}

/// Passes its operand through. Its later form also gives the least and greatest element, and a histogram.
fn custom_aggregator(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    if op.result_count() == 1 {
        return unchanged(op);
    }
    op.result_like(&operand)?;
    ensure!(operand.dtype() == DType::F32, "expected an operand of f32, found {operand}");
    for _ in 0..2 {
        op.result_like(&operand.with_shape([]))?;
    }
    op.result_like(&Spec::new([op.attr_or("num_bins", 0usize)?], DType::I64))?;

    Ok(Step::kernel(move |inputs, outputs| {
        let values = inputs[0].as_slice::<f32>();
        let (min, max) = values.iter().fold((f32::MAX, f32::MIN), |(min, max), &x| (min.min(x), max.max(x)));
        outputs[0].bytes_mut().copy_from_slice(inputs[0].bytes());
        outputs[1].set(0, min);
        outputs[2].set(0, max);
        histogram(values, (min, max), outputs[3].as_mut_slice());
        Ok(())
    }))
}

/// The bins have a width that is a power of two, and begin at a multiple of it.
fn histogram(values: &[f32], (min, max): (f32, f32), counts: &mut [i64]) {
    counts.fill(0);
    let Some(last) = counts.len().checked_sub(1) else { return };
    let width = libm::exp2(libm::log2(f64::from((max - min) / counts.len() as f32)).ceil()) as f32;
    let start = (min / width).floor() * width;
    values.iter().for_each(|x| counts[(((x - start) / width) as usize).min(last)] += 1);
}
