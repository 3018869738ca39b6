//! The tf ops that wrap an op of XLA.

use crate::Result;
use crate::error::invalid;
use crate::ir::{Attribute, Attributes};
use crate::ops::common::movement::pad::{Edges, pad_with};
use crate::ops::common::movement::slice;
use crate::ops::{OpDef, Operand, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.XlaDynamicSlice", dynamic_slice),
    OpDef::new("tf.XlaDynamicUpdateSlice", slice::dynamic_update_slice),
    OpDef::new("tf.XlaGather", gather),
    OpDef::new("tf.XlaPad", pad),
];

fn dynamic_slice(op: &mut Prepare) -> Result<Step> {
    let [_, _, _] = op.operands()?;
    slice::dynamic_slice(op, 1..2, &op.shape_operand(2, "size_indices")?)
}

fn pad(op: &mut Prepare) -> Result<Step> {
    let [input, _, _, _, _] = op.operands()?;
    let (low, high) = (op.int_vector(2, "padding_low")?, op.int_vector(3, "padding_high")?);
    pad_with(op, &Edges::from_lists(input.rank(), &low, &high, &op.int_vector(4, "padding_interior")?)?, Some(1))
}

/// The fields of `xla.GatherDimensionNumbers` from number 1 on, under their names in StableHLO.
const GATHER_FIELDS: [&str; 6] = [
    "offset_dims",
    "collapsed_slice_dims",
    "start_index_map",
    "index_vector_dim",
    "operand_batching_dims",
    "start_indices_batching_dims",
];

fn gather(op: &mut Prepare) -> Result<Step> {
    let [operand, indices, _] = op.operands()?;
    let fields = integer_fields(op.attr("dimension_numbers")?);
    let fields: [_; 6] =
        fields.ok_or_else(|| invalid!("dimension_numbers is not a serialized GatherDimensionNumbers"))?;
    let mut numbers = Attributes::default();
    for (name, values) in GATHER_FIELDS.into_iter().zip(fields) {
        let single = Attribute::int(values.last().copied().unwrap_or(0));
        numbers.insert(name, if name == "index_vector_dim" { single } else { Attribute::ints(&values)? });
    }
    let attributes = Attributes::default()
        .with("dimension_numbers", Attribute::Record("stablehlo.gather".into(), numbers))
        .with("slice_sizes", Attribute::ints(&op.int_vector(2, "slice_sizes")?)?);
    let operands = [&operand, &indices].map(Operand::from);
    let gather = op.nested("stablehlo.gather", &operands, &[op.result_element(0)?], attributes)?;
    op.result(gather.spec(0)?.shape())?;
    Ok(gather.step)
}

/// Reads a protocol buffer whose fields, numbered 1 to `N`, are all integers or lists of them.
fn integer_fields<const N: usize>(mut bytes: &[u8]) -> Option<[Vec<i64>; N]> {
    const VARINT: u64 = 0;
    const PACKED: u64 = 2;
    let mut fields = [const { Vec::new() }; N];
    while !bytes.is_empty() {
        let (key, value) = (varint(&mut bytes)?, varint(&mut bytes)?);
        let field = fields.get_mut((key >> 3).checked_sub(1)? as usize)?;
        match key & 7 {
            VARINT => field.push(value as i64),
            PACKED => {
                let mut packed = bytes.split_off(..value as usize)?;
                while !packed.is_empty() {
                    field.push(varint(&mut packed)? as i64);
                }
            }
            _ => return None,
        }
    }
    Some(fields)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    Some(bytes.split_off(..=last)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7F)))
}
