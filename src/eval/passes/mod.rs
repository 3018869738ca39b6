//! Passes over a plan, which make it faster and keep every bit. The plan without them is the definition.
//!
//! Some see each node as soon as it is prepared, so that its readers are prepared once, on all that is known: they can
//! pack weights that were folded, or fix shapes that were computed. The others rearrange the finished blocks.

mod aliases;
mod banding;
mod broadcasts;
mod excerpts;
mod folding;
mod fusion;
mod hoisting;
mod inlining;
mod pruning;
mod reshapes;
mod small_loops;
mod variables;
mod views;

use std::collections::HashMap;

use super::draft::Draft;
use super::node::{Action, BlockPlan, Node, Slot};
use super::planner::Planner;
use crate::Result;

/// What the passes keep from one node to the next.
#[derive(Default)]
pub(super) struct Findings {
    broadcasts: HashMap<Slot, broadcasts::Unbuilt>,
    views: views::Views,
    functions: HashMap<usize, inlining::Summary>,
    inlining: inlining::Progress,
}

impl Planner<'_> {
    /// Lets a node that is about to be prepared read each view in the best form that it takes.
    pub(super) fn choose_operands(&mut self, node: &mut Node) {
        // A call or a loop only passes its operands on, and may as well get a buffer that it can overwrite.
        if node.def.general {
            return;
        }
        for position in 0..node.inputs.len() {
            let slot = node.inputs[position];
            if let Some(chosen) = self.broadcast_for(node, slot).or_else(|| self.view_for(node, position)) {
                self.draft.uses[chosen] += 1;
                node.inputs[position] = chosen;
            }
        }
    }

    /// Appends what is to run for a node that has just been prepared, which may be nothing.
    pub(super) fn rewrite(&mut self, mut node: Node, nodes: &mut Vec<Node>) -> Result<()> {
        // A variable's slot changes during a call, so it must be read where the program reads it.
        let has_state =
            !node.def.state.is_empty() || node.inputs.iter().any(|slot| self.draft.variables.contains(slot));
        if !has_state {
            if self.inline(&node, nodes) || self.skip_identity(&node) {
                return Ok(());
            }
            if !self.leave_unbuilt(&node, nodes) {
                self.note_view(&node, nodes);
                folding::fold(&mut self.draft, &mut node)?;
                pruning::drop_packed_weights(&mut self.draft, &mut node);
            }
        }
        // Only an observer needs a node for a constant.
        if !matches!(node.action, Action::Known) {
            nodes.push(node);
        }
        Ok(())
    }
}

/// The passes that need the whole function.
pub(super) fn finish(draft: &mut Draft, body: &mut BlockPlan) {
    reshapes::read_through(draft, body);
    pruning::drop_unread_views(draft, body);
    hoisting::hoist(draft, body);
    fusion::fuse(draft, body);
    small_loops::fuse(draft, body);
    excerpts::share(draft, body);
    banding::group(draft, body);
    variables::find_assigned(draft, body);
    pruning::drop_unread_constants(draft, body);
}

/// How often the nodes and terminators read each slot.
fn count_reads(draft: &Draft, body: &BlockPlan) -> Vec<usize> {
    let mut reads = vec![0; draft.types.len()];
    body.for_each_read(&mut |slot| reads[slot] += 1);
    reads
}
