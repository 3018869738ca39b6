//! Branches, loops, and the ops that wrap a region.

use std::collections::HashSet;

use crate::error::ensure;
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ops::common::control::{Body, call, if_else, if_only, repeat};
use crate::{DType, Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tfl.call_once", call_once).reads(&["session_init_function"]),
    OpDef::general("tfl.control_node", control_node),
    OpDef::general("tfl.custom_tf", |op| call(op, Body::region(op, 0)?)).checks_attributes(),
    OpDef::general("tfl.if", branch),
    // Every region computes the same, each for another device.
    OpDef::general("tfl.poly_call", |op| call(op, Body::region(op, 0)?)),
    OpDef::general("tfl.while", |op| repeat(op, Body::region(op, 0)?, Body::region(op, 1)?))
        .harmless(&["is_stateless"])
        .loops(),
    OpDef::terminator("tfl.yield"),
];

fn branch(op: &mut Prepare) -> Result<Step> {
    let types = op.operand_types();
    let is_boolean = matches!(&types[..], [ty] if ty.element().is_some_and(|element| element.dtype == DType::Bool));
    ensure!(is_boolean, "expected one operand, a tensor of i1");
    let then = Body::region(op, 0)?;
    if op.region(1).is_ok() || op.result_count() > 0 {
        return if_else(op, then, Body::region(op, 1)?);
    }
    then.check_inputs(op, &[])?;
    then.check_results(op, &[])?;
    Ok(if_only(then))
}

/// Ops run in the order written, which satisfies every control edge.
fn control_node(op: &mut Prepare) -> Result<Step> {
    let body = Body::region(op, 0)?;
    ensure!(op.result_count() > 0, "expected a control edge as the last result");
    body.check_inputs(op, &[])?;
    body.check_results(op, &op.declared[..op.result_count() - 1])?;
    Ok(Step::general(move |context, _| {
        let mut results = body.run(context, &[])?;
        results.push(Value::None);
        Ok(results)
    }))
}

/// The initializers that a session has run.
#[derive(Default)]
struct Initialized(HashSet<String>);

fn call_once(op: &mut Prepare) -> Result<Step> {
    op.check_arity(0, 0)?;
    let name = op.attr::<&str>("session_init_function")?.to_owned();
    let body = Body::function(op, &name)?;
    body.check_inputs(op, &[])?;
    body.check_results(op, &[])?;
    Ok(Step::general(move |context, _| {
        if !context.state::<Initialized>().0.contains(&name) {
            body.run(context, &[])?;
            context.state::<Initialized>().0.insert(name.clone());
        }
        Ok(Vec::new())
    }))
}
