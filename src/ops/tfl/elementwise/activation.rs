//! The activation functions (LiteRT's `activations.cc`).

use kernels::bounds::Bounds;
use kernels::fixed_point::exact_log2;
use kernels::pointwise::activation::{Map, Types};
use kernels::pointwise::{FloatFunction, table};
use kernels::quantize::Affine;

use super::types::Ends;
use super::unary::{Float, tabulated, unary};
use crate::eval::Rule;
use crate::ops::common::rounding::{DOUBLE, rescaling, rounding};
use crate::ops::{OpDef, Prepare, Step};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.relu", |op| relu(op, Bounds(0.0, f64::INFINITY))).rules(&[&RELU]),
    OpDef::new("tfl.relu6", |op| relu(op, RELU6_BOUNDS)).rules(&[&RELU, &RELU6]),
    OpDef::new("tfl.relu_n1_to_1", |op| relu(op, Bounds(-1.0, 1.0))).rules(&[&RELU]),
    OpDef::new("tfl.relu_0_to_1", |op| relu(op, Bounds(0.0, 1.0))).rules(&[&RELU]),
    OpDef::new("tfl.leaky_relu", leaky_relu).rules(&[&LEAKY_RELU_INT8, &LEAKY_RELU_INT16]),
    OpDef::new("tfl.hard_swish", hard_swish),
    OpDef::new("tfl.elu", elu).rules(&[&ELU]),
    OpDef::new("tfl.gelu", gelu),
    OpDef::new("tfl.logistic", |op| sigmoid(op, FloatFunction::Logistic)).rules(&[&SIGMOID_INT8, &SIGMOID_INT16]),
    OpDef::new("tfl.tanh", |op| sigmoid(op, FloatFunction::Tanh)).rules(&[&SIGMOID_INT8, &SIGMOID_INT16]),
];

const RELU6_BOUNDS: Bounds = Bounds(0.0, 6.0);

const RELU: Rule = rescaling("relu.requantize", "The rounding of the quantized relus.", DOUBLE);

const RELU6: Rule = Rule {
    name: "relu6.scales",
    about: "Whether relu6 rescales to its result, or only clamps in the operand's scale.",
    choices: &["rescale", "ignore"],
    builtin: ["rescale", "rescale", "rescale", "ignore", "rescale"],
};

const LEAKY_RELU_INT8: Rule = Rule {
    name: "leaky_relu.int8",
    about: "The rounding of an 8-bit leaky_relu; `q8` has multipliers with 8 fraction bits, and ties up.",
    choices: &["double", "double-up", "single", "f32", "f64", "q8"],
    builtin: ["double", "double", "q8", "double", "single"],
};

const LEAKY_RELU_INT16: Rule = Rule {
    name: "leaky_relu.int16",
    about: "The rounding of a 16-bit leaky_relu; `double-signed` applies the sign of alpha before it, not after.",
    choices: &["double", "double-up", "single", "f32", "f64", "double-signed"],
    builtin: ["double", "double-signed", "double-signed", "double", "single"],
};

const ELU: Rule = Rule {
    name: "elu.int8",
    about: "The rounding of elu's table: ties away from zero before the zero point is added, or to even after it.",
    choices: &["table", "table-even"],
    builtin: ["table", "table", "table-even", "table", "table"],
};

const SIGMOID_INT8: Rule = Rule {
    name: "logistic.int8",
    about: "8-bit logistic and tanh: a table of f32 results, rounded away from zero or to even, or 32-bit fixed point.",
    choices: &["table", "table-even", "fixed-point"],
    builtin: ["table", "table", "table-even", "fixed-point", "table"],
};

const SIGMOID_INT16: Rule = Rule {
    name: "logistic.int16",
    about: "16-bit logistic and tanh at a scale of 2^-12 (tanh: also 2^-11): the table that serves all other scales, \
            or 16-bit fixed point.",
    choices: &["table", "fixed-point"],
    builtin: ["table", "fixed-point", "fixed-point", "table", "table"],
};

fn relu(op: &mut Prepare, bounds: Bounds) -> Result<Step> {
    unary(op, Float::Own(FloatFunction::Clamp(bounds)), |op, _, types| {
        let ignores_result = bounds == RELU6_BOUNDS && op.rule(&RELU6) == "ignore";
        let result = if ignores_result { types.operand } else { types.result };
        let [min, max] = [bounds.0, bounds.1].map(|bound| result.quantize_away(bound as f32));
        Some(Types { result: Affine { min, max, ..result }, ..types }.relu(rounding(op, &RELU)))
    })
}

fn leaky_relu(op: &mut Prepare) -> Result<Step> {
    let alpha = op.attr("alpha")?;
    unary(op, Float::Own(FloatFunction::LeakyRelu(alpha)), |op, ends, types| {
        let rule = if ends.is_8_bit() { &LEAKY_RELU_INT8 } else { &LEAKY_RELU_INT16 };
        let delegated = if op.rule(rule) == "q8" { types.leaky_relu_q8(alpha) } else { None };
        delegated.or_else(|| Some(types.leaky_relu(alpha, rounding(op, rule), op.rule(rule) == "double-signed")))
    })
}

fn hard_swish(op: &mut Prepare) -> Result<Step> {
    unary(op, Float::Own(FloatFunction::HardSwish), |_, ends, types| types.hard_swish().filter(|_| ends.is_8_bit()))
}

/// The table of 8 bits that a rule chooses.
fn table_of(types: Types, function: FloatFunction, choice: &str) -> Map {
    types.tabulated(function, if choice == "table-even" { table::entry_even } else { table::entry })
}

fn elu(op: &mut Prepare) -> Result<Step> {
    unary(op, Float::Own(FloatFunction::Elu), |op, ends, types| {
        ends.is_8_bit().then(|| table_of(types, FloatFunction::Elu, op.rule(&ELU)))
    })
}

fn gelu(op: &mut Prepare) -> Result<Step> {
    let function = if op.attr_or("approximate", false)? { FloatFunction::ApproximateGelu } else { FloatFunction::Gelu };
    tabulated(op, function)
}

fn sigmoid(op: &mut Prepare, function: FloatFunction) -> Result<Step> {
    unary(op, Float::Own(function), |op, ends, types| {
        if ends.is_8_bit() { Some(sigmoid_int8(op, ends, types, function)) } else { sigmoid_int16(op, types, function) }
    })
}

fn sigmoid_int8(op: &Prepare, ends: &Ends, types: Types, function: FloatFunction) -> Map {
    let is_tanh = function == FloatFunction::Tanh;
    let usual = if is_tanh { (1.0 / 128.0, 0) } else { (1.0 / 256.0, -128) };
    let is_usual = ends.result.dtype() == DType::I8 && (types.result.scale, types.result.zero_point) == usual;
    match op.rule(&SIGMOID_INT8) {
        "fixed-point" if is_usual => types.sigmoid_q4(is_tanh),
        choice => table_of(types, function, choice),
    }
}

fn sigmoid_int16(op: &Prepare, types: Types, function: FloatFunction) -> Option<Map> {
    let is_tanh = function == FloatFunction::Tanh;
    if exact_log2(types.result.scale) != Some(-15) {
        return None;
    }
    // A scale close to one of these is taken for it.
    let Some(shift) =
        exact_log2(types.operand.scale).map(|log| log + 12).filter(|&shift| shift == 0 || (shift == 1 && is_tanh))
    else {
        return Some(types.sigmoid_table(is_tanh));
    };
    let types = Types { operand: Affine { scale: libm::ldexpf(1.0, shift - 12), ..types.operand }, ..types };
    Some(if op.rule(&SIGMOID_INT16) == "table" {
        types.sigmoid_table(is_tanh)
    } else {
        types.sigmoid_q3(is_tanh, shift as u32)
    })
}
