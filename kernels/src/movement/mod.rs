//! Kernels that move elements without looking at them. They dispatch on the width of an element in bytes.

mod indexed;
mod spans;
mod transfer;

pub use indexed::{Axis, Gather, Indexing, Indices, OutOfRange, Scatter};
pub use spans::{Span, Splice};
pub use transfer::{Layout, Transfer};
