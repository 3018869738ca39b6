//! `uniform_quantize` and `uniform_dequantize`, as `StablehloLegalizeQuantToMath.cpp` expands them.
//!
//! That pass takes only f32. Other expressed types follow the specification, which rounds each step to that type.

use kernels::quantize::Rounding;

use super::convert::{self, code_map, each_element, quantization};
use crate::error::ensure;
use crate::ops::{OpDef, Prepare, Role, Step};
use crate::tensor::Spec;
use crate::{DType, Quantization, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.uniform_quantize", quantize).role(Role::Quantize),
    OpDef::new("stablehlo.uniform_dequantize", dequantize).role(Role::Quantize),
];

pub(super) fn quantize(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    let to = quantization(&result, "result")?;
    let expressed = operand.element().expressed().dtype;
    ensure!(expressed == to.expressed, "the result expresses {}, but the operand is {operand}", to.expressed);
    match operand.quant() {
        Some(from) if from == to => Ok(Step::forward([0])),
        Some(from) => requantize(&operand, from, &result, to),
        None if expressed == DType::F32 => convert::quantize(op, to, operand.shape(), Rounding::Even.into()),
        None => {
            let to = to.clone();
            Ok(each_element(move |position, x| quantize_as_specified(&to, operand.shape(), position, x.to_f64())))
        }
    }
}

pub(super) fn dequantize(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let from = quantization(&operand, "operand")?.clone();
    op.result_like(&operand.with_element(from.expressed))?;
    if from.expressed == DType::F32 {
        return convert::dequantize(op, &from, operand.shape());
    }
    Ok(each_element(move |position, q| dequantize_as_specified(&from, operand.shape(), position, q.to_i64())))
}

fn quantize_as_specified(quant: &Quantization, shape: &[usize], position: usize, x: f64) -> i64 {
    let (channel, round) = (quant.channel(shape, position), |x| quant.expressed.stored_kind().round(x));
    let shifted = round(round(x / round(quant.scales[channel])) + round(quant.zero_points[channel] as f64));
    (shifted.round_ties_even() as i64).clamp(quant.min, quant.max)
}

fn dequantize_as_specified(quant: &Quantization, shape: &[usize], position: usize, stored: i64) -> f64 {
    let (channel, round) = (quant.channel(shape, position), |x| quant.expressed.stored_kind().round(x));
    round(round(stored.wrapping_sub(quant.zero_points[channel]) as f64) * round(quant.scales[channel]))
}

/// One f32 product and sum, with both scales and zero points merged in f64.
fn requantize_one(from: &Quantization, to: &Quantization, [source, target]: [usize; 2], stored: i64) -> i64 {
    let factor = from.scales[source] / to.scales[target];
    let offset = to.zero_points[target] as f64 - from.zero_points[source] as f64 * factor;
    let (min, max) = if to.storage.bits() < 32 { (to.min.into(), to.max.into()) } else { to.storage.range() };
    ((stored as f32 * factor as f32 + offset as f32).round_ties_even() as i128).clamp(min, max) as i64
}

fn requantize(operand: &Spec, from: &Quantization, result: &Spec, to: &Quantization) -> Result<Step> {
    let (from, to, shape) = (from.clone(), to.clone(), operand.shape().to_vec());
    if from.is_per_tensor() && to.is_per_tensor() {
        let map = code_map(operand, result, move |stored| requantize_one(&from, &to, [0, 0], stored))?;
        return Ok(Step::unary(move |x, out| map.apply(x.bytes(), out.bytes_mut())));
    }
    // The pass merges the parameters only where there is one axis of channels.
    let axis = from.axis().or(to.axis());
    let merges = [&from, &to].iter().all(|quant| quant.is_per_tensor() || (axis.is_some() && quant.axis() == axis));
    Ok(each_element(move |position, stored| {
        if merges {
            requantize_one(&from, &to, [&from, &to].map(|quant| quant.channel(&shape, position)), stored.to_i64())
        } else {
            let real = dequantize_as_specified(&from, &shape, position, stored.to_i64());
            quantize_as_specified(&to, &shape, position, real)
        }
    }))
}
