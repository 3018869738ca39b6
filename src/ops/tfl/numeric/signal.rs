//! The Fourier transform and the random ops.

use kernels::numeric::fft::Kind;

use crate::Result;
use crate::error::ensure;
use crate::eval::op::{Numerics, OpDef, Prepare, Step};
use crate::ops::common::numeric::fft;
use crate::ops::common::numeric::random::{Distribution, Seeds};
use crate::ops::domains;

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.multinomial", multinomial).harmless(&["seed", "seed2"]),
    OpDef::new("tfl.random_standard_normal", |op| random(op, Distribution::Normal))
        .reads(&["seed", "seed2"])
        .domain(domains::result_shape::<0>),
    OpDef::new("tfl.random_uniform", |op| random(op, Distribution::Uniform))
        .reads(&["seed", "seed2"])
        .domain(domains::result_shape::<0>),
    OpDef::new("tfl.rfft2d", rfft2d).numerics(Numerics::Summed),
];

fn rfft2d(op: &mut Prepare) -> Result<Step> {
    let [_, lengths] = op.operands()?;
    ensure!(lengths.shape() == [2], "expected two lengths as `fft_length`, found {lengths}");
    let lengths = op.shape_operand(1, "fft_length")?;
    ensure!(!lengths.contains(&0), "expected a positive `fft_length`, found {lengths:?}");
    fft::transform(op, Kind::RealForward, &lengths)
}

fn random(op: &mut Prepare, distribution: Distribution) -> Result<Step> {
    op.operands::<1>()?;
    let spec = op.result(op.shape_operand(0, "shape")?)?;
    let seeds = Seeds::of(op)?;
    ensure!(spec.dtype().is_float(), "expected a float result, found {spec}");
    Ok(Step::general(move |context, _| {
        let mut result = context.tensor(&spec)?;
        distribution.fill(seeds.generator(context), &mut result);
        Ok([result.into()])
    }))
}

/// LiteRT draws as TensorFlow does.
fn multinomial(op: &mut Prepare) -> Result<Step> {
    op.int_value(1)?;
    let drawn = op.nested("tf.Multinomial", &op.operands, &[op.result_element(0)?], op.ir().attributes.clone())?;
    op.result_like(&drawn.spec(0)?)?;
    Ok(drawn.step)
}
