//! A reader that can go through strides reads the source of a broadcast.
//!
//! The broadcast's own node stays for the other readers, and is pruned if there are none.

use std::sync::Arc;

use crate::eval::Mode;
use crate::eval::node::{Action, Node, Slot};
use crate::eval::op::{Operand, Prepared, Step};
use crate::eval::planner::Planner;

pub(super) struct Unbuilt {
    view: Arc<Prepared>,
    source: Slot,
    /// Holds the source's bytes, and is known as a broadcast operand.
    strided: Slot,
    /// Holds the broadcast of a constant, once a reader has needed it in full.
    folded: Option<Slot>,
}

impl Planner<'_> {
    /// Offers the readers of a broadcast its source, and says whether it did.
    pub(super) fn leave_unbuilt(&mut self, node: &Node, nodes: &mut Vec<Node>) -> bool {
        let draft = &mut self.draft;
        let (Action::Fixed(prepared), &[slot]) = (&node.action, &*node.outputs) else { return false };
        let (Step::View(view), [Some(spec)]) = (&prepared.step, &*prepared.outputs) else { return false };
        let has_one_scale = spec.quant().is_none_or(|quant| quant.is_per_tensor());
        if draft.unit.options.mode != Mode::Written || !has_one_scale || view.shape != spec.shape() {
            return false;
        }
        let source = node.inputs[0];
        let Some(shape) = draft.known[source].spec().and_then(|source| view.broadcast_from(source.len())) else {
            return false;
        };
        let stored = spec.with_shape(shape);
        let strided = draft.add_slot((&stored).into());
        draft.known[strided] = Operand::Broadcast { spec: spec.clone(), stored: stored.clone() };
        match draft.frame[source].as_tensor() {
            Some(constant) => draft.frame[strided] = constant.reinterpret(stored).into(),
            None => nodes.push(node.derived(Prepared::new(Step::forward([0]), [stored]), vec![source], vec![strided])),
        }
        self.findings.broadcasts.insert(slot, Unbuilt { view: prepared.clone(), source, strided, folded: None });
        true
    }

    /// What `node` had better read, if `slot` holds a broadcast: its source, or else the whole of it as a constant.
    pub(super) fn broadcast_for(&mut self, node: &Node, slot: Slot) -> Option<Slot> {
        let draft = &mut self.draft;
        let unbuilt = self.findings.broadcasts.get_mut(&slot)?;
        if node.def.strided {
            return Some(unbuilt.strided);
        }
        if unbuilt.folded.is_none_or(|folded| draft.frame[folded].as_tensor().is_none()) {
            let built = unbuilt.view.apply_one(&[draft.frame[unbuilt.source].as_tensor()?]).ok()?;
            unbuilt.folded = Some(draft.add_constant(built.keep()));
        }
        unbuilt.folded
    }
}
