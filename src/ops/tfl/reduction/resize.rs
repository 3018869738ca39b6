//! Image resizes, which work on stored integers.

use kernels::reduction::{Bilinear, Resize};

use super::pool::on_stored;
use crate::error::invalid;
use crate::eval::Rule;
use crate::ops::common::reduction::resize::{check_alignment, resize};
use crate::ops::{OpDef, Prepare, Step};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.resize_bilinear", |op| on_stored(op, bilinear)).rules(BILINEAR_RULES),
    OpDef::new("tfl.resize_nearest_neighbor", |op| on_stored(op, nearest_neighbor)).rules(NEAREST_RULES),
];

const BILINEAR_RULES: &[&Rule] = &[&BILINEAR_SIGNED, &BILINEAR_UINT8, &BILINEAR_CONSTANT_SIZE];
const NEAREST_RULES: &[&Rule] = &[&NEAREST_UINT8];

const BILINEAR_SIGNED: Rule = Rule {
    name: "resize_bilinear.signed",
    about: "The weights of an int8 or int16 resize: 10 fractional bits with ties away from zero or up, 11 bits with \
            ties up, or f32 weights applied one after the other (`f32`) or as their product (`f32-product`).",
    choices: &["fixed10", "fixed10-up", "fixed11", "f32", "f32-product"],
    builtin: ["fixed10", "fixed10", "fixed10", "fixed10", "fixed10-up"],
};

const BILINEAR_UINT8: Rule = Rule {
    name: "resize_bilinear.uint8",
    about: "As `resize_bilinear.signed`, for uint8.",
    builtin: ["f32", "f32-product", "f32-product", "f32", "f32"],
    ..BILINEAR_SIGNED
};

const BILINEAR_CONSTANT_SIZE: Rule = Rule {
    name: "resize_bilinear.constant_size",
    about: "A quantized 8-bit resize to a constant size, which a delegate can take: as any other (`general`), or with \
            weights of 11 fractional bits.",
    choices: &["general", "fixed11"],
    builtin: ["general", "general", "fixed11", "general", "general"],
};

const NEAREST_UINT8: Rule = Rule {
    name: "resize_nearest_neighbor.uint8",
    about: "The scale of coordinates when neither `align_corners` nor `half_pixel_centers` is set: an f32, or 16 \
            fractional bits rounded up.",
    choices: &["f32", "fixed16"],
    builtin: ["f32", "fixed16", "fixed16", "f32", "f32"],
};

fn bilinear(op: &mut Prepare) -> Result<Step> {
    check_alignment(op)?;
    let input = op.operand(0)?;
    let can_delegate = input.quant().is_some() && op.constant(1).is_some();
    let choice = match input.dtype() {
        DType::F32 => "f32",
        DType::I8 | DType::U8 if can_delegate && op.rule(&BILINEAR_CONSTANT_SIZE) == "fixed11" => "fixed11",
        DType::I8 | DType::I16 => op.rule(&BILINEAR_SIGNED),
        DType::U8 => op.rule(&BILINEAR_UINT8),
        other => return Err(invalid!("expected f32, i8, ui8 or i16, found elements {other}")),
    };
    let method = match choice {
        "fixed10" => Bilinear::Fixed10,
        "fixed10-up" => Bilinear::Fixed10Up,
        "fixed11" => Bilinear::Fixed11,
        "f32-product" => Bilinear::Weights,
        _ => Bilinear::Corners,
    };
    resize(op, |sampling, input, output| Resize::bilinear(method, sampling, input, output))
}

fn nearest_neighbor(op: &mut Prepare) -> Result<Step> {
    let fixed = op.operand(0)?.dtype() == DType::U8 && op.rule(&NEAREST_UINT8) == "fixed16";
    resize(op, |sampling, input, output| Resize::nearest(fixed, sampling, input, output))
}
