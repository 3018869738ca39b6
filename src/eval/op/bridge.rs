//! An op's own `prepare` on other element types, between conversions of its operands and results.

use std::sync::Arc;

use kernels::reused::Reused;

use super::{Conversion, Inputs, Operand, Prepare, PrepareFn, Prepared, Role, Step, Trace};
use crate::error::unsupported;
use crate::eval::Context;
use crate::ir::Type;
use crate::tensor::{Element, Spare, Spec};
use crate::{DType, Result, Tensor, Value};

/// The types on which the inner op is prepared.
pub(crate) struct Bridge {
    pub operands: Vec<Operand>,
    /// What each operand is converted to, if anything.
    pub elements: Vec<Option<Element>>,
    pub results: Vec<Type>,
    /// Takes the inner op's results to the declared ones.
    pub narrow: fn(&Prepare, &Spec, &Element) -> Result<Conversion>,
}

/// How the inner op gets one operand.
enum Supply {
    Same,
    Constant(Value),
    Converted(Spec, Box<Conversion>),
}

/// The operands of the inner op.
#[derive(Default)]
struct Supplied {
    values: Reused<Value>,
    /// Dropped after the values that share them, so that their buffers are used again.
    converted: Reused<Spare>,
}

/// The inner op with all that stands around it.
struct Bridged {
    supplies: Vec<Supply>,
    inner: Prepared,
    conversions: Vec<Conversion>,
}

impl Bridge {
    /// The bridge that changes nothing.
    pub fn of(op: &Prepare) -> Bridge {
        Bridge {
            operands: op.operands.clone(),
            elements: vec![None; op.operand_count()],
            results: op.declared.clone(),
            narrow: Conversion::new,
        }
    }

    pub fn operand(mut self, position: usize, element: impl Into<Element>) -> Bridge {
        self.elements[position] = Some(element.into());
        self
    }

    /// The type in which the inner op makes its first result.
    pub fn result(mut self, dtype: DType) -> Bridge {
        if let Some(first) = self.results.first_mut() {
            *first = first.with_element(dtype);
        }
        self
    }

    pub fn prepare(mut self, op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
        let supplies = (0..self.operands.len()).map(|position| self.supply(op, position)).collect::<Result<_>>()?;
        let inner = op.reprepare(inner, self.operands, self.results)?;
        let state = op.def.state.iter().filter_map(|&position| op.operands.get(position)?.spec());
        let targets: Vec<_> =
            op.declared.iter().map(Type::element).chain(state.map(|spec| Some(spec.element().clone()))).collect();
        let mut conversions = Vec::new();
        for (position, (target, spec)) in targets.iter().zip(&inner.outputs).enumerate() {
            conversions.push(match (target, spec) {
                (Some(target), Some(spec)) => {
                    if position < op.declared.len() {
                        op.result(spec.shape())?;
                    }
                    (self.narrow)(op, spec, target)?
                }
                (Some(target), None) if target.quant.is_some() => {
                    return Err(unsupported!("a quantized result of data-dependent shape cannot be simulated"));
                }
                _ => Conversion::default(),
            });
        }
        Arc::new(Bridged { supplies, inner, conversions }).step(op)
    }

    /// Gives the operand at `position` its new type.
    fn supply(&mut self, op: &Prepare, position: usize) -> Result<Supply> {
        let operand = &mut self.operands[position];
        let Some(from) = operand.spec().cloned() else { return Ok(Supply::Same) };
        let Some(to) = self.elements[position].take() else { return Ok(Supply::Same) };
        let stored = from.with_shape(op.stored_shape(position));
        let conversion @ Conversion(Some(_)) = Conversion::new(op, &stored, &to)? else { return Ok(Supply::Same) };
        match operand {
            Operand::Constant(tensor) => {
                *tensor = conversion.apply(tensor)?.keep();
                return Ok(Supply::Constant(tensor.clone().into()));
            }
            Operand::Current(tensor) => *tensor = conversion.apply(tensor)?.keep(),
            _ => *operand = operand.retyped(from.with_element(to)),
        }
        Ok(Supply::Converted(stored, Box::new(conversion)))
    }
}

impl Bridged {
    fn step(self: Arc<Self>, op: &mut Prepare) -> Result<Step> {
        if self.inner.explainer.is_some() || op.def.role == Role::Quantize {
            let bridged = self.clone();
            op.explain(|| move |inputs, index, trace| bridged.explain(inputs, index, trace));
        }
        Ok(match &self.inner.step {
            Step::Constant(values) => Step::Constant(self.constants(values.clone())?),
            step if self.inner.outputs.contains(&None) || step.needs_session() => {
                Step::general(move |context, operands| {
                    let results = self.inner.evaluate_in(context, &self.operands(operands)?.values)?;
                    self.results(context, results)
                })
            }
            _ => Step::kernel(move |inputs, outputs| {
                let results = self.inner.evaluate_spare(&self.operands(inputs.values())?.values)?;
                for ((output, result), conversion) in outputs.iter_mut().zip(results).zip(&self.conversions) {
                    match &conversion.0 {
                        Some(conversion) => conversion.apply_one(&[&result])?.move_to(output),
                        None => result.move_to(output),
                    }
                }
                Ok(())
            }),
        })
    }

    fn operands<'a>(&self, given: impl IntoIterator<Item = &'a Value>) -> Result<Supplied> {
        let mut supplied = Supplied::default();
        for (supply, given) in self.supplies.iter().zip(given) {
            supplied.values.push(match supply {
                Supply::Same => given.clone(),
                Supply::Constant(value) => value.clone(),
                Supply::Converted(spec, conversion) => {
                    let converted = conversion.apply(&given.tensor()?.reinterpret(spec.clone()))?;
                    let value = Tensor::clone(&converted).into();
                    supplied.converted.push(converted);
                    value
                }
            });
        }
        Ok(supplied)
    }

    fn results(&self, context: &mut Context, mut values: Reused<Value>) -> Result<Reused<Value>> {
        for (value, conversion) in values.iter_mut().zip(&self.conversions) {
            if let (Value::Tensor(tensor), Conversion(Some(conversion))) = (&*value, conversion) {
                let converted = context.keep(conversion.apply_one(&[tensor])?)?;
                context.recycle([std::mem::replace(value, converted.into())]);
            }
        }
        Ok(values)
    }

    fn constants(&self, mut values: Vec<Value>) -> Result<Vec<Value>> {
        for (value, conversion) in values.iter_mut().zip(&self.conversions) {
            if let Value::Tensor(tensor) = value {
                *tensor = conversion.apply(tensor)?.keep();
            }
        }
        Ok(values)
    }

    /// The inner op's lines, and then those of the conversion of its result.
    fn explain(&self, inputs: &Inputs, index: &[usize], trace: &mut Trace) -> Result<()> {
        let operands = self.operands(inputs.values())?.values;
        for (position, (given, operand)) in inputs.values().zip(&operands).enumerate() {
            if let (Value::Tensor(from), Value::Tensor(to)) = (given, operand)
                && from.dtype() != to.dtype()
            {
                trace.note(
                    format_args!("operand {position}"),
                    format_args!("{} as {}", from.spec().element(), to.spec().element()),
                );
            }
        }
        self.inner.explain(&operands, index, trace)?;
        match self.conversions.first() {
            Some(Conversion(Some(conversion))) => {
                conversion.explain(&self.inner.evaluate(&operands)?[..1], index, trace)
            }
            _ => Ok(()),
        }
    }
}
