//! The ops that end detection models.

use kernels::float::canonical_f32;
use kernels::reused::Reused;

use crate::error::{ensure, invalid};
use crate::eval::Builtin;
use crate::eval::op::{OpDef, Prepare, Step, via_float};
use crate::import::tflite::read_flexbuffer_map;
use crate::ir::Attributes;
use crate::ops::common::numeric::boxes::{Corners, overlap};
use crate::ops::common::numeric::suppression::{Runtime, suppress};
use crate::tensor::Spec;
use crate::{DType, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("custom.TFLite_Detection_PostProcess", |op| via_float(op, post_process)).reads(&["custom_option"]),
    OpDef::new("tfl.non_max_suppression_v4", |op| suppress(op, Runtime::Lite, 4)),
    OpDef::new("tfl.non_max_suppression_v5", |op| suppress(op, Runtime::Lite, 5)),
];

struct Settings {
    max_detections: usize,
    classes_per_detection: usize,
    /// Set if each class is suppressed on its own. Otherwise each box competes with its best score.
    detections_per_class: Option<usize>,
    classes: usize,
    score_threshold: f32,
    overlap_threshold: f32,
    /// What the encodings of y, x, height and width are divided by.
    scales: [f32; 4],
}

/// A box with the score of one class.
#[derive(Clone, Copy)]
struct Detection {
    anchor: usize,
    class: usize,
    score: f32,
}

fn post_process(op: &mut Prepare) -> Result<Step> {
    let [encodings, scores, anchors] = op.operands()?;
    let settings = Settings::new(&read_flexbuffer_map(op.attr("custom_option")?)?)?;
    let &[1, boxes, length @ (4..)] = encodings.shape() else {
        return Err(invalid!("expected box encodings of shape [1, n, 4 or more], found {encodings}"));
    };
    let classes = settings.classes;
    let columns = scores.shape().last().copied().unwrap_or(0);
    let fits = scores.shape() == [1, boxes, columns] && (classes..=classes + 1).contains(&columns);
    ensure!(fits, "expected scores for {boxes} boxes, {classes} classes and perhaps a background, found {scores}");
    ensure!(anchors.shape() == [boxes, 4], "expected anchors of shape [{boxes}, 4], found {anchors}");
    for spec in [&encodings, &scores, &anchors] {
        ensure!(spec.dtype() == DType::F32, "expected f32 or quantized operands, found {spec}");
    }
    if op.runtime() == Builtin::Micro && settings.detections_per_class.is_none() && settings.classes_per_detection > 1 {
        op.caveat(
            "TensorFlow Lite Micro misplaces the results if a detection has several classes; goldbit gives LiteRT's",
        );
    }
    let slots = settings.max_detections.saturating_mul(settings.classes_per_detection);
    for shape in [&[1, slots, 4][..], &[1, slots], &[1, slots], &[1]] {
        op.result_like(&Spec::new(shape, DType::F32))?;
    }
    Ok(Step::kernel(move |inputs, outputs| {
        let encoded = inputs[0].as_slice::<f32>().chunks_exact(length).zip(inputs[2].as_slice::<[f32; 4]>());
        let boxes: Reused<Corners> = encoded.map(|(encoding, anchor)| settings.decode(encoding, anchor)).collect();
        if let Some(index) = boxes.iter().position(|corners| corners[0] > corners[2] || corners[1] > corners[3]) {
            return Err(invalid!("anchor {index} has a negative height or width"));
        }
        let scores = |anchor: usize| &inputs[1].as_slice()[anchor * columns..][columns - classes..columns];
        let groups = match settings.detections_per_class {
            Some(limit) => settings.by_class(&boxes, scores, limit),
            None => settings.by_best_score(&boxes, scores),
        };
        settings.write(&groups, &boxes, outputs);
        Ok(())
    }))
}

impl Settings {
    fn new(options: &Attributes) -> Result<Settings> {
        let is_regular = options.or("use_regular_nms", false)?;
        let scale = |name| options.required::<f32>(name);
        let settings = Settings {
            max_detections: options.required("max_detections")?,
            classes_per_detection: options.required("max_classes_per_detection")?,
            detections_per_class: Some(options.or("detections_per_class", 100)?).filter(|_| is_regular),
            classes: options.required("num_classes")?,
            score_threshold: options.or("nms_score_threshold", 0.0)?,
            overlap_threshold: options.required("nms_iou_threshold")?,
            scales: [scale("y_scale")?, scale("x_scale")?, scale("h_scale")?, scale("w_scale")?],
        };
        let counts = [settings.classes, settings.classes_per_detection, settings.detections_per_class.unwrap_or(1)];
        ensure!(
            !counts.contains(&0),
            "expected positive `num_classes`, `max_classes_per_detection` and `detections_per_class`"
        );
        let threshold = settings.overlap_threshold;
        ensure!(threshold > 0.0 && threshold <= 1.0, "expected an `nms_iou_threshold` in (0, 1], found {threshold}");
        Ok(settings)
    }

    /// An encoding moves the centre of its anchor, and scales its size. Both are `[y, x, height, width]`.
    fn decode(&self, encoding: &[f32], anchor: &[f32; 4]) -> Corners {
        let scaled = |at: usize| f64::from(encoding[at]) / f64::from(self.scales[at]);
        let centre = |axis: usize| (scaled(axis) * f64::from(anchor[axis + 2]) + f64::from(anchor[axis])) as f32;
        let half = |axis: usize| (0.5 * libm::exp(scaled(axis + 2)) * f64::from(anchor[axis + 2])) as f32;
        let [y, x] = [0, 1].map(centre);
        let [height, width] = [0, 1].map(half);
        [y - height, x - width, y + height, x + width].map(canonical_f32)
    }

    /// The best `limit` candidates that no better one overlaps.
    fn suppress(
        &self,
        candidates: impl Iterator<Item = Detection>,
        boxes: &[Corners],
        limit: usize,
    ) -> Reused<Detection> {
        let mut kept: Reused<Detection> = Reused::new();
        for next in best_first(candidates.filter(|candidate| candidate.score >= self.score_threshold)) {
            let overlaps =
                |better: &Detection| overlap(&boxes[better.anchor], &boxes[next.anchor]) > self.overlap_threshold;
            if kept.len() < limit && !kept.iter().any(overlaps) {
                kept.push(next);
            }
        }
        kept
    }

    fn by_class<'s>(
        &self,
        boxes: &[Corners],
        scores: impl Fn(usize) -> &'s [f32],
        limit: usize,
    ) -> Reused<Reused<Detection>> {
        let of_class = |class: usize| {
            let candidates = (0..boxes.len()).map(|anchor| Detection { anchor, class, score: scores(anchor)[class] });
            self.suppress(candidates, boxes, limit.min(self.max_detections))
        };
        best_first((0..self.classes).flat_map(of_class))
            .into_iter()
            .take(self.max_detections)
            .map(|one| Reused::filled(one, 1))
            .collect()
    }

    fn by_best_score<'s>(&self, boxes: &[Corners], scores: impl Fn(usize) -> &'s [f32]) -> Reused<Reused<Detection>> {
        let classes = |anchor: usize| {
            scores(anchor).iter().enumerate().map(move |(class, &score)| Detection { anchor, class, score })
        };
        let best = |anchor| classes(anchor).reduce(|best, next| if next.score > best.score { next } else { best });
        let kept = self.suppress((0..boxes.len()).filter_map(best), boxes, self.max_detections);
        kept.iter()
            .map(|one| best_first(classes(one.anchor)).into_iter().take(self.classes_per_detection).collect())
            .collect()
    }

    /// Each group is one detection. The slots that LiteRT leaves as they were are 0.
    fn write(&self, groups: &[Reused<Detection>], boxes: &[Corners], outputs: &mut [Tensor]) {
        outputs.iter_mut().for_each(|output| output.bytes_mut().fill(0));
        let stride = if self.detections_per_class.is_some() { 1 } else { self.classes_per_detection };
        for (position, group) in groups.iter().enumerate() {
            for (detection, slot) in group.iter().zip(position * stride..) {
                outputs[0].as_mut_slice()[slot] = boxes[detection.anchor];
                outputs[1].set(slot, detection.class);
                outputs[2].set(slot, detection.score);
            }
        }
        outputs[3].set(0, groups.len());
    }
}

/// Equal scores keep their order.
fn best_first(detections: impl Iterator<Item = Detection>) -> Reused<Detection> {
    let mut sorted: Reused<(usize, Detection)> = detections.enumerate().collect();
    // Adding 0 makes the two zeros equal.
    sorted.sort_unstable_by(|(i, a), (j, b)| (b.score + 0.0).total_cmp(&(a.score + 0.0)).then(i.cmp(j)));
    sorted.iter().map(|&(_, detection)| detection).collect()
}
