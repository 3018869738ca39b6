//! Gathers along one axis, or along the leading ones.

use std::ops::Range;

use kernels::movement::{Axis, Gather, Indexing};
use kernels::strided::strides;

use super::operands::check_indices;
use crate::Result;
use crate::error::{ensure, invalid};
use crate::eval::op::{Prepare, Step, wrap_axis};
use crate::tensor::Spec;

/// What becomes of an index that is out of range.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outside {
    Clamp,
    Fail,
}

/// Declares the result, and gathers it. `positions` are those of the operand and of the indices.
pub(crate) fn gather(op: &mut Prepare, positions: [usize; 2], indexing: &Indexing, outside: Outside) -> Result<Step> {
    let operand = op.operand(positions[0])?;
    let result = op.result_from(&operand, indexing.shape())?;
    ensure!(result.is_empty() || !operand.is_empty(), "cannot gather {result} from {operand}, which has no elements");
    op.report_table(positions[0]);
    let gather = Gather::new(indexing, outside == Outside::Clamp);
    let width = operand.dtype().width();
    Ok(Step::kernel(move |inputs, outputs| {
        let [operand, indices] = positions.map(|position| &inputs[position]);
        Ok(gather.run(width, operand.bytes(), indices.as_indices(), outputs[0].bytes_mut())?)
    }))
}

/// The axes of `indices`, as axes of a result. The first `batch_dims` run along those of the operand.
fn index_axes(indices: &Spec, batch_dims: usize) -> Vec<Axis> {
    let axis = |(axis, (&size, stride))| Axis {
        size,
        operand_axis: (axis < batch_dims).then_some(axis),
        index_stride: Some(stride),
    };
    indices.shape().iter().zip(strides(indices.shape())).enumerate().map(axis).collect()
}

fn windows(operand: &[usize], axes: Range<usize>) -> impl Iterator<Item = Axis> {
    axes.map(|axis| Axis::window(operand[axis], axis))
}

/// `operand[batch…, outer…, indices[batch…, …], inner…]`. A negative `axis` or `batch_dims` counts from the end.
pub(crate) fn along_axis(operand: &Spec, indices: &Spec, axis: i64, batch_dims: i64) -> Result<Indexing> {
    check_indices("the indices", indices)?;
    let shape = operand.shape();
    let axis = wrap_axis(axis, operand.rank())?;
    let wrapped = if batch_dims < 0 { batch_dims + indices.rank() as i64 } else { batch_dims };
    let batch = usize::try_from(wrapped).ok().filter(|&batch| batch <= axis.min(indices.rank()));
    let batch =
        batch.ok_or_else(|| invalid!("batch_dims {batch_dims} is out of range for axis {axis} and {indices}"))?;
    ensure!(shape[..batch] == indices.shape()[..batch], "the first {batch} axes of {operand} and {indices} differ");
    let mut axes = index_axes(indices, batch);
    axes.splice(batch..batch, windows(shape, batch..axis));
    axes.extend(windows(shape, axis + 1..shape.len()));
    Ok(Indexing { operand: shape.to_vec(), axes, indexed: vec![axis], component_stride: 0 })
}

/// The last axis of `indices` holds coordinates along the leading axes of `shape`.
pub(crate) fn leading_axes(shape: &[usize], indices: &Spec) -> Result<Indexing> {
    check_indices("the indices", indices)?;
    let mut axes = index_axes(indices, 0);
    let depth = axes.pop().ok_or_else(|| invalid!("expected indices of rank 1 or more, found {indices}"))?.size;
    ensure!(depth <= shape.len(), "the indices have {depth} coordinates each, which is too many for shape {shape:?}");
    axes.extend(windows(shape, depth..shape.len()));
    Ok(Indexing { operand: shape.to_vec(), axes, indexed: (0..depth).collect(), component_stride: 1 })
}

/// Gathers from the first operand by the second, with `batch_dims` from the attribute.
pub(crate) fn gather_along(op: &mut Prepare, axis: i64, outside: Outside) -> Result<Step> {
    let indexing = along_axis(&op.operand(0)?, &op.operand(1)?, axis, op.attr_or("batch_dims", 0)?)?;
    gather(op, [0, 1], &indexing, outside)
}

pub(crate) fn gather_nd(op: &mut Prepare) -> Result<Step> {
    let [params, indices] = op.operands()?;
    gather(op, [0, 1], &leading_axes(params.shape(), &indices)?, Outside::Fail)
}
