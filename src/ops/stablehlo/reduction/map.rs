//! `map` and `chlo.scan`, which run their body for each element or slice in turn.

use std::ops::Range;

use kernels::reduction::Lines;
use kernels::reused::Reused;

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{OpDef, Prepare, Step, Target};
use crate::ir::{Part, Type};
use crate::ops::stablehlo::body::{ScalarBody, common_shape, tensors};
use crate::tensor::{Element, Spec};
use crate::{Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.map", map).reads(&["dimensions"]),
    OpDef::new("chlo.scan", scan)
        .reads(&["dimension", "is_reverse", "scan_dim_size"])
        .harmless(&["is_associative", "operandSegmentSizes"]),
];

fn map(op: &mut Prepare) -> Result<Step> {
    let inputs = op.all_operands()?;
    let (shape, dimensions): (_, Vec<usize>) = (common_shape(&inputs)?, op.attr("dimensions")?);
    ensure!(
        dimensions.iter().copied().eq(0..shape.len()),
        "expected every axis in order as `dimensions`, found {dimensions:?}"
    );
    let body = ScalarBody::region(op, 0)?;
    let result = op.result(shape)?;
    let elements: Vec<Element> = inputs.iter().map(|input| input.element().clone()).collect();
    body.expect(&elements, std::slice::from_ref(result.element()))?;
    Ok(Step::general(move |context, operands| {
        let inputs = tensors(operands)?;
        let mut out = context.tensor(&result)?;
        for (position, item) in out.bytes_mut().chunks_exact_mut(result.dtype().width()).enumerate() {
            body.apply(context, inputs.iter().map(|input| input.item(position)), item)?;
        }
        Ok([out.into()])
    }))
}

/// The byte ranges of slice `step` along `axis` of a tensor, each with its range in the slice itself.
fn runs(spec: &Spec, axis: usize, step: usize) -> impl Iterator<Item = [Range<usize>; 2]> + use<> {
    let Lines { outer, length, inner } = Lines::new(spec.shape(), axis);
    let run = inner * spec.dtype().width();
    (0..if run == 0 { 0 } else { outer })
        .map(move |at| [at * length + step, at].map(|start| start * run..(start + 1) * run))
}

fn scan(op: &mut Prepare) -> Result<Step> {
    let (operands, block, axis): (_, _, usize) = (op.all_operands()?, op.region(0)?, op.attr("dimension")?);
    ensure!(
        block.arguments.len() == operands.len(),
        "expected the body to take {} values, found {}",
        operands.len(),
        block.arguments.len()
    );
    let arguments: Vec<_> = block.arguments.iter().map(|&argument| op.type_of(argument)).collect();
    // An input loses an axis on its way into the body, and a carry does not.
    let inputs = operands.iter().zip(&arguments).take_while(|(operand, ty)| !ty.admits(operand.shape())).count();
    let mut length: Option<usize> = op.attr_opt("scan_dim_size")?;
    let mut slices = Vec::new();
    for (position, (operand, ty)) in operands.iter().zip(&arguments).enumerate() {
        let mut shape = operand.shape().to_vec();
        if position < inputs {
            ensure!(axis < shape.len(), "dimension {axis} is out of range for {operand}");
            let size = shape.remove(axis);
            ensure!(*length.get_or_insert(size) == size, "the inputs differ in size along dimension {axis}");
            slices.push(operand.with_shape(&*shape));
        }
        let fits = ty.admits(&shape) && ty.element().as_ref() == Some(operand.element());
        ensure!(fits, "the body takes {ty} for operand {position}, {operand}");
    }
    let returned = block.returned();
    let outputs = returned.len().checked_sub(operands.len() - inputs).filter(|_| returned.len() == op.result_count());
    let outputs = outputs.ok_or_else(|| invalid!("expected the body to return a value for each output and carry"))?;
    let declared_length = || op.result_spec(0).ok()?.shape().get(axis).copied().filter(|_| outputs > 0);
    let length = length.or_else(declared_length).ok_or_else(|| invalid!("nothing gives the length of the scan"))?;
    let types: Vec<_> = returned[..outputs].iter().map(|&value| op.type_of(value)).collect();
    let is_reverse = op.attr_or("is_reverse", false)?;
    let scan = Scan { axis, length, is_reverse, slices, outputs: types };
    Ok(Step::general(move |context, operands| {
        context.collect_values(|context, values| scan.run(context, operands, values))
    }))
}

struct Scan {
    axis: usize,
    length: usize,
    is_reverse: bool,
    /// The type of each input in the body.
    slices: Vec<Spec>,
    /// The same for each output.
    outputs: Vec<Type>,
}

impl Scan {
    /// Leaves the results in `values`, where the body's arguments and results go round meanwhile.
    fn run(&self, context: &mut Context, operands: &[Value], values: &mut Vec<Value>) -> Result<()> {
        let (inputs, carries) = operands.split_at(self.slices.len());
        values.extend_from_slice(carries);
        // The shape of an output may be known only once the body has run.
        let mut stacks: Reused<Option<(Spec, Tensor)>> = Reused::filled(None, self.outputs.len());
        for count in 0..self.length {
            context.check_iterations(count as u64)?;
            let step = if self.is_reverse { self.length - 1 - count } else { count };
            for (position, (input, spec)) in inputs.iter().zip(&self.slices).enumerate() {
                let input = input.tensor()?;
                let mut slice = context.tensor(spec)?;
                for [from, to] in runs(input.spec(), self.axis, step) {
                    slice.bytes_mut()[to].copy_from_slice(&input.bytes()[from]);
                }
                values.insert(position, slice.into());
            }
            context.enter(Part::Body(Some(count as u64)));
            context.run(&Target::Region(0), values)?;
            for (stack, slice) in stacks.iter_mut().zip(&*values) {
                let slice = slice.tensor()?;
                let (spec, stack) = match stack {
                    Some(begun) => begun,
                    None => stack.insert((slice.spec().clone(), self.stack_of(context, slice.spec())?)),
                };
                ensure!(spec == slice.spec(), "the body returned {spec} and then {}", slice.spec());
                for [to, from] in runs(stack.spec(), self.axis, step) {
                    stack.bytes_mut()[to].copy_from_slice(&slice.bytes()[from]);
                }
            }
            context.recycle(values.drain(..self.outputs.len()));
        }
        for (position, (stack, ty)) in stacks.into_iter().zip(&self.outputs).enumerate() {
            let stack = match stack {
                Some((_, stack)) => stack,
                None => {
                    let slice = ty.spec().ok_or_else(|| invalid!("an empty scan needs a static type, found {ty}"))?;
                    self.stack_of(context, &slice)?
                }
            };
            values.insert(position, stack.into());
        }
        Ok(())
    }

    fn stack_of(&self, context: &mut Context, slice: &Spec) -> Result<Tensor> {
        let axis = self.axis;
        ensure!(axis <= slice.rank(), "dimension {axis} is out of range for an output of {slice}");
        let (before, after) = slice.shape().split_at(axis);
        let shape: Reused<usize> = before.iter().chain([&self.length]).chain(after).copied().collect();
        let spec = context.spec(&shape, slice.element())?;
        context.zeros(&spec)
    }
}
