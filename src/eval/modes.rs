//! Float and simulated execution: an op's own `prepare`, between conversions of its operands and results.

use std::sync::Arc;

use super::{Mode, Value};
use crate::error::{ensure, unsupported};
use crate::ir::{Attributes, Op, Type};
use crate::ops::{self, Inputs, Operand, Prepare, PrepareFn, Prepared, Role, Scope, Step};
use crate::tensor::{Element, Granularity, Spec};
use crate::{Quantization, Result};

/// Whose rounding turns floats into stored integers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantizer {
    Tfl,
    Stablehlo,
}

impl Quantizer {
    pub fn of(op: &Op) -> Quantizer {
        if op.name.starts_with("tfl.") { Quantizer::Tfl } else { Quantizer::Stablehlo }
    }

    /// The quantize or dequantize that takes `from` to `to`; none if they are the same.
    pub fn conversion(self, op: &Prepare, from: &Spec, to: &Element) -> Result<Option<Prepared>> {
        let name = match (self, to.quant.is_some()) {
            _ if from.element() == to => return Ok(None),
            (Quantizer::Tfl, true) => "tfl.quantize",
            (Quantizer::Stablehlo, true) => "stablehlo.uniform_quantize",
            (_, false) => "stablehlo.uniform_dequantize",
        };
        op.nested(name, &[from.into()], std::slice::from_ref(to), Attributes::default()).map(Some)
    }
}

/// Prepares an op by itself, for operands that are at hand.
pub(crate) fn prepare_on(scope: Scope, op: &Op, operands: &[Value]) -> Result<Prepared> {
    let known = operands.iter().map(|value| {
        value.as_tensor().map_or_else(|| Operand::current(value), |tensor| Operand::Constant(tensor.clone()))
    });
    let mut prepare_op = Prepare::new(scope, ops::lookup(scope, &op.name)?, op, known.collect(), Vec::new());
    prepare_op.declared = op.results.iter().map(|&result| prepare_op.type_of(result)).collect();
    prepare(&mut prepare_op)
}

/// Prepares an op for the mode of its plan.
pub(super) fn prepare(op: &mut Prepare) -> Result<Prepared> {
    if !op.def.general {
        op.require_known_operands()?;
    }
    if op.def.name.starts_with("stablehlo.") {
        check_zero_points(op)?;
    }
    let step = step_in_mode(op)?;
    op.finish(step)
}

/// StableHLO, unlike tfl, requires that zero can be stored.
fn check_zero_points(op: &Prepare) -> Result<()> {
    let values = op.ir().operands.iter().chain(&op.ir().results);
    for quant in values.filter_map(|&value| op.function().value(value).ty.element()?.quant) {
        let storable = quant.zero_points.iter().all(|zero| (quant.min..=quant.max).contains(zero));
        ensure!(storable, "a zero point of {quant:#} is outside its storage range");
    }
    Ok(())
}

fn step_in_mode(op: &mut Prepare) -> Result<Step> {
    let (own, mode) = (op.def.prepare, op.mode());
    if mode == Mode::Written || op.def.general {
        return own(op);
    }
    let written = |values: &[crate::ir::ValueId]| -> Vec<Type> {
        values.iter().map(|&value| op.function().value(value).ty.clone()).collect()
    };
    let (operands, results) = (written(&op.ir().operands), written(&op.ir().results));
    match op.def.role {
        Role::FakeQuant if mode == Mode::Float => pass_through(op),
        _ if !operands.iter().chain(&results).any(Type::is_quantized) => own(op),
        Role::Constant | Role::Storage => {
            let elements = operands.iter().map(Type::element).collect();
            bridge(op, own, op.operands.clone(), elements, results)
        }
        Role::Quantize => via_float(op, pass_through),
        // The types of a region's arguments stay as written, and its own ops are simulated.
        _ if !op.ir().regions.is_empty() => own(op),
        _ => via_float(op, own),
    }
}

fn pass_through(op: &mut Prepare) -> Result<Step> {
    let operand = op.operand(0)?;
    let element = op.result_element(0)?;
    if element != *operand.element() {
        op.result(operand.shape())?;
        return Ok(op.nested("stablehlo.convert", &[(&operand).into()], &[element], Attributes::default())?.step);
    }
    op.result_like(&operand)?;
    Ok(Step::forward([0]))
}

/// Dequantizes the quantized operands, prepares `inner` on floats, and quantizes the quantized results.
pub(crate) fn via_float(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    let mut operands = op.operands.clone();
    if let Some((position, spec)) = quantized_bias(op) {
        operands[position] = operands[position].retyped(spec);
    }
    let elements = operands.iter().map(|operand| operand.spec().map(|spec| spec.element().expressed())).collect();
    let results = op.declared.iter().map(Type::expressed).collect();
    bridge(op, inner, operands, elements, results)
}

/// A plain integer bias has the scale of the input times that of the weights.
fn quantized_bias(op: &Prepare) -> Option<(usize, Spec)> {
    let [input, weights, position] = op.def.bias?;
    let bias = op.operands.get(position)?.spec().filter(|bias| bias.quant().is_none() && bias.dtype().is_integer())?;
    let (input, weights) = (op.written_element(input)?.quant?, op.written_element(weights)?.quant?);
    let mut quant = Quantization::per_tensor(bias.dtype(), 1.0, 0);
    quant.scales = weights.scales.iter().map(|&scale| f64::from(scale as f32 * input.scales[0] as f32)).collect();
    quant.zero_points = vec![0; quant.scales.len()];
    if quant.scales.len() > 1 {
        quant.granularity = Granularity::Axis(bias.rank().checked_sub(1)?);
    }
    Some((position, bias.with_element(quant)))
}

/// How the inner op gets one operand.
enum Supply {
    Same,
    Constant(Value),
    Converted(Spec, Box<Prepared>),
}

/// Prepares `inner` on `operands` converted to `elements`, with `results` as its declared types.
fn bridge(
    op: &mut Prepare,
    inner: PrepareFn,
    mut operands: Vec<Operand>,
    elements: Vec<Option<Element>>,
    results: Vec<Type>,
) -> Result<Step> {
    let quantizer = Quantizer::of(op.ir());
    let mut supplies = Vec::new();
    for (position, (operand, element)) in operands.iter_mut().zip(elements).enumerate() {
        let (Some(from), Some(to)) = (operand.spec().cloned(), element) else {
            supplies.push(Supply::Same);
            continue;
        };
        let stored = from.with_shape(op.stored_shape(position));
        supplies.push(match (quantizer.conversion(op, &stored, &to)?, &mut *operand) {
            (None, _) => Supply::Same,
            (Some(conversion), Operand::Constant(tensor)) => {
                *tensor = conversion.apply_one(&[tensor])?;
                Supply::Constant(tensor.clone().into())
            }
            (Some(conversion), Operand::Current(tensor)) => {
                *tensor = conversion.apply_one(&[tensor])?;
                Supply::Converted(stored, Box::new(conversion))
            }
            (Some(conversion), _) => {
                *operand = operand.retyped(from.with_element(to));
                Supply::Converted(stored, Box::new(conversion))
            }
        });
    }
    let prepared = op.reprepare(inner, operands, results)?;

    let state = op.def.state.iter().filter_map(|&position| op.operands.get(position)?.spec());
    let targets: Vec<_> =
        op.declared.iter().map(Type::element).chain(state.map(|spec| Some(spec.element().clone()))).collect();
    let mut conversions = Vec::new();
    for (position, (target, spec)) in targets.iter().zip(&prepared.outputs).enumerate() {
        conversions.push(match (target, spec) {
            (Some(target), Some(spec)) => {
                if position < op.declared.len() {
                    op.result(spec.shape())?;
                }
                quantizer.conversion(op, spec, target)?
            }
            (Some(target), None) if target.quant.is_some() => {
                return Err(unsupported!("a quantized result of data-dependent shape cannot be simulated"));
            }
            _ => None,
        });
    }
    let convert_results = move |mut values: Vec<Value>| -> Result<Vec<Value>> {
        for (value, conversion) in values.iter_mut().zip(&conversions) {
            if let Some(conversion) = conversion {
                *value = conversion.apply_one(&[value.tensor()?])?.into();
            }
        }
        Ok(values)
    };
    let convert_operands = move |inputs: &Inputs| -> Result<Vec<Value>> {
        let supplied = supplies.iter().enumerate().map(|(position, supply)| match supply {
            Supply::Same => Ok(inputs.value(position).clone()),
            Supply::Constant(value) => Ok(value.clone()),
            Supply::Converted(spec, conversion) => {
                Ok(conversion.apply_one(&[&inputs[position].reinterpret(spec.clone())])?.into())
            }
        });
        supplied.collect()
    };

    let prepared = Arc::new(prepared);
    Ok(match &prepared.step {
        Step::Constant(values) => Step::Constant(convert_results(values.clone())?),
        _ if prepared.outputs.contains(&None) || matches!(prepared.step, Step::General(_)) => {
            Step::general(move |context, operands| {
                let slots: Vec<usize> = (0..operands.len()).collect();
                convert_results(prepared.evaluate_in(context, &convert_operands(&Inputs::new(operands, &slots))?)?)
            })
        }
        _ => Step::kernel(move |inputs, outputs| {
            for (output, value) in
                outputs.iter_mut().zip(convert_results(prepared.evaluate(&convert_operands(inputs)?)?)?)
            {
                *output = value.tensor()?.reinterpret(output.spec().clone());
            }
            Ok(())
        }),
    })
}
