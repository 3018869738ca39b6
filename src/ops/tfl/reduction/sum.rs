//! `mean` and `sum`, whose quantized forms each set of kernels rounds in its own way (`reduce.cc`).

use kernels::quantize::Affine;
use kernels::reduction::{Combiner, SumRescale, sum_stored};
use kernels::requantize::Rounding;

use super::reduce::{Types, fold};
use crate::eval::Builtin::{Micro, Optimized, SingleRounding, Xnnpack};
use crate::eval::op::{Numerics, OpDef, Prepare, Step, via_float};
use crate::eval::{AnyRule, Rule, choices};
use crate::ops::common::reduction::axes::{self, Reduced};
use crate::ops::common::reduction::explain::trace_terms;
use crate::ops::domains;
use crate::ops::tfl::faults::is_reference;
use crate::tensor::{Spare, Spec};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.mean", mean)
        .rules(MEAN_RULES)
        .reads(&["keep_dims"])
        .numerics(Numerics::Summed)
        .domain(domains::reduction),
    OpDef::new("tfl.sum", sum)
        .rules(SUM_RULES)
        .reads(&["keep_dims"])
        .numerics(Numerics::Summed)
        .domain(domains::reduction),
];

const MEAN_RULES: &[&dyn AnyRule] = &[&MEAN, &MEAN_SPATIAL, &MEAN_CONSTANT_AXES];
const SUM_RULES: &[&dyn AnyRule] = &[&SUM_SIGNED, &SUM_UNSIGNED, &SUM_CONSTANT_AXES];

choices! {
    enum Requantize {
        Double = "double",
        DoubleUp = "double-up",
        Single = "single",
        F32Away = "f32-away",
        F32Even = "f32-even",
    }
}

const MEAN: Rule<Requantize> = Rule {
    name: "mean.requantize",
    about: "How a sum of stored integers becomes a mean: a multiplier with the count folded in that rounds twice \
            (`double`, `double-up`) or once (`single`), or an f32 product with ties away from zero or to even.",
    reference: Requantize::Double,
    except: &[(SingleRounding, Requantize::Single)],
};

choices! {
    enum Spatial {
        General = "general",
        SeparateZeroPoint = "separate-zero-point",
    }
}

const MEAN_SPATIAL: Rule<Spatial> = Rule {
    name: "mean.spatial",
    about: "An 8-bit mean over axes 1 and 2 of four that keeps them: as any other (`general`), or with the sum and \
            the input's zero point rounded on their own (`separate-zero-point`).",
    reference: Spatial::General,
    except: &[(Optimized, Spatial::SeparateZeroPoint), (Xnnpack, Spatial::SeparateZeroPoint)],
};

choices! {
    enum ConstantAxes {
        General = "general",
        F32Even = "f32-even",
    }
}

const MEAN_CONSTANT_AXES: Rule<ConstantAxes> = Rule {
    name: "mean.constant_axes",
    about: "An 8-bit mean of at most six axes over constant ones, which a delegate can take: as any other \
            (`general`), or an f32 product with ties to even.",
    reference: ConstantAxes::General,
    except: &[(Xnnpack, ConstantAxes::F32Even)],
};

// The reference kernel reads signed data as uint8, so its profile takes the optimized kernel's arithmetic.
const SUM_SIGNED: Rule<Requantize> = Rule {
    name: "sum.signed",
    about: "How a sum of signed integers is rescaled, with the choices of `mean.requantize`.",
    reference: Requantize::F32Away,
    except: &[(Micro, Requantize::Double)],
};

const SUM_UNSIGNED: Rule<Requantize> = Rule {
    name: "sum.unsigned",
    about: "As `sum.signed`, for unsigned integers.",
    reference: Requantize::Double,
    except: &[(Optimized, Requantize::F32Away), (Xnnpack, Requantize::F32Away), (SingleRounding, Requantize::Single)],
};

const SUM_CONSTANT_AXES: Rule<ConstantAxes> =
    Rule { name: "sum.constant_axes", about: "As `mean.constant_axes`, for sums.", ..MEAN_CONSTANT_AXES };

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
        Types::Quantized(input, output) => {
            if is_reference(op) && op.operand(0)?.dtype().is_signed() {
                op.caveat(
                    "LiteRT's reference kernel reads signed codes as uint8; goldbit sums them as its optimized one does",
                );
            }
            quantized(op, false, input, output)
        }
    }
}

/// How a sum of stored integers becomes a result.
enum Method {
    Whole(Requantize),
    SeparateZeroPoint,
}

/// The choice of the most special rule that applies and has one.
fn method(op: &Prepare, reduced: &Reduced, is_mean: bool) -> Method {
    let Reduced { input, axes, result, .. } = reduced;
    let is_narrow = input.dtype().bits() == 8;
    let has_constant_axes = op.literal(1).is_some_and(|axes| axes.shape().len() <= 1 && axes.len() <= 6);
    let can_delegate = is_narrow && has_constant_axes && !axes.is_empty() && input.rank() <= 6;
    let is_spatial = is_narrow && *axes == [1, 2] && input.rank() == 4 && result.rank() == 4;
    let constant_axes = if is_mean { &MEAN_CONSTANT_AXES } else { &SUM_CONSTANT_AXES };
    if can_delegate && op.rule(constant_axes) == ConstantAxes::F32Even {
        return Method::Whole(Requantize::F32Even);
    }
    if is_mean && is_spatial && op.rule(&MEAN_SPATIAL) == Spatial::SeparateZeroPoint {
        return Method::SeparateZeroPoint;
    }
    Method::Whole(op.rule(match (is_mean, input.dtype().is_signed()) {
        (true, _) => &MEAN,
        (false, true) => &SUM_SIGNED,
        (false, false) => &SUM_UNSIGNED,
    }))
}

fn quantized(op: &mut Prepare, is_mean: bool, input: Affine, output: Affine) -> Result<Step> {
    let reduced = Reduced::of(op)?;
    let count = reduced.reduction.count();
    if count == 0 && is_mean {
        return Ok(Step::unary(|_, out| out.bytes_mut().fill(0)));
    }
    let divisor = if is_mean { count } else { 1 };
    let kind = reduced.input.dtype().kind()?;
    let sums = Spec::flat([reduced.result.len()], DType::I32)?;
    let whole = |rescale| vec![(reduced.result.len(), rescale)];
    let fixed = |rounding| whole(SumRescale::fixed(input, output, count, divisor, rounding));
    // The lengths of the runs of results that repeat, each with its arithmetic.
    let runs = match method(op, &reduced, is_mean) {
        Method::SeparateZeroPoint => {
            // The kernel's vector loop sends ties up, and the loop over the remaining channels away from zero.
            let channels = reduced.input.shape()[3];
            let runs = [(channels - channels % 16, Rounding::DoubleUp), (channels % 16, Rounding::Double)];
            runs.map(|(length, rounding)| (length, SumRescale::separate_zero_point(input, output, count, rounding)))
                .into()
        }
        Method::Whole(Requantize::F32Away) => whole(SumRescale::float_away(input, output, count, divisor)),
        Method::Whole(Requantize::F32Even) => whole(SumRescale::float_even(input, output, count, divisor)),
        Method::Whole(Requantize::Double) => fixed(Rounding::Double),
        Method::Whole(Requantize::DoubleUp) => fixed(Rounding::DoubleUp),
        Method::Whole(Requantize::Single) => fixed(Rounding::Single),
    };
    explain(op, &reduced, runs.clone());
    Ok(Step::kernel(move |inputs, outputs| {
        let sums = &mut *Spare::new(&sums)?;
        sum_stored(&reduced.reduction, kind, inputs[0].bytes(), sums.as_mut_slice());
        let mut runs = runs.iter().cycle();
        let mut done = 0;
        while let Some((length, rescale)) = runs.next().filter(|_| done < sums.len()) {
            rescale.store(
                &sums.as_slice()[done..][..*length],
                kind,
                &mut outputs[0].bytes_mut()[done * kind.width()..],
            );
            done += length;
        }
        Ok(())
    }))
}

/// `runs` are the lengths of the runs of results that repeat, each with its arithmetic.
fn explain(op: &mut Prepare, reduced: &Reduced, runs: Vec<(usize, SumRescale)>) {
    let dtype = reduced.input.dtype();
    reduced.explain(op, move |terms, position, trace| {
        let mut repeated = runs.iter().cycle().flat_map(|&(length, rescale)| std::iter::repeat_n(rescale, length));
        let Some(rescale) = repeated.nth(position) else { return };
        let sum = terms.iter().fold(0i32, |sum, term| sum.wrapping_add(term.to_i64() as i32));
        trace_terms(terms, dtype, trace);
        trace.note("sum of the stored integers", sum);
        match rescale {
            SumRescale::Fixed { offset, rescale, zero_point } => {
                trace.note("less the zero points of the terms", sum.wrapping_sub(offset));
                trace.note("multiplier", rescale.multiplier.mantissa);
                trace.note("shift", rescale.multiplier.shift);
                trace.note("result zero point", zero_point);
            }
            SumRescale::FloatAway { scale, bias, zero_point } => {
                trace.note("sum · factor + offset, ties away from zero", format_args!("{sum} · {scale} + {bias}"));
                trace.note("result zero point", zero_point);
            }
            SumRescale::FloatEven { scale, bias } => {
                trace.note("sum · factor + offset, ties to even", format_args!("{sum} · {scale} + {bias}"));
            }
        }
        trace.note("rescaled, before saturation", rescale.apply(sum));
    });
}
