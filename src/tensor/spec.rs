//! The exact type of a tensor: every size known.

use std::fmt;
use std::sync::Arc;

use super::{DType, Quantization, check_memory};
use crate::Result;
use crate::error::invalid;
use crate::limits::check_rank;

/// An element type. A quantized one has its storage type as `dtype`.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub dtype: DType,
    pub quant: Option<Arc<Quantization>>,
}

impl Element {
    /// The float type that a quantized one stands for; any other type itself.
    pub fn expressed(&self) -> Element {
        self.quant.as_ref().map_or(self.dtype, |quant| quant.expressed).into()
    }
}

impl PartialEq for Element {
    #[inline]
    fn eq(&self, other: &Element) -> bool {
        self.dtype == other.dtype
            && match (&self.quant, &other.quant) {
                (Some(a), Some(b)) => Arc::ptr_eq(a, b) || a == b,
                (a, b) => a.is_none() && b.is_none(),
            }
    }
}

impl From<DType> for Element {
    fn from(dtype: DType) -> Element {
        Element { dtype, quant: None }
    }
}

impl From<Quantization> for Element {
    fn from(quant: Quantization) -> Element {
        Element { dtype: quant.storage, quant: Some(Arc::new(quant)) }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.quant {
            Some(quant) => write!(f, "{quant:#}"),
            None => self.dtype.fmt(f),
        }
    }
}

/// A shape and an element type. Cloning one allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spec(Arc<Parts>);

#[derive(Debug, PartialEq)]
struct Parts {
    len: usize,
    byte_len: usize,
    shape: Vec<usize>,
    element: Element,
}

impl Spec {
    pub fn new(shape: impl Into<Vec<usize>>, element: impl Into<Element>) -> Spec {
        let shape = shape.into();
        let len = shape.iter().fold(1usize, |len, &size| len.saturating_mul(size));
        let element = element.into();
        let byte_len = len.saturating_mul(element.dtype.width());
        Spec(Arc::new(Parts { len, byte_len, shape, element }))
    }

    /// Working space for the product of `sizes` elements, checked against the limits.
    pub fn flat(sizes: impl IntoIterator<Item = usize>, dtype: DType) -> Result<Spec> {
        let spec = Spec::new([sizes.into_iter().fold(1, usize::saturating_mul)], dtype);
        spec.check().map(|()| spec)
    }

    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    pub fn rank(&self) -> usize {
        self.0.shape.len()
    }

    /// The sizes of a tensor of rank `N`, which the message calls `name`.
    pub fn sizes<const N: usize>(&self, name: &str) -> Result<[usize; N]> {
        self.shape().try_into().map_err(|_| invalid!("expected {name} of rank {N}, found {self}"))
    }

    /// The number of elements; `usize::MAX` if that overflows.
    pub fn len(&self) -> usize {
        self.0.len
    }

    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    pub fn byte_len(&self) -> usize {
        self.0.byte_len
    }

    pub fn element(&self) -> &Element {
        &self.0.element
    }

    /// The stored type: that of the integers, if quantized.
    pub fn dtype(&self) -> DType {
        self.0.element.dtype
    }

    pub fn quant(&self) -> Option<&Quantization> {
        self.0.element.quant.as_deref()
    }

    pub fn with_shape(&self, shape: impl Into<Vec<usize>>) -> Spec {
        Spec::new(shape, self.element().clone())
    }

    pub fn with_element(&self, element: impl Into<Element>) -> Spec {
        Spec::new(self.shape(), element)
    }

    /// Checks the limits, and that the scales fit the shape. Afterwards no product of sizes overflows.
    pub fn check(&self) -> Result<()> {
        check_rank(self.rank())?;
        // An empty tensor costs nothing, but kernels still walk and tabulate its other axes.
        let extent = self.shape().iter().fold(1usize, |extent, &size| extent.saturating_mul(size.max(1)));
        check_memory(extent.saturating_mul(self.dtype().width()), self)?;
        self.quant().map_or(Ok(()), |quant| quant.check_shape(self.shape()))
    }

    /// Checks that there is room for working space of `width` bytes for each element.
    pub fn check_scratch(&self, width: usize) -> Result<()> {
        check_memory(self.len().saturating_mul(width), format_args!("the working space for {self}"))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tensor<")?;
        self.shape().iter().try_for_each(|size| write!(f, "{size}x"))?;
        write!(f, "{}>", self.element())
    }
}
