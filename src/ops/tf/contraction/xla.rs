//! XLA's dot and convolution.

use super::check_plain;
use crate::Result;
use crate::error::ensure;
use crate::eval::op::{Numerics, OpDef, Prepare, Step, Viewing, halves_in_f32};
use crate::ops::common::contraction::contract;
use crate::ops::common::contraction::convolution::{Axes, ConvDimensions};
use crate::ops::common::contraction::dot::DotDimensions;
use crate::ops::common::window::{WindowLists, padding_pairs};
use crate::ops::tf::proto::Message;

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.XlaConv", |op| halves_in_f32(op, convolution))
        .reads(&["batch_group_count", "dimension_numbers"])
        .harmless(&["precision_config"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.XlaConvV2", |op| halves_in_f32(op, convolution))
        .reads(&["batch_group_count", "dimension_numbers"])
        .harmless(&["precision_config"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.XlaDot", |op| halves_in_f32(op, dot))
        .viewing(Viewing::Scanned)
        .reads(&["dimension_numbers"])
        .harmless(&["precision_config"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.XlaDotV2", |op| halves_in_f32(op, dot))
        .viewing(Viewing::Scanned)
        .reads(&["dimension_numbers"])
        .harmless(&["precision_config"])
        .numerics(Numerics::Summed),
];

fn dot(op: &mut Prepare) -> Result<Step> {
    check_plain(op)?;
    let message = Message::dimension_numbers(op, 4)?;
    let [contracting, batching] = [[1, 2], [3, 4]].map(|numbers| numbers.map(|number| message.list(number)));
    contract(op, DotDimensions { batching, contracting }.of_operands(op)?, [0, 1])
}

fn convolution(op: &mut Prepare) -> Result<Step> {
    /// The fields of `ConvolutionDimensionNumbers` for the input, the kernel and the output.
    const FIELDS: [[usize; 3]; 3] = [[7, 8, 11], [4, 3, 6], [9, 10, 12]];
    check_plain(op)?;
    let [lhs, rhs, ..] = op.operands::<7>()?;
    let message = Message::dimension_numbers(op, 12)?;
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
        axes: FIELDS.map(|[outer, feature, spatial]| Axes {
            outer: message.one(outer),
            feature: message.one(feature),
            spatial: message.list(spatial),
        }),
        feature_groups: feature_groups as usize,
        batch_groups: op.attr_or("batch_group_count", 1)?,
    };
    contract(op, dimensions.convolution(lhs.shape(), rhs.shape(), &window)?, [0, 1])
}
