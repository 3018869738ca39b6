//! Ops that stop a run when a value is not as it should be.

use crate::error::ensure;
use crate::ops::{OpDef, Prepare, Step};
use crate::{DType, Error, ErrorKind, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[OpDef::new("tf.Assert", assert), OpDef::new("tf.CheckNumerics", check_numerics)];

fn assert(op: &mut Prepare) -> Result<Step> {
    let (condition, _) = (op.operand(0)?, op.all_operands()?);
    ensure!(condition.len() == 1 && condition.dtype() == DType::Bool, "expected one i1, found {condition}");
    let summarize = usize::try_from(op.attr_or("summarize", 3i64)?).unwrap_or(usize::MAX);
    Ok(Step::kernel(move |inputs, _| {
        if inputs[0].bytes() != [0] {
            return Ok(());
        }
        let summary = |tensor: &Tensor| {
            let shown: Vec<_> = tensor.values().take(summarize).map(|value| value.show(tensor.dtype())).collect();
            format!(" [{}{}]", shown.join(" "), if tensor.len() > summarize { "…" } else { "" })
        };
        let data: String = (1..inputs.len()).map(|position| summary(&inputs[position])).collect();
        Err(Error::new(ErrorKind::Mismatch, format_args!("assertion failed:{data}")))
    }))
}

fn check_numerics(op: &mut Prepare) -> Result<Step> {
    let [input] = op.operands()?;
    ensure!(input.dtype().is_float(), "expected floats, found {input}");
    let message = op.attr::<&str>("message")?.to_owned();
    op.result_like(&input)?;
    Ok(Step::kernel(move |inputs, outputs| {
        if let Some(position) = inputs[0].values().position(|value| !value.to_f64().is_finite()) {
            let found = inputs[0].get(position).show(input.dtype());
            return Err(Error::new(ErrorKind::Mismatch, format_args!("{message}: element {position} is {found}")));
        }
        outputs[0].bytes_mut().copy_from_slice(inputs[0].bytes());
        Ok(())
    }))
}
