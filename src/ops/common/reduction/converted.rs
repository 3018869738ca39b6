//! Ops that compute in other element types than those of their operands.

use crate::error::{ensure, invalid};
use crate::ir::{Attribute, Attributes};
use crate::ops::{Prepare, PrepareFn, Prepared, Step};
use crate::tensor::{Element, Spec};
use crate::{DType, Result, Tensor, Value};

/// The conversion from `from` to `to`; none if they are the same.
pub(in crate::ops) fn conversion(op: &Prepare, from: &Spec, to: &Element) -> Result<Option<Prepared>> {
    let name = if to.quant.is_some() { "stablehlo.uniform_quantize" } else { "stablehlo.convert" };
    let convert = || op.nested(name, &[from.into()], std::slice::from_ref(to), Attributes::default());
    (from.element() != to).then(convert).transpose()
}

/// The type in which an op makes its first result, before that is converted to the declared one.
#[derive(Clone, Copy)]
pub(in crate::ops) enum Wide {
    Rounded(DType),
    Truncated(DType),
}

/// Prepares `inner` on operands of which some are converted to other elements.
pub(in crate::ops) fn converted(
    op: &mut Prepare,
    inner: PrepareFn,
    targets: &[(usize, Element)],
    wide: Option<Wide>,
) -> Result<Step> {
    let (mut operands, mut declared, mut conversions) = (op.operands.clone(), op.declared.clone(), Vec::new());
    for (position, target) in targets {
        let from = op.operand(*position)?;
        if let Some(conversion) = conversion(op, &from, target)? {
            operands[*position] = (&from.with_element(target.clone())).into();
            conversions.push((*position, conversion));
        }
    }
    if let Some(Wide::Rounded(dtype) | Wide::Truncated(dtype)) = wide {
        declared[0] = op.result_type(0)?.with_element(dtype);
    }
    let prepared = op.reprepare(inner, operands, declared)?;
    for result in 0..op.result_count() {
        op.result(prepared.spec(result)?.shape())?;
    }
    let (made, element) = (prepared.spec(0)?, op.result_element(0)?);
    let narrow = if let Some(Wide::Truncated(_)) = wide {
        let attributes = Attributes::default().with("Truncate", Attribute::Bool(true));
        Some(op.nested("tf.Cast", &[(&made).into()], &[element], attributes)?)
    } else {
        conversion(op, &made, &element)?
    };
    let narrow = narrow.map(|narrow| (0, narrow));

    let convert = |mut values: Vec<Value>, conversions: &[(usize, Prepared)]| -> Result<Vec<Value>> {
        for (position, conversion) in conversions {
            values[*position] = conversion.apply_one(&[values[*position].tensor()?])?.into();
        }
        Ok(values)
    };
    if matches!(prepared.step, Step::General(_)) {
        return Ok(Step::general(move |context, operands| {
            convert(prepared.evaluate_in(context, &convert(operands.to_vec(), &conversions)?)?, narrow.as_slice())
        }));
    }
    Ok(Step::kernel(move |inputs, outputs: &mut [Tensor]| {
        let operands = (0..inputs.len()).map(|position| inputs.value(position).clone()).collect();
        let results = convert(prepared.evaluate(&convert(operands, &conversions)?)?, narrow.as_slice())?;
        for (output, result) in outputs.iter_mut().zip(results) {
            *output = result.tensor()?.reinterpret(output.spec().clone());
        }
        Ok(())
    }))
}

/// Prepares `inner` with f32 in the place of f16 and bf16, so that its result is rounded once.
pub(in crate::ops) fn halves_in_f32(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    let half = op.result_element(0)?.dtype;
    if !matches!(half, DType::F16 | DType::BF16) {
        return inner(op);
    }
    let mut targets = Vec::new();
    for (position, operand) in op.all_operands()?.iter().enumerate().filter(|(_, spec)| spec.dtype().is_float()) {
        ensure!(operand.dtype() == half, "expected elements {half} in operand {position}, found {operand}");
        targets.push((position, DType::F32.into()));
    }
    targets.first().ok_or_else(|| invalid!("expected an operand with elements {half}, as the result has"))?;
    converted(op, inner, &targets, Some(Wide::Rounded(DType::F32)))
}

/// [`halves_in_f32`] for bf16 alone, as TensorFlow's sums are.
pub(in crate::ops) fn bf16_in_f32(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    if op.result_element(0)?.dtype == DType::BF16 { halves_in_f32(op, inner) } else { inner(op) }
}
