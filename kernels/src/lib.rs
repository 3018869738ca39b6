//! Arithmetic on slices and shapes for goldbit. It knows nothing of IR.
//!
//! **This crate is internal.** Its API changes without notice; depend on `goldbit` instead.
//!
//! Every kernel gives the same bits on every CPU, instruction set and number of threads.

#![deny(unsafe_code)]

pub mod dense;
pub mod elementwise;
pub mod fixed_point;
pub mod float;
pub mod movement;
pub mod numeric;
pub mod pointwise;
pub mod quantize;
pub mod recurrent;
pub mod reduction;
pub mod requantize;
#[allow(unsafe_code)]
pub mod simd;
pub mod strided;
