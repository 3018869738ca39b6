//! The steps of calls, branches and loops.

use super::{Body, check_types};
use crate::error::ensure;
use crate::eval::Context;
use crate::eval::op::{Control, Prepare, Step};
use crate::ir::Part;
use crate::{DType, Result, Tensor, Value};

/// Each result is the operand at its position, of whatever kind.
pub(in crate::ops) fn pass_on(op: &mut Prepare) -> Result<Step> {
    if !op.ir().operands.is_empty() {
        check_types(op, "the results", &op.declared, &op.operand_types())?;
    }
    // Passing known shapes on lets the ops that follow be prepared before the run.
    if op.operands.iter().all(|operand| operand.spec().is_some()) {
        for operand in op.all_operands()? {
            op.result_like(&operand)?;
        }
    }
    Ok(Step::forward(0..op.operand_count()))
}

/// Runs `body` on all the operands.
pub(in crate::ops) fn call(op: &Prepare, body: Body) -> Result<Step> {
    body.check_inputs(op, &op.operand_types())?;
    body.check_results(op, &op.declared)?;
    Ok(Step::control(Control::Call(body.target.clone()), move |context, values| context.run(&body.target, values)))
}

/// Runs `then` if the first operand is true, or else `otherwise`, on the other operands.
pub(in crate::ops) fn if_else(op: &Prepare, then: Body, otherwise: Body) -> Result<Step> {
    branch(op, vec![then, otherwise], |condition, _| {
        Ok(if is_true(condition.tensor()?) { (0, Part::Then) } else { (1, Part::Else) })
    })
}

/// Runs `then`, which takes and gives nothing, if the only operand is true.
pub(in crate::ops) fn if_only(then: Body) -> Step {
    Step::general(move |context, operands| {
        context.enter(Part::Then);
        if is_true(operands[0].tensor()?) {
            then.run(context, &[])?;
        }
        Ok([])
    })
}

/// Runs the branch that the first operand counts to, or the last if there is none, on the other operands.
pub(in crate::ops) fn case(op: &Prepare, branches: Vec<Body>) -> Result<Step> {
    branch(op, branches, |index, last| {
        let index = index.tensor()?;
        ensure!(
            index.len() == 1 && index.dtype().is_integer(),
            "expected one integer as the index, found {}",
            index.spec()
        );
        let chosen = index.get(0).to_i64().try_into().unwrap_or(usize::MAX).min(last);
        Ok((chosen, Part::Branch(chosen)))
    })
}

/// From the first operand and the index of the last branch, the index of the branch to run and its name in paths.
type Choose = fn(&Value, usize) -> Result<(usize, Part)>;

fn branch(op: &Prepare, branches: Vec<Body>, choose: Choose) -> Result<Step> {
    ensure!(op.operand_count() > 0, "expected an operand that chooses the branch");
    ensure!(!branches.is_empty(), "expected at least one branch");
    let passed = op.operand_types();
    for branch in &branches {
        branch.check_inputs(op, &passed[1..])?;
        branch.check_results(op, &op.declared)?;
    }
    let flow = Control::Branch(branches.iter().map(|branch| branch.target.clone()).collect());
    Ok(Step::control(flow, move |context, values| {
        let (chosen, part) = choose(&values[0], branches.len() - 1)?;
        context.recycle([values.remove(0)]);
        context.enter(part);
        context.run(&branches[chosen].target, values)
    }))
}

/// Runs `body` on the operands, and again on its results, for as long as `condition` holds of them.
/// A condition may yield more values after its first, and these then take the place of the ones that it was given.
pub(in crate::ops) fn repeat(op: &Prepare, condition: Body, body: Body) -> Result<Step> {
    let carried = op.operand_types();
    condition.check_inputs(op, &carried)?;
    body.check_inputs(op, &carried)?;
    body.check_results(op, &condition.inputs)?;
    body.check_results(op, &op.declared)?;
    let yielded = condition.results.len();
    ensure!(yielded == 1 || yielded == carried.len() + 1, "expected one result of the condition, found {yielded}");
    let flow = Control::Loop { condition: condition.target.clone(), body: body.target.clone() };
    let iterate = move |context: &mut Context, values: &mut Vec<Value>, verdict: &mut Vec<Value>| {
        let mut iterations = 0;
        loop {
            context.enter(Part::Cond(Some(iterations)));
            verdict.extend_from_slice(values);
            context.run(&condition.target, verdict)?;
            ensure!(verdict.len() == yielded, "the condition gave {} values, expected {yielded}", verdict.len());
            if yielded > 1 {
                context.recycle(values.drain(..));
                values.extend(verdict.drain(1..));
            }
            let goes_on = is_true(verdict[0].tensor()?);
            context.recycle(verdict.drain(..));
            if !goes_on {
                return Ok(());
            }
            context.enter(Part::Body(Some(iterations)));
            iterations += 1;
            context.check_iterations(iterations)?;
            context.run(&body.target, values)?;
        }
    };
    Ok(Step::control(flow, move |context, values| {
        context.with_spare_values(|context, verdict| iterate(context, values, verdict))
    }))
}

/// A scalar is true unless it is zero or the empty string, and any other tensor unless it is empty.
/// One `i1` counts as a scalar whatever its rank, as in LiteRT.
pub(in crate::ops) fn is_true(tensor: &Tensor) -> bool {
    let is_scalar = tensor.shape().is_empty() || (tensor.len() == 1 && tensor.dtype() == DType::Bool);
    if is_scalar { tensor.get(0).parts() != (0.0, 0.0) } else { tensor.len() > 0 }
}

/// The step of an op whose only result is `body` of its operands, of whatever kind.
pub(in crate::ops) fn pure(
    op: &Prepare,
    operands: usize,
    body: impl Fn(&[Value]) -> Result<Value> + Send + Sync + 'static,
) -> Result<Step> {
    one_result(op, operands, move |_, operands| body(operands))
}

/// [`pure`] for a body that needs the session's buffers, or that takes an operand.
pub(in crate::ops) fn one_result(
    op: &Prepare,
    operands: usize,
    body: impl Fn(&mut Context, &mut [Value]) -> Result<Value> + Send + Sync + 'static,
) -> Result<Step> {
    op.check_arity(operands, 1)?;
    Ok(Step::consuming(move |context, operands| Ok([body(context, operands)?])))
}
