//! From a function's IR to its nodes: each op is checked, prepared once, and offered to the passes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use kernels::memory::Slabs;

use super::draft::Draft;
use super::machine::check_interrupt;
use super::node::{Action, BlockPlan, FunctionPlan, Node, Origin, Slot, Unit};
use super::op::{Literals, OpDef, Operand, Role, Scope};
use super::passes::{self, Findings};
use super::{Value, lifetimes};
use crate::error::{ensure, invalid, unsupported};
use crate::ir::{Block, Op, Type, ValueId};
use crate::tensor::Spec;
use crate::{DType, Error, ErrorKind, Result, Tensor};

pub(super) struct Planner<'a> {
    pub draft: Draft<'a>,
    /// The function whose ops are being planned: the plan's own, or one that is inlined.
    pub at: Instance<'a>,
    /// How many regions and inlined calls enclose the op.
    pub depth: usize,
    pub findings: Findings,
    producers: HashMap<Slot, &'a Arc<Op>>,
}

/// One copy of a function in a plan.
pub(super) struct Instance<'a> {
    pub scope: Scope<'a>,
    pub origin: Origin,
    /// Where each of its values is.
    pub slots: Vec<Slot>,
    /// The values that are constants in a plan without passes too, and stored in the program.
    literals: HashSet<ValueId>,
}

impl<'a> Instance<'a> {
    /// Adds a slot for each value of the function.
    pub fn new(draft: &mut Draft<'a>, origin: Origin) -> Instance<'a> {
        let scope = draft.unit.scope(origin.function);
        let Scope { function, options, .. } = scope;
        let mut slots = Vec::new();
        for value in &function.values {
            slots.push(draft.add_slot(options.mode.typed(&value.ty)));
        }
        function.body.walk(&mut |op| {
            for operand in &op.operands {
                draft.uses[slots[operand.0]] += 1;
            }
        });
        Instance { scope, origin, slots, literals: HashSet::new() }
    }

    pub fn slots_of(&self, values: &[ValueId]) -> Vec<Slot> {
        values.iter().map(|value| self.slots[value.0]).collect()
    }
}

pub(super) fn plan(unit: &Unit, index: usize, is_entry: bool) -> Result<FunctionPlan> {
    static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
    let Scope { module, function, options, .. } = unit.scope(index);
    let here = |error: Error| error.at(module.place(&function.location));
    let entry = function.entry().ok_or_else(|| here(unsupported!("@{} is declared without a body", function.name)))?;

    let _slabs = Slabs::open();
    let mut draft = Draft::new(unit);
    let at = Instance::new(&mut draft, Origin { function: index, inlined_calls: 0, is_in_loop: false });
    let mut planner = Planner { draft, at, depth: 0, findings: Findings::default(), producers: HashMap::new() };
    let arguments = planner.declare_arguments(entry, is_entry);
    let mut body = planner.block(entry, arguments).map_err(here)?;
    let mut draft = planner.draft;
    let mut specs = Vec::new();
    if is_entry && module.is_flatbuffer {
        specs.extend(draft.known[..function.values.len()].iter().map(|known| known.spec().cloned()));
    }
    if !options.observed {
        passes::finish(&mut draft, &mut body);
    }
    lifetimes::mark(&mut body, !options.observed);
    let Draft { types, frame, callees, .. } = draft;
    Ok(FunctionPlan { id: NEXT_ID.fetch_add(1, Relaxed), index, types, specs, frame, body, callees })
}

impl<'a> Planner<'a> {
    /// From here on `value` is read from `slot`.
    pub fn alias(&mut self, value: ValueId, slot: Slot) {
        let own = std::mem::replace(&mut self.at.slots[value.0], slot);
        self.draft.uses[slot] += self.draft.uses[own];
        if let Some(spec) = self.draft.known[slot].spec() {
            self.draft.known[own] = spec.into();
        }
    }

    fn declare_arguments(&mut self, block: &Block, is_entry: bool) -> Vec<Slot> {
        let arguments = self.at.slots_of(&block.arguments);
        for &slot in &arguments {
            self.draft.known[slot] = self.draft.declared(slot, is_entry);
        }
        arguments
    }

    pub fn block(&mut self, block: &'a Block, arguments: Vec<Slot>) -> Result<BlockPlan> {
        let mut plan = BlockPlan { arguments, ..BlockPlan::default() };
        let module = self.at.scope.module;
        let mut is_terminated = false;
        let mut too_large = None;
        for op in &block.ops {
            let here = |error: Error| error.about(&op.name).at(module.place(&op.location));
            let def = self.row(op).map_err(here)?;
            check_interrupt(&self.at.scope.options.interrupt)?;
            if is_terminated {
                return Err(here(invalid!("it follows the terminator of its block")));
            }
            if def.role == Role::Terminator {
                plan.returned = self.at.slots_of(&op.operands);
                is_terminated = true;
                continue;
            }
            match self.op(def, op, &mut plan.nodes) {
                // The op that needs so large a constant is the better place to report.
                Err(error) if error.kind() == ErrorKind::Limit && def.role == Role::Constant => {
                    for slot in self.at.slots_of(&op.results) {
                        self.draft.known[slot] = self.draft.declared(slot, true);
                    }
                    too_large.get_or_insert(here(error));
                }
                planned => planned.map_err(here)?,
            }
        }
        if let Some(error) = too_large {
            return Err(error);
        }
        ensure!(is_terminated, "a block does not end with a terminator, such as `return`");
        Ok(plan)
    }

    /// The row that runs for an op, which knows all its attributes.
    fn row(&self, op: &Op) -> Result<&'static OpDef> {
        let def = self.at.scope.lookup(&op.name)?;
        if !def.checks_attributes {
            self.at.scope.check_attributes(def, op, &[])?;
        }
        Ok(def)
    }

    fn op(&mut self, def: &'static OpDef, op: &'a Arc<Op>, nodes: &mut Vec<Node>) -> Result<()> {
        let options = self.at.scope.options;
        let mut node =
            Node::new(def, op, self.at.origin, self.at.slots_of(&op.operands), self.at.slots_of(&op.results));
        node.literals = Literals::of(op.operands.iter().map(|operand| self.at.literals.contains(operand)));
        self.add_state(&mut node, nodes)?;
        self.producers.extend(node.results().iter().map(|&slot| (slot, op)));
        if !options.observed {
            self.choose_operands(&mut node);
        }
        match self.draft.prepare(&mut node) {
            // A region may never run, and then what the passes have found of its operands is no fault.
            Err(_) if !options.observed && self.depth > 0 => self.draft.prepare_as_written(&mut node)?,
            prepared => prepared?,
        }
        if matches!(node.action, Action::Known) && op.operands.iter().all(|id| self.at.literals.contains(id)) {
            self.at.literals.extend(&op.results);
        }
        for (index, region) in op.regions.iter().enumerate() {
            let planned = match region.blocks.as_slice() {
                [] => BlockPlan::default(),
                [block] => self.region(&node, index, block)?,
                _ => return Err(unsupported!("regions of several blocks are not supported")),
            };
            node.regions.push(planned);
        }
        if let (Role::Constant, true, &[slot]) = (def.role, op.is_variable(), &*node.outputs) {
            let spec = self.draft.known[slot].spec().cloned().ok_or_else(|| invalid!("a variable must be a tensor"))?;
            nodes.push(self.load(def, op, slot, spec)?);
            return Ok(());
        }
        if options.observed {
            nodes.push(node);
            return Ok(());
        }
        self.rewrite(node, nodes)
    }

    fn region(&mut self, node: &Node, index: usize, block: &'a Block) -> Result<BlockPlan> {
        let arguments = self.declare_arguments(block, false);
        if !self.at.scope.options.observed {
            self.capture_invariants(node, index, block);
        }
        let outside = self.at.origin;
        self.at.origin = Origin { inlined_calls: 0, is_in_loop: outside.is_in_loop || node.def.loops, ..outside };
        self.depth += 1;
        let planned = self.block(block, arguments);
        self.depth -= 1;
        self.at.origin = outside;
        planned
    }

    /// Gives a node an output for each operand that it updates, and stores those that are variables.
    fn add_state(&mut self, node: &mut Node, nodes: &mut Vec<Node>) -> Result<()> {
        for &position in node.def.state {
            let present = node.inputs.get(position).filter(|&&slot| self.draft.types[slot] != Type::None);
            let Some(&slot) = present else { continue };
            let variable = if self.draft.variables.contains(&slot) {
                Some(slot)
            } else if node.def.constants_are_state
                && let Some((variable, read)) = self.state_from_constant(slot, nodes)?
            {
                node.inputs[position] = read;
                Some(variable)
            } else {
                None
            };
            node.outputs.push(variable.unwrap_or_else(|| self.draft.add_slot_like(slot)));
            node.stores.extend(variable);
        }
        Ok(())
    }

    /// A state operand that is a constant, even through `stats` ops, is a variable of its own.
    /// Returns the variable's slot and the slot that the op is to read.
    fn state_from_constant(&mut self, slot: Slot, nodes: &mut Vec<Node>) -> Result<Option<(Slot, Slot)>> {
        let mut root = slot;
        let mut between = Vec::new();
        let (def, constant) = loop {
            let Some(&op) = self.producers.get(&root) else { return Ok(None) };
            match self.at.scope.table.find(&op.name) {
                Some(def) if def.role == Role::Constant => break (def, op),
                Some(def) if def.role == Role::Stats && op.operands.len() == 1 => {
                    between.push((def, op, root));
                    root = self.at.slots[op.operands[0].0];
                }
                _ => return Ok(None),
            }
        };
        let Some(spec) = self.draft.known[root].spec().cloned() else { return Ok(None) };
        let variable = self.draft.add_slot_like(root);
        nodes.push(self.load(def, constant, variable, spec)?);
        let mut read = variable;
        for (def, op, result) in between.into_iter().rev() {
            let copy = self.draft.add_slot_like(result);
            let mut node = Node::new(def, op, self.at.origin, vec![read], vec![copy]);
            self.draft.prepare(&mut node)?;
            nodes.push(node);
            read = copy;
        }
        Ok(Some((variable, read)))
    }

    /// LiteRT drops the written value of a variable: it starts at 0, or for int8 at its zero point.
    fn load(&mut self, def: &'static OpDef, op: &Arc<Op>, slot: Slot, spec: Spec) -> Result<Node> {
        let mut initial = Tensor::zeros(spec.clone())?;
        if let Some(quant) = spec.quant().filter(|_| spec.dtype() == DType::I8) {
            initial.fill(&[quant.zero_points[0] as u8]);
        }
        self.draft.variables.insert(slot);
        self.draft.known[slot] = Operand::Tensor(spec);
        self.draft.frame[slot] = Value::None;
        Ok(Node { action: Action::Load(initial), ..Node::new(def, op, self.at.origin, Vec::new(), vec![slot]) })
    }
}
