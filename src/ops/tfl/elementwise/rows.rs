//! The ops along the last axis: softmax and the normalizations.

use kernels::elementwise::{Kind, conversion};
use kernels::litert::activation::Types;
use kernels::litert::{normalization, softmax};
use kernels::quantize::Affine;
use kernels::requantize::{Precision, Rounding};
use kernels::scratch::Scratch;

use super::types::{Ends, wrong_type};
use crate::error::{ensure, invalid, unsupported};
use crate::eval::Builtin::{Micro, Optimized, SingleRounding, Xnnpack};
use crate::eval::op::{Numerics, OpDef, Prepare, Step, Unimplemented, in_float, via_float};
use crate::eval::{Rule, choices};
use crate::ops::common::activation::Activation;
use crate::ops::common::rounding::{ResultScale, SCALES, UNEXPECTED_SCALE, rescaling};
use crate::ops::quant::storage;
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.softmax", |op| softmax(op, op.attr("beta")?, false))
        .rules(&[&SOFTMAX_INT8, &SOFTMAX_INT16, &SOFTMAX_TABLES, &SCALES])
        .reads(&["beta"])
        .numerics(Numerics::Summed),
    OpDef::new("tfl.log_softmax", |op| softmax(op, 1.0, true))
        .rules(&[&SOFTMAX_INT8])
        .unimplemented(&[UNIT_BETA])
        .numerics(Numerics::Cancelling),
    OpDef::new("tfl.l2_normalization", l2_normalization)
        .rules(&[&L2, &UNEXPECTED_SCALE])
        .reads(&["fused_activation_function"])
        .numerics(Numerics::Summed),
    OpDef::new("tfl.local_response_normalization", local_response_normalization)
        .rules(&[&WINDOW])
        .reads(&["alpha", "beta", "bias", "radius"]),
];

const UNIT_BETA: Unimplemented = Unimplemented { name: "beta", is_default: |value| value.as_float() == Some(1.0) };

choices! {
    enum Softmax8 {
        Double = "double",
        Single = "single",
        FloatTable = "float-table",
    }
}

const SOFTMAX_INT8: Rule<Softmax8> = Rule {
    name: "softmax.int8",
    about: "8-bit softmax and log_softmax: 32-bit fixed point after a rescale with this rounding, or a table of f32 \
            exponentials.",
    reference: Softmax8::Double,
    except: &[(Optimized, Softmax8::FloatTable), (Xnnpack, Softmax8::FloatTable), (SingleRounding, Softmax8::Single)],
};

const SOFTMAX_INT16: Rule<Rounding> =
    rescaling("softmax.int16", "The rounding of the arguments of a 16-bit softmax's table.");

const SOFTMAX_TABLES: Rule<Precision> = Rule {
    name: "softmax.tables",
    about: "The precision in which a 16-bit softmax computes its two tables.",
    reference: Precision::F64,
    except: &[(Micro, Precision::F32)],
};

const L2: Rule<Rounding> = rescaling("l2_normalization.int8", "The rounding of an 8-bit l2_normalization.");

choices! {
    enum Window {
        Short = "short",
        Symmetric = "symmetric",
    }
}

const WINDOW: Rule<Window> = Rule {
    name: "local_response_normalization.window",
    about: "Whether the sum takes in channel c + radius, or ends one short of it.",
    reference: Window::Short,
    except: &[(Optimized, Window::Symmetric), (Xnnpack, Window::Symmetric)],
};

fn depth(ends: &Ends) -> Result<usize> {
    ends.operand
        .shape()
        .last()
        .copied()
        .ok_or_else(|| invalid!("expected a rank of at least 1, found {}", ends.operand))
}

/// Declares the result, and runs a kernel of f32. Narrower floats are widened for it.
fn in_f32(op: &mut Prepare, ends: &Ends, kernel: impl Fn(&[f32], &mut [f32]) + Send + Sync + 'static) -> Result<Step> {
    op.result(ends.operand.shape())?;
    match ends.operand.dtype().kind()? {
        Kind::F32 => Ok(Step::unary(move |x, out| kernel(x.as_slice(), out.as_mut_slice()))),
        kind @ Kind::Small(_) => {
            ends.operand.check_scratch(8)?;
            let widen = conversion(kind, Kind::F32);
            let narrow = conversion(Kind::F32, kind);
            Ok(Step::unary(move |x, out| {
                let operand = &mut *Scratch::new(x.len());
                let result = &mut *Scratch::new(x.len());
                widen.apply([x.bytes()], bytemuck::cast_slice_mut(operand));
                kernel(operand, result);
                narrow.apply([bytemuck::cast_slice(result)], out.bytes_mut());
            }))
        }
        Kind::F64 => Err(unsupported!("f64 is not supported on this op")),
        _ => Err(wrong_type(&ends.operand)),
    }
}

fn softmax(op: &mut Prepare, beta: f32, is_log: bool) -> Result<Step> {
    let ends = Ends::of(op)?;
    let depth = depth(&ends)?;
    if !ends.is_quantized() {
        let kernel = softmax::Float { depth, beta, is_log, kind: ends.operand.dtype().kind()? };
        return in_f32(op, &ends, move |x, out| kernel.apply(x, out));
    }
    let Some(kernel) = ends.mixed_types().and_then(|types| quantized_softmax(op, &ends, types, beta, is_log)) else {
        return in_float(op);
    };
    op.result(ends.operand.shape())?;
    let storages = [storage(ends.operand.dtype())?, storage(ends.result.dtype())?];
    Ok(Step::unary(move |x, out| kernel.apply(storages, depth, x.bytes(), out.bytes_mut())))
}

/// The kernel for the types and result parameters that LiteRT accepts.
fn quantized_softmax(op: &Prepare, ends: &Ends, types: Types, beta: f32, is_log: bool) -> Option<softmax::Quantized> {
    let result = types.result;
    let result_is =
        |scale: f32, zero_point| (result.scale / scale - 1.0).abs() <= 1e-3 && result.zero_point == zero_point;
    let is_accepted = match (ends.operand.dtype(), ends.result.dtype()) {
        (DType::I8, DType::I8) | (DType::U8, DType::U8) if is_log => result_is(1.0 / 16.0, result.max),
        _ if is_log => false,
        (DType::I8, DType::I8) => result_is(1.0 / 256.0, -128),
        (DType::I16, DType::I16) => result_is(1.0 / 32768.0, 0),
        (DType::U8, DType::U8) | (_, DType::I16) => true,
        _ => false,
    };
    if !is_accepted {
        return None;
    }
    if !ends.is_8_bit() {
        let scales = op.rule(&SCALES);
        let tables = op.rule(&SOFTMAX_TABLES);
        return Some(softmax::Quantized::interpolated(types, beta, scales, tables, op.rule(&SOFTMAX_INT16)));
    }
    match op.rule(&SOFTMAX_INT8) {
        Softmax8::Double => softmax::Quantized::fixed_point(types, beta, is_log, Rounding::Double),
        Softmax8::Single => softmax::Quantized::fixed_point(types, beta, is_log, Rounding::Single),
        Softmax8::FloatTable => Some(softmax::Quantized::float_table(types, beta, is_log)),
    }
}

fn l2_normalization(op: &mut Prepare) -> Result<Step> {
    let ends = Ends::of(op)?;
    let depth = depth(&ends)?;
    if Activation::of(op)? != Activation::None {
        return Err(unsupported!("a fused_activation_function is not supported on this op, as in LiteRT"));
    }
    if !ends.is_quantized() {
        return in_f32(op, &ends, move |x, out| normalization::l2(depth, x, out));
    }
    let Some(types) = ends.types().filter(|_| ends.is_8_bit()).and_then(|types| l2_types(op, types)) else {
        return via_float(op, l2_normalization);
    };
    op.result(ends.operand.shape())?;
    let kernel =
        normalization::QuantizedL2 { types, storage: storage(ends.operand.dtype())?, rounding: op.rule(&L2), depth };
    Ok(Step::unary(move |x, out| kernel.apply(x.bytes(), out.bytes_mut())))
}

/// The types for the integer kernel, which takes the result's parameters for granted.
fn l2_types(op: &Prepare, types: Types) -> Option<Types> {
    let result = Affine { scale: 1.0 / 128.0, zero_point: types.result.min + 128, ..types.result };
    let is_usual = (types.result.scale, types.result.zero_point) == (result.scale, result.zero_point);
    (is_usual || op.rule(&UNEXPECTED_SCALE) == ResultScale::Ignore).then_some(Types { result, ..types })
}

fn local_response_normalization(op: &mut Prepare) -> Result<Step> {
    let ends = Ends::of(op)?;
    ensure!(ends.operand.rank() == 4, "expected an operand of rank 4, found {}", ends.operand);
    if ends.is_quantized() {
        return via_float(op, local_response_normalization);
    }
    let radius: usize = op.attr("radius")?;
    let kernel = normalization::LocalResponse {
        depth: depth(&ends)?,
        before: radius,
        after: radius + usize::from(op.rule(&WINDOW) == Window::Symmetric),
        bias: op.attr("bias")?,
        alpha: op.attr("alpha")?,
        beta: op.attr("beta")?,
    };
    in_f32(op, &ends, move |x, out| kernel.apply(x, out))
}
