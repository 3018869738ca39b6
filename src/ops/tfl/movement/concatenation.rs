//! `tfl.concatenation`, which rescales quantized operands whose scale is not the result's.

use crate::error::unsupported;
use crate::eval::op::{Numerics, OpDef, Prepare, Step};
use crate::ops::common::movement::join::concatenate;
use crate::tensor::{Element, Spare};
use crate::{DType, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[OpDef::new("tfl.concatenation", concatenation)
    .reads(&["axis", "fused_activation_function"])
    .numerics(Numerics::Picked)];

fn concatenation(op: &mut Prepare) -> Result<Step> {
    let activation = op.attr_or("fused_activation_function", "NONE")?;
    if activation != "NONE" {
        return Err(unsupported!("fused_activation_function {activation} is not supported, as in LiteRT"));
    }
    let operands = op.all_operands()?;
    let axis = op.attr("axis")?;
    let joined = concatenate(op, 0..operands.len(), axis)?;
    let result = op.result_element(0)?;
    let rescales: Vec<_> = operands.iter().map(|operand| Rescale::between(operand.element(), &result)).collect();
    // LiteRT and Micro copy int16 whatever its scales.
    let only_copies = result.dtype == DType::I16;
    if only_copies || rescales.iter().all(Option::is_none) {
        return Ok(joined.step());
    }
    Ok(Step::kernel(move |inputs, outputs| {
        for (part, rescale) in rescales.iter().enumerate() {
            let rescaled = rescale.as_ref().map(|rescale| rescale.apply(&inputs[part])).transpose()?;
            let source = rescaled.as_deref().unwrap_or(&inputs[part]);
            joined.copy(part, result.dtype.width(), source.bytes(), outputs[0].bytes_mut());
        }
        Ok(())
    }))
}

/// The f32 arithmetic of `ConcatenationWithScaling` in `reference/concatenation.h`.
struct Rescale {
    scale: f32,
    bias: f32,
    zero_point: i64,
}

impl Rescale {
    fn between(from: &Element, to: &Element) -> Option<Rescale> {
        let affine = |element: &Element| {
            element.quant.as_ref().filter(|quant| quant.is_per_tensor()).map(|quant| quant.affine(0))
        };
        let from = affine(from)?;
        let to = affine(to)?;
        let scale = from.scale * (1.0 / to.scale);
        let rescale = Rescale { scale, bias: -from.zero_point as f32 * scale, zero_point: to.zero_point };
        ((from.scale, from.zero_point) != (to.scale, to.zero_point)).then_some(rescale)
    }

    fn apply(&self, operand: &Tensor) -> Result<Spare> {
        let (min, max) = operand.dtype().range();
        let rescaled = operand.values().map(|stored| {
            let rounded = (stored.to_i64() as f32 * self.scale + self.bias).round() as i64;
            rounded.saturating_add(self.zero_point).clamp(min as i64, max as i64)
        });
        Spare::from_values(operand.spec(), rescaled)
    }
}
