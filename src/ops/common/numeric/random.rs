//! Random ops: their generators, and tensors drawn from them.

use std::collections::HashMap;

use kernels::numeric::random::Philox;

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::Prepare;
use crate::tensor::Scalar::Int;
use crate::{DType, Result, Tensor};

/// The generators of a session, by op. The ops without a seed share the one under `None`.
#[derive(Default)]
struct Generators(HashMap<Option<usize>, Philox>);

/// Where an op's stream starts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ops) struct Seeds(i64, i64);

impl Seeds {
    /// The attributes `seed` and `seed2`. If both are 0 the runtimes ask the system, and goldbit takes `--seed`.
    pub fn of(op: &Prepare) -> Result<Seeds> {
        Ok(Seeds(op.attr_or("seed", 0)?, op.attr_or("seed2", 0)?))
    }

    /// The running op's generator, which lasts as long as the session.
    pub fn generator<'c>(self, context: &'c mut Context) -> &'c mut Philox {
        let (key, start) = if self == Seeds::default() {
            (None, Philox::scrambled(context.options().seed, 0))
        } else {
            (Some(context.op_id()), Philox::seeded(self.0 as u64, self.1 as u64))
        };
        context.state::<Generators>().0.entry(key).or_insert(start)
    }
}

/// A distribution of floats.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ops) enum Distribution {
    /// Over [0, 1).
    Uniform,
    Normal,
    TruncatedNormal,
}

impl Distribution {
    /// Fills `result` with the numbers that TensorFlow draws for its float type.
    pub fn fill(self, generator: &mut Philox, result: &mut Tensor) {
        self.fill_mapped(generator, result, |number| number);
    }

    /// [`Distribution::fill`] with what `map` makes of each number, before that is rounded.
    pub fn fill_mapped(self, generator: &mut Philox, result: &mut Tensor, map: impl Fn(f64) -> f64) {
        let dtype = result.dtype();
        let numbers: &mut dyn Iterator<Item = f64> = match (self, dtype == DType::F64) {
            (Distribution::Uniform, true) => &mut generator.uniform_f64(),
            (Distribution::Uniform, false) => &mut generator.uniform(dtype.stored_kind().mantissa_bits()),
            (Distribution::Normal, true) => &mut generator.normal_f64(),
            (Distribution::Normal, false) => &mut generator.normal_f32().map(f64::from),
            (Distribution::TruncatedNormal, wide) => &mut generator.truncated_normal(wide),
        };
        result.assign(numbers.map(map));
    }
}

/// Fills `result` with integers from the only element of `low` up to, and without, that of `high`.
pub(in crate::ops) fn fill_integers(
    generator: &mut Philox,
    low: &Tensor,
    high: &Tensor,
    result: &mut Tensor,
) -> Result<()> {
    let (Int(low), Int(high)) = (low.get(0), high.get(0)) else {
        return Err(invalid!("expected integers as the bounds"));
    };
    ensure!(low < high || result.len() == 0, "expected a lower bound below the upper, found {low} and {high}");
    let pick = |bits: u64| Int(low + i128::from(bits) % (high - low));
    if result.dtype().bits() == 64 {
        result.assign(generator.double_words().map(pick));
    } else {
        result.assign(generator.words().map(u64::from).map(pick));
    }
    Ok(())
}
