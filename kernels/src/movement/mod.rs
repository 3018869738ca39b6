//! Kernels that move elements. Nearly all see only their bytes, and dispatch on their width.

mod embedding;
mod indexed;
mod spans;
mod transfer;
pub(crate) mod transpose;
mod view;

pub use embedding::{Combiner, SparseLookup};
pub use indexed::{Axis, Gather, Indexing, Indices, OutOfRange, Scatter};
pub use spans::{Span, Splice};
pub use transfer::{Layout, Transfer};
pub use view::View;
