//! Making the inputs of a difference simple: zeros, then ones, then whole numbers, wherever it survives them.

use std::collections::VecDeque;

use super::judge::{Fault, Judge};
use crate::analysis::draw::Drawer;
use crate::analysis::values::Steps;
use crate::tensor::Scalar;
use crate::{DType, Tensor, Value};

/// Budgets that count work instead of time, so that the outcome is the same on every machine.
const RUNS: usize = 1000;
const ELEMENTS: usize = 1 << 21;

#[derive(Clone, Copy)]
enum Simple {
    Zero,
    One,
    Whole,
}

fn simplified(tensor: &Tensor, position: usize, simple: Simple) -> Scalar {
    let zero = tensor.quantization().map_or(0, |quant| quant.affine_at(tensor.shape(), position).zero_point);
    match (tensor.get(position), simple) {
        (_, Simple::Zero) => zero.into(),
        (value, _) if value.parts() == (zero as f64, 0.0) => value,
        (_, Simple::One) => (zero + 1).into(),
        (Scalar::Float(float), Simple::Whole) => float.round().into(),
        (value, Simple::Whole) => value,
    }
}

/// Whether a fault is between two numbers. Zeros must not turn it into one about dividing by them.
fn is_finite(fault: &Fault) -> Option<bool> {
    let witness = fault.element.as_ref()?;
    Some([&witness.expected, &witness.actual].iter().all(|shown| !shown.contains("inf") && !shown.contains("nan")))
}

pub(super) fn shrink(judge: &mut Judge, drawer: &Drawer, mut steps: Steps, mut fault: Fault) -> (Steps, Fault) {
    steps.truncate(if fault.element.is_some() { fault.step + 1 } else { steps.len() });
    let elements: usize = steps.iter().flatten().filter_map(Value::as_tensor).map(Tensor::len).sum();
    let places: Vec<_> =
        (0..steps.len()).flat_map(|step| (0..steps[step].len()).map(move |number| (step, number))).collect();
    let runs = (ELEMENTS / elements.max(1)).clamp(8, RUNS) / places.len().max(1);
    for (step, number) in places.into_iter().filter(|place| drawer.is_free(place.1)) {
        for simple in [Simple::Zero, Simple::One, Simple::Whole] {
            let Some(length) =
                steps[step][number].as_tensor().filter(|tensor| tensor.dtype() != DType::String).map(Tensor::len)
            else {
                break;
            };
            // Ranges that cannot be made simple as a whole are halved, the largest first.
            let mut ranges = VecDeque::from_iter(std::iter::once(0..length));
            for _ in 0..runs.div_ceil(3) {
                let (Some(range), Value::Tensor(kept)) = (ranges.pop_front(), steps[step][number].clone()) else {
                    break;
                };
                let mut candidate = kept.clone();
                range.clone().for_each(|position| candidate.set(position, simplified(&kept, position, simple)));
                if candidate == kept {
                    continue;
                }
                steps[step][number] = candidate.into();
                match judge.run(&steps) {
                    Ok((_, Some(still))) if still.result == fault.result && is_finite(&still) == is_finite(&fault) => {
                        fault = still
                    }
                    _ => {
                        steps[step][number] = kept.into();
                        let middle = range.start.midpoint(range.end);
                        ranges.extend([range.start..middle, middle..range.end].into_iter().filter(|_| range.len() > 1));
                    }
                }
            }
        }
    }
    (steps, fault)
}
