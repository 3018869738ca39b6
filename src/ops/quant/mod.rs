//! Quantize, dequantize and fake-quant in every dialect.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];
