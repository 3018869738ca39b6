//! Tensors: a shape, an element type and shared contiguous bytes.

mod buffer;
mod data;
mod dtype;
mod file_bytes;
mod identity;
mod memory;
mod pool;
mod quantization;
mod scalar;
mod spec;
mod stored;
pub(crate) mod strings;
pub(crate) mod text;

pub use buffer::Bytes;
pub use data::Tensor;
pub use dtype::{DType, Native};
pub(crate) use file_bytes::FileBytes;
pub(crate) use identity::Identity;
pub(crate) use memory::{Budget, Charge, check_memory};
pub(crate) use pool::{Few, Pool, Spare, with_spare_bytes};
pub(crate) use quantization::Granularity;
pub use quantization::Quantization;
pub(crate) use scalar::Scalar;
pub(crate) use spec::{Element, Spec};
pub(crate) use stored::Stored;
