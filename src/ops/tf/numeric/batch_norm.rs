//! Batch normalization, with the results that `fused_batch_norm_op.cc` gives on a CPU.

use kernels::numeric::batch_norm::{Moments, Normalization};
use kernels::reused::Reused;

use crate::error::ensure;
use crate::eval::op::{Numerics, OpDef, Prepare, Step};
use crate::ops::common::numeric::batch_norm::{features, given_moments};
use crate::ops::common::subnormal::flushing;
use crate::ops::domains;
use crate::tensor::Spec;
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.BatchNormWithGlobalNormalization", |op| flushing(op, global))
        .reads(&["scale_after_normalization", "variance_epsilon"])
        .domain(domains::positive::<2>),
    OpDef::new("tf.FusedBatchNorm", |op| flushing(op, |op| fused(op, 5)))
        .reads(FORWARD)
        .numerics(Numerics::Summed)
        .domain(domains::positive::<4>),
    OpDef::new("tf.FusedBatchNormV2", |op| flushing(op, |op| fused(op, 5)))
        .reads(FORWARD)
        .numerics(Numerics::Summed)
        .domain(domains::positive::<4>),
    OpDef::new("tf.FusedBatchNormV3", |op| flushing(op, |op| fused(op, 6)))
        .reads(FORWARD)
        .numerics(Numerics::Summed)
        .domain(domains::positive::<4>),
    OpDef::new("tf.FusedBatchNormGrad", |op| flushing(op, |op| gradient(op, 5))).reads(GRADIENT),
    OpDef::new("tf.FusedBatchNormGradV2", |op| flushing(op, |op| gradient(op, 5))).reads(GRADIENT),
    OpDef::new("tf.FusedBatchNormGradV3", |op| flushing(op, |op| gradient(op, 6))).reads(GRADIENT),
];

const FORWARD: &[&str] = &["data_format", "epsilon", "exponential_avg_factor", "is_training"];
const GRADIENT: &[&str] = &["data_format", "epsilon", "is_training"];

const DEFAULT_EPSILON: f32 = 1e-4;

fn feature_axis(op: &Prepare, x: &Spec) -> Result<usize> {
    ensure!(matches!(x.rank(), 4 | 5), "expected an input of rank 4 or 5, found {x}");
    let last = x.rank() - 1;
    op.attr_case("data_format", Some("NHWC"), &[("NHWC", last), ("NDHWC", last), ("NCHW", 1), ("NCDHW", 1)])
}

/// Declares a result that holds nothing of use. Tests give it any shape, so a static one is taken as written.
fn placeholder(op: &mut Prepare, position: usize, usual: &[usize]) -> Result<Spec> {
    let declared = op.result_type(position)?;
    let dims = declared.as_tensor().and_then(|tensor| tensor.dims.as_ref()).filter(|_| !declared.admits(usual));
    let shape = dims.map_or(usual.to_vec(), |dims| dims.iter().map(|size| size.unwrap_or(0)).collect());
    op.result(shape)
}

fn fused(op: &mut Prepare, results: usize) -> Result<Step> {
    let [x, scale, ..] = op.operands::<5>()?;
    let is_training = op.attr_or("is_training", true)?;
    let epsilon = op.attr_or("epsilon", DEFAULT_EPSILON)?.into();
    let factor: f64 = op.attr_or("exponential_avg_factor", 1.0)?;
    let reads_moments = !is_training || factor != 1.0;
    let features = features(op, &x, feature_axis(op, &x)?, 1..=if reads_moments { 4 } else { 2 })?;
    op.result_like(&x)?;
    for position in 1..results {
        placeholder(op, position, if position < 5 { scale.shape() } else { &[] })?;
    }
    Ok(Step::kernel(move |inputs, outputs| {
        let mut x = inputs[0].to_f64s();
        let scale = &inputs[1].to_f64s();
        let given = given_moments(inputs, 3);
        let (used, running) = if is_training {
            let batch = features.moments(&x);
            let count = features.population(x.len());
            let blend = |old: &[f64], new: &[f64], correction: f64| {
                let kept = |feature: usize| if reads_moments { (1.0 - factor) * old[feature] } else { 0.0 };
                new.iter().enumerate().map(|(feature, new)| kept(feature) + factor * correction * new).collect()
            };
            // Only the running variance is unbiased.
            let variance = blend(&given.variance, &batch.variance, count / (count - 1.0).max(1.0));
            let running = Moments { mean: blend(&given.mean, &batch.mean, 1.0), variance };
            (batch, running)
        } else {
            (given, given_moments(inputs, 3))
        };
        Normalization { features, moments: &used, scale, epsilon }.apply(&mut x, &inputs[2].to_f64s());
        write(outputs, [x, running.mean, running.variance, used.mean, used.variance, Reused::new()]);
        Ok(())
    }))
}

fn gradient(op: &mut Prepare, operands: usize) -> Result<Step> {
    op.check_operand_count(operands)?;
    let y_backprop = op.operand(0)?;
    let x = op.operand(1)?;
    let scale = op.operand(2)?;
    ensure!(y_backprop == x, "expected y_backprop to be like {x}, found {y_backprop}");
    let is_training = op.attr_or("is_training", true)?;
    let epsilon = op.attr_or("epsilon", DEFAULT_EPSILON)?.into();
    let features = features(op, &x, feature_axis(op, &x)?, 2..=4)?;
    op.result_like(&x)?;
    for position in 1..5 {
        placeholder(op, position, if position < 3 { scale.shape() } else { &[0] })?;
    }
    Ok(Step::kernel(move |inputs, outputs| {
        let scale = &inputs[2].to_f64s();
        let moments = &given_moments(inputs, 3);
        let normalization = Normalization { features, moments, scale, epsilon };
        let found = normalization.gradients(&inputs[1].to_f64s(), &inputs[0].to_f64s(), is_training);
        write(outputs, [found.operand, found.scale, found.offset, Reused::new(), Reused::new()]);
        Ok(())
    }))
}

/// Gives each output its values, and zeros after them.
fn write(outputs: &mut [Tensor], values: impl IntoIterator<Item = Reused<f64>>) {
    for (output, values) in outputs.iter_mut().zip(values) {
        output.assign(values.into_iter().chain(std::iter::repeat(0.0)));
    }
}

fn global(op: &mut Prepare) -> Result<Step> {
    let [t, ..] = op.operands::<5>()?;
    ensure!(t.rank() == 4, "expected an input of rank 4, found {t}");
    let (epsilon, is_scaled): (f64, bool) = (op.attr("variance_epsilon")?, op.attr("scale_after_normalization")?);
    let features = features(op, &t, 3, 1..=4)?;
    op.result_like(&t)?;
    Ok(Step::kernel(move |inputs, outputs| {
        let mut x = inputs[0].to_f64s();
        let moments = &given_moments(inputs, 1);
        let scale = &if is_scaled { inputs[4].to_f64s() } else { Reused::filled(1.0, features.count) };
        Normalization { features, moments, scale, epsilon }.apply(&mut x, &inputs[3].to_f64s());
        outputs[0].assign(x);
        Ok(())
    }))
}
