//! Carrying a value from one program to another that declares it in another type.

use crate::error::ensure;
use crate::ir::Type;
use crate::tensor::Element;
use crate::{DType, Plan, Result, Tensor, Value};

/// Whether one is quantized and the other is plain integers of its width.
pub(crate) fn is_storage_of(a: &Element, b: &Element) -> bool {
    a.quant.is_some() != b.quant.is_some()
        && a.dtype.is_integer()
        && b.dtype.is_integer()
        && a.dtype.bits() == b.dtype.bits()
}

impl Plan {
    /// The tensor with elements `to`: its storage integers as they are, or else the nearest to what it stands for.
    pub(crate) fn carry_tensor(&self, tensor: &Tensor, to: &Element) -> Result<Tensor> {
        let from = tensor.spec().element();
        let spec = tensor.spec().with_element(to.clone());
        if from == to {
            return Ok(tensor.clone());
        }
        spec.check()?;
        if is_storage_of(from, to) {
            return Tensor::from_raw(spec, tensor.bytes());
        }
        ensure!(![from.dtype, to.dtype].contains(&DType::String), "{} does not convert to {to}", tensor.spec());
        let convert = |tensor: &Tensor, element: Element| {
            self.convert(tensor.clone().into(), &Type::unranked(element))?.tensor().cloned()
        };
        let mut plain = convert(tensor, from.expressed())?;
        if *plain.spec().element() != to.expressed() {
            plain = Tensor::from_values(spec.with_element(to.expressed()), plain.values())?;
        }
        convert(&plain, to.clone())
    }

    /// Another program's arguments as this function's own.
    pub(crate) fn carry(&self, arguments: &[Value]) -> Result<Vec<Value>> {
        let types = self.function().argument_types();
        ensure!(
            arguments.len() == types.len(),
            "one side takes {} arguments, and the other {}",
            arguments.len(),
            types.len()
        );
        let carried =
            arguments.iter().zip(types).enumerate().map(|(number, (value, ty))| match (value, ty.element()) {
                (Value::Tensor(tensor), Some(element)) => {
                    ensure!(
                        ty.admits(tensor.shape()),
                        "argument {number} is {} on one side, and {ty} on the other",
                        tensor.spec()
                    );
                    self.carry_tensor(tensor, &element).map(Value::Tensor)
                }
                _ => Ok(value.clone()),
            });
        carried.collect()
    }
}
