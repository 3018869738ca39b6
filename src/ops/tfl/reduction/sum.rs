//! `mean` and `sum`, whose quantized forms each set of kernels rounds in its own way (`reduce.cc`).

use kernels::quantize::Affine;
use kernels::reduction::{Combiner, SumRescale, sum_stored};
use kernels::requantize::Rounding;

use super::reduce::{Types, fold};
use crate::eval::{Rule, via_float};
use crate::ops::common::reduction::axes::{self, Reduced};
use crate::ops::common::reduction::scratch::Scratch;
use crate::ops::{OpDef, Prepare, Step};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] =
    &[OpDef::new("tfl.mean", mean).rules(MEAN_RULES), OpDef::new("tfl.sum", sum).rules(SUM_RULES)];

const MEAN_RULES: &[&Rule] = &[&MEAN_8, &MEAN_16, &MEAN_SPATIAL_INT8, &MEAN_SPATIAL_UINT8];
const SUM_RULES: &[&Rule] = &[&SUM_INT8, &SUM_UINT8, &SUM_16];

const CHOICES: &[&str] = &["double", "double-up", "single", "f32-away", "f32-even"];
const SPATIAL_CHOICES: &[&str] = &["general", "separate-zero-point", "f32-even"];

const MEAN_8: Rule = Rule {
    name: "mean.8bit",
    about: "How an 8-bit sum becomes a mean: a multiplier with the count folded in that rounds twice (`double`, \
            `double-up`) or once (`single`), or an f32 product with ties away from zero or to even.",
    choices: CHOICES,
    builtin: ["double", "double", "f32-even", "double", "single"],
};

const MEAN_16: Rule = Rule {
    name: "mean.int16",
    about: "As `mean.8bit`, for wider integers.",
    choices: CHOICES,
    builtin: ["double", "double", "double", "double", "single"],
};

const MEAN_SPATIAL_INT8: Rule = Rule {
    name: "mean.spatial_int8",
    about: "An int8 mean over axes 1 and 2 of four that keeps them: as any other (`general`), or with the sum and \
            the input's zero point rounded on their own (`separate-zero-point`).",
    choices: SPATIAL_CHOICES,
    builtin: ["general", "separate-zero-point", "general", "general", "general"],
};

const MEAN_SPATIAL_UINT8: Rule =
    Rule { name: "mean.spatial_uint8", about: "As `mean.spatial_int8`, for uint8.", ..MEAN_SPATIAL_INT8 };

// The reference kernel reads signed data as uint8, so its profile takes the optimized kernel's arithmetic.
const SUM_INT8: Rule = Rule {
    name: "sum.int8",
    about: "How an int8 sum is rescaled, with the choices of `mean.8bit`.",
    choices: CHOICES,
    builtin: ["f32-away", "f32-away", "f32-even", "double", "f32-away"],
};

const SUM_UINT8: Rule = Rule {
    name: "sum.uint8",
    about: "As `sum.int8`, for uint8.",
    choices: CHOICES,
    builtin: ["double", "f32-away", "f32-even", "double", "single"],
};

const SUM_16: Rule = Rule {
    name: "sum.int16",
    about: "As `sum.int8`, for wider integers.",
    choices: CHOICES,
    builtin: ["f32-away", "f32-away", "f32-away", "double", "f32-away"],
};

fn mean(op: &mut Prepare) -> Result<Step> {
    match Types::of(op)? {
        Types::Plain => axes::mean(op),
        Types::Mixed => via_float(op, mean),
        Types::Quantized(input, output) => quantized(op, true, input, output),
    }
}

fn sum(op: &mut Prepare) -> Result<Step> {
    match Types::of(op)? {
        Types::Plain => fold(op, Combiner::Add),
        Types::Mixed => via_float(op, sum),
        Types::Quantized(input, output) => quantized(op, false, input, output),
    }
}

fn choice(op: &Prepare, reduced: &Reduced, is_mean: bool) -> &'static str {
    let dtype = reduced.input.dtype();
    let is_spatial = reduced.axes == [1, 2] && reduced.input.rank() == 4 && reduced.result.rank() == 4;
    let spatial = match dtype {
        DType::I8 if is_mean && is_spatial => op.rule(&MEAN_SPATIAL_INT8),
        DType::U8 if is_mean && is_spatial => op.rule(&MEAN_SPATIAL_UINT8),
        _ => "general",
    };
    match (is_mean, dtype) {
        _ if spatial != "general" => spatial,
        (true, DType::I8 | DType::U8) => op.rule(&MEAN_8),
        (true, _) => op.rule(&MEAN_16),
        (false, DType::I8) => op.rule(&SUM_INT8),
        (false, DType::U8) => op.rule(&SUM_UINT8),
        (false, _) => op.rule(&SUM_16),
    }
}

fn quantized(op: &mut Prepare, is_mean: bool, input: Affine, output: Affine) -> Result<Step> {
    let reduced = Reduced::of(op)?;
    let count = reduced.reduction.count();
    if count == 0 && is_mean {
        return Ok(Step::unary(|_, out| out.bytes_mut().fill(0)));
    }
    let divisor = if is_mean { count } else { 1 };
    let rescale = match choice(op, &reduced, is_mean) {
        "separate-zero-point" => SumRescale::separate_zero_point(input, output, count),
        "f32-away" => SumRescale::float_away(input, output, count, divisor),
        "f32-even" => SumRescale::float_even(input, output, count, divisor),
        fixed => SumRescale::fixed(input, output, count, divisor, Rounding::named(fixed).unwrap_or(Rounding::Double)),
    };
    let (kind, sums) = (reduced.input.dtype().kind()?, Scratch::new([reduced.result.len()], DType::I32)?);
    Ok(Step::kernel(move |inputs, outputs| {
        sums.with(|sums| {
            sum_stored(&reduced.reduction, kind, inputs[0].bytes(), sums.as_mut_slice());
            rescale.store(sums.as_slice(), kind, outputs[0].bytes_mut());
            Ok(())
        })
    }))
}
