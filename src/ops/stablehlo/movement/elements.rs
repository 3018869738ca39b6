//! What the ops that move data ask of element types, above all of quantized ones.

use crate::error::ensure;
use crate::eval::via_float;
use crate::ops::{Prepare, PrepareFn, Step};
use crate::tensor::Element;
use crate::{Quantization, Result};

/// Checks that the operands at `positions` and the result have one element type, but for scales and zero points.
/// That is all that upstream's verifier asks (`isCompatibleElementTypeForHloTypeInference`).
pub(super) fn check_compatible(op: &Prepare, positions: impl IntoIterator<Item = usize>) -> Result<()> {
    let result = op.result_element(0)?;
    let kind = |element: &Element| (element.dtype, element.quant.as_ref().map(|quant| quant.expressed));
    for position in positions {
        let operand = op.operand(position)?;
        let fits = kind(operand.element()) == kind(&result);
        ensure!(fits, "operand {position} has elements {}, but the result {result}", operand.element());
    }
    Ok(())
}

/// Checks that each element keeps its scale and zero point. `moved` says whether the channels of an axis of the
/// operand become those of an axis of the result. Call it once the shapes are checked.
pub(super) fn check_scales_kept(op: &Prepare, moved: impl Fn(usize, usize) -> bool) -> Result<()> {
    check_compatible(op, [0])?;
    let (operand, result) = (op.operand(0)?, op.result_element(0)?);
    let (Some(from), Some(to)) = (operand.quant(), result.quant.as_deref()) else { return Ok(()) };
    let axes_agree = match (from.axis(), to.axis()) {
        (Some(from), Some(to)) => moved(from, to),
        (from, to) => from == to,
    };
    let parameters = |quant: &Quantization, channel: usize| {
        let channel = channel % quant.scales.len();
        (quant.scales[channel], quant.zero_points[channel])
    };
    let kept = axes_agree && (0..to.scales.len()).all(|channel| parameters(from, channel) == parameters(to, channel));
    ensure!(kept, "the result's {result} does not keep the quantization of {operand}");
    Ok(())
}

/// For an op that upstream dequantizes (`StablehloLegalizeQuantizedOpToQDQ.cpp`). Where the operands at `positions` have
/// the result's one scale, that changes nothing, and the stored integers are moved.
pub(super) fn requantizing(op: &mut Prepare, positions: std::ops::Range<usize>, inner: PrepareFn) -> Result<Step> {
    check_compatible(op, positions.clone())?;
    let result = op.result_element(0)?;
    let differs = |position| op.operand(position).is_ok_and(|operand| *operand.element() != result);
    if result.quant.as_ref().is_some_and(|quant| !quant.is_per_tensor()) || positions.into_iter().any(differs) {
        return via_float(op, inner);
    }
    inner(op)
}
