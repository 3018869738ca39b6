//! Elementwise functions of every element type.
//!
//! Each op is a formula on one of three compute types: `i128`, `f64` or complex `f64`. Elements are widened,
//! computed and stored back with one rounding or wrap. The common ops also have tuned loops on native types.

mod binary;
mod bits;
pub(crate) mod complex;
mod convert;
mod estimates;
pub mod formula;
mod function;
mod kind;
mod special;
mod subnormal;
mod tabulated;
pub mod tensorflow;
mod ternary;
#[cfg(test)]
mod tests;
mod transcendental;
pub(crate) mod tuned;
mod unary;

pub use binary::{BinaryOp, Direction};
pub use bits::{reduce_precision, repack, steps_apart};
pub use convert::{conversion, convert};
pub(crate) use convert::{widen_bf16, widen_f16};
pub use function::{Binary, Function, OnWords, Ternary, Unary};
pub use kind::Kind;
pub use subnormal::{flush_subnormals, has_subnormals, without_subnormals};
pub use ternary::{chain, quantized_sum, select};
pub use transcendental::{Transcendental, exp_f32, logistic_f32, tanh_f32};
pub use unary::UnaryOp;
