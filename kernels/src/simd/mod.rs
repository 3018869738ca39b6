//! Run-time choice of an instruction set. All `unsafe` code of the project lives under this module.

mod isa;
pub mod math;
pub mod quantize;
pub mod transpose;

pub use isa::{Isa, vectorized};
