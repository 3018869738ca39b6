//! XLA's dot and convolution, whose dimension numbers are serialized messages of `xla_data.proto`.

use super::check_plain;
use crate::Result;
use crate::error::{ensure, invalid};
use crate::ops::common::contraction::contract;
use crate::ops::common::contraction::convolution::{Axes, ConvDimensions};
use crate::ops::common::contraction::dot::DotDimensions;
use crate::ops::common::reduction::converted::halves_in_f32;
use crate::ops::common::reduction::window::{WindowLists, padding_pairs};
use crate::ops::{OpDef, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.XlaConv", |op| halves_in_f32(op, convolution)),
    OpDef::new("tf.XlaConvV2", |op| halves_in_f32(op, convolution)),
    OpDef::new("tf.XlaDot", |op| halves_in_f32(op, dot)),
    OpDef::new("tf.XlaDotV2", |op| halves_in_f32(op, dot)),
];

/// A protocol buffer of integers, as pairs of a field number and a value.
struct Message(Vec<(usize, usize)>);

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let last = bytes.iter().take(9).position(|byte| byte & 0x80 == 0)?;
    let value = bytes.split_off(..=last)?.iter().rev().fold(0u64, |value, byte| value << 7 | u64::from(byte & 0x7F));
    value.try_into().ok()
}

impl Message {
    fn dimension_numbers(op: &Prepare) -> Result<Message> {
        check_plain(op)?;
        Message::parse(op.attr("dimension_numbers")?)
            .ok_or_else(|| invalid!("`dimension_numbers` is not a message of axes"))
    }

    fn parse(mut bytes: &[u8]) -> Option<Message> {
        const VARINT: usize = 0;
        const PACKED: usize = 2;
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let (tag, value) = (varint(&mut bytes)?, varint(&mut bytes)?);
            match tag & 7 {
                VARINT => fields.push((tag >> 3, value)),
                PACKED => {
                    let mut packed = bytes.split_off(..value)?;
                    while !packed.is_empty() {
                        fields.push((tag >> 3, varint(&mut packed)?));
                    }
                }
                _ => return None,
            }
        }
        Some(Message(fields))
    }

    fn list(&self, number: usize) -> Vec<usize> {
        self.0.iter().filter(|field| field.0 == number).map(|field| field.1).collect()
    }

    fn axes(&self, [outer, feature, spatial]: [usize; 3]) -> Axes {
        let one = |number| self.list(number).pop().unwrap_or(0);
        Axes { outer: one(outer), feature: one(feature), spatial: self.list(spatial) }
    }
}

fn dot(op: &mut Prepare) -> Result<Step> {
    let ([lhs, rhs], message) = (op.operands()?, Message::dimension_numbers(op)?);
    let [contracting, batching] = [[1, 2], [3, 4]].map(|numbers| numbers.map(|number| message.list(number)));
    contract(op, DotDimensions { batching, contracting }.dot([lhs.shape(), rhs.shape()])?, [0, 1])
}

fn convolution(op: &mut Prepare) -> Result<Step> {
    /// The fields of `ConvolutionDimensionNumbers` for the input, the kernel and the output.
    const FIELDS: [[usize; 3]; 3] = [[7, 8, 11], [4, 3, 6], [9, 10, 12]];
    let ([lhs, rhs, ..], message) = (op.operands::<7>()?, Message::dimension_numbers(op)?);
    let window = WindowLists {
        strides: op.int_values(2)?,
        padding: padding_pairs(&op.value(3)?)?,
        base_dilations: op.int_values(4)?,
        dilations: op.int_values(5)?,
        ..WindowLists::default()
    };
    let feature_groups = op.int_value(6)?;
    ensure!(feature_groups > 0, "expected a positive feature_group_count, found {feature_groups}");
    let dimensions = ConvDimensions {
        axes: FIELDS.map(|fields| message.axes(fields)),
        feature_groups: feature_groups as usize,
        batch_groups: op.attr_or("batch_group_count", 1)?,
    };
    contract(op, dimensions.convolution(lhs.shape(), rhs.shape(), &window)?, [0, 1])
}
