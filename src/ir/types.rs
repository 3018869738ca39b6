//! Types as programs declare them, where sizes and ranks may be unknown.

use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::error::unsupported;
use crate::tensor::{DType, Element, Spec};

/// The sizes of a shape: `None` for `*`, and a `None` size for `?`.
pub(crate) type Dims = Option<Vec<Option<usize>>>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ElementType {
    /// A number, a string or a quantized type.
    Data(Element),
    /// Another spelling of a stored type: `index`, `si32`, `!tf_type.quint8`, `!quant.calibrated<…>`.
    Spelled(Arc<str>, DType),
    /// `!tf_type.resource<…>`
    Resource(Vec<Type>),
    /// `!tf_type.variant<…>`
    Variant(Vec<Type>),
    Opaque(Arc<str>),
}

impl ElementType {
    /// The type of the elements of a tensor that holds data.
    pub fn data(&self) -> Result<Element> {
        match self {
            ElementType::Data(element) => Ok(element.clone()),
            ElementType::Spelled(_, dtype) => Ok((*dtype).into()),
            other => Err(unsupported!("elements of type {other} are not supported here")),
        }
    }
}

impl<T: Into<Element>> From<T> for ElementType {
    fn from(element: T) -> ElementType {
        ElementType::Data(element.into())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TensorType {
    pub dims: Dims,
    pub element: ElementType,
    /// As written, such as `#stablehlo.bounds<16, ?>`.
    pub encoding: Option<Arc<str>>,
}

impl TensorType {
    pub fn static_shape(&self) -> Option<Vec<usize>> {
        self.dims.as_ref()?.iter().copied().collect()
    }

    /// Whether a tensor of this type may have `shape`.
    pub fn admits(&self, shape: &[usize]) -> bool {
        self.dims.as_ref().is_none_or(|dims| {
            dims.len() == shape.len() && dims.iter().zip(shape).all(|(dim, size)| dim.is_none_or(|dim| dim == *size))
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Tensor(Arc<TensorType>),
    /// A bare `f32` or `i64`. Its values are tensors of rank 0.
    Scalar(ElementType),
    Tuple(Vec<Type>),
    Function(Vec<Type>, Vec<Type>),
    /// `none`: an operand that is left out.
    None,
    /// `!stablehlo.token`
    Token,
    /// Any other type, as written.
    Opaque(Arc<str>),
}

impl Type {
    pub fn tensor(dims: Dims, element: impl Into<ElementType>) -> Type {
        Type::Tensor(Arc::new(TensorType { dims, element: element.into(), encoding: None }))
    }

    /// `tensor<*xT>`
    pub fn unranked(element: impl Into<ElementType>) -> Type {
        Type::tensor(None, element)
    }

    pub fn as_tensor(&self) -> Option<&TensorType> {
        if let Type::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    #[inline]
    pub fn element_type(&self) -> Option<&ElementType> {
        match self {
            Type::Tensor(tensor) => Some(&tensor.element),
            Type::Scalar(element) => Some(element),
            _ => None,
        }
    }

    /// The element type, if values of this type are tensors of data.
    pub fn element(&self) -> Option<Element> {
        match self.element_type()? {
            data @ (ElementType::Data(_) | ElementType::Spelled(..)) => data.data().ok(),
            _ => None,
        }
    }

    /// The exact type, if this is one of data with every size known.
    pub fn spec(&self) -> Option<Spec> {
        let shape = self.as_tensor().map_or(Some(Vec::new()), TensorType::static_shape)?;
        Some(Spec::new(shape, self.element()?))
    }

    /// Whether a tensor of this type may have `shape`.
    pub fn admits(&self, shape: &[usize]) -> bool {
        self.as_tensor().map_or(shape.is_empty(), |tensor| tensor.admits(shape))
    }

    pub fn is_quantized(&self) -> bool {
        match self {
            Type::Tuple(items) => items.iter().any(Type::is_quantized),
            _ => matches!(self.element_type(), Some(ElementType::Data(Element { quant: Some(_), .. }))),
        }
    }

    /// The type of a variable's value, for a resource; of the items, for a list; otherwise the type itself.
    pub fn content(&self) -> Option<&Type> {
        match self.element_type() {
            Some(ElementType::Resource(types) | ElementType::Variant(types)) => types.first(),
            _ => Some(self),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.element_type(), Some(ElementType::Variant(_)))
    }

    /// The same shape with another element type.
    pub fn with_element(&self, element: impl Into<ElementType>) -> Type {
        match self {
            Type::Tensor(tensor) => Type::tensor(tensor.dims.clone(), element),
            _ => Type::Scalar(element.into()),
        }
    }

    /// This type with each quantized element replaced by the float that it stands for.
    pub fn expressed(&self) -> Type {
        match (self, self.element()) {
            (Type::Tuple(items), _) => Type::Tuple(items.iter().map(Type::expressed).collect()),
            (_, Some(element)) if element.quant.is_some() => self.with_element(element.expressed()),
            _ => self.clone(),
        }
    }
}

impl From<&Spec> for Type {
    fn from(spec: &Spec) -> Type {
        Type::tensor(Some(spec.shape().iter().copied().map(Some).collect()), spec.element().clone())
    }
}

/// Writes `items` with commas between them, passing the formatter's flags on.
pub(super) fn write_list(
    f: &mut fmt::Formatter<'_>,
    open: &str,
    items: &[impl fmt::Display],
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (position, item) in items.iter().enumerate() {
        f.write_str(if position == 0 { "" } else { ", " })?;
        item.fmt(f)?;
    }
    f.write_str(close)
}

/// For messages, where many scales are only counted. The alternate form `{:#}` is complete MLIR.
impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ElementType::Data(Element { quant: Some(quant), .. }) if f.alternate() => write!(f, "{quant}"),
            ElementType::Data(element) => element.fmt(f),
            ElementType::Spelled(text, _) | ElementType::Opaque(text) => f.write_str(text),
            ElementType::Resource(types) if types.is_empty() => f.write_str("!tf_type.resource"),
            ElementType::Variant(types) if types.is_empty() => f.write_str("!tf_type.variant"),
            ElementType::Resource(types) => write_list(f, "!tf_type.resource<", types, ">"),
            ElementType::Variant(types) => write_list(f, "!tf_type.variant<", types, ">"),
        }
    }
}

/// See the `Display` of [`ElementType`].
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Tensor(tensor) => {
                f.write_str(if tensor.dims.is_some() { "tensor<" } else { "tensor<*x" })?;
                for dim in tensor.dims.iter().flatten() {
                    match dim {
                        Some(size) => write!(f, "{size}x")?,
                        None => f.write_str("?x")?,
                    }
                }
                tensor.element.fmt(f)?;
                if let Some(encoding) = &tensor.encoding {
                    write!(f, ", {encoding}")?;
                }
                f.write_str(">")
            }
            Type::Scalar(element) => element.fmt(f),
            Type::Tuple(items) => write_list(f, "tuple<", items, ">"),
            Type::Function(inputs, results) => {
                write_list(f, "(", inputs, ") -> ")?;
                match results.as_slice() {
                    [only] if !matches!(only, Type::Function(..)) => only.fmt(f),
                    _ => write_list(f, "(", results, ")"),
                }
            }
            Type::None => f.write_str("none"),
            Type::Token => f.write_str("!stablehlo.token"),
            Type::Opaque(text) => f.write_str(text),
        }
    }
}
