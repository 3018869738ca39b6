//! The branches and loops of the scf dialect.

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{OpDef, Prepare, Step, Unimplemented};
use crate::ir::{Part, Type};
use crate::ops::common::control::{self, Body, check_types};
use crate::{DType, Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::terminator("scf.condition"),
    OpDef::general("scf.execute_region", |op| control::call(op, Body::region(op, 0)?)).harmless(&["no_inline"]),
    OpDef::general("scf.for", for_loop)
        .unimplemented(&[Unimplemented { name: "unsignedCmp", is_default: |value| value.as_bool() == Some(false) }]),
    OpDef::general("scf.if", if_else),
    OpDef::general("scf.index_switch", index_switch).reads(&["cases"]),
    OpDef::general("scf.while", while_loop).loops(),
    OpDef::terminator("scf.yield"),
];

fn if_else(op: &mut Prepare) -> Result<Step> {
    check_types(op, "the operands", &op.operand_types(), &[Type::Scalar(DType::Bool.into())])?;
    let then = Body::region(op, 0)?;
    if op.region(1).is_ok() {
        return control::if_else(op, then, Body::region(op, 1)?);
    }
    ensure!(op.result_count() == 0 && then.results.is_empty(), "expected an `else`, since there are results");
    Ok(control::if_only(then))
}

fn integer(value: &Value) -> Result<i64> {
    let tensor = value.tensor()?;
    ensure!(tensor.shape().is_empty() && tensor.dtype().is_integer(), "expected an integer, found {value}");
    Ok(tensor.get(0).to_i64())
}

/// The first region is the default.
fn index_switch(op: &mut Prepare) -> Result<Step> {
    op.check_operand_count(1)?;
    let cases: Vec<i64> = op.attr("cases")?;
    let branches = Body::regions(op)?;
    ensure!(branches.len() == cases.len() + 1, "expected {} regions, found {}", cases.len() + 1, branches.len());
    for branch in &branches {
        branch.check_results(op, &op.declared)?;
    }
    Ok(Step::general(move |context, operands| {
        let index = integer(&operands[0])?;
        let chosen = cases.iter().position(|&case| case == index).map_or(0, |case| case + 1);
        context.enter(Part::Branch(chosen));
        branches[chosen].run(context, &[])
    }))
}

fn for_loop(op: &mut Prepare) -> Result<Step> {
    let types = op.operand_types();
    ensure!(types.len() >= 3, "expected a start, an end and a step");
    let body = Body::region(op, 0)?;
    body.check_inputs(op, &[&types[..1], &types[3..]].concat())?;
    body.check_results(op, &types[3..])?;
    body.check_results(op, &op.declared)?;
    Ok(loop_step(move |context, values| {
        let step = integer(&values[2])?;
        ensure!(step > 0, "expected a positive step, found {step}");
        let counts = (integer(&values[0])?..integer(&values[1])?).step_by(step as usize);
        let dtype = values[0].tensor()?.dtype();
        context.recycle(values.drain(..3));
        for (iteration, count) in (0..).zip(counts) {
            context.check_iterations(iteration + 1)?;
            context.enter(Part::Body(Some(iteration)));
            values.insert(0, context.scalar(dtype, count)?);
            context.run(&body.target, values)?;
        }
        Ok(())
    }))
}

/// The step of a loop that replaces its operands by its results.
fn loop_step(iterate: impl Fn(&mut Context, &mut Vec<Value>) -> Result<()> + Send + Sync + 'static) -> Step {
    Step::consuming(move |context, operands| {
        context.collect_values(|context, values| {
            values.extend(operands.iter_mut().map(std::mem::take));
            iterate(context, values)
        })
    })
}

/// The first region yields the condition, and then the values for the second region or for the results.
fn while_loop(op: &mut Prepare) -> Result<Step> {
    let before = Body::region(op, 0)?;
    let after = Body::region(op, 1)?;
    let (_, passed) = before.results.split_first().ok_or_else(|| invalid!("the first region yields no condition"))?;
    before.check_inputs(op, &op.operand_types())?;
    before.check_results(op, &[&[Type::Scalar(DType::Bool.into())], &op.declared[..]].concat())?;
    after.check_inputs(op, passed)?;
    after.check_results(op, &before.inputs)?;
    Ok(loop_step(move |context, values| {
        let mut iterations = 0;
        loop {
            context.enter(Part::Cond(Some(iterations)));
            context.run(&before.target, values)?;
            let goes_on = control::is_true(values[0].tensor()?);
            context.recycle([values.remove(0)]);
            if !goes_on {
                return Ok(());
            }
            context.enter(Part::Body(Some(iterations)));
            iterations += 1;
            context.check_iterations(iterations)?;
            context.run(&after.target, values)?;
        }
    }))
}
