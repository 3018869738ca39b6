//! TensorFlow runs its kernels with subnormal operands and results flushed to zero (`core/platform/denormal.h`).

use kernels::elementwise::{self, Binary, BinaryOp, Kind};
use kernels::reused::Reused;

use super::elementwise::binary_function;
use crate::eval::op::{Operand, Prepare, PrepareFn, Step};
use crate::tensor::Spare;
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
    pub fn read(self, tensor: &Tensor) -> Result<Spare> {
        let Some(kind) = self.kind_to_flush(tensor) else { return Ok(tensor.clone().into()) };
        let mut copy = Spare::new(tensor.spec())?;
        copy.bytes_mut().copy_from_slice(tensor.bytes());
        elementwise::flush_subnormals(kind, copy.bytes_mut());
        Ok(copy)
    }

    /// Makes a result what the op's arithmetic would have left.
    pub fn finish(self, result: &mut Tensor) {
        if let Some(kind) = self.kind_to_flush(result) {
            elementwise::flush_subnormals(kind, result.bytes_mut());
        }
    }

    /// Nothing, if no element would change.
    fn kind_to_flush(self, tensor: &Tensor) -> Option<Kind> {
        let kind = tensor.dtype().kind().ok()?;
        (self == Subnormals::Flushed && elementwise::has_subnormals(kind, tensor.bytes())).then_some(kind)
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
        let flush = |value: &Value| value.as_tensor().map(|tensor| Subnormals::Flushed.read(tensor)).transpose();
        let flushed: Reused<Option<Spare>> = inputs.values().map(flush).collect::<Result<_>>()?;
        let operand = |(value, flushed): (&Value, &Option<Spare>)| match flushed {
            Some(tensor) => Tensor::clone(tensor).into(),
            None => value.clone(),
        };
        let operands: Reused<Value> = inputs.values().zip(&flushed).map(operand).collect();
        for (output, result) in outputs.iter_mut().zip(inner.evaluate_spare(&operands)?) {
            result.move_to(output);
            Subnormals::Flushed.finish(output);
        }
        Ok(())
    }))
}
