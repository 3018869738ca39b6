//! `custom_call`, whose targets are the rows called `custom_call.<target>`, and annotations that change no value.

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ir::{Attributes, Type};
use crate::ops::common::control::{self, Body, check_types, pass_on};
use crate::ops::stablehlo::body::called_computation;
use crate::ops::{self, stub};
use crate::{DType, Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("stablehlo.custom_call", custom_call).reads(&["call_target_name"]).checks_attributes(),
    OpDef::general("custom_call.annotate_device_placement", pass_on),
    OpDef::general("custom_call.LayoutConstraint", pass_on),
    OpDef::general("custom_call.mark_tensor", pass_on),
    OpDef::general("custom_call.MoveToDevice", pass_on),
    OpDef::general("custom_call.MoveToHost", pass_on),
    OpDef::new("custom_call.shape_assertion", shape_assertion).reads(&["error_message"]),
    OpDef::general("custom_call.Sharding", pass_on),
    OpDef::general("custom_call.SPMDFullToShardShape", whole_shard),
    OpDef::general("custom_call.SPMDShardToFullShape", whole_shard),
    OpDef::general("custom_call.stablehlo.composite", composite).reads(&["called_computations"]),
    OpDef::general("custom_call.stablehlo.shape_refinement_operand_wrapper", operand_wrapper),
    OpDef::general("custom_call.tf.call_tf_function", call_tf_function),
    OpDef::general("custom_call.xla.sdy.FuncResultSharding", pass_on),
    OpDef::general("custom_call.xla_ffi_partitioned_python_cpu_callback", callback),
    OpDef::general("custom_call.xla_ffi_python_cpu_callback", callback),
    OpDef::general("custom_call.xla_ffi_python_gpu_callback", callback),
];

fn custom_call(op: &mut Prepare) -> Result<Step> {
    let target: &str = op.attr("call_target_name")?;
    if stub::is_asked(op, target) {
        return stub::instead(op, target);
    }
    let row = ops::find(&format!("custom_call.{target}"));
    let row = row.ok_or_else(|| unsupported!("goldbit cannot evaluate the target @{target} (see --stub)"))?;
    op.def = row;
    op.check_attributes(&[])?;
    if !row.general {
        op.require_known_operands()?;
    }
    (row.prepare)(op).map_err(|error| error.about(format_args!("@{target}")))
}

/// Fails if the first operand is false, with the others in place of `{0}`, `{1}` and so on in the message.
fn shape_assertion(op: &mut Prepare) -> Result<Step> {
    let operands = op.all_operands()?;
    let fits = operands.first().is_some_and(|holds| holds.dtype() == DType::Bool);
    ensure!(fits && operands.iter().all(|operand| operand.len() == 1), "expected an i1, and then any other scalars");
    let message = op.attr_or("error_message", "the assertion does not hold")?.to_owned();
    Ok(Step::kernel(move |inputs, _| {
        if inputs[0].bytes() != [0] {
            return Ok(());
        }
        let fill = |text: String, position: usize| {
            text.replace(&format!("{{{}}}", position - 1), &inputs[position].get(0).show(inputs[position].dtype()))
        };
        Err(invalid!("{}", (1..inputs.len()).fold(message.clone(), fill)))
    }))
}

/// A call into Python that gives nothing back, as `jax.debug.print` makes. The function is not in the program, so
/// its operands only leave the program, as those of an `outfeed` do.
fn callback(op: &mut Prepare) -> Result<Step> {
    if op.declared.iter().any(|ty| *ty != Type::Token) {
        return Err(unsupported!("its results come from a Python function that is not in the program (see --stub)"));
    }
    let tokens = op.result_count();
    Ok(Step::general(move |context, operands| {
        context.send_out("callback", operands.iter().filter(|value| !matches!(value, Value::Token)));
        Ok(std::iter::repeat_n(Value::Token, tokens))
    }))
}

/// With one device, a shard is the whole tensor.
fn whole_shard(op: &mut Prepare) -> Result<Step> {
    pass_on(op).map_err(|_| unsupported!("sharding over several devices is not supported"))
}

/// The second operand only tells a pass the shape.
fn operand_wrapper(op: &mut Prepare) -> Result<Step> {
    op.check_arity(2, 1)?;
    check_types(op, "the results", &op.declared, &op.operand_types()[..1])?;
    Ok(Step::forward([0]))
}

/// The form that composites had before they were an op.
fn composite(op: &mut Prepare) -> Result<Step> {
    control::call(op, Body::function(op, called_computation(op)?)?)
}

fn call_tf_function(op: &mut Prepare) -> Result<Step> {
    let config: &Attributes = op.attr("tf.backend_config")?;
    match config.optional("called_func")? {
        Some(name) if !config.or("has_token_input_output", false)? => control::call(op, Body::function(op, name)?),
        _ => Err(unsupported!("only a `called_func` without tokens is supported")),
    }
}
