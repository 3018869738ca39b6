//! Ops that change the element type.

use kernels::elementwise::conversion;

use crate::Result;
use crate::ops::{OpDef, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[OpDef::new("stablehlo.convert", convert)];

fn convert(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    if operand.dtype() == result.dtype() {
        return Ok(Step::forward([0]));
    }
    let function = conversion(operand.dtype().kind()?, result.dtype().kind()?);
    Ok(Step::unary(move |x, out| function.apply([x.bytes()], out.bytes_mut())))
}
