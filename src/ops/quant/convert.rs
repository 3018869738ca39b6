//! The steps between f32 and stored integers that all dialects share.

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::litert::CodeMap;
use kernels::quantize::{Affine, Grid, Rounding, Storage};
use kernels::strided::{Walk, ravel, strides};

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{Map, Prepare, Step, Trace};
use crate::tensor::{Granularity, Scalar, Spec};
use crate::{DType, Quantization, Result};

/// The kernels' name for the integers of `dtype`.
pub(in crate::ops) fn storage(dtype: DType) -> Result<Storage> {
    Ok(match dtype {
        DType::I2 | DType::I4 | DType::I8 => Storage::I8,
        DType::U2 | DType::U4 | DType::U8 => Storage::U8,
        DType::I16 => Storage::I16,
        DType::U16 => Storage::U16,
        DType::I32 => Storage::I32,
        DType::U32 => Storage::U32,
        DType::I64 => Storage::I64,
        other => return Err(unsupported!("{other} is not supported as a storage type")),
    })
}

/// `function`, from the stored integers of `operand` to those of `result`.
pub(in crate::ops) fn code_map(
    operand: &Spec,
    result: &Spec,
    function: impl Fn(i64) -> i64 + Send + Sync + 'static,
) -> Result<CodeMap> {
    Ok(CodeMap::new(storage(operand.dtype())?, storage(result.dtype())?, operand.len(), Box::new(function)))
}

/// The parameters of `spec`, which the message calls `what`.
pub(super) fn quantization<'a>(spec: &'a Spec, what: &str) -> Result<&'a Quantization> {
    spec.quant().ok_or_else(|| invalid!("expected a quantized {what}, found {spec}"))
}

/// The parameters of each element of a tensor of `shape`.
pub(super) fn grid(quant: &Quantization, shape: &[usize]) -> Result<Grid> {
    let counts = match &quant.granularity {
        Granularity::Blocks { counts, .. } => counts.clone(),
        _ => (0..shape.len()).map(|axis| if quant.axis() == Some(axis) { shape[axis] } else { 1 }).collect(),
    };
    // Each axis splits in two: which block, and where in the block.
    let sizes: Vec<_> = shape.iter().zip(&counts).flat_map(|(size, &count)| [count, size / count.max(1)]).collect();
    let steps: Vec<_> = strides(&counts).into_iter().flat_map(|stride| [stride as isize, 0]).collect();
    let channels = (0..quant.scales.len()).map(|channel| quant.affine(channel)).collect();
    Ok(Grid { storage: storage(quant.storage)?, channels, walk: Walk::new(&sizes, [&steps]) })
}

/// The roundings of the elements of one tensor. Only one with a single scale may have a tail.
#[derive(Clone, Copy)]
pub(super) struct Roundings {
    pub body: Rounding,
    /// How many elements at the end are rounded as [`Rounding::AwayF64`].
    pub tail: usize,
}

impl From<Rounding> for Roundings {
    fn from(body: Rounding) -> Roundings {
        Roundings { body, tail: 0 }
    }
}

/// Quantizes an f32 operand of `shape`.
pub(super) fn quantize(op: &mut Prepare, quant: &Quantization, shape: &[usize], roundings: Roundings) -> Result<Step> {
    let grid = grid(quant, shape)?;
    let split = shape.iter().product::<usize>() - roundings.tail;
    op.explain(|| {
        let quant = quant.clone();
        move |inputs, index, trace| {
            let shape = inputs[0].shape();
            let position = ravel(inputs[0].shape(), index);
            let rounding = if position < split { roundings.body } else { Rounding::AwayF64 };
            trace_quantize(&quant.affine_at(shape, position), inputs[0].as_slice()[position], rounding, trace);
            Ok(())
        }
    });
    if quant.scales.len() == 1 && roundings.tail == 0 {
        return Ok(Step::Map(Map::unary(shape, move |x, out| grid.quantize(roundings.body, cast_slice(x), out))));
    }
    Ok(Step::unary(move |x, out| {
        let (body, tail) = x.as_slice().split_at(split);
        let (out_body, out_tail) = out.bytes_mut().split_at_mut(split * grid.storage.width());
        grid.quantize(roundings.body, body, out_body);
        if !tail.is_empty() {
            grid.quantize(Rounding::AwayF64, tail, out_tail);
        }
    }))
}

fn trace_quantize(affine: &Affine, x: f32, rounding: Rounding, trace: &mut Trace) {
    let (formula, ties) = match rounding {
        Rounding::Even => ("x / scale + zero point", "to even"),
        Rounding::Away => ("x / scale", "away from zero"),
        Rounding::AwayF64 => ("x / scale, in f64", "away from zero"),
        Rounding::Reciprocal => ("x * (1 / scale)", "to even"),
    };
    let (real, rounded) = affine.steps(x, rounding);
    trace.note("x", x);
    trace.note("scale", affine.scale);
    trace.note("zero point", affine.zero_point);
    trace.note(formula, real);
    trace.note(format_args!("rounded, ties {ties}"), rounded);
    if rounding != Rounding::Even {
        trace.note("plus the zero point", rounded.saturating_add(affine.zero_point));
    }
    trace.note(format_args!("clamped to [{}, {}]", affine.min, affine.max), affine.quantize(x, rounding));
}

pub(super) fn trace_stored(affine: &Affine, stored: i64, trace: &mut Trace) {
    trace.note("q", stored);
    trace.note("scale", affine.scale);
    trace.note("zero point", affine.zero_point);
}

/// Dequantizes an operand of `shape` to f32.
pub(super) fn dequantize(op: &mut Prepare, quant: &Quantization, shape: &[usize]) -> Result<Step> {
    let grid = grid(quant, shape)?;
    op.explain(|| {
        let quant = quant.clone();
        move |inputs, index, trace| {
            let shape = inputs[0].shape();
            let position = ravel(inputs[0].shape(), index);
            let affine = quant.affine_at(shape, position);
            let stored = inputs[0].get(position).to_i64();
            trace_stored(&affine, stored, trace);
            trace.note("(q - zero point) * scale", affine.dequantize(stored));
            Ok(())
        }
    });
    if quant.scales.len() == 1 {
        return Ok(Step::Map(Map::unary(shape, move |x, out| grid.dequantize(x, cast_slice_mut(out)))));
    }
    Ok(Step::unary(move |x, out| grid.dequantize(x.bytes(), out.as_mut_slice())))
}

/// A step for the rare forms: `function` has each operand value, with its position.
pub(super) fn each_element<R: Into<Scalar>>(function: impl Fn(usize, Scalar) -> R + Send + Sync + 'static) -> Step {
    Step::unary(move |x, out| out.assign(x.values().enumerate().map(|(position, x)| function(position, x))))
}

pub(super) fn expect_f32(spec: &Spec) -> Result<()> {
    ensure!(spec.dtype() == DType::F32, "expected f32, found {spec}");
    Ok(())
}

/// The channels of a TensorFlow op whose parameters are operands: one, or those of an axis.
#[derive(Clone, Copy)]
pub(super) struct Channels {
    pub axis: Option<usize>,
    pub count: usize,
    stride: usize,
}

impl Channels {
    /// The attribute `name` is an axis of `input`, or -1 for none.
    pub fn of(op: &Prepare, name: &str, input: &Spec) -> Result<Channels> {
        let axis = op.attr_or(name, -1i64)?;
        let shape = input.shape();
        ensure!((-1..shape.len() as i64).contains(&axis), "attribute `{name}` is {axis}, but the input is {input}");
        Ok(match usize::try_from(axis) {
            Ok(axis) => Channels { axis: Some(axis), count: shape[axis], stride: shape[axis + 1..].iter().product() },
            Err(_) => Channels { axis: None, count: 1, stride: 1 },
        })
    }

    /// Checks that the operand at `position` has one element of `dtype` for each channel.
    pub fn check(&self, op: &Prepare, position: usize, dtype: DType) -> Result<()> {
        let found = op.operand(position)?;
        let count = self.count;
        let fits = found.len() == count && found.rank() <= 1 && found.dtype() == dtype;
        ensure!(fits, "expected {count} of {dtype} as operand {position}, found {found}");
        Ok(())
    }

    /// The channel of the element at row-major `position`.
    pub fn at(&self, position: usize) -> usize {
        position / self.stride % self.count
    }
}
