//! A product reads the source of the transposes, slices and reshapes before it.
//!
//! Their own nodes stay for the other readers, and are pruned if there are none.

use std::collections::{HashMap, HashSet};

use kernels::strided::{strides, unravel};

use crate::eval::Mode;
use crate::eval::node::{Node, Slot};
use crate::eval::op::{Operand, Prepared, Step, View, Viewing};
use crate::eval::planner::Planner;
use crate::ir::Type;
use crate::tensor::Spec;
use crate::{DType, Quantization};

#[derive(Default)]
pub(super) struct Views {
    /// By the slot in which the view would be built.
    unbuilt: HashMap<Slot, Unbuilt>,
    /// The values that an update may have taken. A later reader of a slice would have it copy them first.
    overwritten: HashSet<Slot>,
}

struct Unbuilt {
    source: Slot,
    /// The type of the source.
    stored: Spec,
    /// Holds the source's bytes, and is known as a viewed operand.
    viewed: Slot,
    layout: Layout,
}

/// The element at an index of `shape` is at `start + Σ index · strides` in its source. No stride is 0.
#[derive(Debug, PartialEq)]
struct Layout {
    start: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

impl Layout {
    fn row_major(shape: &[usize]) -> Layout {
        Layout { start: 0, shape: shape.to_vec(), strides: strides(shape) }
    }

    fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Nothing if the view repeats or reverses.
    fn of(view: &View) -> Option<Layout> {
        let forward = |(&size, &stride): (&usize, &isize)| match size {
            1 => Some(1),
            _ => usize::try_from(stride).ok().filter(|&stride| stride > 0),
        };
        let strides = view.shape.iter().zip(&view.strides).map(forward).collect::<Option<_>>()?;
        Some(Layout { start: view.start, shape: view.shape.clone(), strides })
    }

    /// The layout of `next`, which is a view of this one in row-major order, if strides can say it.
    fn then(&self, next: &Layout) -> Option<Layout> {
        let (sizes, steps) = self.merged();
        let position = |index: &[usize]| index.iter().zip(&steps).map(|(at, step)| at * step).sum::<usize>();
        let mut last = unravel(&sizes, next.start);
        let start = self.start + position(&last);
        let mut strides = Vec::new();
        for (&size, &stride) in next.shape.iter().zip(&next.strides) {
            let step = unravel(&sizes, stride);
            for (last, step) in last.iter_mut().zip(&step) {
                *last += step * (size - 1);
            }
            strides.push(position(&step).max(1));
        }
        // A carry from one axis to the next would be a step of another length.
        last.iter().zip(&sizes).all(|(last, size)| last < size).then(|| Layout {
            start,
            shape: next.shape.clone(),
            strides,
        })
    }

    /// The sizes and strides of as few axes as possible.
    fn merged(&self) -> (Vec<usize>, Vec<usize>) {
        let mut axes: Vec<(usize, usize)> = Vec::new();
        for (&size, &stride) in self.shape.iter().zip(&self.strides).filter(|(size, _)| **size != 1) {
            match axes.last_mut() {
                Some(outer) if outer.1 == size * stride => *outer = (outer.0 * size, stride),
                _ => axes.push((size, stride)),
            }
        }
        axes.into_iter().unzip()
    }
}

impl Planner<'_> {
    /// If the node is a view, or the reshape of one, offers products its source.
    pub(super) fn note_view(&mut self, node: &Node, nodes: &mut Vec<Node>) {
        if node.control().is_some() || matches!(node.typed_step(), Some(Step::Update(_))) {
            self.findings.views.overwritten.extend(&node.inputs);
        }
        let Some((spec, own)) = self.own_layout(node) else { return };
        let input = node.inputs[0];
        let earlier = self.unbuilt(input).and_then(|earlier| Some((earlier, earlier.layout.then(&own)?)));
        let (holder, source, stored, layout) = match (earlier, self.draft.known[input].spec()) {
            (Some((earlier, layout)), _) => (earlier.viewed, earlier.source, earlier.stored.clone(), layout),
            (None, Some(stored)) if matches!(node.typed_step(), Some(Step::View(_))) => {
                (input, input, stored.clone(), own)
            }
            _ => return,
        };
        let viewed = self.draft.add_slot((&stored).into());
        self.draft.known[viewed] = Operand::Viewed {
            spec,
            stored: stored.shape().to_vec(),
            start: layout.start,
            strides: layout.strides.clone(),
        };
        nodes.push(node.derived(Prepared::new(Step::forward([0]), [stored.clone()]), vec![holder], vec![viewed]));
        self.findings.views.unbuilt.insert(node.outputs[0], Unbuilt { source, stored, viewed, layout });
    }

    /// The type of a node's result, and where its elements are in the first operand. Views of constants are folded.
    fn own_layout(&self, node: &Node) -> Option<(Spec, Layout)> {
        let (&[input, ..], &[result]) = (&*node.inputs, &*node.outputs) else { return None };
        let (Operand::Tensor(input), Operand::Tensor(spec)) = (&self.draft.known[input], &self.draft.known[result])
        else {
            return None;
        };
        let is_plain = spec.quant().is_none_or(Quantization::is_per_tensor) && spec.element() == input.element();
        if self.draft.unit.options.mode != Mode::Written || !is_plain || spec.is_empty() {
            return None;
        }
        let layout = match node.typed_step()? {
            Step::View(view) if view.shape == spec.shape() => Layout::of(view)?,
            Step::Forward(operands) if *operands == [0] => Layout::row_major(spec.shape()),
            _ => return None,
        };
        Some((spec.clone(), layout))
    }

    fn unbuilt(&self, slot: Slot) -> Option<&Unbuilt> {
        let Views { unbuilt, overwritten } = &self.findings.views;
        let is_whole = |view: &Unbuilt| view.layout.len() == view.stored.len();
        unbuilt.get(&slot).filter(|view| is_whole(view) || !overwritten.contains(&view.source))
    }

    /// The source of the operand at `position`, if that is a view and `node` can read it.
    pub(super) fn view_for(&self, node: &Node, position: usize) -> Option<Slot> {
        let view = self.unbuilt(node.inputs[position])?;
        let types = || node.inputs.iter().chain(&node.outputs).map(|&slot| &self.draft.types[slot]);
        let is_f32 = || types().filter_map(Type::element).all(|element| element.dtype == DType::F32);
        let is_large = view.layout.len() >= view.stored.len() / 4;
        let is_read = match node.def.viewing {
            Viewing::Never => false,
            Viewing::F32Weights => position == 1 && is_f32(),
            Viewing::F32 => is_large || is_f32(),
            Viewing::Unquantized => is_large || !types().any(Type::is_quantized),
            Viewing::Scanned => is_large,
        };
        is_read.then_some(view.viewed)
    }
}

#[cfg(test)]
mod tests {
    use super::Layout;

    fn layout(start: usize, shape: &[usize], strides: &[usize]) -> Layout {
        Layout { start, shape: shape.to_vec(), strides: strides.to_vec() }
    }

    #[test]
    fn views_compose_unless_a_step_would_cross_a_gap() {
        let columns = layout(8, &[5, 8], &[24, 1]);
        assert_eq!(columns.then(&Layout::row_major(&[5, 2, 4])), Some(layout(8, &[5, 2, 4], &[24, 4, 1])));
        assert_eq!(columns.then(&layout(9, &[3, 2], &[2, 16])), Some(layout(33, &[3, 2], &[2, 48])));
        assert_eq!(columns.then(&Layout::row_major(&[40])), None);
        assert_eq!(columns.then(&Layout::row_major(&[8, 5])), None);

        let rows = layout(8, &[2, 1, 4], &[4, 1, 1]);
        assert_eq!(rows.then(&Layout::row_major(&[4, 2])), Some(layout(8, &[4, 2], &[2, 1])));
    }
}
