//! Layers with a float input and result, and quantized weights.
//!
//! As in LiteRT, the zero points of the weights do not count, and uint8 weights are read as int8.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::blockwise::{Blocks, BlockwiseProduct, blockwise_sum};
use kernels::dense::hybrid::{
    Channel, HybridConv, HybridWeights, Order, RowQuantization, Scaling, Scheme, quantize_images, quantize_row,
};
use kernels::float::BF16;
use kernels::reused::Reused;

use super::float::{Clamp, epilogue, note_epilogue};
use super::layer::{Arithmetic, Bound, Layer, Values};
use crate::error::unsupported;
use crate::eval::op::Trace;
use crate::tensor::Granularity;
use crate::{Result, Tensor};

fn weight_scales(layer: &Layer) -> Result<Vec<f32>> {
    if layer.weights.dtype().width() != 1 {
        return Err(layer.unsupported_types());
    }
    let quant = layer.weight_quantization()?;
    Ok((0..layer.channels()).map(|channel| quant.affine(channel).scale).collect())
}

/// Quantizes the input and notes how. Gives the codes less their zero point, and the quantization for `position`.
fn note_quantized_input(
    layer: &Layer,
    values: Values,
    scheme: Scheme,
    position: usize,
    trace: &mut Trace,
) -> (Vec<i16>, RowQuantization) {
    let (input, weights): (&[f32], &[i8]) = (cast_slice(values.input), cast_slice(values.weights));
    let mut centered = vec![0; input.len()];
    let rows = quantize_images(input, layer.geometry.batch, scheme, &mut centered);
    let row = rows[position / (layer.result.len() / rows.len())];
    trace.note(format_args!("input scale ({scheme:?})"), row.scale);
    layer.note_terms(position, trace, |at, weight| {
        format!("{:?} as {} steps · {}", input[at], centered[at], weights[weight])
    });
    (centered, row)
}

/// Each image, or row, is quantized on its own, and so is a part. `kernel` takes any number of them.
fn by_images(layer: &Layer, kernel: impl Fn(&[f32], &mut [f32]) + Send + Sync + 'static) -> Bound {
    let batch = layer.geometry.batch;
    let result_len = layer.geometry.pixels() / batch * layer.channels();
    Box::new(move |input, first, out| {
        let input: &[f32] = cast_slice(input);
        let out: &mut [f32] = cast_slice_mut(out);
        let image_len = input.len() / batch;
        kernel(&input[first * image_len..][..out.len() / result_len * image_len], out);
    })
}

/// Sums in integers, then scales.
struct Hybrid {
    scaling: Scaling,
    weight_scales: Vec<f32>,
}

pub(super) fn arithmetic(layer: &Layer, scheme: Scheme, order: Order, clamp: Clamp) -> Result<Arc<dyn Arithmetic>> {
    Ok(Arc::new(Hybrid { scaling: Scaling { scheme, order, clamp }, weight_scales: weight_scales(layer)? }))
}

impl Hybrid {
    fn pack(&self, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> HybridConv {
        let weights = HybridWeights {
            values: cast_slice(weights),
            layout: layer.layout,
            scales: &self.weight_scales,
            bias: bias.map(Tensor::as_slice),
        };
        HybridConv::new(layer.geometry, layer.direction, weights, self.scaling)
    }
}

impl Arithmetic for Hybrid {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let kernel = self.pack(layer, weights, bias);
        by_images(layer, move |input, out| kernel.run(input, out))
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        self.pack(layer, weights, bias).run(cast_slice(input), cast_slice_mut(out));
    }

    fn parts(&self, layer: &Layer) -> usize {
        layer.geometry.batch
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        let Scaling { scheme, order, clamp } = self.scaling;
        let (centered, row) = note_quantized_input(layer, values, scheme, position, trace);
        let terms =
            layer.terms(position).map(|(at, weight)| i32::from(centered[at]) * i32::from(values.weights[weight] as i8));
        let sum = terms.fold(0, i32::wrapping_add);
        let index = position % layer.channels();
        let channel = Channel {
            scale: self.weight_scales[index],
            weight_sum: layer.channel_weights(values.weights, index).map(i32::from).fold(0, i32::wrapping_add),
            bias: values.bias.map_or(0.0, |bias| bias.as_slice()[index]),
        };
        trace.note("sum", sum);
        if matches!(order, Order::ZeroPointInF32 | Order::ZeroPointFromBias { .. }) {
            let share = format_args!("{} · {}", row.zero_point, channel.weight_sum);
            trace.note("zero point · sum of the weights, which the kernel subtracts in f32", share);
        }
        trace.note("weight scale", channel.scale);
        trace.note("bias", format_args!("{:?}", channel.bias));
        let biased = order.result(sum, row, channel);
        trace.note("times both scales, with the bias", format_args!("{biased:?}"));
        note_epilogue(epilogue(None, clamp), biased, 0, trace);
    }
}

/// Scales each term, then sums in f32, as the reference's transposed convolution does (`reference/transpose_conv.h`).
struct TermByTerm {
    weight_scales: Vec<f32>,
    clamp: Clamp,
}

pub(super) fn term_by_term(layer: &Layer, clamp: Clamp) -> Result<Arc<dyn Arithmetic>> {
    Ok(Arc::new(TermByTerm { weight_scales: weight_scales(layer)?, clamp }))
}

impl TermByTerm {
    fn sum(&self, terms: impl Iterator<Item = (i16, u8)>, channel: usize, input_scale: f32) -> f32 {
        let products = terms.map(|(input, weight)| i32::from(input) * i32::from(weight as i8));
        products.fold(0.0, |sum, product| sum + product as f32 * self.weight_scales[channel] * input_scale)
    }
}

impl Arithmetic for TermByTerm {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let layer = layer.clone();
        let weights = weights.to_vec();
        let bias = bias.cloned();
        Box::new(move |input, _, out| {
            self.run_once(&layer, Values { input, weights: &weights, bias: bias.as_ref() }, out)
        })
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        let out = cast_slice_mut::<_, f32>(out);
        let images = layer.geometry.batch;
        let image_len = out.len() / images;
        let mut centered = Reused::filled(0, layer.input.len());
        let rows = quantize_images(cast_slice(input), images, Scheme::Asymmetric, &mut centered);
        let epilogue = epilogue(bias, self.clamp);
        for (position, out) in out.iter_mut().enumerate() {
            let terms = layer.terms(position).map(|(at, weight)| (centered[at], weights[weight]));
            let channel = position % layer.channels();
            *out = epilogue.finish(self.sum(terms, channel, rows[position / image_len].scale), channel);
        }
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        let (centered, row) = note_quantized_input(layer, values, Scheme::Asymmetric, position, trace);
        let terms = layer.terms(position).map(|(at, weight)| (centered[at], values.weights[weight]));
        let channel = position % layer.channels();
        let sum = self.sum(terms, channel, row.scale);
        trace.note("weight scale", self.weight_scales[channel]);
        trace.note("sum in f32 of each term times both scales", format_args!("{sum:?}"));
        note_epilogue(epilogue(values.bias, self.clamp), sum, channel, trace);
    }
}

/// A matrix of weights with a scale for each block of a row.
struct Blockwise {
    scheme: Scheme,
    /// `[channel][block]`
    scales: Vec<f32>,
    blocks: usize,
    clamp: Clamp,
}

pub(super) fn blockwise(layer: &Layer, scheme: Scheme, clamp: Clamp) -> Result<Arc<dyn Arithmetic>> {
    let quant = layer.weights.quant().ok_or_else(|| layer.unsupported_types())?;
    let dtype = layer.weights.dtype();
    let symmetric = dtype.width() == 1 && dtype.is_signed() && quant.zero_points.iter().all(|&zero| zero == 0);
    match &quant.granularity {
        Granularity::Blocks { counts, .. } if symmetric && counts[0] == layer.channels() => {
            // XNNPACK packs the scales as bf16.
            let packed = |scale| if scheme == Scheme::AsymmetricEven { BF16.decode(BF16.encode(scale)) } else { scale };
            let scales = quant.scales.iter().map(|&scale| packed(scale) as f32).collect();
            Ok(Arc::new(Blockwise { scheme, scales, blocks: counts[1], clamp }))
        }
        _ => Err(unsupported!("blocks of weights must lie within a row, and be signed with the zero point 0")),
    }
}

impl Blockwise {
    fn pack(&self, layer: &Layer, weights: &[u8]) -> BlockwiseProduct {
        let blocks = Blocks { weights: cast_slice(weights), scales: &self.scales, columns: layer.channels() };
        BlockwiseProduct::new(blocks, self.scheme)
    }
}

impl Arithmetic for Blockwise {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let product = self.pack(layer, weights);
        let bias = bias.cloned();
        let clamp = self.clamp;
        by_images(layer, move |input, out| product.run(input, epilogue(bias.as_ref(), clamp), out))
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        self.pack(layer, weights).run(cast_slice(input), epilogue(bias, self.clamp), cast_slice_mut(out));
    }

    fn parts(&self, layer: &Layer) -> usize {
        layer.geometry.batch
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        note_quantized_input(layer, values, self.scheme, position, trace);
        let depth = layer.layout.depth;
        let channel = position % layer.channels();
        let row = &cast_slice(values.input)[position / layer.channels() * depth..][..depth];
        let mut codes = vec![0; depth];
        let quantization = quantize_row(row, self.scheme, &mut codes);
        let weights = cast_slice(&values.weights[channel * depth..][..depth]);
        let sum = blockwise_sum(&codes, quantization, weights, &self.scales[channel * self.blocks..][..self.blocks]);
        trace.note(format_args!("sum of {} scaled blocks", self.blocks), format_args!("{sum:?}"));
        note_epilogue(epilogue(values.bias, self.clamp), sum, channel, trace);
    }
}
