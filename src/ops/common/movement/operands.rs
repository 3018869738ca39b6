//! Checks and readers for the operands of ops that move data.

use kernels::movement::OutOfRange;

use crate::error::{ensure, invalid};
use crate::tensor::Spec;
use crate::{Error, Result, Tensor};

impl From<OutOfRange> for Error {
    fn from(OutOfRange { index, size }: OutOfRange) -> Error {
        invalid!("index {index} is out of range for an axis of size {size}")
    }
}

pub(crate) fn check_indices(name: &str, spec: &Spec) -> Result<()> {
    ensure!(spec.dtype().is_integer() && spec.quant().is_none(), "expected {name} to be integers, found {spec}");
    Ok(())
}

/// Checks that the elements of `other` are stored like those of `operand`.
pub(crate) fn check_stored_alike(name: &str, other: &Spec, operand: &Spec) -> Result<()> {
    ensure!(other.dtype() == operand.dtype(), "expected {name} to have elements {}, found {other}", operand.element());
    Ok(())
}

/// Checks that `value` is one element that can stand among those of `operand`.
pub(crate) fn check_item(name: &str, value: &Spec, operand: &Spec) -> Result<()> {
    ensure!(value.len() == 1, "expected one element as {name}, found {value}");
    check_stored_alike(name, value, operand)
}

/// The bytes of the element that stands for zero.
pub(crate) fn zero_item(spec: &Spec) -> Vec<u8> {
    match spec.quant() {
        Some(quant) => Tensor::scalar(spec.dtype(), quant.zero_points[0]).bytes().to_vec(),
        None => vec![0; spec.dtype().width()],
    }
}
