//! The shape dialect on tensors of extents. A witness is an `i1`, and a constraint that does not hold ends the run.

use kernels::strided::broadcast_shape;

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{OpDef, Prepare, Step, check_axes};
use crate::ir::Type;
use crate::ops::common::control::{self, Body};
use crate::ops::common::movement::shape::{integers, measure, shape, unchanged};
use crate::tensor::Spec;
use crate::{DType, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("shape.add", |op| arithmetic(op, i64::wrapping_add)),
    OpDef::new("shape.any", |op| extents(op, &op.shape_operand(0, "the shape")?)),
    OpDef::general("shape.assuming", assuming),
    OpDef::new("shape.assuming_all", |op| truth(op, true)),
    OpDef::terminator("shape.assuming_yield"),
    OpDef::new("shape.broadcast", |op| extents(op, &broadcast(op)?)).harmless(&["error"]),
    OpDef::new("shape.const_shape", |op| extents(op, &op.attr::<Vec<usize>>("shape")?)).reads(&["shape"]),
    OpDef::new("shape.const_size", |op| size(op, op.attr("value")?)).reads(&["value"]),
    OpDef::new("shape.const_witness", |op| witness(op, op.attr("passing")?, "the witness is false".into()))
        .reads(&["passing"]),
    OpDef::new("shape.cstr_broadcastable", |op| constraint(op, |shapes| common(shapes).is_some(), "do not broadcast")),
    OpDef::new("shape.cstr_eq", |op| constraint(op, are_equal, "differ")),
    OpDef::new("shape.cstr_require", require).reads(&["msg"]),
    OpDef::new("shape.dim", dim),
    OpDef::new("shape.get_extent", |op| extent(op, &op.shape_operand(0, "the shape")?)),
    OpDef::new("shape.index_to_size", unchanged),
    OpDef::new("shape.is_broadcastable", |op| truth(op, common(&shapes(op)?).is_some())),
    OpDef::new("shape.mul", |op| arithmetic(op, i64::wrapping_mul)),
    OpDef::new("shape.num_elements", num_elements),
    OpDef::new("shape.rank", |op| measure(op, Spec::len)),
    OpDef::new("shape.shape_eq", |op| truth(op, are_equal(&shapes(op)?))),
    OpDef::new("shape.shape_of", |op| check_extent_tensor(op).and_then(|()| shape(op))),
    OpDef::new("shape.size_to_index", unchanged),
    OpDef::new("shape.to_extent_tensor", unchanged),
    OpDef::new("cf.assert", require).reads(&["msg"]),
];

fn check_extent_tensor(op: &Prepare) -> Result<()> {
    match op.result_type(0)? {
        ty @ Type::Opaque(_) => Err(unsupported!("{ty} is not supported, only tensors of `index`")),
        _ => Ok(()),
    }
}

fn extents(op: &mut Prepare, shape: &[usize]) -> Result<Step> {
    check_extent_tensor(op)?;
    integers(op, &[shape.len()], shape).map(Step::constant)
}

fn size(op: &mut Prepare, size: usize) -> Result<Step> {
    integers(op, &[], &[size]).map(Step::constant)
}

fn truth(op: &mut Prepare, holds: bool) -> Result<Step> {
    op.result_like(&Spec::new([], DType::Bool))?;
    Ok(Step::constant(Tensor::scalar(DType::Bool, holds)))
}

fn shapes(op: &Prepare) -> Result<Vec<Vec<usize>>> {
    (0..op.operand_count()).map(|position| op.shape_operand(position, "a shape")).collect()
}

fn common(shapes: &[Vec<usize>]) -> Option<Vec<usize>> {
    shapes.iter().try_fold(Vec::new(), |common, shape| broadcast_shape(&common, shape))
}

fn are_equal(shapes: &[Vec<usize>]) -> bool {
    shapes.iter().all(|shape| *shape == shapes[0])
}

fn broadcast(op: &Prepare) -> Result<Vec<usize>> {
    let shapes = shapes(op)?;
    common(&shapes).ok_or_else(|| invalid!("the shapes {shapes:?} do not broadcast"))
}

/// The size of the axis that the second operand names.
fn extent(op: &mut Prepare, shape: &[usize]) -> Result<Step> {
    let axis = op.int_value(1)?;
    let axis = usize::try_from(axis).map_err(|_| invalid!("the axis {axis} is negative"))?;
    check_axes("the axis", &[axis], shape.len())?;
    size(op, shape[axis])
}

pub(super) fn dim(op: &mut Prepare) -> Result<Step> {
    let [operand, _] = op.operands()?;
    extent(op, operand.shape())
}

fn num_elements(op: &mut Prepare) -> Result<Step> {
    let shape = op.shape_operand(0, "the shape")?;
    size(op, shape.into_iter().fold(1, usize::saturating_mul))
}

fn arithmetic(op: &mut Prepare, function: fn(i64, i64) -> i64) -> Result<Step> {
    let scalar = Spec::new([], DType::I64);
    let [lhs, rhs] = op.operands()?;
    ensure!(lhs == scalar && rhs == scalar, "expected two sizes, found {lhs} and {rhs}");
    op.result_like(&scalar)?;
    Ok(Step::binary(move |lhs, rhs, result| result.set(0, function(lhs.get(0).to_i64(), rhs.get(0).to_i64()))))
}

/// One that does not hold fails only when it runs, since it may stand in a branch that is never taken.
fn witness(op: &mut Prepare, holds: bool, message: String) -> Result<Step> {
    let step = truth(op, true)?;
    Ok(if holds { step } else { Step::general(move |_, _| Err::<[_; 0], _>(invalid!("{message}"))) })
}

fn constraint(op: &mut Prepare, holds: fn(&[Vec<usize>]) -> bool, failure: &str) -> Result<Step> {
    let shapes = shapes(op)?;
    witness(op, holds(&shapes), format!("the shapes {shapes:?} {failure}"))
}

/// `cf.assert` gives no witness.
fn require(op: &mut Prepare) -> Result<Step> {
    let [holds] = op.operands()?;
    ensure!(holds == Spec::new([], DType::Bool), "expected an i1, found {holds}");
    let witnesses = op.result_count().min(1);
    let message = op.attr::<&str>("msg")?.to_owned();
    Ok(Step::general(move |_, operands| {
        ensure!(control::is_true(operands[0].tensor()?), "{message}");
        Ok(operands[..witnesses].first().cloned())
    }))
}

fn assuming(op: &mut Prepare) -> Result<Step> {
    op.check_operand_count(1)?;
    let body = Body::region(op, 0)?;
    body.check_results(op, &op.declared)?;
    Ok(Step::general(move |context, _| body.run(context, &[])))
}
