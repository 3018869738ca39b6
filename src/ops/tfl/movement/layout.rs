//! Ops that rearrange the elements of their operands.

use crate::error::ensure;
use crate::ops::common::movement::gather::{self, Outside};
use crate::ops::common::movement::pad::{self, Edges};
use crate::ops::common::movement::{join, shape, slice, view};
use crate::ops::{OpDef, Prepare, Step};
use crate::tensor::Spec;
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.broadcast_args", shape::broadcast_args),
    OpDef::new("tfl.broadcast_to", view::broadcast_to),
    OpDef::new("tfl.dilate", dilate),
    OpDef::new("tfl.dynamic_update_slice", slice::dynamic_update_slice),
    OpDef::new("tfl.expand_dims", shape::expand_dims),
    OpDef::new("tfl.gather", gather),
    OpDef::new("tfl.gather_nd", gather::gather_nd),
    OpDef::new("tfl.mirror_pad", pad::mirror_pad),
    OpDef::new("tfl.pack", |op| join::pack(op, "values_count")),
    OpDef::new("tfl.pad", pad::pad),
    OpDef::new("tfl.padv2", pad::pad),
    OpDef::new("tfl.rank", |op| shape::measure(op, Spec::rank)),
    OpDef::new("tfl.reshape", reshape),
    OpDef::new("tfl.reverse_v2", view::reverse_v2),
    OpDef::new("tfl.shape", shape::shape),
    OpDef::new("tfl.slice", slice::slice),
    OpDef::new("tfl.split", join::split),
    OpDef::new("tfl.split_v", join::split_v),
    OpDef::new("tfl.squeeze", shape::squeeze),
    OpDef::new("tfl.strided_slice", slice::strided_slice),
    OpDef::new("tfl.tile", view::tile),
    OpDef::new("tfl.transpose", view::transpose),
    OpDef::new("tfl.unpack", join::unpack),
];

/// A flatbuffer may have the shape as the option `new_shape`, which counts unless the operand is a vector (`reshape.cc`).
fn reshape(op: &mut Prepare) -> Result<Step> {
    ensure!(op.operand_count() <= 2, "expected 2 operands, found {}", op.operand_count());
    let is_vector = op.optional(1)?.is_some_and(|shape| shape.rank() == 1 && shape.dtype() == DType::I32);
    let wanted = match op.attr_opt::<Vec<i64>>("new_shape")?.filter(|_| !is_vector) {
        // Old converters wrote the shape of a scalar so.
        Some(shape) if shape == [0] => Vec::new(),
        Some(shape) => shape,
        None => op.int_values(1)?,
    };
    shape::reshape_inferring(op, &wanted)
}

fn gather(op: &mut Prepare) -> Result<Step> {
    let [_, _] = op.operands()?;
    gather::gather_along(op, op.attr("axis")?, Outside::Fail)
}

fn dilate(op: &mut Prepare) -> Result<Step> {
    let [input, _, _] = op.operands()?;
    let dilations = op.ints_per_axis(1, "the dilations", input.rank())?;
    ensure!(dilations.iter().all(|&dilation| dilation > 0), "expected positive dilations, found {dilations:?}");
    let edges = dilations.iter().map(|&dilation| Edges { low: 0, high: 0, interior: dilation as usize - 1 });
    pad::pad_with(op, &edges.collect::<Vec<_>>(), Some(2))
}
