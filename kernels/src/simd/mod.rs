//! Run-time choice of an instruction set. All `unsafe` code of the project lives under this module.

pub(crate) mod gemm;
mod isa;

pub(crate) mod quantize;
pub(crate) mod rescale;
pub(crate) mod transpose;

pub use isa::{Isa, vectorized};
