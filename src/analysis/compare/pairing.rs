//! Which value of a float model each value of its quantized version stands for.

use std::collections::HashMap;

use crate::error::ensure;
use crate::ir::{Function, Op, ValueId};
use crate::ops::Role;
use crate::{EntryPoint, Result};

/// Ops whose result stands for the same real values as their first operand.
fn only_rounds(op: &Op) -> bool {
    matches!(op.role(), Some(Role::Quantize | Role::Stats | Role::FakeQuant))
        && !op.operands.is_empty()
        && op.results.len() == 1
}

/// The values by their names, where those are a converter's and not merely numbers in a text.
fn by_name(function: &Function) -> HashMap<&str, Option<ValueId>> {
    let mut names = HashMap::new();
    for (id, value) in
        function.values.iter().enumerate().filter(|(_, value)| value.tensor_index.is_some() && !value.name.is_empty())
    {
        names.entry(value.name.as_str()).and_modify(|known| *known = None).or_insert(Some(ValueId(id)));
    }
    names
}

/// Pairs the arguments and results by position, walks both graphs back for as long as their ops agree, and pairs by
/// name where they do not.
pub(super) fn twins(float: &EntryPoint, quantized: &EntryPoint) -> Result<HashMap<ValueId, ValueId>> {
    let (float, quantized) = (float.ir(), quantized.ir());
    let counts = |function: &Function| (function.inputs.len(), function.results.len());
    ensure!(
        counts(float) == counts(quantized),
        "the float model has {:?} arguments and results, and the quantized one {:?}",
        counts(float),
        counts(quantized)
    );
    let ends = |function: &Function| [function.arguments(), function.returned()].concat();
    let mut twins: HashMap<_, _> = ends(quantized).into_iter().zip(ends(float)).collect();

    let (producers, float_names, own_names) = (float.producers(), by_name(float), by_name(quantized));
    let named = |id: ValueId| {
        let name = quantized.value(id).name.as_str();
        own_names.get(name).copied().flatten().and(*float_names.get(name)?)
    };
    let ops: Vec<_> = quantized.ops().collect();
    for op in ops.iter().rev() {
        for &id in &op.results {
            if let Some(twin) = named(id) {
                twins.entry(id).or_insert(twin);
            }
        }
        let Some(twin) = op.results.iter().find_map(|id| twins.get(id).copied()) else { continue };
        if only_rounds(op) {
            twins.entry(op.operands[0]).or_insert(twin);
            continue;
        }
        let mut chain = std::iter::successors(producers.get(&twin), |other| {
            producers.get(other.operands.first()?).filter(|_| only_rounds(other))
        });
        if let Some(other) = chain.find(|other| other.name == op.name && other.operands.len() == op.operands.len()) {
            for (&own, &twin) in op.results.iter().zip(&other.results).chain(op.operands.iter().zip(&other.operands)) {
                twins.entry(own).or_insert(twin);
            }
        }
    }
    for op in ops.into_iter().filter(|op| only_rounds(op)) {
        if let Some(&twin) = twins.get(&op.operands[0]) {
            twins.entry(op.results[0]).or_insert(twin);
        }
    }
    Ok(twins)
}
