//! `tfl.quantize` and `tfl.dequantize` (LiteRT's `quantize.cc` and `dequantize.h`).

use bytemuck::cast_slice;
use kernels::dense::{self, Target};
use kernels::fixed_point::{saturate_i32, scale_q8};
use kernels::float::canonical_f32;
use kernels::quantize::{self, Affine};
use kernels::requantize::{Rescale, Rounding};
use kernels::scratch::Scratch;
use kernels::strided::ravel;

use super::convert::{self, Roundings, code_map, each_element, expect_f32, quantization};
use crate::error::{ensure, mismatch};
use crate::eval::Builtin::{Optimized, SingleRounding, Xnnpack};
use crate::eval::op::{Map, Numerics, OpDef, Prepare, Role, Step};
use crate::eval::{Rule, choices};
use crate::ops::common::rounding::rescaling;
use crate::ops::domains;
use crate::tensor::Spec;
use crate::{DType, Quantization, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.quantize", quantize)
        .role(Role::Quantize)
        .rules(&[&FROM_FLOAT, &FROM_INT8, &FROM_INT16])
        .harmless(&["qtype"])
        .numerics(Numerics::Converted)
        .domain(domains::result_grid),
    OpDef::new("tfl.dequantize", dequantize).role(Role::Quantize).rules(&[&TO_FLOAT]).numerics(Numerics::Converted),
    OpDef::new("tfl.NumericVerify", numeric_verify).reads(&["log_if_failed", "tolerance"]),
];

choices! {
    enum FromFloat {
        DivideAway = "divide-away",
        DivideEven = "divide-even",
        Reciprocal = "reciprocal",
        ReciprocalBlocks = "reciprocal-blocks",
        ReciprocalInt8 = "reciprocal-int8",
    }
}

const FROM_FLOAT: Rule<FromFloat> = Rule {
    name: "quantize.float",
    about: "How f32 is quantized with one scale: `divide-away` is round(x / s), ties away from zero; `divide-even` \
            rounds x / s + z to even; `reciprocal` is x * (1 / s), ties to even; `reciprocal-blocks` does that in \
            blocks of 8 and divides in f64 in the tail; `reciprocal-int8` is `reciprocal` for 8 bits, else in blocks.",
    reference: FromFloat::DivideAway,
    except: &[(Optimized, FromFloat::ReciprocalBlocks), (Xnnpack, FromFloat::ReciprocalInt8)],
};

choices! {
    enum FromInt8 {
        ..Plain(Rounding),
        DoubleUpBlocks = "double-up-blocks",
        Q8 = "q8",
    }
}

const FROM_INT8: Rule<FromInt8> = Rule {
    name: "quantize.int8",
    about: "How 8 bits are requantized to 8 bits: `double-up-blocks` is `double-up` in blocks of 16 and `double` in \
            the tail; `q8` has a multiplier with 8 fraction bits where the sign stays, and else is `double-up-blocks`.",
    reference: FromInt8::Plain(Rounding::Double),
    except: &[
        (Optimized, FromInt8::DoubleUpBlocks),
        (Xnnpack, FromInt8::Q8),
        (SingleRounding, FromInt8::Plain(Rounding::Single)),
    ],
};

const FROM_INT16: Rule<Rounding> =
    rescaling("quantize.int16", "The rounding of a requantization from or to any type but one of 8 bits.");

choices! {
    enum ToFloat {
        Subtract = "subtract",
        OffsetBlocks = "offset-blocks",
    }
}

const TO_FLOAT: Rule<ToFloat> = Rule {
    name: "dequantize.float",
    about: "How one scale is applied: `subtract` is (q - z) * s; `offset-blocks` is q * s - z * s in blocks of 8.",
    reference: ToFloat::Subtract,
    except: &[(Optimized, ToFloat::OffsetBlocks)],
};

fn quantize(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    // The kernels know nothing of a narrowed range.
    let whole = Quantization::per_tensor(result.dtype(), 1.0, 0);
    let to = Quantization { min: whole.min, max: whole.max, ..quantization(&result, "result")?.clone() };
    match operand.quant() {
        Some(from) if from.scales.len() == 1 && to.scales.len() == 1 => {
            requantize(op, &operand, &result, [from.affine(0), to.affine(0)])
        }
        Some(from) => {
            let from = from.clone();
            let rounding = op.rule(&FROM_INT16);
            Ok(each_element(move |position, stored| {
                let [from, to] = [&from, &to].map(|quant| quant.affine_at(operand.shape(), position));
                Requantizer::new(from, to, Some(rounding)).apply(stored.to_i64())
            }))
        }
        None if operand.dtype() == DType::F32 => {
            let roundings = float_roundings(op, &result, &to);
            convert::quantize(op, &to, operand.shape(), roundings)
        }
        None => {
            ensure!(operand.dtype().is_float(), "expected a float or quantized operand, found {operand}");
            Ok(each_element(move |position, x| {
                to.affine_at(operand.shape(), position).quantize_away(x.to_f64() as f32)
            }))
        }
    }
}

/// Every kernel set leaves channels and 4 bits to the reference (`optimized/optimized_ops.h` has the blocks).
fn float_roundings(op: &Prepare, result: &Spec, to: &Quantization) -> Roundings {
    if to.scales.len() != 1 || !matches!(to.storage, DType::I8 | DType::U8 | DType::I16) {
        return quantize::Rounding::Away.into();
    }
    match op.rule(&FROM_FLOAT) {
        FromFloat::DivideAway => quantize::Rounding::Away.into(),
        FromFloat::DivideEven => quantize::Rounding::Even.into(),
        FromFloat::Reciprocal => quantize::Rounding::Reciprocal.into(),
        FromFloat::ReciprocalInt8 if to.storage.bits() == 8 => quantize::Rounding::Reciprocal.into(),
        FromFloat::ReciprocalInt8 | FromFloat::ReciprocalBlocks => {
            Roundings { body: quantize::Rounding::Reciprocal, tail: result.len() % 8 }
        }
    }
}

#[derive(Clone, Copy)]
struct Requantizer {
    from: Affine,
    to: Affine,
    /// Absent for XNNPACK's multiplier of 8 fraction bits.
    rescale: Option<Rescale>,
}

impl Requantizer {
    fn new(from: Affine, to: Affine, rounding: Option<Rounding>) -> Requantizer {
        let real = f64::from(from.scale) / f64::from(to.scale);
        Requantizer { from, to, rescale: rounding.map(|rounding| Rescale::new(real, rounding)) }
    }

    fn scale(&self, stored: i64) -> i64 {
        let centred = saturate_i32(stored.saturating_sub(self.from.zero_point));
        match self.rescale {
            Some(rescale) => rescale.apply(centred).into(),
            None => scale_q8(centred, self.from.scale / self.to.scale).into(),
        }
    }

    fn apply(&self, stored: i64) -> i64 {
        self.scale(stored).saturating_add(self.to.zero_point).clamp(self.to.min, self.to.max)
    }

    /// The step from i16 to bytes, in the vector kernel that layers have for their sums.
    fn of_shorts(&self, operand: &Spec, result: &Spec) -> Option<Step> {
        const BLOCK: usize = 1024;
        let rescale = self.rescale.filter(|_| operand.dtype() == DType::I16 && result.dtype().width() == 1)?;
        let bias = -i32::from(i16::try_from(self.from.zero_point).ok()?);
        let zero_point = i16::try_from(self.to.zero_point).ok()?.into();
        let target = Target { width: 1, zero_point, min: self.to.min as i32, max: self.to.max as i32 };
        let kernel = dense::Requantizer::new(vec![(bias, rescale)], target, BLOCK);
        Some(Step::Map(Map::unary(operand.shape(), move |input, out| {
            let space = &mut *Scratch::new(BLOCK);
            for (input, out) in cast_slice::<u8, i16>(input).chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
                let widened = &mut space[..input.len()];
                for (wide, &stored) in widened.iter_mut().zip(input) {
                    *wide = stored.into();
                }
                kernel.run(widened, out);
            }
        })))
    }
}

fn requantize(op: &mut Prepare, operand: &Spec, result: &Spec, [from, to]: [Affine; 2]) -> Result<Step> {
    let bytes = operand.dtype().bits() == 8 && result.dtype().bits() == 8;
    let delegated = operand.dtype() == result.dtype() && (1.0 / 256.0..=128.0).contains(&(from.scale / to.scale));
    let choice = if bytes { op.rule(&FROM_INT8) } else { FromInt8::Plain(op.rule(&FROM_INT16)) };
    let (rounding, tail) = match choice {
        FromInt8::Q8 if delegated => (None, 0),
        FromInt8::Q8 | FromInt8::DoubleUpBlocks => (Some(Rounding::DoubleUp), operand.len() % 16),
        FromInt8::Plain(rounding) => (Some(rounding), 0),
    };
    let split = operand.len() - tail;
    let [body, tail] = [rounding, Some(Rounding::Double)].map(|rounding| Requantizer::new(from, to, rounding));
    op.explain(|| {
        move |inputs, index, trace| {
            let position = ravel(inputs[0].shape(), index);
            let stored = inputs[0].get(position).to_i64();
            let used = if position < split { body } else { tail };
            trace.note("q", stored);
            trace.note("q - zero point", stored.saturating_sub(from.zero_point));
            trace.note("ratio of the scales", f64::from(from.scale) / f64::from(to.scale));
            if let Some(Rescale { multiplier, .. }) = used.rescale {
                trace.note("multiplier", multiplier.mantissa);
                trace.note("shift", multiplier.shift);
            }
            trace.note("scaled and rounded", used.scale(stored));
            trace.note("result zero point", to.zero_point);
            trace.note(format_args!("clamped to [{}, {}]", to.min, to.max), used.apply(stored));
            Ok(())
        }
    });
    if let Some(step) = body.of_shorts(operand, result) {
        return Ok(step);
    }
    let map = code_map(operand, result, move |stored| body.apply(stored))?;
    if split == operand.len() {
        return Ok(Step::Map(Map::unary(operand.shape(), move |x, out| map.apply(x, out))));
    }
    Ok(Step::unary(move |x, out| {
        map.apply(x.bytes(), out.bytes_mut());
        (split..x.len()).for_each(|position| out.set(position, tail.apply(x.get(position).to_i64())));
    }))
}

fn dequantize(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    ensure!(result.dtype().is_float(), "expected a float result, found {result}");
    if operand.dtype().small_float().is_some() {
        return Ok(op.nested_unary("stablehlo.convert", &operand, result.element())?.step);
    }
    let from = quantization(&operand, "or f16 operand")?.clone();
    if result.dtype() == DType::F32 {
        let has_offset = from.scales.len() == 1 && from.zero_points[0] != 0 && from.storage.bits() <= 16;
        if has_offset && op.rule(&TO_FLOAT) == ToFloat::OffsetBlocks {
            return dequantize_in_blocks(op, &operand, from.affine(0));
        }
        return convert::dequantize(op, &from, operand.shape());
    }
    Ok(each_element(move |position, q| from.affine_at(operand.shape(), position).dequantize(q.to_i64())))
}

/// The vector loop of `optimized/optimized_ops.h` rounds both products. Its tail is the reference.
fn dequantize_in_blocks(op: &mut Prepare, operand: &Spec, from: Affine) -> Result<Step> {
    let split = operand.len() - operand.len() % 8;
    let body = move |stored: i64| stored as f32 * from.scale - from.zero_point as f32 * from.scale;
    op.explain(|| {
        move |inputs, index, trace| {
            let position = ravel(inputs[0].shape(), index);
            let stored = inputs[0].get(position).to_i64();
            convert::trace_stored(&from, stored, trace);
            if position < split {
                trace.note("q * scale - zero point * scale", body(stored));
            } else {
                trace.note("(q - zero point) * scale", from.dequantize(stored));
            }
            Ok(())
        }
    });
    let map = code_map(operand, &operand.with_element(DType::U32), move |stored| body(stored).to_bits().into())?;
    Ok(Step::unary(move |x, out| {
        map.apply(x.bytes(), out.bytes_mut());
        (split..x.len()).for_each(|position| out.set(position, from.dequantize(x.get(position).to_i64())));
    }))
}

/// The dequantized input less its float reference. With `log_if_failed`, a difference of more than `tolerance` steps
/// fails the run (`numeric_verify.cc`).
fn numeric_verify(op: &mut Prepare) -> Result<Step> {
    let [input, reference] = op.operands()?;
    expect_f32(&reference)?;
    ensure!(input.shape() == reference.shape(), "the input is {input}, but the reference is {reference}");
    ensure!(input.quant().is_some() || input.dtype().is_float(), "expected a quantized or float input, found {input}");
    op.result_like(&reference)?;
    let tolerance: f32 = op.attr_or("tolerance", 0.1)?;
    let is_checked = op.attr_or("log_if_failed", false)? && tolerance >= 0.1;
    Ok(Step::kernel(move |inputs, outputs| {
        let pairs = inputs[0].values().zip(inputs[1].as_slice::<f32>());
        for (position, (out, (value, expected))) in outputs[0].as_mut_slice().iter_mut().zip(pairs).enumerate() {
            let affine = input.quant().map(|quant| quant.affine_at(input.shape(), position));
            let found = affine.map_or(value.to_f64() as f32, |affine| affine.dequantize(value.to_i64()));
            *out = canonical_f32(found - expected);
            if is_checked && affine.is_some_and(|affine| (found - expected).abs() > tolerance * affine.scale) {
                return Err(mismatch!("element {position} is {found}, more than {tolerance} steps from {expected}"));
            }
        }
        Ok(())
    }))
}
