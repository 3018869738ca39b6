//! Ops that carry a module of their own.

use std::sync::Arc;

use kernels::reused::Reused;

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::import::{bytecode, mlir};
use crate::ir::{Attribute, Type};
use crate::ops::common::control::{self, Body, check_types};
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tf.XlaCallModule", xla_call_module)
        .reads(&["dim_args_spec", "module", "platforms"])
        .harmless(MODULE_HINTS),
    OpDef::general("tf._XlaHostComputeMlir", |op| control::call(op, embedded(op, "host_mlir_module", "host_func")?))
        .reads(&["host_mlir_module"])
        .harmless(&["manual_sharding", "recv_key", "send_key"]),
];

const MODULE_HINTS: &[&str] =
    &["Sout", "disabled_checks", "function_list", "has_token_input_output", "use_shardy_partitioner", "version"];

/// The function called `entry` in the module, of bytecode or text, that `attribute` holds.
fn embedded(op: &Prepare, attribute: &str, entry: &str) -> Result<Body> {
    let bytes: &[u8] = op.attr(attribute)?;
    let name = format!("{} (`{attribute}`)", op.module().place(&op.ir().location));
    let module = if bytes.starts_with(bytecode::MAGIC) {
        bytecode::read(&name, bytes)?
    } else {
        mlir::parse_module(
            &name,
            str::from_utf8(bytes).map_err(|_| invalid!("`{attribute}` is neither bytecode nor text"))?,
        )?
    };
    let index = module.find(entry).ok_or_else(|| invalid!("the module in `{attribute}` has no @{entry}"))?;
    Ok(Body::embedded(op, &Arc::new(module), index))
}

/// An argument that a serialized module takes before the op's operands.
enum Leading {
    Fixed(Value),
    Size { operand: usize, axis: usize, dtype: DType },
}

fn xla_call_module(op: &mut Prepare) -> Result<Step> {
    if op.attr_or("module", &[][..] as &[u8])?.is_empty() {
        let names = ["_entry_function", "_stablehlo_entry_function", "_original_entry_function"];
        let name = names.into_iter().find(|name| op.ir().attributes.get(name).is_some());
        let name = name.ok_or_else(|| invalid!("`module` is empty, and there is no `_entry_function`"))?;
        return control::call(op, Body::named_by(op, name)?);
    }
    let body = embedded(op, "module", "main")?;
    let leading = leading_arguments(op, &body.inputs)?;
    check_types(op, "the arguments of @main", &op.operand_types(), &body.inputs[leading.len()..])?;
    let tokens = body.results.iter().take_while(|ty| **ty == Type::Token).count();
    check_types(op, "the results of @main", &body.results[tokens..], &op.declared)?;
    Ok(Step::general(move |context, operands| {
        let supplied = leading.iter().map(|argument| match *argument {
            Leading::Fixed(ref value) => Ok(value.clone()),
            Leading::Size { operand, axis, dtype } => {
                let size = operands.get(operand).and_then(|value| value.as_tensor()?.shape().get(axis));
                let size = size.ok_or_else(|| {
                    invalid!("dim_args_spec names axis {axis} of operand {operand}, which is not there")
                })?;
                context.scalar(dtype, *size)
            }
        });
        let arguments = supplied.chain(operands.iter().cloned().map(Ok)).collect::<Result<Reused<_>>>()?;
        let results = body.run(context, &arguments)?;
        context.recycle(arguments);
        Ok(results.into_iter().skip(tokens))
    }))
}

/// The position of the platform if there are several, the sizes that `dim_args_spec` names, and tokens.
fn leading_arguments(op: &Prepare, inputs: &[Type]) -> Result<Vec<Leading>> {
    let (platforms, sizes): (&[Attribute], &[Attribute]) =
        (op.attr_or("platforms", &[][..])?, op.attr_or("dim_args_spec", &[][..])?);
    let mut sizes = sizes.iter();
    let mut needs_platform = platforms.len() > 1;
    let mut leading = Vec::new();
    for ty in inputs {
        let dtype = ty.element().map_or(DType::I32, |element| element.dtype);
        leading.push(if *ty == Type::Token {
            Leading::Fixed(Value::Token)
        } else if std::mem::take(&mut needs_platform) {
            let cpu =
                platforms.iter().position(|name| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case("CPU")));
            Leading::Fixed(
                Tensor::scalar(dtype, cpu.ok_or_else(|| unsupported!("`platforms` does not include CPU"))?).into(),
            )
        } else if let Some(size) = sizes.next() {
            let numbers = size.as_str().and_then(|text| text.split_once('.'));
            let numbers = numbers.and_then(|(operand, axis)| operand.parse().ok().zip(axis.parse().ok()));
            let (operand, axis) =
                numbers.ok_or_else(|| invalid!("expected dim_args_spec to hold strings such as \"0.1\""))?;
            Leading::Size { operand, axis, dtype }
        } else {
            break;
        });
    }
    ensure!(!needs_platform && sizes.len() == 0, "@main takes too few arguments for `platforms` and `dim_args_spec`");
    Ok(leading)
}
