//! The changes of element type that steps make on their way.

use super::{Dialect, Prepare, Prepared};
use crate::error::ensure;
use crate::tensor::{Element, Spare, Spec};
use crate::{Result, Tensor};

/// A unary op that a step applies, or by default nothing.
#[derive(Default)]
pub(crate) struct Conversion(pub Option<Prepared>);

impl Conversion {
    /// The convert, quantize or dequantize that takes `from` to `to` in the dialect of `op`.
    pub fn new(op: &Prepare, from: &Spec, to: &Element) -> Result<Conversion> {
        Conversion::by(op.scope().table.dialect(&op.ir().name), op, from, to)
    }

    pub fn by(dialect: &Dialect, op: &Prepare, from: &Spec, to: &Element) -> Result<Conversion> {
        let name = match (from.quant(), &to.quant) {
            _ if from.element() == to => return Ok(Conversion::default()),
            (_, Some(_)) => dialect.quantize,
            (Some(_), None) => dialect.dequantize,
            (None, None) => dialect.convert,
        };
        Ok(Conversion(Some(op.nested_unary(name, from, to)?)))
    }

    /// [`Conversion::new`] to the type of a region, which must be of the same kind and no narrower.
    pub fn promotion(op: &Prepare, from: &Spec, to: &Element) -> Result<Conversion> {
        check_promotable(from.element(), to)?;
        Conversion::new(op, from, to)
    }

    pub fn apply(&self, tensor: &Tensor) -> Result<Spare> {
        match &self.0 {
            Some(prepared) => prepared.apply_one(&[tensor]),
            None => Ok(tensor.clone().into()),
        }
    }
}

/// The specification's `is_promotable`.
pub(crate) fn check_promotable(from: &Element, to: &Element) -> Result<()> {
    let class = |element: &Element| (element.quant.is_some(), element.dtype.is_float(), element.dtype.is_complex());
    let is_promotable = class(from) == class(to) && from.dtype.bits() <= to.dtype.bits();
    ensure!(is_promotable, "elements {from} cannot be promoted to the region's {to}");
    Ok(())
}
