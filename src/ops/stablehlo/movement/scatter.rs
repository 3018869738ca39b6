//! `stablehlo.scatter`. Updates are applied in their row-major order, and each one that falls outside is skipped.

use kernels::movement::Scatter;

use super::gather::{DimensionNumbers, FieldNames};
use crate::error::{ensure, invalid};
use crate::eval::{Context, Value};
use crate::ir::{Attributes, Block};
use crate::ops::common::elementwise::known_region;
use crate::ops::common::movement::scatter::apply;
use crate::ops::{OpDef, Prepare, Prepared, Step};
use crate::tensor::{Element, Spec};
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[OpDef::new("stablehlo.scatter", scatter)];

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
    let (inputs, indices, updates) = (&operands[..count], &operands[count], &operands[count + 1..]);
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

    let block = op.region(0)?;
    let elements = computed_elements(op, block, count)?;
    let (mut promotions, mut results) = (Vec::new(), Vec::new());
    for ((input, update), element) in inputs.iter().zip(updates).zip(&elements) {
        let declared = op.result_element(results.len())?;
        ensure!(declared == *element, "the region computes {element}, but the result has elements {declared}");
        promotions.push([promotion(op, input, element)?, promotion(op, update, element)?]);
        results.push(op.result(input.shape())?);
    }

    let known = known_region(op, block).filter(|known| known.arguments == [0, 1]).map(|known| known.function);
    let replaces = block.ops.len() == 1 && block.returned() == &block.arguments[count..];
    if known.is_some() || replaces {
        return Ok(Step::kernel(move |operands, outputs| {
            for (position, (out, [input, update])) in outputs.iter_mut().zip(&promotions).enumerate() {
                out.bytes_mut().copy_from_slice(promoted(input, &operands[position])?.bytes());
                let update = promoted(update, &operands[count + 1 + position])?;
                apply(&scatter, known.as_ref(), [&operands[count], &update], out);
            }
            Ok(())
        }));
    }
    let scalars: Vec<_> = elements.into_iter().map(|element| Spec::new([], element)).collect();
    Ok(Step::general(move |context, operands| {
        let (mut outputs, mut updates) = (Vec::new(), Vec::new());
        for (position, ([input, update], result)) in promotions.iter().zip(&results).enumerate() {
            outputs.push(promoted(input, operands[position].tensor()?)?.reinterpret(result.clone()));
            updates.push(promoted(update, operands[count + 1 + position].tensor()?)?);
        }
        let mut outcome = Ok(());
        scatter.for_each_run(operands[count].tensor()?.as_indices(), &mut |from, to| {
            if outcome.is_ok() {
                let update = |i| update_element(context, &scalars, (&updates, from + i), (&mut outputs, to + i));
                outcome = (0..scatter.run).try_for_each(update);
            }
        });
        outcome.map(|()| outputs.into_iter().map(Value::from).collect())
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
fn computed_elements(op: &Prepare, block: &Block, count: usize) -> Result<Vec<Element>> {
    let (takes, returns) = (block.arguments.len(), block.returned().len());
    ensure!(
        (takes, returns) == (2 * count, count),
        "expected a region from {} values to {count}, found one from {takes} to {returns}",
        2 * count
    );
    let scalar = |value| {
        let ty = op.type_of(value);
        let spec = ty.spec().filter(|spec| spec.rank() == 0);
        spec.ok_or_else(|| invalid!("expected a region of tensors of rank 0, found {ty}"))
    };
    let element = |position: usize| {
        let first = scalar(block.arguments[position])?;
        for other in [scalar(block.arguments[count + position])?, scalar(block.returned()[position])?] {
            ensure!(other.dtype() == first.dtype(), "the region has both {first} and {other} for input {position}");
        }
        Ok(first.element().clone())
    };
    (0..count).map(element).collect()
}

/// The conversion of an operand to the type of the region, which is of the same kind and no narrower.
fn promotion(op: &Prepare, operand: &Spec, to: &Element) -> Result<Option<Prepared>> {
    let from = operand.element();
    if from == to {
        return Ok(None);
    }
    let kind = |Element { dtype, quant }: &Element| {
        (dtype.is_integer(), dtype.is_float(), dtype.is_complex(), quant.is_some())
    };
    ensure!(
        kind(from) == kind(to) && from.dtype.bits() <= to.dtype.bits(),
        "{from} cannot be promoted to the region's {to}"
    );
    let name = if to.quant.is_some() { "stablehlo.uniform_quantize" } else { "stablehlo.convert" };
    op.nested(name, &[operand.into()], std::slice::from_ref(to), Attributes::default()).map(Some)
}

fn promoted(promotion: &Option<Prepared>, operand: &Tensor) -> Result<Tensor> {
    promotion.as_ref().map_or_else(|| Ok(operand.clone()), |promotion| promotion.apply_one(&[operand]))
}

/// Runs the region on the elements at one position of the outputs and one of the updates.
fn update_element(
    context: &mut Context,
    scalars: &[Spec],
    (updates, from): (&[Tensor], usize),
    (outputs, to): (&mut [Tensor], usize),
) -> Result<()> {
    let items = outputs.iter().map(|output| output.item(to)).chain(updates.iter().map(|update| update.item(from)));
    let mut arguments = Vec::with_capacity(2 * scalars.len());
    for (item, spec) in items.zip(scalars.iter().cycle()) {
        let mut argument = context.tensor(spec)?;
        argument.bytes_mut().copy_from_slice(item);
        arguments.push(argument.into());
    }
    let results = context.region(0, &arguments)?;
    for ((output, result), spec) in outputs.iter_mut().zip(&results).zip(scalars) {
        let (item, width) = (result.tensor()?.bytes(), spec.byte_len());
        ensure!(item.len() == width, "the region gave {result} where {spec} is declared");
        output.bytes_mut()[to * width..][..width].copy_from_slice(item);
    }
    context.recycle(arguments.into_iter().chain(results));
    Ok(())
}
