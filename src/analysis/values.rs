//! Naming and collecting the values of a function.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::invalid;
use crate::eval::{Flow, Site};
use crate::ir::{Function, Op, ValueId};
use crate::ops::Inputs;
use crate::{EntryPoint, Result, Session, Value};

impl Function {
    /// What files call a value: `tensor12` for a flatbuffer's tensor, and otherwise its name in the text.
    pub(crate) fn key(&self, id: ValueId) -> String {
        match self.value(id) {
            value if value.tensor_index.is_some() => format!("tensor{}", value.tensor_index.unwrap_or_default()),
            value if value.name.is_empty() => format!("unnamed{}", id.0),
            value => value.name.clone(),
        }
    }

    /// What people call a value: `tensor12` or `%3`.
    pub(crate) fn label(&self, id: ValueId) -> String {
        format!("{}{}", if self.value(id).tensor_index.is_some() { "" } else { "%" }, self.key(id))
    }

    /// The ops of the body, without those in regions.
    pub(crate) fn ops(&self) -> impl Iterator<Item = &Op> {
        self.entry().into_iter().flat_map(|block| &block.ops).map(|op| &**op)
    }

    pub(crate) fn arguments(&self) -> &[ValueId] {
        self.entry().map_or(&[], |block| &block.arguments)
    }

    pub(crate) fn returned(&self) -> &[ValueId] {
        self.entry().map_or(&[], |block| block.returned())
    }

    /// The result of an op of the body, by `%name`, `tensorN`, `N`, a tensor's name, or `resultN`.
    pub(crate) fn find_value(&self, name: &str) -> Result<ValueId> {
        let bare = name.strip_prefix('%').unwrap_or(name);
        let is_named = |&id: &ValueId| {
            let value = self.value(id);
            self.key(id) == bare
                || value.name == bare
                || value.tensor_index.is_some_and(|index| bare.parse() == Ok(index))
        };
        let returned = || self.returned().get(bare.strip_prefix("result")?.parse::<usize>().ok()?).copied();
        let found = self.ops().flat_map(|op| op.results.iter().copied()).find(is_named).or_else(returned);
        found.ok_or_else(|| invalid!("no op in the body of @{} has a result called {name}", self.name))
    }
}

impl EntryPoint {
    /// A copy of this function that ends with the op that gives `value`, and returns that value.
    /// Ops after it need not be valid or supported.
    pub(crate) fn until(&self, value: ValueId) -> EntryPoint {
        let (mut module, mut function) = ((*self.module).clone(), self.ir().clone());
        function.results = vec![function.value(value).ty.clone()];
        for block in &mut function.body.blocks {
            block.ops.truncate(
                block.ops.iter().position(|op| op.results.contains(&value)).map_or(0, |position| position + 1),
            );
            block.ops.push(Arc::new(Op { name: "func.return".into(), operands: vec![value], ..Op::default() }));
        }
        module.functions.push(function);
        EntryPoint { index: module.functions.len() - 1, module: Arc::new(module) }
    }
}

/// The values of one step.
#[derive(Default)]
pub(crate) struct Recording {
    /// Every value that an op of the entry function's body reads or gives.
    pub values: BTreeMap<ValueId, Value>,
    pub results: Vec<Value>,
}

impl Session {
    /// Runs one step of an observed plan and keeps its values.
    pub(crate) fn record(&mut self, arguments: &[Value]) -> Result<Recording> {
        let mut values = BTreeMap::new();
        let mut observer = |site: &Site, operands: &Inputs, results: &mut [Value]| {
            if site.depth > 0 {
                return Ok(Flow::Continue);
            }
            for (position, &id) in site.op.operands.iter().enumerate() {
                values.entry(id).or_insert_with(|| operands.value(position).clone());
            }
            values.extend(site.op.results.iter().copied().zip(results.iter().cloned()));
            Ok(Flow::Continue)
        };
        let results = self.observe(arguments, &mut observer)?.to_vec();
        Ok(Recording { values, results })
    }
}
