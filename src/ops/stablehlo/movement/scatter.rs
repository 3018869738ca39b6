//! `stablehlo.scatter`. Updates are applied in their row-major order, and each one that falls outside is skipped.

use kernels::movement::Scatter;
use kernels::scratch::Scratch;

use super::gather::{DimensionNumbers, FieldNames};
use crate::error::{ensure, invalid};
use crate::eval::op::{Conversion, OpDef, Prepare, Record, Step};
use crate::eval::{Context, Leeway, Value};
use crate::ops::common::movement::scatter::{Updates, apply};
use crate::ops::domains;
use crate::ops::stablehlo::body::{ScalarBody, Term, put_all};
use crate::ops::tfl::stablehlo_builtins;
use crate::tensor::{Element, Few, Spare, Spec};
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[OpDef::new("stablehlo.scatter", scatter)
    .records(&[DIMENSION_NUMBERS])
    .harmless(&["indices_are_sorted", "unique_indices"])
    .domain(domains::scatter_starts)];

const DIMENSION_NUMBERS: Record = Record {
    name: "scatter_dimension_numbers",
    fields: &[
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
        "index_vector_dim",
    ],
};

const FIELDS: FieldNames = [
    "update_window_dims",
    "inserted_window_dims",
    "input_batching_dims",
    "scatter_indices_batching_dims",
    "scatter_dims_to_operand_dims",
];

fn scatter(op: &mut Prepare) -> Result<Step> {
    let operands = op.all_operands()?;
    let count = operands.len() / 2;
    let is_paired = count > 0 && operands.len() % 2 == 1;
    ensure!(is_paired, "expected inputs, indices and as many updates as inputs, found {} operands", operands.len());
    let inputs = &operands[..count];
    let indices = &operands[count];
    let updates = &operands[count + 1..];
    for (input, update) in inputs.iter().zip(updates) {
        ensure!(input.shape() == inputs[0].shape(), "expected inputs of one shape, found {} and {input}", inputs[0]);
        ensure!(
            update.shape() == updates[0].shape(),
            "expected updates of one shape, found {} and {update}",
            updates[0]
        );
        ensure!(update.dtype() == input.dtype(), "the elements of {update} are not those of its input {input}");
    }
    let scatter = place(op, &inputs[0], indices, &updates[0])?;

    let body = ScalarBody::region(op, 0)?;
    let elements = computed_elements(&body, count)?;
    let mut promotions = Vec::new();
    let mut results = Vec::new();
    for ((input, update), element) in inputs.iter().zip(updates).zip(&elements) {
        results.push(op.result_with(input.shape(), element)?);
        promotions.push([Conversion::promotion(op, input, element)?, Conversion::promotion(op, update, element)?]);
    }

    let known = stablehlo_builtins::scatter_body(op, &results)?.or_else(|| body.binary());
    let replaces = body.terms.iter().cloned().eq((count..2 * count).map(Term::Argument));
    let commutes = matches!(&*body.terms, [term] if term.combiner().is_some());
    let is_reversed = op.options().leeway == Leeway::ReversedOrder && !commutes;
    if (known.is_some() || replaces) && !is_reversed {
        if let [[Conversion(None), Conversion(None)]] = promotions[..] {
            let index_type = indices.dtype();
            let width = results[0].dtype().width();
            return Ok(Step::update(0, move |operands, out| {
                let updates =
                    Updates { indices: index_type.indices(operands.bytes(1)), elements: operands.bytes(2), width };
                apply(&scatter, known.as_ref(), updates, out);
            }));
        }
        return Ok(Step::kernel(move |operands, outputs| {
            for (position, (out, [input, update])) in outputs.iter_mut().zip(&promotions).enumerate() {
                out.bytes_mut().copy_from_slice(input.apply(&operands[position])?.bytes());
                let update = update.apply(&operands[count + 1 + position])?;
                apply(&scatter, known.as_ref(), Updates::of(&operands[count], &update), out.bytes_mut());
            }
            Ok(())
        }));
    }

    Ok(Step::general(move |context, operands| {
        let mut outputs = Few::new();
        let mut updates = Few::new();
        for (position, ([input, update], result)) in promotions.iter().zip(&results).enumerate() {
            let mut output = context.tensor(result)?;
            output.bytes_mut().copy_from_slice(input.apply(operands[position].tensor()?)?.bytes());
            outputs.push(output);
            updates.push(update.apply(operands[count + 1 + position].tensor()?)?);
        }
        let runs = &mut *Scratch::new(updates[0].len() / scatter.run.max(1));
        let mut placed = 0;
        scatter.for_each_run(operands[count].tensor()?.as_indices(), &mut |from, to| {
            runs[placed] = [from, to];
            placed += 1;
        });
        let runs = &mut runs[..placed];
        if is_reversed {
            runs.reverse();
        }
        for &mut [from, to] in runs {
            for i in 0..scatter.run {
                update_element(context, &body, (&updates, from + i), (&mut outputs, to + i))?;
            }
        }
        Ok(outputs.into_iter().map(Value::from))
    }))
}

/// Checks the dimension numbers and the shape of the updates.
fn place(op: &Prepare, input: &Spec, indices: &Spec, updates: &Spec) -> Result<Scatter> {
    let numbers = DimensionNumbers::read(op.attr("scatter_dimension_numbers")?, FIELDS, input, indices)?;
    let mut window_sizes = Vec::new();
    for (&own, axis) in numbers.window.iter().zip(numbers.window_axes()) {
        let size =
            *updates.shape().get(own).ok_or_else(|| invalid!("the updates {updates} have no dimension {own}"))?;
        ensure!(size <= input.shape()[axis], "a window of size {size} does not fit in dimension {axis} of {input}");
        window_sizes.push(size);
    }
    let indexing = numbers.indexing(input, indices, &window_sizes);
    ensure!(updates.shape() == indexing.shape(), "expected updates of shape {:?}, found {updates}", indexing.shape());
    Ok(Scatter::new(&indexing))
}

/// The element types of `update_computation`, which takes each twice and returns it once.
fn computed_elements(body: &ScalarBody, count: usize) -> Result<Vec<Element>> {
    let takes = body.arguments.len();
    let returns = body.results.len();
    ensure!(
        (takes, returns) == (2 * count, count),
        "expected a region from {} values to {count}, found one from {takes} to {returns}",
        2 * count
    );
    let element = |position: usize| {
        let first = &body.arguments[position];
        for other in [&body.arguments[count + position], &body.results[position]] {
            ensure!(other.dtype() == first.dtype(), "the region has both {first} and {other} for input {position}");
        }
        Ok(first.element().clone())
    };
    (0..count).map(element).collect()
}

/// Runs the region on the elements at one position of the outputs and one of the updates.
fn update_element(
    context: &mut Context,
    body: &ScalarBody,
    (updates, from): (&[Spare], usize),
    (outputs, to): (&mut [Tensor], usize),
) -> Result<()> {
    context.with_spare_values(|context, values| {
        body.pass(context, outputs.iter().map(|output| output.item(to)), values)?;
        body.pass(context, updates.iter().map(|update| update.item(from)), values)?;
        body.run(context, values)?;
        put_all(values, outputs, to)
    })
}
