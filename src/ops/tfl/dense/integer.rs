//! Layers whose input, weights and result are all quantized.

use std::sync::{Arc, OnceLock};

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::{ConvInt, Requantizer, Target};
use kernels::requantize::{Rescale, Rounding};
use kernels::reused::Reused;
use kernels::scratch::Scratch;

use super::layer::{Arithmetic, Bound, Layer, Values};
use super::rules::Rescaling;
use crate::error::{ensure, unsupported};
use crate::eval::op::{Prepare, Trace};
use crate::ops::common::activation::Activation;
use crate::tensor::{Scalar, Spec};
use crate::{DType, Quantization, Result, Tensor};

/// The ways in which LiteRT's kernels for one op differ.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    pub rescaling: Rescaling,
    /// Sums have 64 bits.
    pub wide: bool,
    /// A fixed-point multiplier starts from the f32 product of the two scales (`kernel_util.cc`).
    pub f32_product: bool,
    /// Otherwise the zero points of the weights are taken to be 0.
    pub weight_zero_points: bool,
}

pub(super) struct Integer {
    pub input: DType,
    pub input_zero_point: i32,
    pub weights: DType,
    pub weight_zero_points: Vec<i32>,
    pub target: Target,
    rescales: Vec<Rescale>,
    wide: bool,
    /// The position from which results are rounded as in the reference, whatever their channel's rounding.
    tail: usize,
    /// For weights that change. The bias may change too, so they add none.
    unbiased: OnceLock<Requantizers>,
}

/// From 32-bit sums to results.
struct Requantizers {
    all: Requantizer,
    /// Does the results from [`Integer::tail`] on again.
    tail: Requantizer,
}

pub(super) fn arithmetic(op: &Prepare, layer: &Layer, variant: Variant) -> Result<Arc<dyn Arithmetic>> {
    Ok(Arc::new(Integer::new(op, layer, variant)?))
}

/// Checks that a zero point is a value of the 8 or 16 bits in which `spec` is stored.
fn zero_point(name: &str, spec: &Spec, zero_point: i64) -> Result<i32> {
    let range = if spec.dtype() == DType::I16 { -32768..=32767 } else { -128..=255 };
    ensure!(range.contains(&zero_point), "the zero point {zero_point} of the {name} is outside its storage type");
    Ok(zero_point as i32)
}

fn per_tensor<'a>(name: &str, spec: &'a Spec) -> Result<&'a Quantization> {
    let quant = spec.quant().filter(|quant| quant.scales.len() == 1);
    quant.ok_or_else(|| unsupported!("the {name} must have a single scale, found {}", spec.element()))
}

impl Integer {
    pub fn new(op: &Prepare, layer: &Layer, variant: Variant) -> Result<Integer> {
        let types = [&layer.input, &layer.weights, &layer.result].map(Spec::dtype);
        let i64_bias = layer.bias.as_ref().is_some_and(|bias| bias.dtype() == DType::I64);
        if types.iter().any(|&dtype| dtype.width() > 1 && dtype != DType::I16) || (i64_bias && !variant.wide) {
            return Err(layer.unsupported_types());
        }
        let input = per_tensor("input", &layer.input)?;
        let result = per_tensor("result", &layer.result)?;
        let weights = layer.weight_quantization()?;
        let counted = weights.zero_points.iter().filter(|_| variant.weight_zero_points);
        let weight_zero_points: Vec<_> =
            counted.map(|&zero| zero_point("weights", &layer.weights, zero)).collect::<Result<_>>()?;
        let input_zero_point = zero_point("input", &layer.input, input.zero_points[0])?;
        if types[1] == DType::I16 && weight_zero_points.iter().any(|&zero| zero != 0) {
            return Err(unsupported!("int16 weights must have the zero point 0"));
        }
        // Less its zero point, an int16 input may need 17 bits, which only the 64-bit sums allow.
        let wide = variant.wide || (types[0] == DType::I16 && input_zero_point != 0);
        if wide {
            let depth = layer.layout.depth;
            let most = ConvInt::widest_depth(8 * types[1].width() as u32 + 1);
            if depth > most {
                return Err(unsupported!("a 64-bit sum may have at most {most} terms, found {depth}"));
            }
            layer.result.check_scratch(8)?;
        }

        let rescaling = variant.rescaling;
        let channels = layer.channels();
        let outputs = layer.result.len();
        let vector_channels = if rescaling == Rescaling::ByChannels { channels / 8 * 8 } else { channels };
        let rescale = |channel: usize| {
            let rounding = if channel < vector_channels { rescaling.rounding() } else { Rounding::Double };
            let [input, weights, result] =
                [input.affine(0), weights.affine(channel), result.affine(0)].map(|affine| affine.scale);
            let real = match rounding {
                Rounding::F32 => f64::from(input * weights / result),
                _ if variant.f32_product && rounding != Rounding::F64 => f64::from(input * weights) / f64::from(result),
                _ => f64::from(input) * f64::from(weights) / f64::from(result),
            };
            ensure!(
                real.is_finite() && real >= 0.0,
                "the scales {input}, {weights} and {result} give the factor {real}"
            );
            Ok(Rescale::new(real, rounding))
        };
        let (min, max) = Activation::of(op)?.quantized_range(result)?;
        let zero_point = zero_point("result", &layer.result, result.zero_points[0])?;
        Ok(Integer {
            input: types[0],
            input_zero_point,
            weights: types[1],
            weight_zero_points,
            target: Target { width: types[2].width(), zero_point, min, max },
            rescales: (0..if outputs == 0 { 0 } else { channels }).map(rescale).collect::<Result<_>>()?,
            wide,
            tail: if rescaling == Rescaling::ByElements { outputs / 16 * 16 } else { outputs },
            unbiased: OnceLock::new(),
        })
    }

    /// Whether the input and its zero point are bytes of one type.
    fn has_byte_inputs(&self) -> bool {
        let range = if self.input.is_signed() { -128..128 } else { 0..256 };
        self.input.width() == 1 && range.contains(&self.input_zero_point)
    }

    fn rescale_at(&self, position: usize) -> Rescale {
        let rescale = self.rescales[position % self.rescales.len()];
        if position < self.tail { rescale } else { Rescale { rounding: Rounding::Double, ..rescale } }
    }

    fn pack(&self, layer: &Layer, weights: &[u8]) -> ConvInt {
        let pack = if self.has_byte_inputs() { ConvInt::for_bytes } else { ConvInt::new };
        pack(layer.geometry, layer.direction, self.weights.ints(weights), layer.layout, &self.weight_zero_points)
    }

    fn requantizers(&self, layer: &Layer, bias: &[i64]) -> Requantizers {
        let channels = bias.iter().map(|&bias| bias as i32).zip(self.rescales.iter().copied());
        let at = |position: usize| (bias[position % bias.len()] as i32, self.rescale_at(position));
        Requantizers {
            all: Requantizer::new(channels.collect(), self.target, layer.geometry.pixels()),
            // To this one the tail is a single pixel.
            tail: Requantizer::new((self.tail..layer.result.len()).map(at).collect(), self.target, 1),
        }
    }

    /// Writes all results from the 32-bit sums, to which `bias` is added first.
    fn run_whole(
        &self,
        convolution: &ConvInt,
        requantizers: &Requantizers,
        input: &[u8],
        bias: &[i64],
        out: &mut [u8],
    ) {
        let sums = &mut *Scratch::<i32>::new(out.len() / self.target.width);
        convolution.sums(self.input.ints(input), self.input_zero_point, sums);
        for (sum, &bias) in sums.iter_mut().zip(bias.iter().cycle()) {
            *sum = sum.wrapping_add(bias as i32);
        }
        requantizers.all.run(sums, out);
        requantizers.tail.run(&sums[self.tail..], &mut out[self.tail * self.target.width..]);
    }

    /// Writes the lines from `first` on, each while its sums are in the cache. There is no tail.
    fn run_lines(&self, convolution: &ConvInt, requantizer: &Requantizer, input: &[u8], first: usize, out: &mut [u8]) {
        let input = (self.input.ints(input), self.input_zero_point);
        convolution.run_lines(input, first, (out, self.target.width), |_, sums, out| requantizer.run(sums, out));
    }

    fn run_wide(&self, convolution: &ConvInt, input: &[u8], bias: &[i64], out: &mut [u8]) {
        let sums = &mut *Scratch::new(out.len() / self.target.width);
        convolution.wide_sums(cast_slice(input), self.input_zero_point, sums);
        let channels = sums.iter().zip(self.rescales.iter().zip(bias).cycle());
        self.target.store(channels.map(|(sum, (rescale, &bias))| rescale.apply_wide(sum.wrapping_add(bias))), out);
    }
}

/// One for each channel.
fn biases(layer: &Layer, bias: Option<&Tensor>) -> Reused<i64> {
    match bias {
        Some(bias) => bias.values().map(Scalar::to_i64).collect(),
        None => Reused::filled(0, layer.channels()),
    }
}

impl Arithmetic for Integer {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound {
        let convolution = self.pack(layer, weights);
        let bias = biases(layer, bias);
        if self.wide {
            return Box::new(move |input, _, out| self.run_wide(&convolution, input, &bias, out));
        }
        let requantizers = self.requantizers(layer, &bias);
        if self.tail < layer.result.len() {
            return Box::new(move |input, _, out| self.run_whole(&convolution, &requantizers, input, &[], out));
        }
        Box::new(move |input, first, out| self.run_lines(&convolution, &requantizers.all, input, first, out))
    }

    fn run_once(&self, layer: &Layer, Values { input, weights, bias }: Values, out: &mut [u8]) {
        let convolution = self.pack(layer, weights);
        if self.wide {
            return self.run_wide(&convolution, input, &biases(layer, bias), out);
        }
        let requantizers = self.unbiased.get_or_init(|| self.requantizers(layer, &biases(layer, None)));
        if bias.is_none() && self.tail == layer.result.len() {
            self.run_lines(&convolution, &requantizers.all, input, 0, out);
        } else {
            self.run_whole(&convolution, requantizers, input, &biases(layer, bias), out);
        }
    }

    fn parts(&self, layer: &Layer) -> usize {
        if self.wide || self.tail < layer.result.len() { 1 } else { layer.lines() }
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        let channel = position % layer.channels();
        let input = self.input.ints(values.input);
        let weights = self.weights.ints(values.weights);
        let weight_zero_point = self.weight_zero_points.get(channel).or(self.weight_zero_points.first());
        let zero_points = (self.input_zero_point, weight_zero_point.copied().unwrap_or(0));
        trace.note("input zero point", zero_points.0);
        trace.note("weight zero point", zero_points.1);
        let term =
            |at, weight| i64::from(input.get(at) - zero_points.0) * i64::from(weights.get(weight) - zero_points.1);
        layer.note_terms(position, trace, |at, weight| {
            let x = input.get(at);
            let w = weights.get(weight);
            format!("({x} - {}) · ({w} - {}) = {}", zero_points.0, zero_points.1, term(at, weight))
        });

        let wrap = |sum: i64| if self.wide { sum } else { (sum as i32).into() };
        let sum = wrap(layer.terms(position).map(|(at, weight)| term(at, weight)).sum());
        let bias = values.bias.map_or(0, |bias| bias.get(channel).to_i64());
        let accumulator = wrap(sum.wrapping_add(bias));
        trace.note("sum", sum);
        trace.note("bias", bias);
        trace.note(format_args!("accumulator ({} bits)", if self.wide { 64 } else { 32 }), accumulator);
        let rescaled = note_rescale(self.rescale_at(position), accumulator, self.wide, trace);
        let Target { zero_point, min, max, .. } = self.target;
        trace.note(format_args!("plus the zero point {zero_point}"), rescaled.saturating_add(zero_point));
        trace.note(format_args!("clamped to [{min}, {max}]"), self.target.place(rescaled));
    }
}

/// Notes the factor and each rounding, and returns the rescaled sum.
fn note_rescale(rescale: Rescale, sum: i64, wide: bool, trace: &mut Trace) -> i32 {
    let Rescale { real, multiplier, rounding } = rescale;
    trace.note("factor (input · weight / result scale)", real);
    trace.note("before rounding", sum as f64 * real);
    if !matches!(rounding, Rounding::F32 | Rounding::F64) {
        trace.note("multiplier", multiplier.mantissa);
        trace.note("shift", multiplier.shift);
    }
    if !wide && matches!(rounding, Rounding::Double | Rounding::DoubleUp) {
        trace.note("times the multiplier / 2^31, ties up", multiplier.high_product(sum as i32));
    }
    let label = match rounding {
        Rounding::Double | Rounding::DoubleUp if wide => "rounded once with a 16-bit multiplier, ties up",
        Rounding::Double => "shifted, ties away from zero",
        Rounding::DoubleUp => "shifted, ties up",
        Rounding::Single => "multiplied, shifted and rounded once, ties up",
        Rounding::F32 => "product in f32, ties to even",
        Rounding::F64 => "product in f64, ties away from zero",
    };
    let rescaled = if wide { rescale.apply_wide(sum) } else { rescale.apply(sum as i32) };
    trace.note(label, rescaled);
    rescaled
}

/// The bare 32-bit sums of int8 operands. Their zero points do not count (`batch_matmul.cc`).
pub(super) struct Sums;

impl Sums {
    fn pack(layer: &Layer, weights: &[u8]) -> ConvInt {
        ConvInt::for_bytes(layer.geometry, layer.direction, DType::I8.ints(weights), layer.layout, &[])
    }
}

impl Arithmetic for Sums {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], _: Option<&Tensor>) -> Bound {
        let convolution = Sums::pack(layer, weights);
        Box::new(move |input, _, out| convolution.sums(DType::I8.ints(input), 0, cast_slice_mut(out)))
    }

    fn run_once(&self, layer: &Layer, values: Values, out: &mut [u8]) {
        Sums::pack(layer, values.weights).sums(DType::I8.ints(values.input), 0, cast_slice_mut(out));
    }

    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace) {
        let input = DType::I8.ints(values.input);
        let weights = DType::I8.ints(values.weights);
        layer.note_terms(position, trace, |at, weight| format!("{} · {}", input.get(at), weights.get(weight)));
        let terms = layer.terms(position).map(|(at, weight)| input.get(at) * weights.get(weight));
        trace.note("sum", terms.fold(0, i32::wrapping_add));
    }
}
