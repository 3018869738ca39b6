//! The ops of the tensor dialect that build, read and change shapes.

use kernels::reused::Reused;
use kernels::strided::ravel;

use super::shape::dim;
use crate::error::{ensure, invalid};
use crate::eval::op::{Inputs, Numerics, OpDef, Prepare, Step, sizes};
use crate::ir::Attribute;
use crate::ops::common::movement::shape::{measure, reshape_to, unchanged};
use crate::tensor::Spec;
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tensor.cast", unchanged).numerics(Numerics::Moved),
    OpDef::new("tensor.collapse_shape", collapse_shape).reads(&["reassociation"]).numerics(Numerics::Moved),
    OpDef::new("tensor.dim", dim),
    OpDef::new("tensor.empty", empty),
    OpDef::new("tensor.expand_shape", expand_shape)
        .reads(&["static_output_shape"])
        .harmless(&["reassociation"])
        .numerics(Numerics::Moved),
    OpDef::new("tensor.extract", extract).numerics(Numerics::Moved),
    OpDef::new("tensor.from_elements", from_elements).numerics(Numerics::Picked),
    OpDef::new("tensor.insert", insert).numerics(Numerics::Picked),
    OpDef::new("tensor.rank", |op| measure(op, Spec::rank)),
    OpDef::new("tensor.reshape", |op| reshape_to(op, op.shape_operand(1, "the shape")?)).numerics(Numerics::Moved),
    OpDef::new("tensor.splat", splat).numerics(Numerics::Moved),
];

/// `dims`, with the operands from `first` on in place of its open sizes.
fn completed(op: &Prepare, dims: &[Option<usize>], first: usize) -> Result<Vec<usize>> {
    op.check_operand_count(first + dims.iter().filter(|dim| dim.is_none()).count())?;
    let given = (first..op.operand_count()).map(|position| op.int_value(position)).collect::<Result<Vec<_>>>()?;
    let mut given = sizes("the sizes", &given)?.into_iter();
    Ok(dims.iter().filter_map(|dim| dim.or_else(|| given.next())).collect())
}

fn declared_shape(op: &Prepare, first: usize) -> Result<Vec<usize>> {
    let ty = op.result_type(0)?;
    let dims = ty.as_tensor().and_then(|tensor| tensor.dims.as_ref());
    completed(op, dims.ok_or_else(|| invalid!("expected a ranked result, found {ty}"))?, first)
}

/// MLIR leaves the elements open. They are zeros here.
fn empty(op: &mut Prepare) -> Result<Step> {
    Tensor::zeros(op.result(declared_shape(op, 0)?)?).map(Step::constant)
}

fn splat(op: &mut Prepare) -> Result<Step> {
    let item = op.operand(0)?;
    ensure!(item.rank() == 0, "expected a scalar, found {item}");
    op.result_from(&item, declared_shape(op, 1)?)?;
    Ok(Step::unary(|item, result| result.fill(item.bytes())))
}

fn expand_shape(op: &mut Prepare) -> Result<Step> {
    let shape = match op.attr_opt::<Vec<i64>>("static_output_shape")? {
        Some(sizes) => completed(op, &sizes.into_iter().map(|size| size.try_into().ok()).collect::<Vec<_>>(), 1)?,
        None => declared_shape(op, 1)?,
    };
    reshape_to(op, shape)
}

fn collapse_shape(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let groups: &[Attribute] = op.attr("reassociation")?;
    let axes: Vec<usize> = op.attr("reassociation")?;
    ensure!(
        groups.is_empty() || axes.into_iter().eq(0..operand.rank()),
        "expected groups of the axes of {operand}, in order"
    );
    let mut rest = operand.shape().iter();
    let shape = groups.iter().map(|group| rest.by_ref().take(group.to_ints().map_or(0, |axes| axes.len())).product());
    reshape_to(op, shape.collect())
}

fn from_elements(op: &mut Prepare) -> Result<Step> {
    let result = op.result(op.result_spec(0)?.shape())?;
    op.check_operand_count(result.len())?;
    let scalar = result.with_shape([]);
    ensure!(op.all_operands()?.iter().all(|item| *item == scalar), "expected elements {}", result.element());
    Ok(Step::kernel(|inputs, outputs| {
        for position in 0..inputs.len() {
            outputs[0].put(position, inputs[position].bytes());
        }
        Ok(())
    }))
}

/// The operand at `position`, after which come the indices of one of its elements.
fn indexed(op: &Prepare, position: usize) -> Result<Spec> {
    let operand = op.operand(position)?;
    op.check_operand_count(position + 1 + operand.rank())?;
    let is_index = |index: &Spec| index.rank() == 0 && index.dtype().is_integer();
    ensure!(op.all_operands()?[position + 1..].iter().all(is_index), "expected integers as the indices");
    Ok(operand)
}

fn element_of(inputs: &Inputs, position: usize) -> Result<usize> {
    let shape = inputs[position].shape();
    let index: Reused<i64> = (position + 1..inputs.len()).map(|at| inputs[at].get(0).to_i64()).collect();
    let is_inside = index.iter().zip(shape).all(|(&at, &size)| (0..size as i64).contains(&at));
    ensure!(is_inside, "the index {index:?} is outside the shape {shape:?}");
    Ok(ravel(shape, &index.iter().map(|&at| at as usize).collect::<Reused<_>>()))
}

fn extract(op: &mut Prepare) -> Result<Step> {
    op.result_from(&indexed(op, 0)?, [])?;
    Ok(Step::kernel(|inputs, outputs| {
        outputs[0].put(0, inputs[0].item(element_of(inputs, 0)?));
        Ok(())
    }))
}

fn insert(op: &mut Prepare) -> Result<Step> {
    let destination = indexed(op, 1)?;
    ensure!(op.operand(0)? == destination.with_shape([]), "expected one element of {destination}");
    op.result_like(&destination)?;
    Ok(Step::kernel(|inputs, outputs| {
        outputs[0].bytes_mut().copy_from_slice(inputs[1].bytes());
        outputs[0].put(element_of(inputs, 1)?, inputs[0].bytes());
        Ok(())
    }))
}
