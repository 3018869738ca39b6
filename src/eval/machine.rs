//! The loop that runs planned nodes.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::node::{Action, BlockPlan, FunctionPlan, Node, Slot, Specialized, Unit};
use super::op::{Inputs, Operand, Prepare, Prepared, Step, Update};
use super::{Context, Flow, Observer, Site, Value, modes};
use crate::error::ensure;
use crate::ir::Route;
use crate::limits::check_nesting;
use crate::tensor::{Budget, Pool, Spec};
use crate::{Error, ErrorKind, Result, Tensor};

/// All that lasts from one call to the next.
pub(super) struct State {
    pub interrupt: Arc<AtomicBool>,
    pub memory: Budget,
    pub pool: Pool,
    /// Resource variables, by name.
    pub resources: HashMap<Arc<str>, Value>,
    /// What the ops of a family keep, by its type.
    pub extensions: HashMap<TypeId, Box<dyn Any + Send>>,
    /// The state of recurrent ops, by plan and slot.
    pub variables: FxHashMap<(usize, Slot), Value>,
    /// What this step has sent out and where to, if anybody asks.
    pub sent: Option<Vec<(Arc<str>, Value)>>,
    /// Frames that are not in use, by plan.
    frames: FxHashMap<usize, Vec<Vec<Value>>>,
    /// Empty vectors, kept for their capacity.
    pub spare: Vec<Vec<Value>>,
    /// Tuples that have died, and hold nothing.
    tuples: Vec<Arc<[Value]>>,
    pub outputs: Vec<Tensor>,
    /// The last types that each op has made while it ran.
    pub specs: FxHashMap<usize, Vec<Spec>>,
}

pub(super) fn check_interrupt(flag: &AtomicBool) -> Result<()> {
    if flag.load(Relaxed) { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
}

impl State {
    pub fn new(interrupt: &Arc<AtomicBool>, memory: Budget) -> State {
        State {
            interrupt: interrupt.clone(),
            memory,
            pool: Pool::default(),
            resources: HashMap::new(),
            extensions: HashMap::new(),
            variables: FxHashMap::default(),
            sent: None,
            frames: FxHashMap::default(),
            spare: Vec::new(),
            tuples: Vec::new(),
            outputs: Vec::new(),
            specs: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn recycle(&mut self, value: Value) {
        match value {
            Value::Tensor(tensor) => self.pool.give(tensor),
            Value::Tuple(items) => self.recycle_tuple(items),
            _ => {}
        }
    }

    fn recycle_tuple(&mut self, mut tuple: Arc<[Value]>) {
        const MOST_KEPT: usize = 16;
        let Some(items) = Arc::get_mut(&mut tuple) else { return };
        for item in items {
            self.recycle(std::mem::take(item));
        }
        if self.tuples.len() < MOST_KEPT {
            self.tuples.push(tuple);
        }
    }

    pub fn tuple(&mut self, items: &[Value]) -> Value {
        let Some(position) = self.tuples.iter().position(|tuple| tuple.len() == items.len()) else {
            return Value::Tuple(items.into());
        };
        let mut tuple = self.tuples.swap_remove(position);
        Arc::make_mut(&mut tuple).clone_from_slice(items);
        Value::Tuple(tuple)
    }

    /// Drops all that a program can see, and keeps the buffers.
    pub fn forget(&mut self) {
        self.resources.clear();
        self.extensions.clear();
        self.variables.clear();
    }

    pub fn extension<T: Any + Default + Send>(&mut self) -> &mut T {
        let entry = self.extensions.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        entry.downcast_mut().expect("extensions are keyed by their type")
    }
}

pub(super) struct Machine<'m> {
    pub state: &'m mut State,
    pub observer: Option<&'m mut dyn Observer>,
    pub depth: usize,
    /// Set when the observer has ended the run, which unwinds as an error.
    pub stopped: bool,
}

/// One call of a function.
pub(super) struct Activation<'a> {
    pub unit: &'a Arc<Unit>,
    pub plan: &'a FunctionPlan,
    pub frame: Vec<Value>,
    /// To the block that is running. It is kept only for an observer.
    pub route: Option<Route>,
}

/// How many shapes an op is kept ready for.
pub(super) const CACHED_SHAPES: usize = 8;

impl Machine<'_> {
    /// Runs the entry function, and puts its results in `results`.
    pub fn call(
        &mut self,
        unit: &Arc<Unit>,
        plan: &FunctionPlan,
        arguments: &[Value],
        results: &mut Vec<Value>,
    ) -> Result<()> {
        let route = self.observer.is_some().then(|| Route::root(&unit.module, plan.index));
        arguments.clone_into(results);
        self.call_at(route, unit, plan, results)
    }

    /// Replaces `values`, the arguments of a function, by its results.
    pub fn call_at(
        &mut self,
        route: Option<Route>,
        unit: &Arc<Unit>,
        plan: &FunctionPlan,
        values: &mut Vec<Value>,
    ) -> Result<()> {
        let frame = self.state.frames.get_mut(&plan.id).and_then(Vec::pop).unwrap_or_else(|| plan.frame.clone());
        let mut activation = Activation { unit, plan, frame, route };
        self.block(&mut activation, &plan.body, values)?;
        self.state.frames.entry(plan.id).or_default().push(activation.frame);
        Ok(())
    }

    /// Replaces `values`, the arguments of a block, by its results.
    pub fn block(&mut self, at: &mut Activation, block: &BlockPlan, values: &mut Vec<Value>) -> Result<()> {
        let arguments = values.drain(..);
        check_nesting(self.depth)?;
        let expected = block.arguments.len();
        ensure!(arguments.len() == expected, "passed {} arguments where {expected} are declared", arguments.len());
        let module = &at.unit.module;
        for (position, (&slot, argument)) in block.arguments.iter().zip(arguments).enumerate() {
            at.frame[slot] = argument;
            let conformed = at.frame[slot].conform(&at.plan.types[slot], !module.is_flatbuffer);
            conformed.map_err(|error| error.about(format_args!("argument {position}")))?;
        }
        let mut results = self.state.spare.pop().unwrap_or_default();
        for node in &block.nodes {
            check_interrupt(&self.state.interrupt)?;
            let done = self.node(at, node, &mut results);
            done.map_err(|error| error.about(&node.op.name).at(module.place(&node.op.location)))?;
            self.release(at, &node.release);
        }
        self.state.spare.push(results);
        values.extend(block.returned.iter().map(|&slot| at.frame[slot].clone()));
        self.release(at, &block.release);
        Ok(())
    }

    fn release(&mut self, at: &mut Activation, slots: &[Slot]) {
        for &slot in slots {
            self.state.recycle(std::mem::take(&mut at.frame[slot]));
        }
    }

    fn node(&mut self, at: &mut Activation, node: &Node, results: &mut Vec<Value>) -> Result<()> {
        let specialized;
        let prepared = match &node.action {
            Action::Known | Action::Load(_) => None,
            Action::Fixed(prepared) => Some(&**prepared),
            Action::Deferred { operands, cache } => {
                specialized = specialize(at, node, operands, cache)?;
                Some(&*specialized)
            }
        };
        let mut is_supplied = false;
        if let Some((observer, route)) = self.observer.as_mut().zip(at.route.as_ref()) {
            let site = Site::new(route, &node.op, prepared);
            observer.before(&site);
            if let Some(values) = observer.instead(&site, &Inputs::new(&at.frame, &node.inputs))? {
                results.extend(values);
                is_supplied = true;
            }
        }
        match (prepared, &node.action) {
            _ if is_supplied => {}
            (Some(prepared), _) => self.step(at, node, prepared, results)?,
            (_, Action::Load(initial)) => {
                let kept = self.state.variables.get(&(at.plan.id, node.outputs[0]));
                results.push(kept.cloned().unwrap_or_else(|| initial.clone().into()));
            }
            _ => results.extend(node.outputs.iter().map(|&slot| at.frame[slot].clone())),
        }
        if let Some((observer, route)) = self.observer.as_mut().zip(at.route.as_ref()) {
            let site = Site::new(route, &node.op, prepared);
            let operands = Inputs::new(&at.frame, &node.inputs);
            if let Flow::Stop = observer.after(&site, &operands, &mut results[..node.op.results.len()])? {
                self.stopped = true;
                return Err(Error::new(ErrorKind::Interrupted, "stopped"));
            }
        }
        for (value, &slot) in results.drain(..).zip(&node.outputs) {
            self.state.recycle(std::mem::replace(&mut at.frame[slot], value));
        }
        for &slot in &node.stores {
            let old = self.state.variables.insert((at.plan.id, slot), at.frame[slot].clone());
            self.state.recycle(old.unwrap_or_default());
        }
        Ok(())
    }

    fn step(&mut self, at: &mut Activation, node: &Node, prepared: &Prepared, results: &mut Vec<Value>) -> Result<()> {
        match &prepared.step {
            Step::Control(_, body) => {
                self.hand_over(at, node, results);
                self.within(at, node, |context| body(context, results))?;
            }
            Step::General(body) => {
                let mut operands = self.state.spare.pop().unwrap_or_default();
                self.hand_over(at, node, &mut operands);
                self.within(at, node, |context| body(context, &mut operands, results))?;
                for operand in operands.drain(..) {
                    self.state.recycle(operand);
                }
                self.state.spare.push(operands);
            }
            Step::Update(update) if self.may_consume(at) && self.is_writable(at, node, update) => {
                results.push(self.update_in_place(at, node, update, prepared.spec(0)?)?);
                return Ok(());
            }
            step => {
                let State { pool, outputs, .. } = &mut *self.state;
                prepared.run(&Inputs::new(&at.frame, &node.inputs), pool, outputs, results)?;
                if step.fills_outputs() {
                    return Ok(());
                }
            }
        }
        let expected = node.outputs.len();
        ensure!(results.len() == expected, "it gave {} results where {expected} are declared", results.len());
        for ((value, &slot), spec) in results.iter_mut().zip(&node.outputs).zip(&prepared.outputs) {
            match spec {
                Some(spec) => ensure!(value.tensor()?.spec() == spec, "it gave {value} where {spec} is expected"),
                None => value.conform(&at.plan.types[slot], !at.unit.module.is_flatbuffer)?,
            }
        }
        Ok(())
    }

    /// Appends the node's operands. The frame lets go of those that die with it.
    fn hand_over(&mut self, at: &mut Activation, node: &Node, operands: &mut Vec<Value>) {
        operands.extend(node.inputs.iter().map(|&slot| at.frame[slot].clone()));
        if self.may_consume(at) {
            self.release(at, &node.consumed);
        }
    }

    /// Runs the body of a step that needs the session, as deep as the node was before its callers were inlined.
    fn within<R>(&mut self, at: &mut Activation, node: &Node, body: impl FnOnce(&mut Context) -> R) -> R {
        self.depth += node.origin.inlined_calls;
        let done = body(&mut Context::new(self, at, node));
        self.depth -= node.origin.inlined_calls;
        done
    }

    /// Whether a step may take the operands that die with it.
    fn may_consume(&self, at: &Activation) -> bool {
        match &self.observer {
            Some(observer) => !observer.reads_operands(),
            None => !at.unit.options.observed,
        }
    }

    /// Whether nothing will read the bytes that an update would overwrite.
    fn is_writable(&self, at: &Activation, node: &Node, update: &Update) -> bool {
        let slot = node.inputs[update.overwritten];
        let is_last_use =
            node.consumed.contains(&slot) && node.inputs.iter().filter(|&&input| input == slot).count() == 1;
        let Some(tensor) = at.frame[slot].as_tensor().filter(|_| is_last_use) else { return false };
        let assigned = node.assigned.as_ref().filter(|_| !update.may_fail);
        let held = assigned.and_then(|name| self.state.resources.get(name)?.as_tensor());
        tensor.is_writable_after(held)
    }

    fn update_in_place(&mut self, at: &mut Activation, node: &Node, update: &Update, spec: Spec) -> Result<Value> {
        let mut tensor = std::mem::take(&mut at.frame[node.inputs[update.overwritten]]).tensor()?.reinterpret(spec);
        let variable = node.assigned.as_ref().and_then(|name| self.state.resources.get_mut(name));
        let variable = variable.filter(|value| value.as_tensor().is_some_and(|held| held.shares_bytes_with(&tensor)));
        let inputs = Inputs::new(&at.frame, &node.inputs);
        let Some(variable) = variable else {
            (update.change)(&inputs, tensor.bytes_mut())?;
            return Ok(tensor.into());
        };
        // The variable gets the result now, so that it has a value even if the run ends before its assignment.
        let held = std::mem::take(variable).tensor()?.spec().clone();
        let changed = (update.change)(&inputs, tensor.bytes_mut());
        *variable = tensor.reinterpret(held).into();
        changed.map(|()| tensor.into())
    }
}

/// Prepares a deferred op for the operands that it has now, or finds that it already was.
fn specialize(
    at: &Activation,
    node: &Node,
    planned: &[Operand],
    cache: &Mutex<Vec<Specialized>>,
) -> Result<Arc<Prepared>> {
    let inputs = Inputs::new(&at.frame, &node.inputs);
    let specs = || (0..planned.len()).map(|position| inputs.get(position).map(Tensor::spec));
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    let hit = cache.iter().rfind(|entry| {
        entry.specs.iter().zip(specs()).all(|(cached, spec)| cached.as_ref() == spec)
            && entry.values.iter().all(|(position, value)| inputs[*position].bytes() == value.bytes())
    });
    if let Some(entry) = hit {
        return Ok(entry.prepared.clone());
    }

    let operands = planned.iter().zip(&node.inputs).map(|(operand, &slot)| match operand {
        Operand::Constant(_) | Operand::Broadcast { .. } | Operand::Viewed { .. } => operand.clone(),
        _ => Operand::current(&at.frame[slot]),
    });
    let scope = at.unit.scope(node.origin.function);
    let declared = node.results().iter().map(|&slot| at.plan.types[slot].clone());
    let mut prepare = Prepare::new(scope, node.def, &node.op, operands.collect(), declared.collect());
    prepare.literals = node.literals;
    prepare.is_in_loop = node.origin.is_in_loop;
    let prepared = Arc::new(modes::prepare(&mut prepare)?);
    let values = prepare.notes.read.take().into_iter().map(|position| (position, inputs[position].clone())).collect();
    if cache.len() == CACHED_SHAPES {
        cache.remove(0);
    }
    cache.push(Specialized { specs: specs().map(|spec| spec.cloned()).collect(), values, prepared: prepared.clone() });
    Ok(prepared)
}
