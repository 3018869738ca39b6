//! Layers in f32, and those in narrower floats, which compute in f32.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::{ConvF32, Epilogue, Geometry, matmul_f32};

use super::layer::{Arithmetic, Bound, Layer, Values};
use super::rules::INFINITY;
use crate::error::unsupported;
use crate::eval::Value;
use crate::ir::{Attributes, Type};
use crate::ops::common::activation::Activation;
use crate::ops::{Operand, Prepare, PrepareFn, Prepared, Step, Trace};
use crate::tensor::{Element, Spec};
use crate::{DType, Result, Tensor};

/// The bounds of a float result.
pub(super) type Clamp = Option<(f32, f32)>;

/// The bounds of the op's activation, under the profile's rule for infinities.
pub(super) fn profile_clamp(op: &Prepare) -> Result<Clamp> {
    let range = Activation::of(op)?.float_range()?;
    Ok(Some(if op.rule(&INFINITY) == "keep" { unbounded(range) } else { range }))
}

/// An activation's bounds without those that only clamp infinities.
pub(super) fn unbounded((min, max): (f32, f32)) -> (f32, f32) {
    (if min == f32::MIN { f32::NEG_INFINITY } else { min }, if max == f32::MAX { f32::INFINITY } else { max })
}

pub(super) fn epilogue(bias: Option<&Tensor>, clamp: Clamp) -> Epilogue<'_> {
    Epilogue { accumulate: false, bias: bias.map(Tensor::as_slice), clamp }
}

/// Notes the bias, the bounds and the result, which it returns.
pub(super) fn note_epilogue(epilogue: Epilogue, sum: f32, channel: usize, trace: &mut Trace) -> f32 {
    if let Some(bias) = epilogue.bias {
        let biased = Epilogue { clamp: None, ..epilogue }.finish(sum, channel);
        trace.note("bias", format_args!("{:?}", bias[channel]));
        trace.note("with the bias", format_args!("{biased:?}"));
    }
    let (result, (min, max)) =
        (epilogue.finish(sum, channel), epilogue.clamp.unwrap_or((f32::NEG_INFINITY, f32::INFINITY)));
    trace.note(format_args!("clamped to [{min:?}, {max:?}]"), format_args!("{result:?}"));
    result
}

struct Float {
    clamp: Clamp,
}

pub(super) fn arithmetic(clamp: Clamp) -> Arc<dyn Arithmetic> {
    Arc::new(Float { clamp })
}

impl Arithmetic for Float {
    fn bind(&self, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let convolution = ConvF32::skipping(layer.geometry, layer.direction, cast_slice(weights), layer.layout);
        let (bias, clamp) = (bias.cloned(), self.clamp);
        Box::new(move |input, out| {
            convolution.run(cast_slice(input), epilogue(bias.as_ref(), clamp), cast_slice_mut(out))
        })
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        let layout = layer.layout;
        if layer.geometry == Geometry::matrix(layer.geometry.batch, layout.depth, layout.columns) {
            matmul_f32(cast_slice(input), cast_slice(weights), layout, epilogue(bias, self.clamp), cast_slice_mut(out));
        } else {
            self.bind(layer, weights, bias)(input, out);
        }
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        let (input, weights): (&[f32], &[f32]) = (cast_slice(values.input), cast_slice(values.weights));
        layer.note_terms(position, trace, |at, weight| format!("{:?} · {:?}", input[at], weights[weight]));
        let sum = layer.terms(position).fold(0.0, |sum, (at, weight)| sum + input[at] * weights[weight]);
        trace.note("sum in f32, in order", format_args!("{sum:?}"));
        note_epilogue(epilogue(values.bias, self.clamp), sum, position % layer.channels(), trace);
    }
}

fn is_narrow(dtype: DType) -> bool {
    matches!(dtype, DType::F16 | DType::BF16)
}

/// Prepares the op by `prepare`. Operands in f16 or bf16, which LiteRT's own kernels lack, are widened to f32 first,
/// and such a result is rounded once at the end.
pub(super) fn in_f32(op: &mut Prepare, prepare: PrepareFn) -> Result<Step> {
    if !op.operands.iter().filter_map(Operand::spec).any(|spec| is_narrow(spec.dtype())) {
        return prepare(op);
    }
    let convert = |op: &Prepare, from: &Spec, to: DType| {
        op.nested("stablehlo.convert", &[from.into()], &[to.into()], Attributes::default())
    };
    let (mut operands, mut widenings) = (op.operands.clone(), Vec::new());
    for (position, operand) in operands.iter_mut().enumerate() {
        let Some(spec) = operand.spec().filter(|spec| is_narrow(spec.dtype())).cloned() else { continue };
        let widen = convert(op, &spec, DType::F32)?;
        let constant = op.constant(position).map(|tensor| widen.apply_one(&[&tensor])).transpose()?;
        *operand = constant.clone().map_or(Operand::Tensor(widen.spec(0)?), Operand::Constant);
        widenings.push((position, constant.map_or(widen, constant_step)));
    }
    let inner = op.reprepare(prepare, operands, vec![Type::unranked(Element::from(DType::F32))])?;
    let result = op.result(inner.spec(0)?.shape())?;
    if !result.dtype().is_float() {
        return Err(unsupported!("no kernel gives {} for operands in f16 or bf16", result.element()));
    }
    let narrow = convert(op, &inner.spec(0)?, result.dtype())?;
    Ok(Step::kernel(move |inputs, outputs| {
        let mut values: Vec<Value> = (0..inputs.len()).map(|position| inputs.value(position).clone()).collect();
        for (position, widen) in &widenings {
            values[*position] = widen.apply_one(&[&inputs[*position]])?.into();
        }
        outputs[0] = narrow.apply_one(&[inner.evaluate(&values)?[0].tensor()?])?;
        Ok(())
    }))
}

fn constant_step(tensor: Tensor) -> Prepared {
    Prepared { step: Step::constant(tensor.clone()), ..Prepared::reshape(tensor.spec().clone()) }
}
