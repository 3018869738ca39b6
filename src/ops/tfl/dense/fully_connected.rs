//! `tfl.fully_connected` (LiteRT's `fully_connected.cc`).

use std::sync::Arc;

use kernels::dense::Geometry;
use kernels::dense::hybrid::{Order, Scheme};
use kernels::elementwise::tanh_f32;
use kernels::movement::View;
use kernels::requantize::{Precision, Rounding};
use kernels::scratch::Scratch;

use super::integer::{self, Integer, Variant};
use super::layer::{Arithmetic, Kind, Layer, Positions};
use super::rules::{self, INFINITY, Quantizing, Wide, quantizing, wide_rescaling};
use super::{faults, float, hybrid};
use crate::error::ensure;
use crate::eval::Builtin::{Micro, Optimized, Xnnpack};
use crate::eval::op::{Numerics, OpDef, Prepare, Step, Viewing, widened};
use crate::eval::{AnyRule, Rule, choices};
use crate::ops::common::activation::Activation;
use crate::ops::common::rounding::{SCALES, rescaling};
use crate::ops::tfl::control::sparse;
use crate::ops::tfl::faults::is_reference;
use crate::tensor::Granularity;
use crate::{DType, Result};

const INT8: Rule<Rounding> = Rule {
    name: "fully_connected.int8",
    about: "Rescaling of 8-bit sums, in the forms that XNNPACK takes.",
    reference: Rounding::F64,
    except: &[(Optimized, Rounding::DoubleUp), (Xnnpack, Rounding::F32), (Micro, Rounding::Double)],
};
const OTHER: Rule<Rounding> = Rule {
    name: "fully_connected.other",
    about: "Rescaling of the other 32-bit sums: int16 results, and weights that XNNPACK does not take.",
    reference: Rounding::F64,
    except: &[(Optimized, Rounding::DoubleUp), (Xnnpack, Rounding::DoubleUp), (Micro, Rounding::Double)],
};
const INT64: Rule<Wide> =
    Rule { reference: Wide::F64, except: &[(Micro, Wide::Short)], ..wide_rescaling("fully_connected.int64") };
const INT16_WEIGHTS: Rule<Wide> = wide_rescaling("fully_connected.int16_weights");
const SHUFFLED: Rule<Rounding> = rescaling("fully_connected.shuffled", "Rescaling of the sums of shuffled weights.");
const SPARSE: Rule<Rounding> = rescaling("fully_connected.sparse", "Rescaling of the sums of sparse int8 weights.");
const HYBRID: Rule<Quantizing> = quantizing("fully_connected.hybrid");
/// For the int4 weights that the optimized kernels pack, from 4 rows of 32.
const HYBRID_INT4: Rule<Quantizing> = Rule {
    reference: Quantizing::Usual,
    except: &[(Optimized, Quantizing::Symmetric), (Xnnpack, Quantizing::AsymmetricEven)],
    ..quantizing("fully_connected.hybrid_int4")
};

choices! {
    enum Int16Sums {
        ByKernel = "by-kernel",
        ByBias = "by-bias",
    }
}

const INT16_SUMS: Rule<Int16Sums> = Rule {
    name: "fully_connected.int16_sums",
    about: "Which sums of int16 inputs and int8 weights have 64 bits: those that LiteRT's kernels widen, or all but \
            those whose bias is int32, or would be by `quantized_bias_type`.",
    reference: Int16Sums::ByKernel,
    except: &[(Micro, Int16Sums::ByBias)],
};

const RULES: &[&dyn AnyRule] = &[
    &INT8,
    &OTHER,
    &INT64,
    &INT16_WEIGHTS,
    &SHUFFLED,
    &SPARSE,
    &HYBRID,
    &HYBRID_INT4,
    &INFINITY,
    &SCALES,
    &INT16_SUMS,
];

pub(super) const OPS: &[OpDef] = &[OpDef::new("tfl.fully_connected", |op| widened(op, fully_connected))
    .bias(0, 1, 2)
    .viewing(Viewing::F32Weights)
    .rules(RULES)
    .reads(&[
        "asymmetric_quantize_inputs",
        "fused_activation_function",
        "keep_num_dims",
        "quantized_bias_type",
        "weights_format",
    ])
    .numerics(Numerics::Summed)];

fn fully_connected(op: &mut Prepare) -> Result<Step> {
    let (input, weights, _) = Positions::USUAL.operands(op)?;
    let [units, depth] = weights.sizes("weights")?;
    ensure!(input.len().is_multiple_of(depth), "expected an input of whole rows of {depth}, found {input}");
    let (last, leading) = input.shape().split_last().unwrap_or((&1, &[]));
    let rows = input.len().checked_div(depth).unwrap_or(leading.iter().product());
    let shape = if op.attr_or("keep_num_dims", false)? {
        ensure!(*last == depth, "keep_num_dims needs an input whose last size is {depth}, found {input}");
        [leading, &[units]].concat()
    } else {
        vec![rows, units]
    };
    let layer = Layer::new(op, Positions::USUAL, Geometry::matrix(rows, depth, units), shape)?.through_view(op, [1, 0]);
    if op.attr_case("weights_format", Some("DEFAULT"), &[("DEFAULT", false), ("SHUFFLED4x16INT8", true)])? {
        return shuffled(op, layer);
    }
    let arithmetic = match layer.kind()? {
        Kind::Float => float::arithmetic(float::profile_clamp(op)?),
        Kind::Integer => integer::arithmetic(op, &layer, variant(op, &layer)?)?,
        Kind::Hybrid => return hybrid_step(op, layer),
    };
    Ok(layer.step(op, arithmetic))
}

/// Quantized weights that come straight from a sparse constant have kernels of their own, in every set.
fn is_sparse(op: &Prepare, layer: &Layer) -> Result<bool> {
    let Some(block) = sparse::block_shape(op, layer.positions.weights)? else { return Ok(false) };
    faults::check_sparse(op, layer, &block);
    Ok(true)
}

/// Whether XNNPACK takes these weights, which must fill whole bytes in each row, and in int2 have a scale for each.
fn is_delegated(op: &Prepare, layer: &Layer) -> bool {
    let bits = layer.weights.dtype().bits() as usize;
    let scales = layer.weights.quant().map_or(0, |quant| quant.scales.len());
    layer.is_literal(op) && (layer.layout.depth * bits).is_multiple_of(8) && (bits != 2 || scales == layer.channels())
}

fn variant(op: &Prepare, layer: &Layer) -> Result<Variant> {
    let quant = layer.weight_quantization()?;
    let per_tensor = quant.scales.len() == 1;
    let input = layer.input.dtype();
    let weights = layer.weights.dtype();
    let offset_weights = per_tensor && quant.zero_points[0] != 0;
    let bias_type = layer.bias_type(op)?;
    let is_sparse = is_sparse(op, layer)?;
    if weights == DType::I16 {
        faults::check_bias_type(op, layer, DType::I32);
    } else if is_reference(op) || offset_weights {
        faults::check_bias_type(op, layer, DType::I64);
    }
    let (rescaling, wide) = match input {
        DType::I16 if weights == DType::I16 => (op.rule(&INT16_WEIGHTS).into(), true),
        DType::I16 if op.rule(&INT16_SUMS) == Int16Sums::ByBias => {
            if bias_type == Some(DType::I32) {
                (op.rule(&OTHER).into(), false)
            } else {
                (op.rule(&INT64).into(), true)
            }
        }
        DType::I16 if bias_type == Some(DType::I64) || offset_weights => (op.rule(&INT64).into(), true),
        // Without a bias type the reference sums in 64 bits and the optimized kernels in 32.
        DType::I16 => (op.rule(&OTHER).into(), bias_type.is_none() && op.rule(&OTHER) == Rounding::F64),
        DType::I8 if is_sparse => (op.rule(&SPARSE).into(), false),
        _ if layer.result.dtype() != input || !is_delegated(op, layer) || (input == DType::I8 && offset_weights) => {
            (op.rule(&OTHER).into(), false)
        }
        _ => (op.rule(&INT8).into(), false),
    };
    let f32_product = per_tensor && op.rule(&SCALES) == Precision::F32;
    Ok(Variant { rescaling, wide, f32_product, weight_zero_points: per_tensor })
}

fn hybrid_arithmetic(op: &Prepare, layer: &Layer, activation: Activation) -> Result<Arc<dyn Arithmetic>> {
    let clamp = activation.float_range().ok().map(float::unbounded);
    let dtype = layer.weights.dtype();
    let is_sparse = is_sparse(op, layer)?;
    let is_packed = dtype == DType::I4 && layer.layout.columns >= 4 && layer.layout.depth >= 32;
    let rule = (is_delegated(op, layer) && dtype.is_signed() && !is_sparse).then_some(&HYBRID);
    if let Some(Granularity::Blocks { counts, .. }) = layer.weights.quant().map(|quant| &quant.granularity) {
        // XNNPACK takes only int4, in blocks of a multiple of 32.
        let is_delegated = dtype == DType::I4 && layer.layout.depth.is_multiple_of(32 * counts[1]);
        let scheme = rules::scheme(op, rule.filter(|_| is_delegated), true);
        if scheme != Scheme::AsymmetricEven {
            faults::check_blockwise(op, is_packed, activation);
        }
        return hybrid::blockwise(layer, scheme, clamp);
    }
    let rule = rule.map(|rule| if is_packed { &HYBRID_INT4 } else { rule });
    let scheme = rules::scheme(op, rule, op.attr_or("asymmetric_quantize_inputs", false)?);
    let order = match scheme {
        Scheme::Asymmetric if is_sparse => {
            Order::ZeroPointFromBias { per_channel: layer.weight_quantization()?.scales.len() > 1 }
        }
        _ => Order::ScalesFirst,
    };
    let arithmetic = hybrid::arithmetic(layer, scheme, order, clamp)?;
    if scheme == Scheme::Asymmetric && !is_sparse {
        faults::check_row_sums(op, layer);
    }
    if scheme != Scheme::AsymmetricEven {
        faults::check_least_weight(op, layer);
    }
    Ok(arithmetic)
}

fn hybrid_step(op: &mut Prepare, layer: Layer) -> Result<Step> {
    // These kernels apply the activation as a function, so they take any, and leave infinities alone.
    let activation = Activation::of(op)?;
    let arithmetic = hybrid_arithmetic(op, &layer, activation)?;
    if !matches!(activation, Activation::Tanh | Activation::SignBit) {
        return Ok(layer.step(op, arithmetic));
    }
    let factors = layer.factors(op);
    let kernel = layer.kernel(op, arithmetic);
    let step = Step::kernel(move |inputs, outputs| {
        kernel(inputs, &mut outputs[0]);
        let out = outputs[0].as_mut_slice::<f32>();
        if activation == Activation::Tanh {
            let mut sums = Scratch::new(out.len());
            sums.copy_from_slice(out);
            tanh_f32(&sums, out);
        } else {
            out.iter_mut().for_each(|x| *x = f32::from(x.is_sign_negative()));
        }
        Ok(())
    });
    Ok(step.multiplying(factors))
}

/// The weights are int8 in blocks of 4 rows by 16, whatever their type says. The second result is the kernel's
/// workspace: the input as int8, in blocks of every row by 16.
fn shuffled(op: &mut Prepare, mut layer: Layer) -> Result<Step> {
    let rows = layer.geometry.batch;
    let depth = layer.layout.depth;
    let units = layer.channels();
    let types = [&layer.input, &layer.weights, &layer.result].map(|spec| spec.dtype());
    let workspace = op.result(op.result_spec(1).map_or(layer.input.shape().to_vec(), |spec| spec.shape().to_vec()))?;
    if layer.kind()? == Kind::Float {
        // The float kernel ignores the format, and never writes the workspace.
        let arithmetic = float::arithmetic(float::profile_clamp(op)?);
        let kernel = layer.kernel(op, arithmetic);
        return Ok(Step::kernel(move |inputs, outputs| {
            kernel(inputs, &mut outputs[0]);
            outputs[1].bytes_mut().fill(0);
            Ok(())
        }));
    }
    if types != [DType::U8, DType::U8, DType::I16] {
        return Err(layer.unsupported_types());
    }
    let whole_blocks = units.is_multiple_of(4) && depth.is_multiple_of(16);
    ensure!(whole_blocks, "expected shuffled weights in whole blocks of 4 by 16, found {}", layer.weights);
    let fits = workspace.dtype() == DType::U8 && workspace.len() >= layer.input.len();
    ensure!(fits, "expected a uint8 workspace as large as the input, found {workspace}");

    let variant =
        Variant { rescaling: op.rule(&SHUFFLED).into(), wide: false, f32_product: true, weight_zero_points: false };
    let mut integer = Integer::new(op, &layer, variant)?;
    (integer.weights, integer.input_zero_point, integer.target.zero_point) = (DType::I8, 128, 0);
    layer.reorder = Some(View::transposed(&[units / 4, depth / 16, 4, 16], &[0, 2, 1, 3]));
    let kernel = layer.kernel(op, Arc::new(integer));
    let blocks = View::transposed(&[rows, depth / 16, 16], &[1, 0, 2]);
    Ok(Step::kernel(move |inputs, outputs| {
        kernel(inputs, &mut outputs[0]);
        let (workspace, unused) = outputs[1].bytes_mut().split_at_mut(rows * depth);
        blocks.copy(1, inputs[0].bytes(), workspace);
        workspace.iter_mut().for_each(|byte| *byte ^= 0x80);
        unused.fill(0);
        Ok(())
    }))
}
