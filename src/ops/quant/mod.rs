//! Quantize, dequantize and fake-quant in every dialect.

mod casts;
mod convert;
mod fake_quant;
mod round_trip;
mod stablehlo;
mod tf;
mod tfl;

pub(in crate::ops) use convert::{code_map, storage};

use crate::ops::Family;

pub(in crate::ops) const OPS: Family =
    &[casts::OPS, fake_quant::OPS, round_trip::OPS, stablehlo::OPS, tf::OPS, tfl::OPS];
