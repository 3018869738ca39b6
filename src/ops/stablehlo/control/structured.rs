//! Calls, branches, loops and tuples.

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ir::Type;
use crate::ops::common::control::{self, Body, check_types};
use crate::tensor::Spec;
use crate::{DType, Result, Value};

pub(super) const OPS: &[OpDef] =
    &[
        OpDef::terminator("func.return"),
        OpDef::terminator("stablehlo.return"),
        OpDef::general("func.call", |op| control::call(op, Body::named_by(op, "callee")?))
            .reads(&["callee"])
            .harmless(&["arg_attrs", "no_inline", "res_attrs"]),
        OpDef::general("builtin.unrealized_conversion_cast", unrealized_cast),
        OpDef::general("stablehlo.async_done", |op| op.check_arity(1, 1).map(|()| Step::forward([0]))),
        OpDef::general("stablehlo.async_start", async_start).harmless(&["called_computation", "execution_thread"]),
        OpDef::general("stablehlo.case", case),
        OpDef::general("stablehlo.composite", composite)
            .reads(&["decomposition", "name"])
            .harmless(&["composite_attributes", "version"]),
        OpDef::general("stablehlo.get_tuple_element", get_tuple_element).reads(&["index"]),
        OpDef::general("stablehlo.if", if_else),
        OpDef::general("stablehlo.optimization_barrier", control::pass_on),
        OpDef::general("stablehlo.tuple", tuple),
        OpDef::general("stablehlo.while", repeat).loops(),
    ];

fn scalar(dtype: DType) -> [Type; 1] {
    [(&Spec::new([], dtype)).into()]
}

fn two_regions(op: &Prepare) -> Result<[Body; 2]> {
    Body::regions(op)?.try_into().map_err(|_| invalid!("expected 2 regions, found {}", op.ir().regions.len()))
}

fn if_else(op: &mut Prepare) -> Result<Step> {
    check_types(op, "the operands", &op.operand_types(), &scalar(DType::Bool))?;
    let [true_branch, false_branch] = two_regions(op)?;
    control::if_else(op, true_branch, false_branch)
}

fn case(op: &mut Prepare) -> Result<Step> {
    check_types(op, "the operands", &op.operand_types(), &scalar(DType::I32))?;
    control::case(op, Body::regions(op)?)
}

fn repeat(op: &mut Prepare) -> Result<Step> {
    let [cond, body] = two_regions(op)?;
    cond.check_results(op, &scalar(DType::Bool))?;
    control::repeat(op, cond, body)
}

fn composite(op: &mut Prepare) -> Result<Step> {
    let name: &str = op.attr("name")?;
    let is_namespaced = name.contains('.') && name.split('.').all(|part| !part.is_empty());
    ensure!(is_namespaced, "expected a name with a namespace, such as \"my.op\", found {name:?}");
    control::call(op, Body::named_by(op, "decomposition")?)
}

/// The body runs at once, and its result stands for the future.
fn async_start(op: &mut Prepare) -> Result<Step> {
    let body = Body::region(op, 0)?;
    let ops = op.region(0)?.ops.len();
    ensure!(ops == 2, "expected one op and a return in the body, found {ops} ops");
    // The body takes the operands as arguments, or else uses them directly.
    let passed = if body.inputs.is_empty() { 0 } else { op.operand_count() };
    body.check_inputs(op, &op.operand_types()[..passed])?;
    Ok(Step::general(move |context, operands| body.run(context, &operands[..passed])))
}

fn tuple(op: &mut Prepare) -> Result<Step> {
    check_types(op, "the results", &op.declared, &[Type::Tuple(op.operand_types())])?;
    Ok(Step::general(|context, operands| Ok([context.tuple(operands)])))
}

fn get_tuple_element(op: &mut Prepare) -> Result<Step> {
    let index: usize = op.attr("index")?;
    let [Type::Tuple(items)] = &op.operand_types()[..] else { return Err(invalid!("expected one operand, a tuple")) };
    ensure!(index < items.len(), "index {index} is out of range for a tuple of {}", items.len());
    check_types(op, "the results", &op.declared, &items[index..=index])?;
    Ok(Step::general(move |_, operands| match &operands[0] {
        Value::Tuple(items) if index < items.len() => Ok([items[index].clone()]),
        other => Err(invalid!("expected a tuple of more than {index}, found {other}")),
    }))
}

/// A cast between any two types is valid, but means something only to the pass that is to remove it.
fn unrealized_cast(op: &mut Prepare) -> Result<Step> {
    control::pass_on(op).map_err(|error| unsupported!("{}", error.message()))
}
