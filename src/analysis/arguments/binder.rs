//! Matching arrays and literals to the arguments of a function.

use super::literal;
use crate::error::{ensure, invalid};
use crate::io::{Array, Arrays, Encoding};
use crate::ir::Type;
use crate::tensor::{Element, Scalar, Spec};
use crate::words::listed;
use crate::{DType, List, Plan, Result, Tensor, Value};

/// The arguments of one step that the user gave; the others are drawn.
pub(crate) type Given = Vec<Option<Value>>;

#[derive(Clone, Copy)]
pub(crate) struct Binder<'a> {
    pub plan: &'a Plan,
    /// Whether values may be rounded, saturated or quantized to fit their arguments.
    pub convert: bool,
}

impl Binder<'_> {
    /// The number of the argument called `name`. `argN` always counts the supplied arguments.
    pub fn position(&self, name: &str) -> Option<usize> {
        let function = self.plan.function();
        let lower = name.to_lowercase();
        let numbered = lower.strip_prefix("arg").or(lower.strip_prefix("arr_")).and_then(|number| number.parse().ok());
        let named = || {
            function.find_argument(name).and_then(|found| function.supplied().position(|position| position == found))
        };
        numbered.filter(|&number| number < function.supplied().count()).or_else(named)
    }

    pub fn bind(&self, arrays: &Arrays) -> Result<Given> {
        let types = self.plan.function().argument_types();
        let mut given: Given = vec![None; types.len()];
        for name in arrays.keys() {
            let root = if self.position(name).is_some() { name } else { name.split('/').next().unwrap_or_default() };
            match self.position(root) {
                Some(number) if given[number].is_none() => {
                    given[number] =
                        Some(self.assemble(arrays, root, types[number]).map_err(|error| error.about(root))?);
                }
                Some(number) => ensure!(root != name, "argument {number} is given twice, the second time as {name:?}"),
                // One file may hold the expected results and intermediate values as well.
                None if name.starts_with("result") || name.starts_with("tensor") => {}
                None => {
                    let function = &self.plan.function().name;
                    let takes = if types.is_empty() { "none".into() } else { listed(&self.missing(&[])) };
                    return Err(invalid!("the array {name:?} is no argument of @{function}, which takes {takes}"));
                }
            }
        }
        // `run --dump` names a model's arguments by their tensors.
        let function = self.plan.function();
        for (number, position) in function.supplied().enumerate() {
            let index = function.arguments().get(position).and_then(|&id| function.value(id).tensor_index);
            let Some(name) = index.map(|index| format!("tensor{index}")) else { continue };
            if given[number].is_none()
                && let Some(array) = arrays.get(&name)
            {
                given[number] = Some(self.value(array, types[number]).map_err(|error| error.about(name))?);
            }
        }
        Ok(given)
    }

    /// The arguments that any of the steps lacks, or all if there are no steps, as `arg0` or `arg1 (mask)`.
    pub fn missing(&self, steps: &[Given]) -> Vec<String> {
        let function = self.plan.function();
        let mut labels = Vec::new();
        for (number, position) in function.supplied().enumerate() {
            let is_missing = steps.is_empty() || steps.iter().any(|given| given[number].is_none());
            if is_missing && carries_data(&function.inputs[position]) {
                labels.push(match function.own_argument_name(position) {
                    Some(name) => format!("arg{number} ({name})"),
                    None => format!("arg{number}"),
                });
            }
        }
        labels
    }

    /// The bytes of the argument called `name`, in a raw file.
    pub fn raw_size(&self, name: &str) -> Result<usize> {
        let function = self.plan.function();
        let number = self.position(name).ok_or_else(|| invalid!("{name:?} is no argument of @{}", function.name))?;
        Ok(raw_spec(function.argument_types()[number].content())?.byte_len())
    }

    fn assemble(&self, arrays: &Arrays, name: &str, ty: &Type) -> Result<Value> {
        let item = |number: usize| format!("{name}/{number}");
        match (ty, arrays.get(name)) {
            (_, Some(array)) => self.value(array, ty),
            (Type::Token, _) => Ok(Value::Token),
            (Type::Tuple(types), _) => {
                let items = types.iter().enumerate().map(|(number, ty)| self.assemble(arrays, &item(number), ty));
                Ok(Value::Tuple(items.collect::<Result<_>>()?))
            }
            _ if ty.is_list() => {
                let items =
                    (0..).map_while(|number| arrays.get(&item(number))).map(|array| self.tensor(array, ty.content()));
                let items: Vec<_> = items.collect::<Result<_>>()?;
                let prefix = format!("{name}/");
                let count = arrays.keys().filter(|key| key.starts_with(&prefix)).count();
                ensure!(count == items.len(), "{} is missing", item(items.len()));
                Ok(List::of(ty, items))
            }
            _ => Err(invalid!("{name} is missing")),
        }
    }

    pub fn value(&self, array: &Array, ty: &Type) -> Result<Value> {
        ensure!(
            !ty.is_list() && !matches!(ty, Type::Tuple(_)),
            "the items of {ty} are arrays of their own, named with /0, /1, …"
        );
        self.tensor(array, ty.content()).map(Value::Tensor)
    }

    /// The array as a tensor of the declared type. A change of type must be exact, unless converting is allowed.
    pub fn tensor(&self, array: &Array, ty: Option<&Type>) -> Result<Tensor> {
        let found = &array.tensor;
        if array.encoding == Encoding::Raw {
            return array.raw_as(&raw_spec(ty)?);
        }
        let Some((ty, element)) = ty.and_then(|ty| Some((ty, ty.element()?))) else {
            ensure!(array.encoding == Encoding::Typed, "its items are opaque, and the argument declares no type");
            return Ok(found.clone());
        };
        ensure!(ty.admits(found.shape()), "expected {ty}, found {}", found.spec());
        let from = found.dtype();
        let to = element.dtype;
        let spec = found.spec().with_element(element.clone());
        spec.check()?;
        if array.encoding == Encoding::Opaque {
            return array.opaque_as(&spec);
        }
        if from == to {
            return Ok(found.reinterpret(spec));
        }
        ensure!(from != DType::String && to != DType::String, "expected {ty}, found {}", found.spec());
        if element.quant.is_some() && from.is_float() {
            ensure!(
                self.convert,
                "expected the {to} storage integers of {ty}, found {from}; --convert-inputs quantizes them"
            );
            let floats = Tensor::from_values(spec.with_element(element.expressed()), found.values())?;
            return self.plan.convert(floats.into(), ty)?.tensor().cloned();
        }
        let converted = Tensor::from_values(spec, found.values().map(|value| saturated(value, &element)))?;
        let changed = found.values().zip(converted.values()).position(|(before, after)| !same_number(before, after));
        match changed.filter(|_| !self.convert) {
            Some(at) => Err(invalid!(
                "found {from} for an argument of {to}, and element {at} ({}) has no exact {to} value; --convert-inputs rounds it",
                found.get(at).show(from)
            )),
            None => Ok(converted),
        }
    }

    /// One `--input`: `2x2xf32=1,2,3,4`, `@x.npy`, `dense<…> : type`, or bare elements.
    pub fn literal(&self, text: &str, ty: &Type) -> Result<Value> {
        self.value(&literal::read(text, ty)?, ty)
    }
}

fn raw_spec(ty: Option<&Type>) -> Result<Spec> {
    let spec = ty.and_then(Type::spec);
    spec.ok_or_else(|| invalid!("the argument's shape is open, and raw bytes have none; use --input=2x3xf32=@FILE"))
}

/// Whether there is anything to give for an argument. A token has nothing.
fn carries_data(ty: &Type) -> bool {
    match ty {
        Type::None | Type::Token => false,
        Type::Tuple(items) => items.iter().any(carries_data),
        _ => true,
    }
}

fn saturated(value: Scalar, element: &Element) -> Scalar {
    let (least, greatest) = element.dtype.range();
    match value {
        Scalar::Int(int) if element.dtype.is_integer() => Scalar::Int(int.clamp(least, greatest)),
        Scalar::Float(float) if element.dtype.is_integer() => Scalar::Float(float.round_ties_even()),
        _ => value,
    }
}

fn same_number(a: Scalar, b: Scalar) -> bool {
    let same = |x: f64, y: f64| x == y || (x.is_nan() && y.is_nan());
    match (a, b) {
        (Scalar::Int(x), Scalar::Int(y)) => x == y,
        (Scalar::Int(int), float) | (float, Scalar::Int(int)) => {
            float.parts() == (int as f64, 0.0) && float.to_f64() as i128 == int
        }
        _ => same(a.parts().0, b.parts().0) && same(a.parts().1, b.parts().1),
    }
}
