//! Non-max suppression, as LiteRT (`reference/non_max_suppression.h`) and TensorFlow each do it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use kernels::reused::Reused;

use super::boxes::{Corners, overlap};
use crate::error::ensure;
use crate::eval::op::{Prepare, Step};
use crate::tensor::Spec;
use crate::{DType, Result, Value};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::ops) enum Runtime {
    Lite,
    TensorFlow,
}

pub(in crate::ops) fn suppress(op: &mut Prepare, runtime: Runtime, version: usize) -> Result<Step> {
    let operands = op.all_operands()?;
    let expected = [4, 5, 5, 6][version - 2];
    op.check_operand_count(expected)?;
    let boxes = &operands[0];
    let scores = &operands[1];
    ensure!(matches!(boxes.shape(), [_, 4]), "expected boxes of shape [n, 4], found {boxes}");
    ensure!(scores.shape() == &boxes.shape()[..1], "expected a score for each box of {boxes}, found {scores}");
    for (position, spec) in operands.iter().enumerate() {
        ensure!(position < 2 || spec.rank() == 0, "expected a scalar as operand {position}, found {spec}");
        ensure!(position == 2 || spec.dtype() == DType::F32, "expected f32 as operand {position}, found {spec}");
    }
    // The indices, in version 5 their scores, and from version 4 on their count.
    let types = [(DType::I32, true), (DType::F32, version == 5), (DType::I32, version >= 4)];
    let types: Vec<DType> = types.into_iter().filter_map(|(dtype, is_there)| is_there.then_some(dtype)).collect();
    ensure!(op.result_count() == types.len(), "expected {} results, found {}", types.len(), op.result_count());

    let limit = op.int_value(2)?;
    ensure!(limit >= 0, "expected a `max_output_size` that is not negative, found {limit}");
    let limit = limit as usize;
    let is_padded = runtime == Runtime::Lite || (version >= 4 && op.attr_or("pad_to_max_output_size", false)?);
    // The count is a scalar, and the others are vectors.
    let vectors = types.len() - usize::from(version >= 4);
    let rank = move |position: usize| usize::from(position < vectors);
    if is_padded {
        for (position, &dtype) in types.iter().enumerate() {
            op.result_like(&Spec::new(&[limit][..rank(position)], dtype))?;
        }
    }
    Ok(Step::general(move |context, operands| {
        let selected = Selection::new(runtime, operands)?.run(operands, limit)?;
        let len = if is_padded { limit } else { selected.len() };
        let result = |(position, &dtype): (usize, &DType)| {
            let spec = context.spec(&[len][..rank(position)], &dtype.into())?;
            let tensor = match (spec.rank(), dtype) {
                (0, _) => context.tensor_of(&spec, [selected.len()]),
                (_, DType::I32) => context.tensor_of(&spec, selected.iter().map(|chosen| chosen.index)),
                _ => context.tensor_of(&spec, selected.iter().map(|chosen| chosen.score)),
            };
            tensor.map(Value::from)
        };
        types.iter().enumerate().map(result).collect::<Result<Reused<_>>>()
    }))
}

#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// Never NaN while in the queue.
    score: f32,
    /// Decides between equal scores. LiteRT leaves that to its heap, whose moves `BinaryHeap` shares.
    rank: usize,
    /// How many of the selected boxes have already lowered the score.
    compared: usize,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Candidate) -> Ordering {
        self.score.partial_cmp(&other.score).unwrap_or(Ordering::Equal).then(other.rank.cmp(&self.rank))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Candidate) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Candidate) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

struct Selection {
    runtime: Runtime,
    overlap_threshold: f32,
    score_threshold: f32,
    /// Above 0, overlaps lower scores.
    sigma: f32,
}

impl Selection {
    fn new(runtime: Runtime, operands: &[Value]) -> Result<Selection> {
        let scalar = |position: usize| Some(operands.get(position)?.as_tensor()?.as_slice::<f32>()[0]);
        let overlap_threshold = scalar(3).unwrap_or(0.0);
        let sigma = scalar(5).unwrap_or(0.0);
        let is_fraction = runtime == Runtime::Lite || (0.0..=1.0).contains(&overlap_threshold);
        ensure!(is_fraction, "expected an `iou_threshold` from 0 to 1, found {overlap_threshold}");
        ensure!(sigma >= 0.0, "expected a `soft_nms_sigma` that is not negative, found {sigma}");
        Ok(Selection { runtime, overlap_threshold, score_threshold: scalar(4).unwrap_or(f32::MIN), sigma })
    }

    fn run(&self, operands: &[Value], limit: usize) -> Result<Reused<Candidate>> {
        let boxes = operands[0].tensor()?.as_slice::<Corners>();
        let scores = operands[1].tensor()?.as_slice::<f32>();
        Ok(Reused::with_capacity(scores.len()).with_vec(|space| {
            let mut queue = BinaryHeap::from(std::mem::take(space));
            let selected = self.select(&mut queue, boxes, scores, limit);
            *space = queue.into_vec();
            selected
        }))
    }

    fn select(
        &self,
        queue: &mut BinaryHeap<Candidate>,
        boxes: &[Corners],
        scores: &[f32],
        limit: usize,
    ) -> Reused<Candidate> {
        let is_lite = self.runtime == Runtime::Lite;
        for (index, &score) in scores.iter().enumerate().filter(|(_, score)| **score > self.score_threshold) {
            queue.push(Candidate { index, score, rank: if is_lite { 0 } else { index }, compared: 0 });
        }
        let limit = limit.min(queue.len());
        let mut selected = Reused::new();
        while let Some(candidate) = queue.pop().filter(|_| selected.len() < limit) {
            let Some(score) = self.lowered(&candidate, &selected[candidate.compared..], boxes) else { continue };
            let is_selected = score == candidate.score;
            let next = Candidate { score, compared: selected.len(), ..candidate };
            if is_selected {
                selected.push(next);
            }
            // LiteRT also puts a selected box back, so one that does not overlap itself is selected again.
            if score > self.score_threshold && (is_lite || !is_selected) {
                queue.push(next);
            }
        }
        selected
    }

    /// The candidate's score after the `selected` boxes have had their effect, unless one suppresses it.
    fn lowered(&self, candidate: &Candidate, selected: &[Candidate], boxes: &[Corners]) -> Option<f32> {
        let mut score = candidate.score;
        for chosen in selected.iter().rev() {
            let overlap = overlap(&boxes[candidate.index], &boxes[chosen.index]);
            let is_suppressed = match self.runtime {
                Runtime::Lite => overlap >= self.overlap_threshold,
                Runtime::TensorFlow => self.sigma == 0.0 && overlap > self.overlap_threshold,
            };
            if is_suppressed {
                return None;
            }
            if self.sigma > 0.0 {
                score *= libm::exp((-0.5 / self.sigma * overlap * overlap).into()) as f32;
            }
            if score <= self.score_threshold {
                break;
            }
        }
        Some(score)
    }
}
