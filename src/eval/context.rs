//! What a general step can do beyond arithmetic: run regions, call functions and keep state.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use kernels::reused::Reused;

use super::machine::{Activation, CACHED_SHAPES, Machine, State, check_interrupt};
use super::node::{Node, Unit};
use super::op::{Inputs, Prepared, Target};
use super::{Callee, Options, Value};
use crate::error::{invalid, limit};
use crate::ir::{Part, Route};
use crate::tensor::{Element, Pool, Scalar, Spare, Spec};
use crate::{Result, Tensor};

pub(crate) struct Context<'c, 'm, 'a> {
    machine: &'c mut Machine<'m>,
    at: &'c mut Activation<'a>,
    node: &'c Node,
    part: Part,
}

impl<'c, 'm, 'a> Context<'c, 'm, 'a> {
    pub(super) fn new(machine: &'c mut Machine<'m>, at: &'c mut Activation<'a>, node: &'c Node) -> Self {
        Context { machine, at, node, part: Part::Whole }
    }

    pub fn options(&self) -> &Options {
        &self.at.unit.options
    }

    /// Says which of its bodies the op runs next, for the paths of their values.
    pub fn enter(&mut self, part: Part) {
        self.part = part;
    }

    /// Runs a body on `values`, and replaces them by its results. It may overwrite those that nothing else shares.
    pub fn run(&mut self, body: &Target, values: &mut Vec<Value>) -> Result<()> {
        match body {
            Target::Region(index) => self.run_region(*index, values),
            Target::Function(callee) => self.run_function(callee, values),
        }
    }

    fn run_region(&mut self, index: usize, values: &mut Vec<Value>) -> Result<()> {
        let block = self.node.regions.get(index).ok_or_else(|| invalid!("region {index} is missing"))?;
        let inner = self.at.route.as_ref().map(|route| route.enter_region(&self.node.op, self.part));
        let outer = std::mem::replace(&mut self.at.route, inner);
        self.machine.depth += 1;
        let done = self.machine.block(self.at, block, values);
        self.machine.depth -= 1;
        self.at.route = outer;
        done
    }

    fn run_function(&mut self, callee: &Callee, values: &mut Vec<Value>) -> Result<()> {
        let module = &callee.unit.as_ref().unwrap_or(self.at.unit).module;
        let route = self.at.route.as_ref();
        let inner = route.map(|route| route.enter_function(&self.node.op, self.part, module, callee.index));
        self.machine.call_nested_at(inner, self.at.unit, callee, values)
    }

    /// Enforces `--max-iterations`, given how many iterations a loop has begun.
    pub fn check_iterations(&self, count: u64) -> Result<()> {
        let options = self.options();
        check_interrupt(&self.machine.state.interrupt)?;
        if count > options.max_iterations {
            return Err(limit!(
                "the loop ran past the limit of {} iterations (--max-iterations)",
                options.max_iterations
            ));
        }
        Ok(())
    }

    /// A reused buffer, whose every element the caller must write.
    pub fn tensor(&mut self, spec: &Spec) -> Result<Tensor> {
        self.machine.state.pool.take(spec)
    }

    /// A tensor in a reused buffer, as [`Tensor::from_values`] makes it.
    pub fn tensor_of(&mut self, spec: &Spec, values: impl IntoIterator<Item = impl Into<Scalar>>) -> Result<Tensor> {
        let mut tensor = self.zeros(spec)?;
        tensor.assign(values);
        Ok(tensor)
    }

    /// A tensor in a reused buffer, with all bits zero.
    pub fn zeros(&mut self, spec: &Spec) -> Result<Tensor> {
        let mut tensor = self.tensor(spec)?;
        tensor.bytes_mut().fill(0);
        Ok(tensor)
    }

    /// A tensor of rank 0 in a reused buffer.
    pub fn scalar(&mut self, element: impl Into<Element>, value: impl Into<Scalar>) -> Result<Value> {
        let spec = self.spec(&[], &element.into())?;
        Ok(self.tensor_of(&spec, [value])?.into())
    }

    /// The tensor for good. The working space gets another buffer in its place.
    pub fn keep(&mut self, spare: Spare) -> Result<Tensor> {
        let mut kept = self.tensor(spare.spec())?;
        spare.move_to(&mut kept);
        Ok(kept)
    }

    /// A type that is only known while the op runs, checked against the limits.
    pub fn spec(&mut self, shape: &[usize], element: &Element) -> Result<Spec> {
        let known = self.machine.state.specs.entry(self.op_id()).or_default();
        if let Some(spec) = known.iter().find(|spec| spec.shape() == shape && spec.element() == element) {
            return Ok(spec.clone());
        }
        let spec = Spec::new(shape, element.clone());
        spec.check()?;
        if known.len() == CACHED_SHAPES {
            known.remove(0);
        }
        known.push(spec.clone());
        Ok(spec)
    }

    /// [`Prepared::run`] on the session's buffers.
    pub(super) fn run_step(&mut self, step: &Prepared, inputs: &Inputs, results: &mut Vec<Value>) -> Result<()> {
        let State { pool, outputs, .. } = &mut *self.machine.state;
        step.run(inputs, pool, outputs, results)
    }

    pub fn tuple(&mut self, items: &[Value]) -> Value {
        self.machine.state.tuple(items)
    }

    /// Lends an empty vector that has been used before, and recycles what is left in it.
    pub fn with_spare_values<R>(&mut self, body: impl FnOnce(&mut Context, &mut Vec<Value>) -> R) -> R {
        let mut values = self.machine.state.spare.pop().unwrap_or_default();
        let result = body(self, &mut values);
        self.recycle(values.drain(..));
        self.machine.state.spare.push(values);
        result
    }

    /// The values that `body` leaves in the empty vector that it is lent.
    pub fn collect_values(
        &mut self,
        body: impl FnOnce(&mut Context, &mut Vec<Value>) -> Result<()>,
    ) -> Result<Reused<Value>> {
        self.with_spare_values(|context, values| {
            body(context, values)?;
            Ok(values.drain(..).collect())
        })
    }

    /// Offers the buffers of values that are done with for reuse.
    pub fn recycle(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.machine.state.recycle(value);
        }
    }

    /// Trades the session's unused buffers for those in `pool`.
    pub fn swap_pool(&mut self, pool: &mut Pool) {
        std::mem::swap(&mut self.machine.state.pool, pool);
    }

    /// The session's variables, by the name in a [`Value::Resource`].
    pub fn resources(&mut self) -> &mut HashMap<Arc<str>, Value> {
        &mut self.machine.state.resources
    }

    /// Notes values that leave the program, so that they can be compared as results are.
    pub fn send_out<'v>(&mut self, destination: &str, values: impl IntoIterator<Item = &'v Value>) {
        if let Some(sent) = &mut self.machine.state.sent {
            sent.push((destination.into(), Value::Tuple(values.into_iter().cloned().collect())));
        }
    }

    /// The session's one value of type `T`, for state that is private to a family of ops.
    pub fn state<T: Any + Default + Send>(&mut self) -> &mut T {
        self.machine.state.extension()
    }

    /// Whether anything but the ops that use them may look at this op's results.
    pub fn is_observed(&self) -> bool {
        self.machine.observer.is_some()
    }

    /// Tells this op from the others of the session, as a key for its own state. Its inlined copies are one op.
    pub fn op_id(&self) -> usize {
        Arc::as_ptr(&self.node.op).addr()
    }

    /// A session of its own on the same module, which another thread can run.
    pub fn fork(&self) -> Fork {
        let state = State::new(&self.machine.state.interrupt, self.machine.state.memory.clone());
        Fork { unit: self.at.unit.clone(), state, depth: self.machine.depth }
    }

    /// One of the op's regions, to run in the [`Fork`] that it is given, on any thread.
    pub fn detached_region(&self, index: usize) -> Result<impl Fn(&mut Fork, &[Value]) -> Result<Vec<Value>> + Sync> {
        let block = self.node.regions.get(index).ok_or_else(|| invalid!("region {index} is missing"))?;
        let Activation { unit, plan, frame, .. } = &*self.at;
        Ok(move |fork: &mut Fork, arguments: &[Value]| {
            let _entered = fork.state.memory.enter();
            let mut machine = Machine { state: &mut fork.state, observer: None, depth: fork.depth + 1, stopped: false };
            let mut at = Activation { unit, plan, frame: frame.clone(), route: None };
            let mut values = arguments.to_vec();
            machine.block(&mut at, block, &mut values).map(|()| values)
        })
    }
}

/// See [`Context::fork`].
pub(crate) struct Fork {
    unit: Arc<Unit>,
    state: State,
    depth: usize,
}

impl Fork {
    /// See [`Context::state`].
    pub fn state<T: Any + Default + Send>(&mut self) -> &mut T {
        self.state.extension()
    }

    pub fn call(&mut self, callee: &Callee, arguments: &[Value]) -> Result<Vec<Value>> {
        let _entered = self.state.memory.enter();
        let mut machine = Machine { state: &mut self.state, observer: None, depth: self.depth, stopped: false };
        machine.call_nested(&self.unit, callee, arguments)
    }
}

impl Machine<'_> {
    /// A call that no observer sees.
    pub(super) fn call_nested(
        &mut self,
        caller: &Arc<Unit>,
        callee: &Callee,
        arguments: &[Value],
    ) -> Result<Vec<Value>> {
        let mut values = arguments.to_vec();
        self.call_nested_at(None, caller, callee, &mut values)?;
        Ok(values)
    }

    fn call_nested_at(
        &mut self,
        route: Option<Route>,
        caller: &Arc<Unit>,
        callee: &Callee,
        values: &mut Vec<Value>,
    ) -> Result<()> {
        let unit = callee.unit.as_ref().unwrap_or(caller);
        let plan = unit.function(callee.index)?;
        self.depth += 1;
        let done = self.call_at(route, unit, plan, values);
        self.depth -= 1;
        done
    }
}
