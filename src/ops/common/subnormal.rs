//! TensorFlow runs its kernels with subnormal operands and results flushed to zero (`core/platform/denormal.h`).

use std::borrow::Cow;

use kernels::elementwise::{self, Binary, BinaryOp};

use super::elementwise::binary_function;
use crate::eval::op::{Operand, Prepare, PrepareFn, Step};
use crate::tensor::Few;
use crate::{DType, Result, Tensor, Value};

/// How an op treats subnormal numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ops) enum Subnormals {
    Kept,
    Flushed,
}

impl Subnormals {
    /// For the code that the dialects share.
    pub fn of(op: &Prepare) -> Subnormals {
        if op.ir().name.starts_with("tf.") { Subnormals::Flushed } else { Subnormals::Kept }
    }

    /// The tensor as the op's arithmetic sees it.
    pub fn read(self, tensor: &Tensor) -> Cow<'_, Tensor> {
        let Some(bytes) = self.changed(tensor) else { return Cow::Borrowed(tensor) };
        let mut copy = tensor.clone();
        copy.bytes_mut().copy_from_slice(&bytes);
        Cow::Owned(copy)
    }

    /// Makes a result what the op's arithmetic would have left.
    pub fn finish(self, result: &mut Tensor) {
        if let Some(bytes) = self.changed(result) {
            result.bytes_mut().copy_from_slice(&bytes);
        }
    }

    fn changed(self, tensor: &Tensor) -> Option<Vec<u8>> {
        if self == Subnormals::Kept {
            return None;
        }
        match elementwise::flushed(tensor.dtype().kind().ok()?, tensor.bytes()) {
            Cow::Owned(bytes) => Some(bytes),
            Cow::Borrowed(_) => None,
        }
    }

    /// The function by which an update meets an element.
    pub fn update(self, update: BinaryOp, dtype: DType) -> Result<Binary> {
        let function = binary_function(update, dtype)?;
        if self == Subnormals::Kept || !dtype.part().is_float() {
            return Ok(function);
        }
        let kind = dtype.kind()?;
        let function = kernels::litert::std_extreme(update, kind).unwrap_or(function);
        Ok(elementwise::without_subnormals(function, kind, kind))
    }
}

/// Prepares `inner`, an op that computes with all its float operands, between flushes of them and of its results.
pub(in crate::ops) fn flushing(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    let mut operands = op.operands.clone();
    for operand in &mut operands {
        if let Operand::Constant(tensor) | Operand::Current(tensor) = operand {
            Subnormals::Flushed.finish(tensor);
        }
    }
    let inner = op.reprepare(inner, operands, op.declared.clone())?;
    for position in 0..op.result_count() {
        op.result(inner.spec(position)?.shape())?;
    }
    Ok(Step::kernel(move |inputs, outputs| {
        let flush = |value: &Value| match value {
            Value::Tensor(tensor) => Subnormals::Flushed.read(tensor).into_owned().into(),
            other => other.clone(),
        };
        let operands: Few<Value> = inputs.values().map(flush).collect();
        for (output, result) in outputs.iter_mut().zip(inner.evaluate_spare(&operands)?) {
            result.move_to(output);
            Subnormals::Flushed.finish(output);
        }
        Ok(())
    }))
}
