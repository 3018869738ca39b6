//! Quantized contractions as specified: dequantize, the float op, and quantize.
//!
//! The specification leaves open how the float op rounds its sum. Here it is taken exactly, on the integers less their
//! zero points, and rounded to f32 only once it is scaled.

use std::sync::Arc;

use kernels::elementwise::{Binary, BinaryOp};
use kernels::reduction::{dequantize_sums, offset_sums};
use kernels::strided::{Walk, ravel, ravel_broadcast};

use crate::error::invalid;
use crate::eval::op::{Conversion, Inputs, Prepare, Step, Trace};
use crate::ops::common::contraction::{Contraction, Factors, Kernel, Terms};
use crate::ops::common::elementwise::binary_function;
use crate::tensor::{Scalar, Spare, Spec};
use crate::{DType, Quantization, Result, Tensor};

/// Whether one scale serves a whole sum, and 64 bits hold it. An expressed type narrower than f32 rounds each
/// dequantized factor, which integers cannot follow.
pub(super) fn has_integer_sums(weights: &Quantization) -> bool {
    weights.expressed == DType::F32
        && weights.storage.bits() <= 16
        && (weights.is_per_tensor() || weights.axis().is_some())
}

/// Declares the result as the contraction of the first two operands. The channels of `rhs`, if it has any, lie along
/// `channel_axis` of the result.
pub(super) fn contract_quantized(
    op: &mut Prepare,
    contraction: impl Contraction + 'static,
    channel_axis: Option<usize>,
) -> Result<Step> {
    let result = op.result(contraction.shape())?;
    let [lhs, rhs] = [Centering::new(op, 0)?, Centering::new(op, 1)?];
    let largest_sum = lhs.largest.saturating_mul(rhs.largest).saturating_mul(contraction.depth() as u128);
    let sum = if largest_sum <= i32::MAX as u128 { DType::I32 } else { DType::I64 };
    let factors = Factors {
        lhs: lhs.centered.clone(),
        rhs: rhs.centered.clone(),
        weights: rhs.constant.clone(),
        ..Factors::of(op, [0, 1], sum)?
    };
    let kernel = contraction.kernel(op, factors)?;
    let sums = result.with_element(sum);
    let scales: Vec<f64> = rhs.scales.iter().map(|scale| lhs.scales[0] * scale).collect();
    let ending = Ending::new(op, &sums, &result, &scales, channel_axis)?;
    let product = Arc::new(Product { lhs, rhs, kernel, sums, ending });
    op.explain(|| {
        let product = product.clone();
        move |inputs: &Inputs, index: &[usize], trace: &mut Trace| product.explain(&contraction, inputs, index, trace)
    });
    Ok(Step::kernel(move |inputs, outputs| product.ending.apply(&*product.sums(inputs)?, &mut outputs[0])))
}

struct Product {
    lhs: Centering,
    rhs: Centering,
    kernel: Kernel,
    sums: Spec,
    ending: Ending,
}

impl Product {
    fn sums(&self, inputs: &Inputs) -> Result<Spare> {
        let mut sums = Spare::new(&self.sums)?;
        (self.kernel)(&*self.lhs.apply(&inputs[0])?, &*self.rhs.apply(&inputs[1])?, &mut sums)?;
        Ok(sums)
    }

    fn explain(
        &self,
        contraction: &dyn Contraction,
        inputs: &Inputs,
        index: &[usize],
        trace: &mut Trace,
    ) -> Result<()> {
        trace.note("factors", "stored integers less their zero points");
        let factors = [self.lhs.apply(&inputs[0])?, self.rhs.apply(&inputs[1])?];
        let sum = Terms::of(contraction, [&factors[0], &factors[1]], index, 0).sum(self.sums.dtype(), trace)?;
        trace.note("accumulator", sum.to_i64());
        self.ending.explain(&*self.sums(inputs)?, index, trace)
    }
}

/// A function of the elements of a tensor and one parameter for each channel.
struct ByChannel {
    function: Binary,
    parameters: Tensor,
    walk: Walk<2>,
}

impl ByChannel {
    /// `parameters` run along `axis` of `shape`. Without an axis there is one.
    fn new<T: Into<Scalar> + Copy>(
        function: Binary,
        shape: &[usize],
        axis: Option<usize>,
        (parameters, dtype): (&[T], DType),
    ) -> Result<ByChannel> {
        let sizes: Vec<usize> = (0..shape.len()).map(|own| if axis == Some(own) { shape[own] } else { 1 }).collect();
        let walk = Walk::broadcast(shape, [shape, &sizes]);
        let parameters = Tensor::from_values(Spec::new(sizes, dtype), parameters.iter().copied())?;
        Ok(ByChannel { function, parameters, walk })
    }

    fn apply(&self, operand: &Tensor, out: &mut Tensor) {
        self.function.apply_broadcast(&self.walk, [operand.bytes(), self.parameters.bytes()], out.bytes_mut());
    }

    fn applied(&self, operand: &Tensor, result: &Spec) -> Result<Spare> {
        let mut out = Spare::new(result)?;
        self.apply(operand, &mut out);
        Ok(out)
    }

    fn parameter(&self, index: &[usize]) -> Scalar {
        self.parameters.get(ravel_broadcast(self.parameters.shape(), index))
    }
}

/// Takes the zero points off an operand, so that padding is 0 and sums need no correction.
struct Centering {
    /// Rounded to f32.
    scales: Vec<f64>,
    /// Without its parameters.
    stored: Spec,
    centered: Spec,
    /// No centered integer has a greater magnitude.
    largest: u128,
    /// The widening and the subtraction, unless every zero point is 0.
    steps: Option<(Conversion, ByChannel)>,
    /// The centered operand, if it is the same in every call.
    constant: Option<Tensor>,
}

impl Centering {
    fn new(op: &Prepare, position: usize) -> Result<Centering> {
        let operand = op.operand(position)?.with_shape(op.stored_shape(position));
        let quant = quantization(&operand)?;
        let (min, max) = quant.storage.range();
        let reach = |&zero: &i64| min.abs_diff(zero.into()).max(max.abs_diff(zero.into()));
        let largest = quant.zero_points.iter().map(reach).max().unwrap_or(0);
        let scales = quant.scales.iter().map(|&scale| f64::from(scale as f32)).collect();
        let stored = operand.with_element(operand.dtype());
        let mut centering = Centering {
            scales,
            stored: stored.clone(),
            centered: stored.clone(),
            largest,
            steps: None,
            constant: None,
        };
        if quant.zero_points.iter().any(|&zero| zero != 0) {
            let wide = if largest <= i16::MAX as u128 { DType::I16 } else { DType::I32 };
            let subtract = binary_function(BinaryOp::Subtract, wide)?;
            let subtract = ByChannel::new(subtract, operand.shape(), quant.axis(), (&quant.zero_points, wide))?;
            centering.steps = Some((Conversion::new(op, &stored, &wide.into())?, subtract));
            centering.centered = operand.with_element(wide);
        }
        centering.constant =
            op.constant(position).map(|constant| centering.apply(&constant).map(Spare::keep)).transpose()?;
        Ok(centering)
    }

    fn apply(&self, operand: &Tensor) -> Result<Spare> {
        if let Some(constant) = &self.constant {
            return Ok(constant.clone().into());
        }
        let stored = operand.reinterpret(self.stored.clone());
        let Some((widen, subtract)) = &self.steps else { return Ok(stored.into()) };
        subtract.applied(&*widen.apply(&stored)?, &self.centered)
    }
}

/// From the sums to the result's stored integers.
enum Ending {
    /// The result has 32 bits and the scale of the sums, which only get its zero points. The way through f32 would
    /// give the same for small sums, and lose the low bits of large ones.
    Offset(ByChannel),
    Rescale {
        dequantize: ByChannel,
        reals: Spec,
        quantize: Box<Conversion>,
    },
}

impl Ending {
    /// `scales` are those of the sums, along `axis`.
    fn new(op: &Prepare, sums: &Spec, result: &Spec, scales: &[f64], axis: Option<usize>) -> Result<Ending> {
        let output = quantization(result)?;
        let kind = sums.dtype().kind()?;
        if output.storage.bits() == 32 && has_scales(output, scales, axis) {
            let offset = offset_sums(kind, output.min, output.max);
            return ByChannel::new(offset, sums.shape(), output.axis(), (&output.zero_points, DType::I64))
                .map(Ending::Offset);
        }
        let reals = sums.with_element(DType::F32);
        Ok(Ending::Rescale {
            dequantize: ByChannel::new(dequantize_sums(kind), sums.shape(), axis, (scales, DType::F64))?,
            quantize: Conversion::new(op, &reals, result.element())?.into(),
            reals,
        })
    }

    fn apply(&self, sums: &Tensor, out: &mut Tensor) -> Result<()> {
        match self {
            Ending::Offset(offset) => offset.apply(sums, out),
            Ending::Rescale { dequantize, reals, quantize } => {
                quantize.apply(&*dequantize.applied(sums, reals)?)?.move_to(out)
            }
        }
        Ok(())
    }

    fn explain(&self, sums: &Tensor, index: &[usize], trace: &mut Trace) -> Result<()> {
        match self {
            Ending::Offset(offset) => {
                trace.note("result scale", "that of the accumulator");
                trace.note("result zero point", offset.parameter(index).to_i64());
            }
            Ending::Rescale { dequantize, reals, quantize } => {
                let reals = dequantize.applied(sums, reals)?.keep();
                trace.note("lhs scale · rhs scale", dequantize.parameter(index).to_f64());
                trace.note("accumulator times that, in f32", reals.get(ravel(reals.shape(), index)).show(DType::F32));
                if let Some(quantize) = &quantize.0 {
                    quantize.explain(&[reals.into()], index, trace)?;
                }
            }
        }
        Ok(())
    }
}

/// Whether `quant` has these scales along `axis`, but for the roundings of three scales to f32.
fn has_scales(quant: &Quantization, scales: &[f64], axis: Option<usize>) -> bool {
    const ROUNDINGS: f64 = 2.0 * f32::EPSILON as f64;
    let agrees = |(own, &scale): (&f64, &f64)| (f64::from(*own as f32) / scale - 1.0).abs() <= ROUNDINGS;
    let lines_up = quant.is_per_tensor() || (axis.is_some() && quant.axis() == axis);
    lines_up && quant.scales.iter().cycle().zip(scales).all(agrees)
}

fn quantization(spec: &Spec) -> Result<&Quantization> {
    spec.quant().ok_or_else(|| invalid!("expected a quantized type, found {spec}"))
}
