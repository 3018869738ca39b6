//! The six comparisons (LiteRT's `comparisons.cc`).

use kernels::elementwise::{BinaryOp, Direction, Kind};
use kernels::pointwise::quantized;

use super::types::{Sides, is_scaled, kernel_type, rescale_rule, rounding};
use crate::error::ensure;
use crate::eval::{Rule, via_float};
use crate::ops::{OpDef, Prepare, PrepareFn, Step};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    row("tfl.equal", |op| compare(op, Direction::Eq)),
    row("tfl.not_equal", |op| compare(op, Direction::Ne)),
    row("tfl.greater", |op| compare(op, Direction::Gt)),
    row("tfl.greater_equal", |op| compare(op, Direction::Ge)),
    row("tfl.less", |op| compare(op, Direction::Lt)),
    row("tfl.less_equal", |op| compare(op, Direction::Le)),
];

const RESCALE: Rule =
    rescale_rule("comparison.requantize", "The rounding of each side of a quantized comparison to 8 fraction bits.");

const fn row(name: &'static str, prepare: PrepareFn) -> OpDef {
    OpDef::new(name, prepare).strided().rules(&[&RESCALE])
}

fn compare(op: &mut Prepare, direction: Direction) -> Result<Step> {
    let sides = Sides::broadcast(op)?;
    sides.check_operands()?;
    ensure!(sides.result.dtype() == DType::Bool, "expected a result of i1, found {}", sides.result.element());
    let (dtype, is_equality) = (sides.lhs.dtype(), matches!(direction, Direction::Eq | Direction::Ne));
    if dtype == DType::String || dtype.is_complex() {
        // Equal strings have equal handles.
        let kind = if dtype == DType::String { Kind::Unsigned(64) } else { dtype.kind()? };
        return sides.applying(op, BinaryOp::Compare(direction).on(kind).filter(|_| is_equality));
    }
    // LiteRT orders integers of 16 bits as they are stored.
    if !is_scaled(&sides.lhs) || (dtype == DType::I16 && !is_equality) {
        return sides.applying(op, BinaryOp::Compare(direction).on(dtype.kind()?));
    }
    // With a scale of 1 or more, LiteRT shifts by a negative amount.
    match [&sides.lhs, &sides.rhs].map(|side| kernel_type(side).filter(|affine| affine.scale < 1.0)) {
        [Some(lhs), Some(rhs)] => {
            let function = quantized::comparison(dtype.kind()?, direction, [lhs, rhs], rounding(op, &RESCALE));
            sides.applying(op, Some(function))
        }
        _ => via_float(op, op.def.prepare),
    }
}
