//! What an op's `prepare` function sees and declares.
//!
//! Errors are given the op's name and place by the evaluator, so they say only what was found and expected.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::step::Explainer;
use super::{Inputs, OpDef, PrepareFn, Prepared, Step, Trace};
use crate::error::{ensure, invalid, unsupported};
use crate::eval::{Callee, Mode, Options, Rule, Value};
use crate::ir::{Attributes, Block, Function, Module, Op, Type, ValueId};
use crate::tensor::{Element, Spec};
use crate::{Error, Quantization, Result, Tensor};

/// Where an op stands.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub options: &'a Options,
}

/// What is known of an operand when its op is prepared.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    /// Nothing, until run time.
    Unknown,
    /// `none`
    Absent,
    /// A value that is no tensor.
    Other,
    Tensor(Spec),
    Constant(Tensor),
    /// The value of this call, which the next need not have.
    Current(Tensor),
    /// A tensor of type `spec` that arrives as `stored`, with the same rank and some sizes 1.
    Broadcast {
        spec: Spec,
        stored: Spec,
    },
}

impl Operand {
    pub fn current(value: &Value) -> Operand {
        match value {
            Value::None => Operand::Absent,
            Value::Tensor(tensor) => Operand::Current(tensor.clone()),
            _ => Operand::Other,
        }
    }

    pub fn spec(&self) -> Option<&Spec> {
        match self {
            Operand::Tensor(spec) | Operand::Broadcast { spec, .. } => Some(spec),
            Operand::Constant(tensor) | Operand::Current(tensor) => Some(tensor.spec()),
            _ => None,
        }
    }

    /// The same operand under another element type.
    pub fn retyped(&self, spec: Spec) -> Operand {
        match self {
            Operand::Constant(tensor) => Operand::Constant(tensor.reinterpret(spec)),
            Operand::Current(tensor) => Operand::Current(tensor.reinterpret(spec)),
            Operand::Broadcast { stored, .. } => {
                Operand::Broadcast { stored: stored.with_element(spec.element().clone()), spec }
            }
            _ => Operand::Tensor(spec),
        }
    }
}

impl From<&Spec> for Operand {
    fn from(spec: &Spec) -> Operand {
        Operand::Tensor(spec.clone())
    }
}

/// What the evaluator learns from the questions that `prepare` asks.
#[derive(Default)]
pub(crate) struct Notes {
    /// It needed something that is only known at run time.
    pub deferred: Cell<bool>,
    /// The operands whose current values the step depends on.
    pub read: RefCell<Vec<usize>>,
    pub callees: RefCell<Vec<Callee>>,
    rules: RefCell<Vec<&'static Rule>>,
}

pub(crate) struct Prepare<'a> {
    scope: Scope<'a>,
    op: &'a Op,
    pub def: &'static OpDef,
    pub operands: Vec<Operand>,
    /// The declared types of the results, in the plan's mode.
    pub declared: Vec<Type>,
    pub notes: Notes,
    results: Vec<Spec>,
    macs: u64,
    grid: Option<Quantization>,
    broadcast_from: Option<Spec>,
    explainer: Option<Box<Explainer>>,
}

impl<'a> Prepare<'a> {
    pub fn new(scope: Scope<'a>, def: &'static OpDef, op: &'a Op, operands: Vec<Operand>, declared: Vec<Type>) -> Self {
        let (notes, results) = (Notes::default(), Vec::new());
        Prepare {
            scope,
            op,
            def,
            operands,
            declared,
            notes,
            results,
            macs: 0,
            grid: None,
            broadcast_from: None,
            explainer: None,
        }
    }

    pub fn ir(&self) -> &'a Op {
        self.op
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
    pub fn rule(&self, rule: &'static Rule) -> &'static str {
        let mut read = self.notes.rules.borrow_mut();
        if !read.iter().any(|known| known.name == rule.name) {
            read.push(rule);
        }
        self.scope.options.profile.choice(rule)
    }

    // Operands

    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    /// Exactly `N` tensors.
    pub fn operands<const N: usize>(&self) -> Result<[Spec; N]> {
        ensure!(self.operands.len() == N, "expected {N} operands, found {}", self.operands.len());
        self.all_operands()?.try_into().map_err(|_| invalid!("expected {N} operands"))
    }

    /// Any number of tensors.
    pub fn all_operands(&self) -> Result<Vec<Spec>> {
        (0..self.operands.len()).map(|position| self.operand(position)).collect()
    }

    pub fn operand(&self, position: usize) -> Result<Spec> {
        self.optional(position)?.ok_or_else(|| invalid!("operand {position} is missing"))
    }

    /// A tensor that may be `none`, or left off the end.
    pub fn optional(&self, position: usize) -> Result<Option<Spec>> {
        match self.operands.get(position) {
            Some(Operand::Unknown) => Err(self.defer(position)),
            Some(Operand::Other) => Err(invalid!("operand {position} is not a tensor of data")),
            operand => Ok(operand.and_then(Operand::spec).cloned()),
        }
    }

    /// The shape in which an operand arrives. It differs from the operand's own only for a `strided` op.
    pub fn stored_shape(&self, position: usize) -> &[usize] {
        match self.operands.get(position) {
            Some(Operand::Broadcast { stored, .. }) => stored.shape(),
            operand => operand.and_then(Operand::spec).map_or(&[], Spec::shape),
        }
    }

    /// An operand that is the same in every call, such as weights to pack.
    pub fn constant(&self, position: usize) -> Option<Tensor> {
        if let Some(Operand::Constant(tensor)) = self.operands.get(position) { Some(tensor.clone()) } else { None }
    }

    /// The value of an operand that decides shapes, such as axes or sizes.
    /// Unless it is constant, the op is prepared at run time, and again whenever the value changes.
    pub fn value(&self, position: usize) -> Result<Tensor> {
        self.operand(position)?;
        match &self.operands[position] {
            Operand::Constant(tensor) => Ok(tensor.clone()),
            Operand::Current(tensor) => {
                self.notes.read.borrow_mut().push(position);
                Ok(tensor.clone())
            }
            _ => Err(self.defer(position)),
        }
    }

    /// [`Prepare::value`] for integers.
    pub fn int_values(&self, position: usize) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.dtype().is_integer(), "expected integers as operand {position}, found {spec}");
        Ok(self.value(position)?.to_i64s())
    }

    /// [`Prepare::value`] for one integer, of any rank.
    pub fn int_value(&self, position: usize) -> Result<i64> {
        let spec = self.operand(position)?;
        ensure!(spec.len() == 1, "expected one integer as operand {position}, found {spec}");
        Ok(self.int_values(position)?[0])
    }

    fn defer(&self, position: usize) -> Error {
        self.notes.deferred.set(true);
        unsupported!("operand {position} is not known before the op runs")
    }

    pub fn require_known_operands(&self) -> Result<()> {
        self.operands.iter().enumerate().try_for_each(|(position, operand)| match operand {
            Operand::Unknown => Err(self.defer(position)),
            _ => operand.spec().map_or(Ok(()), Spec::check),
        })
    }

    /// The declared type of a value, such as an operand or the argument of a region, in the plan's mode.
    pub fn type_of(&self, value: ValueId) -> Type {
        let ty = &self.scope.function.value(value).ty;
        if self.mode() == Mode::Float { ty.expressed() } else { ty.clone() }
    }

    /// An operand's element type as the file has it, whatever the mode.
    pub fn written_element(&self, position: usize) -> Option<Element> {
        self.scope.function.value(*self.op.operands.get(position)?).ty.element()
    }

    // Results

    pub fn result_count(&self) -> usize {
        self.declared.len()
    }

    pub fn result_type(&self, result: usize) -> Result<&Type> {
        self.declared.get(result).ok_or_else(|| invalid!("expected more than {} results", self.declared.len()))
    }

    pub fn result_element(&self, result: usize) -> Result<Element> {
        let ty = self.result_type(result)?;
        ty.element_type().ok_or_else(|| invalid!("expected a tensor as result {result}, found {ty}"))?.data()
    }

    /// The declared type of a result that nothing else gives a shape.
    pub fn result_spec(&self, result: usize) -> Result<Spec> {
        self.result_element(result)?;
        let ty = self.result_type(result)?;
        ty.spec().ok_or_else(|| invalid!("expected a static shape for result {result}, found {ty}"))
    }

    /// Declares the next result: the shape that the op computes, with the declared element type.
    /// Fails if the declared shape contradicts it or a limit is passed, so call it before any heavy work.
    pub fn result(&mut self, shape: impl Into<Vec<usize>>) -> Result<Spec> {
        let position = self.results.len();
        let spec = Spec::new(shape, self.result_element(position)?);
        let declared = &self.declared[position];
        let fits = self.scope.module.is_flatbuffer || declared.admits(spec.shape());
        ensure!(fits, "result {position} has shape {:?}, but its declared type is {declared}", spec.shape());
        spec.check()?;
        self.results.push(spec.clone());
        Ok(spec)
    }

    /// As [`Prepare::result`], and the declared stored type must be that of `like`. Scales may differ.
    pub fn result_like(&mut self, like: &Spec) -> Result<Spec> {
        let position = self.results.len();
        let declared = self.result_element(position)?;
        ensure!(
            declared.dtype == like.dtype(),
            "result {position} has elements {}, but is declared with {declared}",
            like.element()
        );
        self.result(like.shape())
    }

    // Regions and calls

    /// The block of a region.
    pub fn region(&self, index: usize) -> Result<&'a Block> {
        let block = self.op.regions.get(index).and_then(|region| region.blocks.first());
        block.ok_or_else(|| invalid!("region {index} is missing or empty"))
    }

    /// A function of the op's module, which is then checked along with the caller.
    pub fn callee(&self, name: &str) -> Result<Callee> {
        let index = self.scope.module.find(name).ok_or_else(|| invalid!("@{name} is not a function of this module"))?;
        Ok(self.calls(Callee::local(index)))
    }

    /// A function of a module that the op carries.
    pub fn embedded_callee(&self, module: Arc<Module>, index: usize) -> Callee {
        self.calls(Callee::embedded(module, index, self.scope.options))
    }

    fn calls(&self, callee: Callee) -> Callee {
        self.notes.callees.borrow_mut().push(callee.clone());
        callee
    }

    // Reports

    /// The multiply-accumulates of one call.
    pub fn report_macs(&mut self, macs: usize) {
        self.macs = macs as u64;
    }

    /// The steps that a float result is rounded to, as by fake-quant, so that errors can be given in them.
    pub fn report_grid(&mut self, grid: Quantization) {
        self.grid = Some(grid);
    }

    /// Says that the only result is the first operand, reshaped to `stored` and broadcast by NumPy's rule.
    pub fn report_broadcast(&mut self, stored: Spec) {
        self.broadcast_from = Some(stored);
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

    // Ops made of other ops

    /// Prepares the table's op `name` as written, for a step to run with [`Prepared::apply_one`].
    pub fn nested(
        &self,
        name: &str,
        operands: &[Operand],
        results: &[Element],
        attributes: Attributes,
    ) -> Result<Prepared> {
        let results = results.iter().map(|element| Type::unranked(element.clone())).collect();
        self.nested_typed(name, operands, results, attributes)
    }

    /// [`Prepare::nested`] with whole result types, for an op that takes its shape from them.
    pub fn nested_typed(
        &self,
        name: &str,
        operands: &[Operand],
        results: Vec<Type>,
        attributes: Attributes,
    ) -> Result<Prepared> {
        let def = super::lookup(self.scope, name).map_err(|error| error.about(name))?;
        let op = Op { name: name.into(), attributes, ..Op::default() };
        let mut inner = Prepare::new(self.scope, def, &op, operands.to_vec(), results);
        inner.require_known_operands()?;
        let prepared = (def.prepare)(&mut inner).and_then(|step| inner.finish(step))?;
        prepared.rules.iter().for_each(|rule| _ = self.rule(rule));
        self.notes.callees.borrow_mut().append(inner.notes.callees.get_mut());
        Ok(prepared)
    }

    /// Prepares this same op by `prepare`, on other types. Operands keep their positions.
    pub fn reprepare(&mut self, prepare: PrepareFn, operands: Vec<Operand>, declared: Vec<Type>) -> Result<Prepared> {
        let mut inner = Prepare::new(self.scope, self.def, self.op, operands, declared);
        inner.notes = std::mem::take(&mut self.notes);
        let prepared = prepare(&mut inner).and_then(|step| inner.finish(step));
        (self.notes, self.macs) = (inner.notes, inner.macs);
        prepared
    }

    pub fn finish(&mut self, step: Step) -> Result<Prepared> {
        let (made, declared) = (self.results.len(), self.declared.len());
        match &step {
            Step::Kernel(_) => ensure!(made == declared, "expected {made} results, found {declared}"),
            Step::Forward(operands) => {
                ensure!(operands.len() == declared, "expected {} results, found {declared}", operands.len());
                ensure!(operands.iter().all(|&operand| operand < self.operands.len()), "an operand is missing");
            }
            Step::Constant(_) | Step::General(_) => {}
        }
        let mut outputs: Vec<_> = self.results.drain(..).map(Some).collect();
        outputs.resize(declared, None);
        for &position in self.def.state {
            outputs.extend(self.optional(position)?.map(Some));
        }
        let (grid, broadcast_from, explainer) = (self.grid.take(), self.broadcast_from.take(), self.explainer.take());
        Ok(Prepared {
            step,
            outputs,
            macs: self.macs,
            rules: self.notes.rules.borrow().clone(),
            grid,
            broadcast_from,
            explainer,
        })
    }
}
