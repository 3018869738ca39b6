//! `reduce` and `reduce_window`. Each result is `body(accumulator, element)` from the initial value, in row-major order.

use std::sync::Arc;

use kernels::elementwise::Direction;
use kernels::reduction::{Nan, Order, Slide, SlidingFold, Window};
use kernels::strided::ravel;

use super::folding::{Extent, Folding, Operation};
use super::initial_value::with_leeway;
use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Bridge, FoldRows, Inputs, Numerics, OpDef, Prepare, PrepareFn, Step, Trace, check_axes};
use crate::ops::common::reduction::explain::{slides_across, terms, trace_fold, trace_terms};
use crate::ops::common::window::{WindowLists, fold_windows, output_shape, padding_attribute, padding_pairs};
use crate::ops::domains;
use crate::ops::stablehlo::body::{Keys, ScalarBody, Term, common_shape, order_of, put_all, tensors};
use crate::ops::stablehlo::rules::NARROW_SUMS;
use crate::ops::tfl::stablehlo_builtins;
use crate::tensor::{Element, Few, Spec, check_memory};
use crate::{Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.reduce", |op| with_leeway(op, reduce))
        .rules(&[&NARROW_SUMS])
        .reads(&["dimensions"])
        .numerics(Numerics::Summed)
        .domain(domains::keeps_sign),
    OpDef::new("stablehlo.reduce_window", |op| with_leeway(op, reduce_window))
        .rules(&[&NARROW_SUMS])
        .reads(&["base_dilations", "padding", "window_dilations", "window_dimensions", "window_strides"])
        .numerics(Numerics::Summed)
        .domain(domains::keeps_sign),
    OpDef::new("custom_call.stablehlo.dynamic_reduce_window", dynamic_reduce_window)
        .rules(&[&NARROW_SUMS])
        .reads(&["called_computations"]),
];

/// The inputs and initial values of a reduction, with its body.
struct Reducer {
    inputs: Vec<Spec>,
    body: ScalarBody,
    /// The types of the accumulators.
    elements: Vec<Element>,
}

impl Reducer {
    fn new(operands: &[Spec], body: ScalarBody) -> Result<Reducer> {
        ensure!(
            operands.len().is_multiple_of(2),
            "expected an initial value for each input, found {} operands",
            operands.len()
        );
        let (inputs, starts) = operands.split_at(operands.len() / 2);
        common_shape(inputs)?;
        for (input, start) in inputs.iter().zip(starts) {
            ensure!(start.rank() == 0, "expected a scalar as the initial value, found {start}");
            ensure!(
                start.element() == input.element(),
                "the initial value {start} has other elements than the input {input}"
            );
        }
        Ok(Reducer { inputs: inputs.to_vec(), elements: body.expect_reducer(inputs)?, body })
    }

    fn shape(&self) -> &[usize] {
        self.inputs[0].shape()
    }

    /// If the body has wider types than the operands: the step that converts them, and then is `own`.
    fn promoted(&self, op: &mut Prepare, own: PrepareFn) -> Option<Result<Step>> {
        if self.inputs.iter().map(Spec::element).eq(&self.elements) {
            return None;
        }
        let targets = self.elements.iter().chain(&self.elements).enumerate();
        let bridge =
            targets.fold(Bridge::of(op), |bridge, (position, element)| bridge.operand(position, element.clone()));
        Some(bridge.prepare(op, own))
    }

    fn declare(&self, op: &mut Prepare, shape: &[usize]) -> Result<Vec<Spec>> {
        self.elements.iter().map(|element| op.result_with(shape, element)).collect()
    }

    /// The orders of the values and the indices, if the body is that of `argmax` or `argmin`.
    fn arg_extreme(&self) -> Option<[Order; 2]> {
        let [values, indices] = self.elements.as_slice() else { return None };
        let direction =
            [Direction::Gt, Direction::Lt].into_iter().find(|&each| self.body.terms == Term::arg_extreme(each))?;
        let indices = order_of(indices, false, Nan::Last).filter(|order| order.kind.is_integer())?;
        Some([order_of(values, direction == Direction::Gt, Nan::First)?, indices])
    }

    /// The operation of each input, if the body combines each by a known one and on its own.
    fn operations(&self, op: &Prepare, extent: &Extent) -> Option<Vec<Operation>> {
        let count = self.inputs.len();
        let operation = |(position, input)| {
            let term: &Term = self.body.terms.get(position)?;
            Operation::new(op, term.combiner_of(position, count + position)?, input, extent)
        };
        self.inputs.iter().enumerate().map(operation).collect()
    }

    fn step(self, op: &mut Prepare, extent: &Extent, results: Vec<Spec>) -> Result<Step> {
        let operations = self.operations(op, extent);
        op.explain(|| explainer(extent.slides.clone(), results.clone(), operations.clone()));
        let (step, by_rows) = match operations {
            Some(operations) => self.known(operations, extent)?,
            None => (self.general(&extent.slides, results), None),
        };
        Ok(match &extent.axes {
            Some(axes) => step.reducing(axes, by_rows),
            None => step,
        })
    }

    /// The step for a body that has [`Reducer::operations`], and the same for some of its results if it has such a form.
    fn known(&self, operations: Vec<Operation>, extent: &Extent) -> Result<(Step, Option<Arc<FoldRows>>)> {
        let foldings = operations.into_iter().zip(&self.inputs);
        let foldings = foldings.map(|(operation, input)| Folding::new(operation, input, extent));
        let foldings = foldings.collect::<Result<Arc<[_]>>>()?;
        let by_rows = matches!(&*foldings, [only] if only.is_by_rows()).then(|| {
            let foldings = foldings.clone();
            Arc::new(move |operands: [&[u8]; 2], out: &mut [u8]| foldings[0].apply(operands, out)) as Arc<FoldRows>
        });
        let step = Step::kernel(move |inputs, outputs| {
            for (position, (folding, out)) in foldings.iter().zip(outputs).enumerate() {
                folding
                    .apply([inputs[position].bytes(), inputs[foldings.len() + position].bytes()], out.bytes_mut())?;
            }
            Ok(())
        });
        Ok((step, by_rows))
    }

    /// The step for a body that has no [`Reducer::operations`].
    fn general(self, slides: &[Slide], results: Vec<Spec>) -> Step {
        let window = Window::new(slides);
        if let Some(orders) = self.arg_extreme() {
            let key_specs = [Keys::spec(&self.inputs[0]), Keys::spec(&self.body.results[0])];
            return Step::kernel(move |inputs, outputs| {
                let operands = [0, 1, 2, 3].map(|position| &inputs[position]);
                let keys =
                    |position: usize| Keys::new(orders[position % 2], operands[position], &key_specs[position / 2]);
                let keys = [keys(0)?, keys(1)?, keys(2)?, keys(3)?];
                arg_extreme(&window, orders[0], keys.each_ref().map(Keys::as_slice), operands, outputs);
                Ok(())
            });
        }
        Step::general(move |context, operands| {
            let mut outputs = results.iter().map(|spec| context.tensor(spec)).collect::<Result<Few<_>>>()?;
            for pixel in 0..results[0].len() {
                context.with_spare_values(|context, accumulators| {
                    self.run(context, &window, pixel, operands, accumulators)?;
                    put_all(accumulators, &mut outputs, pixel)
                })?;
            }
            Ok(outputs.into_iter().map(Value::from))
        })
    }

    fn run(
        &self,
        context: &mut Context,
        window: &Window,
        pixel: usize,
        operands: &[Value],
        accumulators: &mut Vec<Value>,
    ) -> Result<()> {
        let count = self.inputs.len();
        let inputs = tensors(&operands[..count])?;
        let starts = &operands[count..2 * count];
        accumulators.extend_from_slice(starts);
        window.try_taps(pixel, |tap| {
            match tap {
                Some(at) => self.body.pass(context, inputs.iter().map(|input| input.item(at)), accumulators)?,
                None => accumulators.extend_from_slice(starts),
            }
            self.body.run(context, accumulators)
        })
    }
}

/// Shows the terms of each input in turn, and with `operations` the accumulator after each.
fn explainer(
    slides: Vec<Slide>,
    results: Vec<Spec>,
    operations: Option<Vec<Operation>>,
) -> impl Fn(&Inputs, &[usize], &mut Trace) -> Result<()> {
    move |inputs, index, trace| {
        for (position, result) in results.iter().enumerate() {
            let dtype = result.dtype();
            if results.len() > 1 {
                trace.note(format_args!("input {position}"), inputs[position].spec());
            }
            let start = inputs[results.len() + position].get(0);
            let terms = terms(&slides, ravel(result.shape(), index), &inputs[position], start);
            let Some(operations) = &operations else {
                trace.note("initial value", start.show(dtype));
                trace_terms(&terms, dtype, trace);
                continue;
            };
            let operation @ Operation { combiner, accumulator } = operations[position];
            let total = trace_fold(&operation.fold()?, combiner, accumulator, start, &terms, trace);
            if accumulator != dtype {
                trace.note(
                    format_args!("rounded from {accumulator} to {dtype}"),
                    Tensor::scalar(dtype, total).get(0).show(dtype),
                );
            }
        }
        if operations.is_none() {
            trace.note("each step", "the op's region, on the accumulator and the next term");
        }
        Ok(())
    }
}

/// [`Term::arg_extreme`] on sort keys. The operands are the values, the indices, and the initial value of each.
fn arg_extreme(window: &Window, order: Order, keys: [&[u64]; 4], operands: [&Tensor; 4], outputs: &mut [Tensor]) {
    let key = |side: usize, tap: Option<usize>| tap.map_or(keys[side + 2][0], |at| keys[side][at]);
    for pixel in 0..outputs[0].len() {
        let [mut value, mut index] = [None, None];
        window.for_each_tap(pixel, |tap| {
            let current = key(0, value);
            let next = key(0, tap);
            if current >= next && !order.is_nan(current) {
                value = tap;
                if current > next || key(1, index) >= key(1, tap) {
                    index = tap;
                }
            }
        });
        for (side, tap) in [value, index].into_iter().enumerate() {
            outputs[side].put(pixel, tap.map_or(operands[side + 2].bytes(), |at| operands[side].item(at)));
        }
    }
}

fn reduce(op: &mut Prepare) -> Result<Step> {
    let reducer = Reducer::new(&op.all_operands()?, ScalarBody::region(op, 0)?)?;
    if let Some(step) = reducer.promoted(op, reduce) {
        return step;
    }
    let (shape, axes): (_, Vec<usize>) = (reducer.shape().to_vec(), op.attr("dimensions")?);
    check_axes("`dimensions`", &axes, shape.len())?;
    let kept: Vec<usize> = (0..shape.len()).filter(|axis| !axes.contains(axis)).map(|axis| shape[axis]).collect();
    let results = reducer.declare(op, &kept)?;
    let extent = Extent { slides: slides_across(&shape, &axes), axes: Some(axes) };
    reducer.step(op, &extent, results)
}

fn reduce_window(op: &mut Prepare) -> Result<Step> {
    let reducer = Reducer::new(&op.all_operands()?, ScalarBody::region(op, 0)?)?;
    let window = WindowLists {
        strides: op.attr_or("window_strides", Vec::new())?,
        base_dilations: op.attr_or("base_dilations", Vec::new())?,
        dilations: op.attr_or("window_dilations", Vec::new())?,
        padding: padding_attribute(op)?,
        ..WindowLists::default()
    };
    let slides = window.positive_slides(reducer.shape(), &op.attr::<Vec<i64>>("window_dimensions")?)?;
    reducer.promoted(op, reduce_window).unwrap_or_else(|| over_windows(op, reducer, &slides))
}

/// `reduce_window` with its five attributes as the last operands.
fn dynamic_reduce_window(op: &mut Prepare) -> Result<Step> {
    let operands = op.all_operands()?;
    let first = operands.len().checked_sub(5).ok_or_else(|| invalid!("expected five operands for the window"))?;
    let reducer = Reducer::new(&operands[..first], ScalarBody::called(op)?)?;
    let window = WindowLists {
        strides: op.int_values(first + 1)?,
        base_dilations: op.int_values(first + 2)?,
        dilations: op.int_values(first + 3)?,
        padding: padding_pairs(&op.value(first + 4)?)?,
        ..WindowLists::default()
    };
    let slides = window.positive_slides(reducer.shape(), &op.int_values(first)?)?;
    reducer.promoted(op, dynamic_reduce_window).unwrap_or_else(|| over_windows(op, reducer, &slides))
}

fn over_windows(op: &mut Prepare, reducer: Reducer, slides: &[Slide]) -> Result<Step> {
    let results = reducer.declare(op, &output_shape(slides))?;
    // Padding costs no memory, so nothing else bounds the work.
    check_memory(Window::new(slides).taps().saturating_mul(results[0].dtype().width()), "one window")?;
    if SlidingFold::is_quadratic(slides) {
        op.report_untuned("each long window summed anew");
    }
    if let Some(fold) = stablehlo_builtins::window_body(op, &reducer.inputs)? {
        return fold_windows(slides, fold, results[0].dtype());
    }
    reducer.step(op, &Extent { slides: slides.to_vec(), axes: None }, results)
}
