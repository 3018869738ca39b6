//! Layers in f32.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::{ConvF32, Epilogue, Floats, Geometry, matmul};

use super::layer::{Arithmetic, Bound, Layer, Values};
use super::rules::INFINITY;
use crate::eval::op::{Prepare, Trace};
use crate::ops::common::activation::Activation;
use crate::ops::common::rounding::Infinity;
use crate::{Result, Tensor};

/// The bounds of a float result.
pub(super) type Clamp = Option<(f32, f32)>;

/// The bounds of the op's activation, under the profile's rule for infinities.
pub(super) fn profile_clamp(op: &Prepare) -> Result<Clamp> {
    let range = Activation::of(op)?.float_range()?;
    Ok(Some(if op.rule(&INFINITY) == Infinity::Keep { unbounded(range) } else { range }))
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
    let result = epilogue.finish(sum, channel);
    let (min, max) = epilogue.clamp.unwrap_or((f32::NEG_INFINITY, f32::INFINITY));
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
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let convolution = ConvF32::skipping(layer.geometry, layer.direction, cast_slice(weights), layer.layout);
        let bias = bias.cloned();
        let clamp = self.clamp;
        Box::new(move |input, first, out| {
            convolution.run_lines(cast_slice(input), epilogue(bias.as_ref(), clamp), first, cast_slice_mut(out))
        })
    }

    fn parts(&self, layer: &Layer) -> usize {
        layer.lines()
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        let layout = layer.layout;
        if layer.geometry == Geometry::matrix(layer.geometry.batch, layout.depth, layout.columns) {
            let weights = Floats::F32(cast_slice(weights));
            matmul(cast_slice(input), weights, layout, epilogue(bias, self.clamp), cast_slice_mut(out));
        } else {
            let convolution = ConvF32::skipping(layer.geometry, layer.direction, cast_slice(weights), layout);
            convolution.run(cast_slice(input), epilogue(bias, self.clamp), cast_slice_mut(out));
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
