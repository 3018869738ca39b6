//! Random ops, with the streams of TensorFlow's CPU kernels (`random_op.cc`, `stateless_random_ops*.cc`).

use kernels::numeric::random::{Philox, RESERVED_WORDS};

use self::Distribution::{Normal, TruncatedNormal, Uniform};
use self::Source::{KeyAndCounter, Seed, Session};
use crate::error::{ensure, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ops::common::numeric::random::{Distribution, Seeds, fill_integers};
use crate::ops::domains;
use crate::{DType, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.Multinomial", multinomial).reads(&["seed", "seed2"]),
    OpDef::new("tf.RandomStandardNormal", |op| draw(op, Session, Some(Normal)))
        .reads(&["seed", "seed2"])
        .domain(domains::result_shape::<0>),
    OpDef::new("tf.RandomUniform", |op| draw(op, Session, Some(Uniform)))
        .reads(&["seed", "seed2"])
        .domain(domains::result_shape::<0>),
    OpDef::new("tf.RandomUniformInt", |op| draw(op, Session, None)).reads(&["seed", "seed2"]),
    OpDef::new("tf.TruncatedNormal", |op| draw(op, Session, Some(TruncatedNormal))).reads(&["seed", "seed2"]),
    OpDef::new("tf.StatelessRandomNormal", |op| draw(op, Seed, Some(Normal))),
    OpDef::new("tf.StatelessRandomUniform", |op| draw(op, Seed, Some(Uniform))),
    OpDef::new("tf.StatelessRandomUniformInt", |op| draw(op, Seed, None)),
    OpDef::new("tf.StatelessTruncatedNormal", |op| draw(op, Seed, Some(TruncatedNormal))),
    OpDef::new("tf.StatelessRandomGetKeyCounter", key_and_counter),
    OpDef::new("tf.StatelessRandomNormalV2", |op| draw(op, KeyAndCounter, Some(Normal))),
    OpDef::new("tf.StatelessRandomUniformV2", |op| draw(op, KeyAndCounter, Some(Uniform))),
    OpDef::new("tf.StatelessRandomUniformIntV2", |op| draw(op, KeyAndCounter, None)),
    OpDef::new("tf.StatelessTruncatedNormalV2", |op| draw(op, KeyAndCounter, Some(TruncatedNormal))),
];

/// Where an op's generator comes from.
#[derive(Clone, Copy)]
enum Source {
    /// The attributes seed it, and it moves on with each call.
    Session,
    /// An operand of two integers.
    Seed,
    /// The operands `key`, `counter` and `alg`.
    KeyAndCounter,
}

/// The values of `alg` that mean Philox on a CPU: Philox itself, and the automatic choice.
const PHILOX: [i64; 2] = [1, 3];

fn check_seed(op: &Prepare, position: usize) -> Result<()> {
    let seed = op.operand(position)?;
    ensure!(seed.shape() == [2] && seed.dtype().is_signed(), "expected a seed of 2 integers, found {seed}");
    Ok(())
}

fn scrambled(seed: &Tensor) -> Philox {
    Philox::scrambled(seed.get(0).to_i64() as u64, seed.get(1).to_i64() as u64)
}

/// Floats of a `distribution`, or else integers between the last two operands.
fn draw(op: &mut Prepare, source: Source, distribution: Option<Distribution>) -> Result<Step> {
    let bounds = match source {
        Session => 1,
        Seed => check_seed(op, 1).map(|()| 2)?,
        KeyAndCounter => {
            let key = op.operand(1)?;
            let counter = op.operand(2)?;
            let algorithm = op.int_value(3)?;
            if !PHILOX.contains(&algorithm) {
                return Err(unsupported!("alg {algorithm} is not supported, only Philox"));
            }
            let fits = key.len() == 1 && counter.len() >= 2 && [key.dtype(), counter.dtype()] == [DType::U64; 2];
            ensure!(fits, "expected a key of 1 and a counter of 2 ui64, found {key} and {counter}");
            4
        }
    };
    let spec = op.result(op.shape_operand(0, "shape")?)?;
    let seeds = if matches!(source, Session) { Seeds::of(op)? } else { Seeds::default() };
    let expected = bounds + if distribution.is_some() { 0 } else { 2 };
    op.check_operand_count(expected)?;
    let fits = if distribution.is_some() { spec.dtype().is_float() } else { spec.dtype().is_integer() };
    ensure!(fits, "this op cannot give {}", spec.element());
    for bound in &op.all_operands()?[bounds..] {
        ensure!(*bound == spec.with_shape([]), "expected a scalar of {} as a bound, found {bound}", spec.element());
    }
    Ok(Step::general(move |context, operands| {
        let mut generator = match source {
            Session => {
                let kept = seeds.generator(context);
                let start = *kept;
                kept.skip(spec.len() as u128 * RESERVED_WORDS);
                start
            }
            Seed => scrambled(operands[1].tensor()?),
            KeyAndCounter => {
                let (key, counter): (&[u64], &[u64]) =
                    (operands[1].tensor()?.as_slice(), operands[2].tensor()?.as_slice());
                Philox { key: key[0], counter: u128::from(counter[1]) << 64 | u128::from(counter[0]) }
            }
        };
        let mut result = context.tensor(&spec)?;
        match distribution {
            Some(distribution) => distribution.fill(&mut generator, &mut result),
            None => {
                fill_integers(&mut generator, operands[bounds].tensor()?, operands[bounds + 1].tensor()?, &mut result)?
            }
        }
        Ok([result.into()])
    }))
}

fn key_and_counter(op: &mut Prepare) -> Result<Step> {
    let [seed] = op.operands()?;
    check_seed(op, 0)?;
    op.result_like(&seed.with_element(DType::U64).with_shape([1]))?;
    op.result_like(&seed.with_element(DType::U64))?;
    Ok(Step::kernel(|inputs, outputs| {
        let Philox { key, counter } = scrambled(&inputs[0]);
        outputs[0].assign([key]);
        outputs[1].assign([counter as u64, (counter >> 64) as u64]);
        Ok(())
    }))
}

fn multinomial(op: &mut Prepare) -> Result<Step> {
    let [logits, _] = op.operands()?;
    let is_matrix = logits.rank() == 2 && logits.shape()[1] > 0 && logits.dtype().is_float();
    ensure!(is_matrix, "expected a row of float logits for each batch, found {logits}");
    let samples = op.int_value(1)?;
    let seeds = Seeds::of(op)?;
    ensure!(samples >= 0, "expected a number of samples that is not negative, found {samples}");
    let spec = op.result([logits.shape()[0], samples as usize])?;
    ensure!(spec.dtype().is_integer(), "expected integers as the result, found {spec}");
    [&logits, &spec].into_iter().try_for_each(|spec| spec.check_scratch(size_of::<f64>()))?;
    Ok(Step::general(move |context, operands| {
        let drawn =
            seeds.generator(context).multinomial(&operands[0].tensor()?.to_f64s(), logits.shape()[1], samples as usize);
        Ok([context.tensor_of(&spec, drawn)?.into()])
    }))
}
