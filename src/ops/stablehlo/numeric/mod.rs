//! Fourier transforms, linear algebra, batch normalization and random numbers.

mod batch_norm;
mod linear;
mod random;

use crate::Result;
use crate::eval::via_float;
use crate::ir::Type;
use crate::ops::{Family, Prepare, PrepareFn, Step};

pub(in crate::ops) const OPS: Family = &[batch_norm::OPS, linear::OPS, random::OPS];

/// Prepares `inner`, between a dequantize and a quantize if any of the op's types is quantized.
fn on_floats(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    let has_quantized_operand = op.all_operands()?.iter().any(|operand| operand.quant().is_some());
    if has_quantized_operand || op.declared.iter().any(Type::is_quantized) { via_float(op, inner) } else { inner(op) }
}
