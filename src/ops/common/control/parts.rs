//! Cutting and joining tensors whose shapes are only known while a step runs.

use std::ops::Range;

use kernels::reused::Reused;

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::tensor::Spec;
use crate::{Result, Tensor};

/// The bytes of one step along `axis`.
fn step(spec: &Spec, axis: usize) -> usize {
    spec.shape()[axis + 1..].iter().product::<usize>() * spec.dtype().width()
}

/// The shape of `spec` with another size along `axis`.
fn resized(spec: &Spec, axis: usize, size: usize) -> Reused<usize> {
    let mut shape = Reused::from(spec.shape());
    shape[axis] = size;
    shape
}

fn resized_tensor(context: &mut Context, spec: &Spec, axis: usize, size: usize) -> Result<Tensor> {
    let spec = context.spec(&resized(spec, axis, size), spec.element())?;
    context.tensor(&spec)
}

/// The part of `tensor` in `range`, which lies within its `axis`.
pub(in crate::ops) fn cut(context: &mut Context, tensor: &Tensor, axis: usize, range: Range<usize>) -> Result<Tensor> {
    let step = step(tensor.spec(), axis);
    let mut part = resized_tensor(context, tensor.spec(), axis, range.len())?;
    if part.len() > 0 {
        let rows = tensor.bytes().chunks_exact(tensor.shape()[axis] * step);
        for (to, from) in part.bytes_mut().chunks_exact_mut(range.len() * step).zip(rows) {
            to.copy_from_slice(&from[range.start * step..range.end * step]);
        }
    }
    part.hold_strings();
    Ok(part)
}

/// Concatenates tensors that differ at most in their size along `axis`.
pub(in crate::ops) fn join(context: &mut Context, parts: &[Tensor], axis: usize) -> Result<Tensor> {
    let first = parts.first().ok_or_else(|| invalid!("there is nothing to join"))?.spec();
    let mut size = 0usize;
    for part in parts.iter().map(Tensor::spec) {
        let fits = axis < part.rank().min(first.rank())
            && resized(part, axis, 0) == resized(first, axis, 0)
            && part.element() == first.element();
        ensure!(fits, "cannot join {first} and {part} along axis {axis}");
        size = size.saturating_add(part.shape()[axis]);
    }
    let step = step(first, axis);
    let mut joined = resized_tensor(context, first, axis, size)?;
    let mut start = 0;
    for part in parts.iter().filter(|part| part.len() > 0) {
        let row = part.shape()[axis] * step;
        for (to, from) in joined.bytes_mut().chunks_exact_mut(size * step).zip(part.bytes().chunks_exact(row)) {
            to[start..start + row].copy_from_slice(from);
        }
        start += row;
    }
    joined.hold_strings();
    Ok(joined)
}
