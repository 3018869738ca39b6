//! Einstein summation of one or two operands.

use kernels::reduction::{Along, Combiner, Tie};

use super::arrange::Reader;
use super::dot::{Dot, Loop};
use super::{Contraction, contract_in};
use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{Prepare, Step};
use crate::ops::common::narrowing::Narrowing;
use crate::ops::common::reduction::axes::dialect_fold;
use crate::tensor::Spec;
use crate::{DType, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    /// An axis that `...` stands for, counted back from its last one.
    Elided(isize),
    Letter(char),
}

/// The labels of a subscript whose `...` stands for `elided` axes.
fn labels(subscript: &str, elided: usize) -> Result<Vec<Label>> {
    let letters = |text: &str| -> Result<Vec<Label>> {
        ensure!(text.chars().all(char::is_alphanumeric), "expected letters and one `...`, found {subscript:?}");
        Ok(text.chars().map(Label::Letter).collect())
    };
    let Some((before, after)) = subscript.split_once("...") else { return letters(subscript) };
    Ok([letters(before)?, (-(elided as isize)..0).map(Label::Elided).collect(), letters(after)?].concat())
}

/// The loops of an equation. Sums run over their labels in order of appearance.
fn loops(op: &Prepare, equation: &str, operands: &[Spec]) -> Result<Dot> {
    let equation: String = equation.split_whitespace().collect();
    let (inputs, output) =
        equation.split_once("->").map_or((&*equation, None), |(inputs, output)| (inputs, Some(output)));
    let subscripts: Vec<&str> = inputs.split(',').collect();
    ensure!(subscripts.len() == operands.len(), "the equation {equation:?} is not one of {} operands", operands.len());
    // Each label with its loop, and how often it occurs.
    let mut found: Vec<(Label, Loop, usize)> = Vec::new();
    for (side, (subscript, operand)) in subscripts.into_iter().zip(operands).enumerate() {
        let own = labels(subscript, operand.rank().saturating_sub(labels(subscript, 0)?.len()))?;
        ensure!(own.len() == operand.rank(), "the subscript {subscript:?} does not fit {operand}");
        for ((label, &size), stride) in own.into_iter().zip(operand.shape()).zip(op.strides(side)) {
            let position = found.iter().position(|known| known.0 == label).unwrap_or_else(|| {
                found.push((label, Loop { size, strides: [0, 0] }, 0));
                found.len() - 1
            });
            let (_, each, count) = &mut found[position];
            let broadcasts = matches!(label, Label::Elided(_)) && (size == 1 || each.size == 1);
            ensure!(size == each.size || broadcasts, "sizes {} and {size} share a label in {equation:?}", each.size);
            if size != 1 {
                each.size = size;
                each.strides[side] += stride;
            }
            *count += 1;
        }
    }
    let is_elided = |label: Label| matches!(label, Label::Elided(_));
    let elided = found.iter().filter(|known| is_elided(known.0)).count();
    let output = match output {
        Some(output) => {
            ensure!(elided == 0 || output.contains("..."), "the result of {equation:?} lacks `...`");
            labels(output, elided)?
        }
        None => {
            let mut lone: Vec<Label> =
                found.iter().filter(|known| known.2 == 1 || is_elided(known.0)).map(|known| known.0).collect();
            lone.sort_unstable();
            lone
        }
    };
    let mut kept = Vec::new();
    for (position, label) in output.iter().enumerate() {
        if output[..position].contains(label) {
            return Err(unsupported!("the result of {equation:?} repeats a label"));
        }
        let known = found.iter().find(|known| known.0 == *label);
        kept.push(known.ok_or_else(|| invalid!("the result of {equation:?} has a label that no operand has"))?.1);
    }
    let summed = found.iter().filter(|known| !output.contains(&known.0)).map(|known| known.1).collect();
    Ok(Dot { kept, summed, starts: [op.start(0), op.start(1)] })
}

/// Sums in the result's type.
pub(in crate::ops) fn einsum(op: &mut Prepare, equation: &str) -> Result<Step> {
    einsum_in(op, equation, op.result_element(0)?.dtype)
}

/// Sums in `sum`, and then rounds to the result's type.
pub(in crate::ops) fn einsum_in(op: &mut Prepare, equation: &str, sum: DType) -> Result<Step> {
    let operands = op.all_operands()?;
    ensure!(matches!(operands.len(), 1 | 2), "expected one or two operands, found {}", operands.len());
    let dot = loops(op, equation, &operands)?;
    let [operand] = operands.as_slice() else { return contract_in(op, dot, [0, 1], sum) };

    let result = op.result(dot.shape())?.dtype();
    let only_moves = dot.summed.is_empty();
    let sum = if only_moves { result } else { sum };
    let axes: Vec<_> = dot.kept.iter().chain(&dot.summed).map(|each| (each.size, each.strides[0])).collect();
    let reader = Reader::new(op, [operand.dtype(), sum], dot.starts[0], &axes)?;
    let fold = dialect_fold(op, Combiner::Add, Tie::Last, sum)?;
    let narrowing = Narrowing::new(sum, result)?;
    Ok(Step::kernel(move |inputs, outputs| {
        reader.read(inputs[0].bytes(), |terms| {
            narrowing.write(outputs[0].bytes_mut(), |out| {
                if only_moves {
                    out.copy_from_slice(terms);
                } else {
                    out.fill(0);
                    fold.apply(Along::Rows, terms, out);
                }
                Ok(())
            })
        })
    }))
}
