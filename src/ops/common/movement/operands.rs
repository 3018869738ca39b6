//! Checks and readers for the operands of ops that move data.

use kernels::movement::{Indices, OutOfRange};

use crate::error::{ensure, invalid};
use crate::ops::{Prepare, wrap_axis};
use crate::tensor::Spec;
use crate::{Error, Result, Tensor};

impl Prepare<'_> {
    /// The values of an operand of rank 1.
    pub fn int_vector(&self, position: usize, name: &str) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.rank() == 1, "expected {name} to have rank 1, found {spec}");
        self.int_values(position)
    }

    /// The values of an operand that has one for each of `rank` axes.
    pub fn ints_per_axis(&self, position: usize, name: &str, rank: usize) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.shape() == [rank], "expected {name} to have a value for each of {rank} axes, found {spec}");
        self.int_values(position)
    }

    /// The values of an operand that is a shape.
    pub fn shape_operand(&self, position: usize, name: &str) -> Result<Vec<usize>> {
        sizes(name, &self.int_vector(position, name)?)
    }

    /// The value of an operand that is an axis, which counts from the end if it is negative.
    pub fn axis_operand(&self, position: usize, rank: usize) -> Result<usize> {
        wrap_axis(self.int_value(position)?, rank)
    }

    /// Declares the next result, which holds elements of `operand`.
    pub fn result_from(&mut self, operand: &Spec, shape: impl Into<Vec<usize>>) -> Result<Spec> {
        self.result_like(&operand.with_shape(shape))
    }
}

impl Tensor {
    /// The elements of a tensor that passed [`check_indices`].
    pub(crate) fn as_indices(&self) -> Indices<'_> {
        Indices { bytes: self.bytes(), width: self.dtype().width(), signed: self.dtype().is_signed() }
    }
}

impl From<OutOfRange> for Error {
    fn from(OutOfRange { index, size }: OutOfRange) -> Error {
        invalid!("index {index} is out of range for an axis of size {size}")
    }
}

pub(crate) fn sizes(name: &str, values: &[i64]) -> Result<Vec<usize>> {
    let size = |&value| usize::try_from(value).map_err(|_| invalid!("{name} must not be negative, found {values:?}"));
    values.iter().map(size).collect()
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

pub(crate) fn check_count(name: &str, count: usize, rank: usize) -> Result<()> {
    ensure!(count == rank, "expected {name} to have a value for each of {rank} axes, found {count}");
    Ok(())
}

/// The bytes of the element that stands for zero.
pub(crate) fn zero_item(spec: &Spec) -> Vec<u8> {
    match spec.quant() {
        Some(quant) => Tensor::scalar(spec.dtype(), quant.zero_points[0]).bytes().to_vec(),
        None => vec![0; spec.dtype().width()],
    }
}
