//! A step with the types of its outputs, and how it is run.

use kernels::reused::Reused;

use super::step::Explainer;
use super::{Inputs, Role, Step, Trace};
use crate::error::invalid;
use crate::eval::{AnyRule, Context, Value};
use crate::tensor::{Few, Pool, Spare, Spec};
use crate::{Quantization, Result, Tensor};

/// A step, with what its `prepare` declared.
pub(crate) struct Prepared {
    pub step: Step,
    /// The results, then the new state; `None` where the type is only known from the value.
    pub outputs: Vec<Option<Spec>>,
    pub role: Role,
    pub macs: u64,
    /// The rules of the profile that `prepare` read.
    pub rules: Vec<&'static dyn AnyRule>,
    /// See [`Prepare::report_grid`](super::Prepare::report_grid).
    pub grid: Option<Quantization>,
    pub explainer: Option<Box<Explainer>>,
    /// See [`Prepare::report_untuned`](super::Prepare::report_untuned).
    pub untuned: Option<&'static str>,
    /// See [`Prepare::report_table`](super::Prepare::report_table).
    pub table: Option<usize>,
}

impl Prepared {
    /// A step that a pass has made.
    pub fn new(step: Step, outputs: impl IntoIterator<Item = Spec>) -> Prepared {
        Prepared {
            step,
            outputs: outputs.into_iter().map(Some).collect(),
            role: Role::Compute,
            macs: 0,
            rules: Vec::new(),
            grid: None,
            explainer: None,
            untuned: None,
            table: None,
        }
    }

    /// The type of a result of a nested op.
    pub fn spec(&self, result: usize) -> Result<Spec> {
        self.outputs.get(result).cloned().flatten().ok_or_else(|| invalid!("result {result} has no static type"))
    }

    /// Runs any step that needs no session, and appends its results. `outputs` is scratch space.
    pub fn run(
        &self,
        inputs: &Inputs,
        pool: &mut Pool,
        outputs: &mut Vec<Tensor>,
        results: &mut Vec<Value>,
    ) -> Result<()> {
        match &self.step {
            Step::Forward(operands) => {
                results.extend(operands.iter().zip(&self.outputs).map(|(&operand, spec)| match spec {
                    Some(spec) => inputs[operand].reinterpret(spec.clone()).into(),
                    None => inputs.value(operand).clone(),
                }))
            }
            Step::Excerpt(excerpt) if excerpt.shares => {
                results.push(pool.part(&inputs[0], (excerpt.start)(inputs), &self.spec(0)?).into());
            }
            Step::Constant(values) => results.extend_from_slice(values),
            Step::Control(..) | Step::General(_) => return Err(invalid!("this op needs a session to run")),
            _ => {
                outputs.clear();
                for spec in self.outputs.iter().flatten() {
                    outputs.push(pool.take(spec)?);
                }
                self.fill(inputs, outputs)?;
                results.extend(outputs.drain(..).map(Value::Tensor));
            }
        }
        Ok(())
    }

    /// Runs any step that needs no session, on new buffers.
    pub fn evaluate(&self, operands: &[Value]) -> Result<Vec<Value>> {
        let slots: Vec<usize> = (0..operands.len()).collect();
        let mut results = Vec::new();
        self.run(&Inputs::new(operands, &slots), &mut Pool::default(), &mut Vec::new(), &mut results)?;
        Ok(results)
    }

    /// [`Prepared::evaluate`] in the session's working space, for a step whose results have static types.
    pub fn evaluate_spare(&self, operands: &[Value]) -> Result<Few<Spare>> {
        let slots: Reused<usize> = (0..operands.len()).collect();
        let inputs = Inputs::new(operands, &slots);
        if self.step.fills_outputs() {
            return Spare::several(self.outputs.iter().flatten(), |outputs| self.fill(&inputs, outputs));
        }
        let mut results = Reused::with_capacity(self.outputs.len());
        results.with_vec(|results| self.run(&inputs, &mut Pool::default(), &mut Vec::new(), results))?;
        results.iter().map(|value| Ok(value.tensor()?.clone().into())).collect()
    }

    fn fill(&self, inputs: &Inputs, outputs: &mut [Tensor]) -> Result<()> {
        // Kernels need not care about results without elements.
        if outputs.is_empty() || outputs.iter().any(|output| !output.spec().is_empty()) {
            self.step.fill(inputs, outputs)?;
        }
        outputs.iter().for_each(Tensor::hold_strings);
        Ok(())
    }

    /// Runs any step, from within a general one.
    pub fn evaluate_in(&self, context: &mut Context, operands: &[Value]) -> Result<Reused<Value>> {
        context.collect_values(|context, values| match &self.step {
            Step::General(body) => body(context, &mut Reused::from(operands), values),
            Step::Control(_, body) => {
                values.extend_from_slice(operands);
                body(context, values)
            }
            _ => {
                let slots: Reused<usize> = (0..operands.len()).collect();
                context.run_step(self, &Inputs::new(operands, &slots), values)
            }
        })
    }

    /// Runs a nested op that has one result. The operands have exactly the types that it was prepared for.
    pub fn apply_one(&self, operands: &[&Tensor]) -> Result<Spare> {
        let operands: Few<Value> = operands.iter().map(|&tensor| tensor.clone().into()).collect();
        self.evaluate_spare(&operands)?.into_iter().next().ok_or_else(|| invalid!("the op has no result"))
    }

    /// Notes how the element at `index` of the first result comes about, if the op can say.
    pub fn explain(&self, operands: &[Value], index: &[usize], trace: &mut Trace) -> Result<()> {
        let slots: Vec<usize> = (0..operands.len()).collect();
        match &self.explainer {
            Some(explainer) => explainer(&Inputs::new(operands, &slots), index, trace),
            None => Ok(()),
        }
    }
}
