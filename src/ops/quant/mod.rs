//! Quantize, dequantize and fake-quant in every dialect.

mod convert;
mod stablehlo;
mod tfl;

pub(in crate::ops) use convert::{code_map, storage};

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[stablehlo::OPS, tfl::OPS];
