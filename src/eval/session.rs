//! The boundary of a run: arguments and results in their declared types, and state from step to step.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kernels::simd::Isa;

use super::effect::{Effect, Variable};
use super::machine::{Machine, State};
use super::node::{Action, Callee, FunctionPlan, Slot, Unit};
use super::op::{BOUNDARY, Conversion, Dialect, OpTable, Prepare, Startup};
use super::{Caveat, Observer, Options, Value, planner};
use crate::error::{ensure, invalid};
use crate::ir::{ElementType, Function, Module, Op, Route, Type};
use crate::tensor::Budget;
use crate::{Error, Result, Tensor};

/// A function that is checked and ready to run. Clones share all one-time work, such as packed weights.
#[derive(Clone)]
pub struct Plan {
    unit: Arc<Unit>,
    entry: Arc<FunctionPlan>,
    /// Counts the constants.
    memory: Budget,
    startup: Arc<Startup>,
    /// Converts the arguments and the results.
    boundary: &'static Dialect,
}

impl Plan {
    pub(crate) fn new(
        table: &'static dyn OpTable,
        module: &Arc<Module>,
        index: usize,
        options: &Options,
    ) -> Result<Plan> {
        Isa::from_environment().map_err(Error::invalid)?;
        let memory = Budget::of_plan(options.max_memory);
        let _entered = memory.enter();
        let unit = Unit::new(table, module.clone(), Arc::new(options.for_plan()));
        let entry = Arc::new(planner::plan(&unit, index, true)?);

        let startup = Arc::new(table.startup(module)?);
        let initializers = startup.initializers.iter().map(|&index| Callee::local(index));

        // Everything that the function can reach is checked now, so that a run does not fail half way.
        let mut pending: Vec<_> =
            entry.callees.iter().cloned().chain(initializers).map(|callee| (unit.clone(), callee)).collect();
        let mut seen = HashSet::new();
        while let Some((caller, callee)) = pending.pop() {
            let unit = callee.unit.unwrap_or(caller);
            if seen.insert((Arc::as_ptr(&unit), callee.index)) {
                pending.extend(unit.function(callee.index)?.callees.iter().map(|next| (unit.clone(), next.clone())));
            }
        }

        let boundary = table.boundary(&module.functions[index]);
        Ok(Plan { unit, entry, memory, startup, boundary })
    }

    /// A session in which every variable has its initial value.
    pub fn session(&self) -> Session {
        Session {
            plan: self.clone(),
            state: State::new(&self.options().interrupt, self.memory.of_session()),
            initialized: false,
            stopped: false,
            arguments: Vec::new(),
            results: Vec::new(),
        }
    }

    /// The ops on which the profile's runtime would not give goldbit's results, each kind once. An op whose shapes
    /// are only known at run time is listed once a session has run it.
    pub fn caveats(&self) -> Vec<Caveat> {
        self.options().caveats()
    }

    /// The shapes of a flatbuffer's tensors by index, where they are known before a run.
    pub fn tensor_shapes(&self) -> BTreeMap<usize, Vec<usize>> {
        let values = self.function().values.iter().zip(&self.entry.specs);
        values.filter_map(|(value, spec)| Some((value.tensor_index?, spec.as_ref()?.shape().to_vec()))).collect()
    }

    /// The slot and the initial value of a flatbuffer's variable tensor.
    fn variable(&self, index: usize) -> Result<(Slot, &Tensor)> {
        for node in &self.entry.body.nodes {
            if let Action::Load(initial) = &node.action
                && self.function().value(node.op.results[0]).tensor_index == Some(index)
            {
                return Ok((node.outputs[0], initial));
            }
        }
        Err(invalid!("no op of @{} has tensor {index} for its state", self.function().name))
    }

    pub(crate) fn module(&self) -> &Arc<Module> {
        &self.unit.module
    }

    pub(crate) fn function(&self) -> &Function {
        &self.unit.module.functions[self.entry.index]
    }

    /// The function's body, from which its values get their paths.
    pub(crate) fn route(&self) -> Route {
        Route::root(self.module(), self.entry.index)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.unit.options
    }

    /// Points an error at the function, unless it has a place.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at(self.module().place(&self.function().location))
    }

    /// Quantizes or dequantizes a value to the element type of `ty`, as the function's own dialect does.
    pub(crate) fn convert(&self, mut value: Value, ty: &Type) -> Result<Value> {
        match (&mut value, ty, ty.element_type()) {
            (Value::Tuple(items), Type::Tuple(types), _) if items.len() == types.len() => {
                for (item, ty) in Arc::make_mut(items).iter_mut().zip(types) {
                    *item = self.convert(std::mem::take(item), ty)?;
                }
            }
            (Value::Tensor(tensor), _, Some(ElementType::Data(to)))
                if tensor.dtype().is_float() != to.dtype.is_float()
                    && (to.quant.is_some() || tensor.quantization().is_some()) =>
            {
                let op = Op::default();
                let boundary = Prepare::new(self.unit.scope(self.entry.index), &BOUNDARY, &op, Vec::new(), Vec::new());
                *tensor = Conversion::by(self.boundary, &boundary, tensor.spec(), to)?.apply(tensor)?.keep();
            }
            _ => {}
        }
        Ok(value)
    }
}

/// A plan with its state: variables, the state of recurrent ops, and buffers for reuse.
pub struct Session {
    plan: Plan,
    state: State,
    initialized: bool,
    stopped: bool,
    arguments: Vec<Value>,
    results: Vec<Value>,
}

impl Session {
    /// Runs one step. A quantized argument is given as its storage integers.
    pub fn run(&mut self, arguments: &[Value]) -> Result<&[Value]> {
        self.step(arguments, None)
    }

    /// [`Session::run`] for a caller that keeps the results. The session then cannot use their memory again.
    pub fn run_owned(&mut self, arguments: &[Value]) -> Result<Vec<Value>> {
        self.run(arguments)?;
        Ok(std::mem::take(&mut self.results))
    }

    /// What the variable tensor of a flatbuffer with this index holds, such as the state of an LSTM.
    pub fn variable(&self, index: usize) -> Result<Tensor> {
        let (slot, initial) = self.plan.variable(index)?;
        match self.state.variables.get(&(self.plan.entry.id, slot)) {
            Some(value) => value.tensor().cloned(),
            None => Ok(initial.clone()),
        }
    }

    /// Sets what [`Session::variable`] gives, and the next step reads.
    pub fn set_variable(&mut self, index: usize, tensor: Tensor) -> Result<()> {
        let (slot, _) = self.plan.variable(index)?;
        let mut value = Value::from(tensor);
        value.conform(&self.plan.entry.types[slot], true)?;
        self.state.variables.insert((self.plan.entry.id, slot), value);
        Ok(())
    }

    /// Puts the variable tensors and the state of recurrent ops back, and keeps resource variables and tables.
    pub fn reset_variable_tensors(&mut self) {
        self.state.variables.clear();
    }

    /// Puts every variable back to its initial value.
    pub fn reset(&mut self) {
        self.state.forget();
        self.initialized = false;
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Lets `flag`, instead of the plan's own, stop this session's runs.
    pub fn interrupt_with(&mut self, flag: Arc<AtomicBool>) {
        self.state.interrupt = flag;
    }

    /// Trades resource variables and tables with a session of another function of the same model.
    pub fn exchange_resources(&mut self, other: &mut Session) {
        std::mem::swap(&mut self.state.resources, &mut other.state.resources);
        std::mem::swap(&mut self.state.extensions, &mut other.state.extensions);
    }

    /// Runs one step under an observer. If the observer stops it, there are no results.
    pub(crate) fn observe(&mut self, arguments: &[Value], observer: &mut dyn Observer) -> Result<&[Value]> {
        self.step(arguments, Some(observer))
    }

    /// Whether the observer stopped the last step.
    pub(crate) fn was_stopped(&self) -> bool {
        self.stopped
    }

    /// From now on, keeps what steps send out for [`Session::take_effects`].
    pub(crate) fn keep_effects(&mut self) {
        self.state.sent = Some(Vec::new());
    }

    /// The state as it is, and what was sent out since the last call.
    pub(crate) fn take_effects(&mut self) -> Vec<(Effect, Value)> {
        let named = |(name, value): (&Arc<str>, &Value)| Some((Variable::called(name)?, value.clone()));
        let mut variables: Vec<_> = self.state.resources.iter().filter_map(named).collect();
        variables.sort_by(|a, b| a.0.cmp(&b.0));
        let mut effects: Vec<_> = variables.into_iter().map(|(name, value)| (Effect::Variable(name), value)).collect();

        let entry = &self.plan.entry;
        let stored = entry.body.nodes.iter().flat_map(|node| &node.stores);
        let states = stored.filter_map(|&slot| self.state.variables.get(&(entry.id, slot)).cloned());
        effects.extend((0..).map(Effect::Recurrent).zip(states));

        let mut counts: HashMap<Arc<str>, usize> = HashMap::new();
        for (destination, value) in self.state.sent.iter_mut().flat_map(std::mem::take) {
            let count = counts.entry(destination.clone()).or_default();
            effects.push((Effect::Sent { destination, number: *count }, value));
            *count += 1;
        }
        effects
    }

    fn step(&mut self, arguments: &[Value], observer: Option<&mut dyn Observer>) -> Result<&[Value]> {
        let _entered = self.state.memory.enter();
        self.results.drain(..).for_each(|value| self.state.recycle(value));
        let done = self.initialize().and_then(|()| self.call(arguments, observer));
        self.arguments.clear();
        done.map_err(|error| self.plan.locate(error.about(format_args!("@{}", self.plan.function().name))))?;
        Ok(&self.results)
    }

    fn initialize(&mut self) -> Result<()> {
        if self.initialized {
            return Ok(());
        }
        let Plan { unit, startup, .. } = &self.plan;
        for (name, value) in &startup.variables {
            if let Some(tensor) = value.to_tensor() {
                self.state.resources.insert(name.clone(), tensor?.into());
            }
        }
        let mut machine = Machine { state: &mut self.state, observer: None, depth: 0, stopped: false };
        for &index in &startup.initializers {
            let function = &unit.module.functions[index];
            let bound = (0..function.inputs.len()).filter_map(|position| function.bound_input(position));
            machine.call_nested(
                unit,
                &Callee::local(index),
                &bound.map(|name| Value::Resource(name.into())).collect::<Vec<_>>(),
            )?;
        }
        self.initialized = true;
        Ok(())
    }

    fn call(&mut self, arguments: &[Value], observer: Option<&mut dyn Observer>) -> Result<()> {
        let plan = &self.plan;
        let function = self.plan.function();
        let expected = function.supplied().count();
        ensure!(arguments.len() == expected, "expected {expected} arguments, found {}", arguments.len());
        let mut supplied = arguments.iter().enumerate();
        for (position, (ty, &slot)) in function.inputs.iter().zip(&plan.entry.body.arguments).enumerate() {
            let is_resource = matches!(ty.element_type(), Some(ElementType::Resource(_)));
            let value = match function.bound_input(position) {
                Some(name) if is_resource => Value::Resource(name.into()),
                Some(name) => {
                    self.state.resources.get(name).cloned().ok_or_else(|| invalid!("@{name} has no value"))?
                }
                None => match supplied.next().ok_or_else(|| invalid!("argument {position} is missing"))? {
                    (number, initial @ Value::Tensor(_)) if is_resource => {
                        let name = Variable::of_argument(number);
                        self.state.resources.insert(name.clone(), initial.clone());
                        Value::Resource(name)
                    }
                    (number, value) => {
                        let mut value = value.clone();
                        value.conform(ty, true).map_err(|error| error.about(format_args!("argument {number}")))?;
                        value
                    }
                },
            };
            self.arguments.push(plan.convert(value, &plan.entry.types[slot])?);
        }

        let observer = observer.map(|observer| observer as &mut dyn Observer);
        let mut machine = Machine { state: &mut self.state, observer, depth: 0, stopped: false };
        let done = machine.call(&plan.unit, &plan.entry, &self.arguments, &mut self.results);
        self.stopped = machine.stopped;
        if self.stopped {
            return Ok(());
        }
        done?;
        let expected = function.results.len();
        ensure!(
            self.results.len() == expected,
            "it returns {} values where {expected} are declared",
            self.results.len()
        );
        for (number, (value, ty)) in self.results.iter_mut().zip(&function.results).enumerate() {
            *value = plan.convert(std::mem::take(value), ty)?;
            let conformed = value.conform(ty, !plan.module().is_flatbuffer);
            conformed.map_err(|error| error.about(format_args!("result {number}")))?;
        }
        Ok(())
    }
}
