//! Choosing by a condition, which tf and tfl define alike.

use crate::Result;
use crate::error::ensure;
use crate::ops::common::elementwise::{Layout, select};
use crate::ops::{OpDef, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.Select", by_rows),
    OpDef::new("tf.SelectV2", broadcasting),
    OpDef::new("tfl.select", tfl_select),
    OpDef::new("tfl.select_v2", broadcasting),
];

fn broadcasting(op: &mut Prepare) -> Result<Step> {
    select(op, &Layout::numpy(op)?)
}

/// The condition has the shape of the values, or one element for each index of their first axis, or rank 0.
fn by_rows(op: &mut Prepare) -> Result<Step> {
    let mut layout = Layout::like(op, 1)?;
    let [condition, x, y] = &layout.operands;
    ensure!(x.shape() == y.shape(), "expected values of one shape, found {x} and {y}");
    ensure!(
        condition.shape() == x.shape() || (condition.rank() <= 1 && x.shape().starts_with(condition.shape())),
        "expected a condition with the shape of {x}, of its first axis or of a scalar, found {condition}"
    );
    layout.stored[0].resize(x.rank(), 1);
    select(op, &layout)
}

/// LiteRT also takes single elements of any ranks (`kernels/select.cc`).
fn tfl_select(op: &mut Prepare) -> Result<Step> {
    let mut layout = Layout::like(op, 1)?;
    if layout.operands.iter().any(|operand| operand.len() != 1) {
        return by_rows(op);
    }
    if let Some(declared) = op.result_type(0)?.spec().filter(|declared| declared.len() == 1) {
        layout.shape = declared.shape().to_vec();
    }
    layout.stored = Default::default();
    select(op, &layout)
}
