//! What an op's `prepare` function sees and declares.
//!
//! Errors are given the op's name and place by the evaluator, so they say only what was found and expected.

mod attributes;
mod nested;
mod operands;
mod results;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub(crate) use operands::{Literals, Operand};

use super::step::Explainer;
use super::{Inputs, OpDef, Prepared, Scope, Step, Trace};
use crate::error::{ensure, invalid};
use crate::eval::{AnyRule, Builtin, Callee, Caveat, Choice, Mode, Options, Rule};
use crate::ir::{Block, Function, Module, Op, Type};
use crate::tensor::Spec;
use crate::{Quantization, Result};

/// What the evaluator learns from the questions that `prepare` asks.
#[derive(Default)]
pub(crate) struct Notes {
    /// The operands whose current values the step depends on.
    pub read: RefCell<Vec<usize>>,
    pub callees: RefCell<Vec<Callee>>,
    rules: RefCell<Vec<&'static dyn AnyRule>>,
    untuned: Cell<Option<&'static str>>,
    table: Cell<Option<usize>>,
}

pub(crate) struct Prepare<'a> {
    scope: Scope<'a>,
    op: &'a Op,
    pub def: &'static OpDef,
    pub operands: Vec<Operand>,
    pub literals: Literals,
    /// Whether the op is in a region of a loop, and so may run many times in a call.
    pub is_in_loop: bool,
    /// The declared types of the results, in the plan's mode.
    pub declared: Vec<Type>,
    pub notes: Notes,
    results: Vec<Spec>,
    macs: u64,
    grid: Option<Quantization>,
    explainer: Option<Box<Explainer>>,
}

impl<'a> Prepare<'a> {
    pub fn new(scope: Scope<'a>, def: &'static OpDef, op: &'a Op, operands: Vec<Operand>, declared: Vec<Type>) -> Self {
        Prepare {
            scope,
            op,
            def,
            operands,
            literals: Literals::ALL,
            is_in_loop: false,
            declared,
            notes: Notes::default(),
            results: Vec::new(),
            macs: 0,
            grid: None,
            explainer: None,
        }
    }

    pub fn ir(&self) -> &'a Op {
        self.op
    }

    pub fn scope(&self) -> Scope<'a> {
        self.scope
    }

    pub fn function(&self) -> &'a Function {
        self.scope.function
    }

    pub fn module(&self) -> &'a Module {
        self.scope.module
    }

    pub fn options(&self) -> &'a Options {
        self.scope.options
    }

    pub fn mode(&self) -> Mode {
        self.scope.options.mode
    }

    /// The profile's choice for a rule, which the op's row lists.
    pub fn rule<C: Choice>(&self, rule: &'static Rule<C>) -> C {
        self.note_rule(rule);
        self.scope.options.profile.choice(rule)
    }

    fn note_rule(&self, rule: &'static dyn AnyRule) {
        let mut read = self.notes.rules.borrow_mut();
        if !read.iter().any(|known| known.name() == rule.name()) {
            read.push(rule);
        }
    }

    /// The built-in profile whose runtime the results are meant for. It decides caveats only: bits follow rules.
    pub fn runtime(&self) -> Builtin {
        self.scope.options.profile.base
    }

    /// Says that [`Prepare::runtime`] computes this op wrongly or cannot run it. The user hears each `message` once,
    /// so it names the fault and no sizes.
    pub fn caveat(&self, message: impl Into<String>) {
        self.scope.options.caveats.add(&Caveat {
            op: self.op.name.clone(),
            place: self.scope.module.place(&self.op.location).to_string(),
            profile: self.runtime().name(),
            message: message.into(),
        });
    }

    /// Lets the table add its caveats, once the op's own `prepare` has passed.
    pub fn review(&self) {
        self.scope.table.review(self);
    }

    /// The block of a region.
    pub fn region(&self, index: usize) -> Result<&'a Block> {
        let block = self.op.regions.get(index).and_then(|region| region.blocks.first());
        block.ok_or_else(|| invalid!("region {index} is missing or empty"))
    }

    /// A function of the op's module, which is then checked along with the caller.
    pub fn function_named(&self, name: &str) -> Result<(Callee, &'a Function)> {
        let index = self.scope.module.find(name).ok_or_else(|| invalid!("@{name} is not a function of this module"))?;
        Ok((self.calls(Callee::local(index)), &self.scope.module.functions[index]))
    }

    /// A function of a module that the op carries.
    pub fn embedded_callee(&self, module: Arc<Module>, index: usize) -> Callee {
        self.calls(Callee::embedded(module, index, self.scope))
    }

    fn calls(&self, callee: Callee) -> Callee {
        self.notes.callees.borrow_mut().push(callee.clone());
        callee
    }

    /// The multiply-accumulates of one call.
    pub fn report_macs(&mut self, macs: usize) {
        self.macs = macs as u64;
    }

    /// Says that the step takes a slow general path, and in a few words which. `bench` marks it.
    pub fn report_untuned(&self, path: &'static str) {
        self.notes.untuned.set(Some(path));
    }

    /// Says that the step reads no more elements of the operand at `position` than its first result has.
    pub fn report_table(&self, position: usize) {
        self.notes.table.set(Some(position));
    }

    /// The steps that a float result is rounded to, as by fake-quant, so that errors can be given in them.
    pub fn report_grid(&mut self, grid: Quantization) {
        self.grid = Some(grid);
    }

    /// Gives the op an explanation of the element of its first result at an index. `build` runs only for `explain`.
    pub fn explain<F>(&mut self, build: impl FnOnce() -> F)
    where
        F: Fn(&Inputs, &[usize], &mut Trace) -> Result<()> + Send + Sync + 'static,
    {
        if self.scope.options.explain {
            self.explainer = Some(Box::new(build()));
        }
    }

    pub fn finish(&mut self, step: Step) -> Result<Prepared> {
        let made = self.results.len();
        let declared = self.declared.len();
        match &step {
            _ if step.fills_outputs() => ensure!(made == declared, "expected {made} results, found {declared}"),
            Step::Forward(operands) => {
                ensure!(operands.len() == declared, "expected {} results, found {declared}", operands.len());
                ensure!(operands.iter().all(|&operand| operand < self.operands.len()), "an operand is missing");
            }
            _ => {}
        }
        debug_assert!(
            step.fits(self.op, &self.operands, &self.results),
            "the step of {} is not what it says",
            self.def.name
        );
        let mut outputs: Vec<_> = self.results.drain(..).map(Some).collect();
        outputs.resize(declared, None);
        for &position in self.def.state {
            outputs.extend(self.optional(position)?.map(Some));
        }
        Ok(Prepared {
            role: self.def.role,
            step,
            outputs,
            macs: self.macs,
            rules: self.notes.rules.borrow().clone(),
            grid: self.grid.take(),
            explainer: self.explainer.take(),
            untuned: self.notes.untuned.get(),
            table: self.notes.table.get(),
        })
    }
}
