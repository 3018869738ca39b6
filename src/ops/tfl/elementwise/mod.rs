//! The elementwise builtins, the activations, and the normalizations along the last axis.
//!
//! Quantized types for which LiteRT has no integer kernel are dequantized, computed in f32 and quantized.

mod activation;
mod arithmetic;
mod binary;
mod comparison;
mod conversion;
mod rows;
mod types;
mod unary;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family =
    &[activation::OPS, arithmetic::OPS, binary::OPS, comparison::OPS, conversion::OPS, rows::OPS, unary::OPS];
