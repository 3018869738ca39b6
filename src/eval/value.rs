//! What flows along the edges of a running program.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::List;
use crate::error::{ensure, invalid};
use crate::ir::{ElementType, Type};
use crate::{Result, Tensor};

/// An argument, a result or an intermediate value. Clones share their data.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// An operand that is left out (`none`), or a control edge.
    #[default]
    None,
    /// A tensor of numbers or strings.
    Tensor(Tensor),
    /// A StableHLO tuple.
    Tuple(Arc<[Value]>),
    /// A StableHLO token.
    Token,
    /// A TensorList.
    List(Arc<List>),
    /// A handle to the variable or table of this name in the session.
    Resource(Arc<str>),
    /// Something that only the ops of one family understand.
    Opaque(Arc<dyn Any + Send + Sync>),
}

impl Value {
    /// The tensor that this value is.
    pub fn tensor(&self) -> Result<&Tensor> {
        self.as_tensor().ok_or_else(|| invalid!("expected a tensor, found {self}"))
    }

    pub(crate) fn as_tensor(&self) -> Option<&Tensor> {
        if let Value::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    /// The name of the variable or table that this value is a handle to.
    pub(crate) fn resource(&self) -> Result<&Arc<str>> {
        if let Value::Resource(name) = self { Ok(name) } else { Err(invalid!("expected a resource, found {self}")) }
    }

    /// The usual case of [`Value::conform`], in which there is nothing to change.
    fn has_type(&self, ty: &Type, shapes_bind: bool) -> bool {
        match (self, ty, ty.element_type()) {
            (Value::Tensor(tensor), _, Some(ElementType::Data(element))) => {
                element == tensor.spec().element() && (!shapes_bind || ty.admits(tensor.shape()))
            }
            (Value::Tuple(items), Type::Tuple(types), _) => {
                items.len() == types.len() && items.iter().zip(types).all(|(item, ty)| item.has_type(ty, shapes_bind))
            }
            (value, ty, _) => matches!((value, ty), (Value::Token, Type::Token)),
        }
    }

    /// Checks the value against its declared type, and gives it that type's quantization parameters.
    pub(crate) fn conform(&mut self, ty: &Type, shapes_bind: bool) -> Result<()> {
        if self.has_type(ty, shapes_bind) {
            return Ok(());
        }
        let fits = match (&mut *self, ty, ty.element_type()) {
            (Value::Tensor(tensor), _, Some(declared @ (ElementType::Data(_) | ElementType::Spelled(..)))) => {
                let element = declared.data()?;
                let fits = element.dtype == tensor.dtype() && (!shapes_bind || ty.admits(tensor.shape()));
                if fits && element != *tensor.spec().element() {
                    let spec = tensor.spec().with_element(element);
                    spec.check()?;
                    *tensor = tensor.reinterpret(spec);
                }
                fits
            }
            (_, _, Some(ElementType::Data(_) | ElementType::Spelled(..))) => false,
            (Value::Tuple(items), Type::Tuple(types), _) if items.len() == types.len() => {
                let mut pairs = Arc::make_mut(items).iter_mut().zip(types);
                return pairs.try_for_each(|(item, ty)| item.conform(ty, shapes_bind));
            }
            (_, Type::Tuple(_), _) => false,
            (value, Type::None, _) => matches!(value, Value::None),
            (value, Type::Token, _) => matches!(value, Value::Token),
            _ => true,
        };
        ensure!(fits, "found {self} where the declared type is {ty}");
        Ok(())
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Value {
        tensor.hold_strings();
        Value::Tensor(tensor)
    }
}

/// Says what kind of value this is, without its contents.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => f.write_str("none"),
            Value::Tensor(tensor) => tensor.spec().fmt(f),
            Value::Tuple(items) => write!(f, "a tuple of {}", items.len()),
            Value::Token => f.write_str("a token"),
            Value::List(list) => write!(f, "a list of {} tensors of {}", list.items.len(), list.element),
            Value::Resource(name) => write!(f, "the resource {name:?}"),
            Value::Opaque(_) => f.write_str("an opaque value"),
        }
    }
}
