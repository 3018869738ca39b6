//! Float against quantized execution, value by value.

mod blame;
mod calibrate;
mod pairing;
mod statistics;
mod summary;

use std::collections::HashMap;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

pub(crate) use self::blame::DEFAULT_SAMPLES as BLAME_SAMPLES;
pub(crate) use self::calibrate::Ranges;
use self::statistics::{Agreement, Errors, ValueStatistics};
pub(crate) use self::summary::{Row, Summary};
use super::distance::{Distance, Tolerance};
use super::forcing::{Truth, run_forced};
use super::values::{Steps, watch};
use crate::ir::ValueId;
use crate::ops::Role;
use crate::{EntryPoint, Mode, Options, Plan, Result};

/// Samples are summed in blocks of this many, and the blocks in order, so that figures do not depend on who ran which.
pub(crate) const BLOCK: usize = 8;

/// Two ways to run one computation.
pub(crate) struct Comparison {
    /// The function that the samples are arguments of.
    pub reference: Plan,
    entry: EntryPoint,
    quantized: Plan,
    /// To count the elements in which integer execution differs from its simulation, where there is any.
    simulated: Option<Plan>,
    /// Each value of the quantized side that has a twin on the float side.
    twins: HashMap<ValueId, ValueId>,
    /// The values that get a row, in the order of the program, and whether each is a constant.
    rows: Vec<(ValueId, bool)>,
}

/// Sums over some samples.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Partial {
    samples: u64,
    values: Vec<ValueStatistics>,
    results: Vec<(Errors, Agreement)>,
}

impl Partial {
    pub fn merge(&mut self, other: Partial) {
        if self.samples == 0 {
            *self = other;
            return;
        }
        self.samples += other.samples;
        self.values.iter_mut().zip(other.values).for_each(|(own, other)| own.merge(other));
        for (own, other) in self.results.iter_mut().zip(other.results) {
            own.0.merge(&other.0);
            own.1.merge(other.1);
        }
    }
}

impl Comparison {
    /// One function in its float, written and simulated modes.
    pub fn of_modes(entry: &EntryPoint, options: &Options) -> Result<Comparison> {
        let twins = (0..entry.ir().values.len()).map(|id| (ValueId(id), ValueId(id))).collect();
        Comparison::new(entry, entry, twins, options)
    }

    /// A float model and its quantized version.
    pub fn of_models(float: &EntryPoint, quantized: &EntryPoint, options: &Options) -> Result<Comparison> {
        Comparison::new(float, quantized, pairing::twins(float, quantized)?, options)
    }

    /// The two sides of a `diff`, each run by its own observed plan.
    pub fn of_sides(sides: &[EntryPoint; 2], plans: &[Plan; 2]) -> Result<Comparison> {
        Ok(Comparison::assemble(
            plans[0].clone(),
            &sides[1],
            plans[1].clone(),
            None,
            pairing::twins(&sides[0], &sides[1])?,
        ))
    }

    fn new(
        float: &EntryPoint,
        entry: &EntryPoint,
        twins: HashMap<ValueId, ValueId>,
        options: &Options,
    ) -> Result<Comparison> {
        let plan = |entry: &EntryPoint, mode| entry.plan(&options.observed().in_mode(mode));
        let (written, simulated) = (plan(entry, Mode::Written)?, plan(entry, Mode::Simulated));
        let reachable = entry.reachable();
        let has_integers = reachable.iter().flat_map(|function| &function.values).any(|value| value.ty.is_quantized());
        let (quantized, simulated) = if has_integers { (written, Some(simulated?)) } else { (simulated?, None) };
        Ok(Comparison::assemble(plan(float, Mode::Float)?, entry, quantized, simulated, twins))
    }

    fn assemble(
        reference: Plan,
        entry: &EntryPoint,
        quantized: Plan,
        simulated: Option<Plan>,
        twins: HashMap<ValueId, ValueId>,
    ) -> Comparison {
        let results =
            entry.ir().ops().flat_map(|op| op.results.iter().map(|&id| (id, op.role() == Some(Role::Constant))));
        let rows =
            results.filter(|(id, _)| twins.contains_key(id) && entry.ir().value(*id).ty.element().is_some()).collect();
        Comparison { reference, entry: entry.clone(), quantized, simulated, twins, rows }
    }

    /// The sums of one block of samples.
    pub fn measure(&self, block: &[Steps]) -> Result<Partial> {
        let each: Vec<_> = block.par_iter().map(|steps| self.measure_one(steps)).collect();
        each.into_iter()
            .try_fold(Partial::default(), |mut sum, partial| partial.map(|partial| sum.merge(partial)).map(|()| sum))
    }

    fn carried(&self, steps: &Steps) -> Result<Steps> {
        steps.iter().map(|arguments| self.quantized.carry(arguments)).collect()
    }

    fn measure_one(&self, steps: &Steps) -> Result<Partial> {
        let carried = self.carried(steps)?;
        let float = self.reference.session().record_last(steps, &mut watch)?;
        let quantized = self.quantized.session().record_last(&carried, &mut watch)?;
        let simulated =
            self.simulated.as_ref().map(|plan| plan.session().record_last(&carried, &mut watch)).transpose()?;

        // An op's own error is what remains when the float op gets the quantized side's operands.
        let mut truth = Truth::new();
        let mut own_steps = steps.clone();
        for (id, twin) in self.rows.iter().map(|row| (row.0, self.twins[&row.0])) {
            let both = quantized.tensor(id).zip(float.tensor(twin)).filter(|(own, other)| own.len() == other.len());
            truth.extend(both.map(|(own, _)| (twin, own.clone())));
        }
        if let Some(last) = own_steps.last_mut() {
            let arguments =
                self.reference.function().supplied().map(|position| self.reference.function().arguments()[position]);
            for ((value, id), given) in last.iter_mut().zip(arguments).zip(&carried[carried.len() - 1]) {
                if let (crate::Value::Tensor(tensor), Some(given)) = (value, truth.get(&id).or(given.as_tensor())) {
                    *tensor =
                        self.reference.carry_tensor(given, tensor.spec().element())?.reinterpret(tensor.spec().clone());
                }
            }
        }
        let forced = run_forced(&self.reference, &own_steps, &truth, &mut watch)?;

        let producers = self.entry.ir().producers();
        let values = self.rows.iter().map(|&(id, _)| {
            let twin = self.twins[&id];
            let Some((actual, expected)) =
                quantized.tensor(id).zip(float.tensor(twin)).filter(|(a, b)| a.len() == b.len())
            else {
                return ValueStatistics::default();
            };
            // An op that only requantizes shares its twin with its operand, which is then what it should have kept.
            let operand = producers[&id].operands.first().filter(|operand| self.twins.get(operand) == Some(&twin));
            let ideal = operand.map_or(forced.tensor(twin), |&operand| quantized.tensor(operand));
            let mut statistics = ValueStatistics::of(
                expected,
                actual,
                ideal.filter(|ideal| ideal.len() == actual.len()),
                quantized.grid(id),
            );
            if let Some(other) = simulated
                .as_ref()
                .and_then(|simulated| simulated.tensor(id))
                .filter(|other| other.spec() == actual.spec())
            {
                statistics.differing = Distance::of(actual, other, Tolerance::EXACT).differing as u64;
            }
            statistics
        });
        let results = self.outputs(&float).into_iter().zip(&quantized.results).map(|(expected, actual)| match expected
            .zip(actual.as_tensor())
        {
            Some((expected, actual)) if expected.len() == actual.len() => {
                let (x, y) = (expected.reals(), actual.reals());
                (Errors::between(&x, &y), Agreement::of(&x, &y, expected.shape()))
            }
            _ => Default::default(),
        });
        Ok(Partial { samples: 1, values: values.collect(), results: results.collect() })
    }

    /// The float side's results, before they are converted to their written types.
    fn outputs<'a>(&self, float: &'a super::values::Recording) -> Vec<Option<&'a crate::Tensor>> {
        let returned = self.reference.function().returned().iter().zip(&float.results);
        returned.map(|(&id, result)| float.tensor(id).or(result.as_tensor())).collect()
    }
}

/// Feeds samples to a comparison as they come, and keeps only the sums and the first few, for blame.
pub(crate) struct Stream<'a> {
    comparison: &'a Comparison,
    total: Partial,
    block: Vec<Steps>,
    kept: Vec<Steps>,
    blame_samples: usize,
}

impl<'a> Stream<'a> {
    pub fn new(comparison: &'a Comparison, blame_samples: usize) -> Stream<'a> {
        Stream { comparison, total: Partial::default(), block: Vec::new(), kept: Vec::new(), blame_samples }
    }

    pub fn push(&mut self, sample: Steps) -> Result<()> {
        if self.kept.len() < self.blame_samples {
            self.kept.push(sample.clone());
        }
        self.block.push(sample);
        if self.block.len() == BLOCK { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.total.merge(self.comparison.measure(&std::mem::take(&mut self.block))?);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary> {
        self.flush()?;
        self.comparison.summarize(&self.total, &self.kept)
    }
}
