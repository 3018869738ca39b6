//! Run-time choice of an instruction set. All `unsafe` code of the project lives under this module.

mod isa;

pub use isa::{Isa, vectorized};
