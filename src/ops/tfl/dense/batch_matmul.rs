//! `tfl.batch_matmul` (LiteRT's `batch_matmul.cc`).

use std::sync::Arc;

use kernels::dense::hybrid::{Order, Scheme};
use kernels::dense::{Geometry, Layout};
use kernels::requantize::{Precision, Rounding};
use kernels::strided::{broadcast_shape, strides};

use super::integer::{self, Sums, Variant};
use super::layer::{Arithmetic, Bound, Kind, Layer, Positions, Values};
use super::rules::{self, Quantizing, Wide, quantizing, wide_rescaling};
use super::{faults, float, hybrid};
use crate::error::{ensure, invalid};
use crate::eval::Builtin::{SingleRounding, Xnnpack};
use crate::eval::op::{Numerics, OpDef, OperandBytes, Parts, Prepare, Product, Step, Viewing, WithParts, widened};
use crate::eval::{AnyRule, Rule};
use crate::ops::common::contraction::arrange::Reader;
use crate::ops::common::contraction::contract;
use crate::ops::common::contraction::dot::Dot;
use crate::ops::common::rounding::{SCALES, rescaling};
use crate::ops::tfl::faults::is_litert;
use crate::tensor::Spec;
use crate::{DType, Result};

const INT8: Rule<Rounding> = Rule {
    name: "batch_matmul.int8",
    about: "Rescaling of 8-bit sums where the right-hand side has the zero point 0.",
    reference: Rounding::Double,
    except: &[(Xnnpack, Rounding::F32), (SingleRounding, Rounding::Single)],
};
const OTHER: Rule<Rounding> =
    rescaling("batch_matmul.other", "Rescaling of 8-bit sums where the right-hand side has another zero point.");
const INT64: Rule<Wide> = wide_rescaling("batch_matmul.int64");
const HYBRID: Rule<Quantizing> = quantizing("batch_matmul.hybrid");

const RULES: &[&dyn AnyRule] = &[&INT8, &OTHER, &INT64, &HYBRID, &SCALES];

pub(super) const OPS: &[OpDef] = &[OpDef::new("tfl.batch_matmul", |op| widened(op, batch_matmul))
    .rules(RULES)
    .reads(&["adj_x", "adj_y", "asymmetric_quantize_inputs"])
    .viewing(Viewing::F32)
    .numerics(Numerics::Summed)];

/// Constant matrices are packed once, unless they are so many that each must be tiny.
const MOST_PACKED: usize = 1024;

/// The batch sizes of an operand, and the rows and columns of its matrices once they are transposed if `adjoint`.
fn matrices(spec: &Spec, adjoint: bool) -> Result<(&[usize], [usize; 2])> {
    let (batch, &[rows, columns]) =
        spec.shape().split_last_chunk().ok_or_else(|| invalid!("expected operands of rank 2 or more, found {spec}"))?;
    Ok((batch, if adjoint { [columns, rows] } else { [rows, columns] }))
}

fn batch_matmul(op: &mut Prepare) -> Result<Step> {
    let [x, y] = op.operands()?;
    let adj_x = op.attr_or("adj_x", false)?;
    let adj_y = op.attr_or("adj_y", false)?;
    let (x_batch, [rows, depth]) = matrices(&x, adj_x)?;
    let (y_batch, [y_depth, columns]) = matrices(&y, adj_y)?;
    ensure!(depth == y_depth, "the contracted sizes of {x} and {y} differ: {depth} and {y_depth}");
    let batch =
        broadcast_shape(x_batch, y_batch).ok_or_else(|| invalid!("the batch sizes of {x} and {y} do not broadcast"))?;
    let has_views = op.is_view(0) || op.is_view(1);
    if has_views && [x.dtype(), y.dtype(), op.result_element(0)?.dtype] == [DType::F32; 3] {
        return contract(op, Dot::of_matrices(op, [adj_x, adj_y])?, [0, 1]);
    }

    // With one matrix on the right, the whole left is one matrix too.
    let y_count: usize = y_batch.iter().product();
    let single = y_count == 1 && !adj_x;
    let geometry =
        Geometry::matrix(if single { rows * x_batch.iter().product::<usize>() } else { rows }, depth, columns);
    let layer = Layer {
        layout: if adj_y { Layout::transposed(depth, columns) } else { Layout::row_major(depth, columns) },
        channel_axis: y.rank() - 1 - usize::from(adj_y),
        ..Layer::new(op, Positions::USUAL, geometry, [&batch[..], &[rows, columns]].concat())?
    };
    let [first, second] = [y.rank() - 2, y.rank() - 1];
    let layer = layer.through_view(op, if adj_y { [second, first] } else { [first, second] });
    let arithmetic = arithmetic(op, &layer, [x_batch, y_batch], adj_x)?;
    if single && !op.is_view(0) {
        return Ok(layer.step(op, arithmetic));
    }

    let [first, second] = [x.rank() - 2, x.rank() - 1];
    let matrix_axes = if adj_x { [second, first] } else { [first, second] };
    let reader = Reader::of_operand(op, 0, (0..first).chain(matrix_axes))?;
    let stack = if single { Stack::default() } else { Stack::new(op, batch, [x_batch, y_batch], rows * depth) };
    Ok(stack.step(op, layer, arithmetic, reader))
}

/// The pairs of matrices that are multiplied.
#[derive(Default)]
struct Stack {
    shape: Vec<usize>,
    /// In elements: in the left operand once it is in row-major order, and in the right one where it lies.
    strides: [Vec<usize>; 2],
}

impl Stack {
    /// `batches` are the sizes of each operand that broadcast to `shape`. A matrix on the left has `x_len` elements.
    fn new(op: &Prepare, shape: Vec<usize>, batches: [&[usize]; 2], x_len: usize) -> Stack {
        let own = [strides(&[batches[0], &[x_len]].concat()), op.strides(1)];
        let strides = [0, 1].map(|side| {
            let axes = batches[side].iter().zip(&own[side]);
            let steps = axes.map(|(&size, &stride)| if size == 1 { 0 } else { stride });
            std::iter::repeat_n(0, shape.len() - batches[side].len()).chain(steps).collect()
        });
        Stack { shape, strides }
    }

    /// Where an operand has the matrix that the result's matrix `index` reads.
    fn position(&self, side: usize, mut index: usize) -> usize {
        let mut position = 0;
        for (size, stride) in self.shape.iter().zip(&self.strides[side]).rev() {
            position += index % size * stride;
            index /= size;
        }
        position
    }

    fn step(self, op: &Prepare, layer: Layer, arithmetic: Arc<dyn Arithmetic>, reader: Reader) -> Step {
        let Layout { depth, columns, .. } = layer.layout;
        let rows = layer.geometry.batch;
        let [x_width, y_width, out_width] =
            [&layer.input, &layer.weights, &layer.result].map(|spec| spec.dtype().width());
        let y_len = depth * columns;
        let is_packed = y_len > 0 && layer.weights.len() / y_len <= MOST_PACKED && !layer.result.is_empty();
        let packed: Option<Vec<Bound>> = op.constant(1).filter(|_| is_packed).map(|y| {
            y.bytes()
                .chunks_exact(y_len * y_width)
                .map(|matrix| arithmetic.clone().bind(&layer, matrix, None))
                .collect()
        });
        let count = self.shape.iter().product();
        let fill = move |x: &[u8], y: &[u8], first: usize, out: &mut [u8]| {
            for (out, index) in out.chunks_exact_mut(rows * columns * out_width).zip(first..) {
                // Without a depth there are no elements, and no positions.
                let [x_at, y_at] = [0, 1].map(|side| if depth == 0 { 0 } else { self.position(side, index) });
                let input = &x[x_at * x_width..][..rows * depth * x_width];
                match &packed {
                    Some(packed) => packed[y_at / y_len](input, 0, out),
                    None => {
                        let weights = &y[layer.start + y_at * y_width..];
                        arithmetic.run_once(&layer, Values { input, weights, bias: None }, out);
                    }
                }
            }
            Ok(())
        };
        let begin = move |operands: &dyn OperandBytes, visit: WithParts| {
            reader.read(operands.bytes(0), |x| visit(&|first, out| fill(x, operands.bytes(1), first, out)))
        };
        let product = Product { input: 0, weights: 1, keeps_weights: false, parts: None };
        Step::in_parts(product, Parts { count, fewest: 1, begin: Arc::new(begin) })
    }
}

fn arithmetic(op: &Prepare, layer: &Layer, batches: [&[usize]; 2], adj_x: bool) -> Result<Arc<dyn Arithmetic>> {
    if [&layer.input, &layer.weights, &layer.result].map(Spec::dtype) == [DType::I8, DType::I8, DType::I32] {
        return Ok(Arc::new(Sums));
    }
    match layer.kind()? {
        Kind::Float => Ok(float::arithmetic(None)),
        Kind::Hybrid => {
            let scheme = rules::scheme(op, Some(&HYBRID), op.attr_or("asymmetric_quantize_inputs", false)?);
            let is_asymmetric = scheme == Scheme::Asymmetric;
            if scheme != Scheme::AsymmetricEven {
                faults::check_batch_axes(op, batches, adj_x, is_asymmetric);
            }
            if is_asymmetric {
                faults::check_row_sums(op, layer);
            }
            let order = if is_asymmetric { Order::ZeroPointInF32 } else { Order::ScalesFirst };
            hybrid::arithmetic(layer, scheme, order, None)
        }
        Kind::Integer => {
            if is_litert(op) && layer.weight_quantization()?.scales.len() > 1 {
                op.caveat(
                    "LiteRT takes a scale of 0 where the right-hand side has several; goldbit uses each column's",
                );
            }
            let wide = layer.input.dtype() == DType::I16;
            let rescaling = match layer.weight_quantization()?.zero_points.first() {
                _ if wide => op.rule(&INT64).into(),
                Some(0) => op.rule(&INT8).into(),
                _ => op.rule(&OTHER).into(),
            };
            let f32_product = op.rule(&SCALES) == Precision::F32;
            integer::arithmetic(op, layer, Variant { rescaling, wide, f32_product, weight_zero_points: true })
        }
    }
}
