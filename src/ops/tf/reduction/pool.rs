//! Pools and their gradients. Padding is skipped.

use kernels::reduction::{Along, Combiner, Nan, Order, Pooling, Slide, Tie, Window, average_pool_gradient};

use super::sliding::{data_format, factors, padded};
use crate::error::ensure;
use crate::eval::op::{Numerics, OpDef, Prepare, Step, halves_in_f32};
use crate::ops::common::reduction::axes::{dialect_fold, fold_of, start_of};
use crate::ops::common::subnormal::flushing;
use crate::ops::common::window::{WindowLists, output_shape};
use crate::ops::domains;
use crate::tensor::{Spare, Spec};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.AvgPool", |op| halves_in_f32(op, |op| flushing(op, |op| average(op, PLANE))))
        .reads(WINDOW)
        .numerics(Numerics::Summed)
        .domain(domains::keeps_sign),
    OpDef::new("tf.AvgPool3D", |op| halves_in_f32(op, |op| flushing(op, |op| average(op, VOLUME))))
        .reads(WINDOW)
        .numerics(Numerics::Summed),
    OpDef::new("tf.AvgPool3DGrad", |op| flushing(op, |op| average_gradient(op, VOLUME))).reads(WINDOW),
    OpDef::new("tf.AvgPoolGrad", |op| flushing(op, |op| average_gradient(op, PLANE))).reads(WINDOW),
    OpDef::new("tf.MaxPool", |op| max(op, PLANE)).reads(WINDOW).numerics(Numerics::Moved),
    OpDef::new("tf.MaxPool3D", |op| max(op, VOLUME)).reads(WINDOW).numerics(Numerics::Moved),
    OpDef::new("tf.MaxPool3DGrad", |op| flushing(op, max_gradient_3d)).reads(WINDOW),
    OpDef::new("tf.MaxPoolGrad", |op| flushing(op, |op| max_gradient(op, PLANE))).reads(WINDOW),
    OpDef::new("tf.MaxPoolGradV2", |op| flushing(op, |op| max_gradient(op, PLANE_V2))).reads(WINDOW_V2),
    OpDef::new("tf.MaxPoolV2", |op| max(op, PLANE_V2)).reads(WINDOW_V2).numerics(Numerics::Moved),
];

const WINDOW: &[&str] = &["data_format", "explicit_paddings", "ksize", "padding", "strides"];
const WINDOW_V2: &[&str] = &["data_format", "explicit_paddings", "padding"];

#[derive(Clone, Copy)]
struct Form {
    spatial: usize,
    /// `ksize` and `strides` are the last two operands.
    has_window_operands: bool,
}

const PLANE: Form = Form { spatial: 2, has_window_operands: false };
const PLANE_V2: Form = Form { spatial: 2, has_window_operands: true };
const VOLUME: Form = Form { spatial: 3, has_window_operands: false };

impl Form {
    /// The window over every axis of `shape`, for an op that has `data` operands besides those of the window.
    fn slides(self, op: &Prepare, data: usize, shape: &[usize]) -> Result<Vec<Slide>> {
        let rank = self.spatial + 2;
        let count = data + 2 * usize::from(self.has_window_operands);
        op.check_operand_count(count)?;
        ensure!(shape.len() == rank, "expected an input of rank {rank}, found the shape {shape:?}");
        // The lists are in the order of the data, and a pool may slide along the channels too.
        data_format(op, self.spatial)?;
        let sliding: Vec<usize> = (1..rank).collect();
        let list = |name: &str, position: usize| {
            let list = if self.has_window_operands { op.int_values(position)? } else { op.attr(name)? };
            factors(name, &list, rank, &sliding)
        };
        let sizes: Vec<usize> = list("ksize", data)?.into_iter().map(|size| size as usize).collect();
        let window = WindowLists { strides: list("strides", data + 1)?, ..WindowLists::default() };
        let mut slides = padded(op, window, shape, &sliding, &sizes)?.slides(&shape[1..], &sizes)?;
        slides.insert(0, Slide::along(shape[0]));
        Ok(slides)
    }

    /// Checks a pool of the first operand, and declares its result.
    fn pooling(self, op: &mut Prepare) -> Result<(Spec, Pooling)> {
        let input = op.operand(0)?;
        let slides = self.slides(op, 1, input.shape())?;
        op.result_like(&input.with_shape(output_shape(&slides)))?;
        Ok((input, Pooling::new(&slides)))
    }
}

fn average(op: &mut Prepare, form: Form) -> Result<Step> {
    let (input, pooling) = form.pooling(op)?;
    ensure!(matches!(input.dtype(), DType::F32 | DType::F64), "expected floats, found {input}");
    let kind = input.dtype().kind()?;
    Ok(Step::unary(move |input, out| pooling.average(kind, input.bytes(), out.bytes_mut())))
}

fn max(op: &mut Prepare, form: Form) -> Result<Step> {
    let (input, pooling) = form.pooling(op)?;
    let tie = if form.spatial == 3 { Tie::Last } else { Tie::First };
    let fold = dialect_fold(op, Combiner::Greater, tie, input.dtype())?;
    let start = start_of(Combiner::Greater, input.dtype());
    Ok(Step::unary(move |input, out| {
        out.fill(start.bytes());
        pooling.fold(&fold, input.bytes(), out.bytes_mut());
    }))
}

fn check_gradient(gradient: &Spec, slides: &[Slide]) -> Result<()> {
    let expected = output_shape(slides);
    ensure!(gradient.shape() == expected, "expected the pool's output shape {expected:?}, found {gradient}");
    Ok(())
}

fn average_gradient(op: &mut Prepare, form: Form) -> Result<Step> {
    let shape = op.shape_operand(0, "the sizes")?;
    let gradient = op.operand(1)?;
    ensure!(gradient.dtype().is_float(), "expected floats, found {gradient}");
    let result = op.result_like(&gradient.with_shape(shape))?;
    let slides = form.slides(op, 2, result.shape())?;
    check_gradient(&gradient, &slides)?;
    let pooling = Pooling::new(&slides);
    let sums = Spec::flat([result.len()], DType::F64)?;
    Ok(Step::kernel(move |inputs, outputs| {
        let sums = &mut *Spare::zeros(&sums)?;
        average_pool_gradient(&pooling, &inputs[1].to_f64s(), sums.as_mut_slice());
        outputs[0].assign(sums.values());
        Ok(())
    }))
}

/// Checks the pool's input, its output and the gradient of that. Returns the first and the last.
fn max_gradient_operands(op: &mut Prepare, form: Form) -> Result<(Spec, Spec, Window)> {
    let input = op.operand(0)?;
    let gradient = op.operand(2)?;
    let slides = form.slides(op, 3, input.shape())?;
    check_gradient(&op.operand(1)?, &slides)?;
    check_gradient(&gradient, &slides)?;
    ensure!(!input.dtype().is_complex(), "expected real numbers, found {input}");
    op.result_like(&gradient.with_shape(input.shape()))?;
    Ok((input, gradient, Window::new(&slides)))
}

/// Each element of the gradient goes to every element of its window that is close to the given maximum
/// (`pooling_ops_3d.cc`).
fn max_gradient_3d(op: &mut Prepare) -> Result<Step> {
    let (_, gradient, window) = max_gradient_operands(op, VOLUME)?;
    let add = fold_of(Combiner::Add, gradient.dtype())?;
    Ok(Step::kernel(move |inputs, outputs| {
        let out = outputs[0].bytes_mut();
        out.fill(0);
        for (pixel, greatest) in inputs[1].values().enumerate() {
            window.covered(pixel, &mut |run| {
                for at in run.filter(|&at| (inputs[0].get(at).to_f64() - greatest.to_f64()).abs() < 1e-5) {
                    add.apply(Along::Columns, inputs[2].item(pixel), &mut out[at * add.width()..][..add.width()]);
                }
            });
        }
        Ok(())
    }))
}

/// Each element of the gradient goes to the first greatest element of its window.
fn max_gradient(op: &mut Prepare, form: Form) -> Result<Step> {
    let (input, gradient, window) = max_gradient_operands(op, form)?;
    let order = Order { kind: input.dtype().kind()?, descending: true, nan: Nan::Last };
    let keys = Spec::flat([input.len()], DType::U64)?;
    let add = fold_of(Combiner::Add, gradient.dtype())?;
    Ok(Step::kernel(move |inputs, outputs| {
        let keys = &mut *Spare::new(&keys)?;
        let keys = keys.as_mut_slice();
        let out = outputs[0].bytes_mut();
        order.keys(inputs[0].bytes(), keys);
        out.fill(0);
        for pixel in 0..gradient.len() {
            let mut greatest = None;
            window.covered(pixel, &mut |run| greatest = greatest.into_iter().chain(run).min_by_key(|&at| keys[at]));
            if let Some(at) = greatest {
                add.apply(Along::Columns, inputs[2].item(pixel), &mut out[at * add.width()..][..add.width()]);
            }
        }
        Ok(())
    }))
}
