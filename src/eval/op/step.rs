//! What `prepare` returns: the work that is left for each call.

use std::fmt::Display;
use std::ops::Index;
use std::sync::Arc;

use super::Operand;
use super::step_kinds::{Control, Excerpt, FoldRows, Map, Parts, Product, Reduction, Target, Update, View};
use crate::eval::fused::{Tiles, Words};
use crate::eval::{Context, Value};
use crate::ir::Op;
use crate::tensor::Spec;
use crate::{Result, Tensor};

type Kernel = dyn Fn(&Inputs, &mut [Tensor]) -> Result<()> + Send + Sync;
/// Appends the results to the vector, and may take the operands.
type General = dyn Fn(&mut Context, &mut [Value], &mut Vec<Value>) -> Result<()> + Send + Sync;
/// Replaces the operands by the results. It owns them, so that a body can update them in place.
type Flow = dyn Fn(&mut Context, &mut Vec<Value>) -> Result<()> + Send + Sync;
pub(super) type Explainer = dyn Fn(&Inputs, &[usize], &mut Trace) -> Result<()> + Send + Sync;

/// All steps up to a kernel are pure functions into outputs of the declared types.
/// These hold stale bytes, so every element must be written.
pub(crate) enum Step {
    Map(Map),
    /// A chain of maps that a pass has fused.
    Maps(Arc<Tiles>),
    /// The same, of single elements.
    Scalars(Words),
    View(View),
    Excerpt(Excerpt),
    Update(Update),
    Reduction(Reduction, Box<Kernel>),
    Product(Product, Box<Kernel>),
    /// One of which a pass knows nothing more.
    Kernel(Box<Kernel>),
    /// Each result is the operand at this position. Where the result was declared, it shares the bytes under that type.
    Forward(Vec<usize>),
    Constant(Vec<Value>),
    /// A call, a branch or a loop.
    Control(Control, Box<Flow>),
    /// Any other that makes its own results: for regions, state, and shapes that depend on data.
    General(Box<General>),
}

impl Step {
    pub fn kernel(body: impl Fn(&Inputs, &mut [Tensor]) -> Result<()> + Send + Sync + 'static) -> Step {
        Step::Kernel(Box::new(body))
    }

    /// A kernel from the first operand to the only result.
    pub fn unary(body: impl Fn(&Tensor, &mut Tensor) + Send + Sync + 'static) -> Step {
        Step::kernel(move |inputs, outputs| {
            body(&inputs[0], &mut outputs[0]);
            Ok(())
        })
    }

    /// A kernel from the first two operands to the only result.
    pub fn binary(body: impl Fn(&Tensor, &Tensor, &mut Tensor) + Send + Sync + 'static) -> Step {
        Step::kernel(move |inputs, outputs| {
            body(&inputs[0], &inputs[1], &mut outputs[0]);
            Ok(())
        })
    }

    /// The only result is the operand at position `overwritten`, after `change`.
    pub fn update(overwritten: usize, change: impl Fn(&dyn OperandBytes, &mut [u8]) + Send + Sync + 'static) -> Step {
        let change = move |operands: &dyn OperandBytes, out: &mut [u8]| {
            change(operands, out);
            Ok(())
        };
        Step::Update(Update { overwritten, change: Box::new(change), may_fail: false })
    }

    /// [`Step::update`] for a change that can fail.
    pub fn try_update(
        overwritten: usize,
        change: impl Fn(&dyn OperandBytes, &mut [u8]) -> Result<()> + Send + Sync + 'static,
    ) -> Step {
        Step::Update(Update { overwritten, change: Box::new(change), may_fail: true })
    }

    /// Says that a kernel folds its first operand along `axes`. Any other step stays what it is.
    pub fn reducing(self, axes: &[usize], by_rows: Option<Arc<FoldRows>>) -> Step {
        match self {
            Step::Kernel(body) => Step::Reduction(Reduction { axes: axes.to_vec(), by_rows }, body),
            other => other,
        }
    }

    /// Says that a kernel is a matrix product or a convolution.
    pub fn multiplying(self, factors: Product) -> Step {
        match self {
            Step::Kernel(body) => Step::Product(factors, body),
            other => other,
        }
    }

    /// A product of which any run of `parts` can be computed by itself.
    pub fn in_parts(product: Product, parts: Parts) -> Step {
        let begin = parts.begin.clone();
        let step = Step::kernel(move |inputs, outputs| begin(inputs, &mut |fill| fill(0, outputs[0].bytes_mut())));
        step.multiplying(Product { parts: Some(parts), ..product })
    }

    pub fn forward(operands: impl IntoIterator<Item = usize>) -> Step {
        Step::Forward(operands.into_iter().collect())
    }

    pub fn constant(tensor: Tensor) -> Step {
        Step::Constant(vec![tensor.into()])
    }

    pub fn general<Results: IntoIterator<Item = Value>>(
        body: impl Fn(&mut Context, &[Value]) -> Result<Results> + Send + Sync + 'static,
    ) -> Step {
        Step::consuming(move |context, operands| body(context, operands))
    }

    /// A general step that takes operands, so as to change in place those that nothing else shares.
    pub fn consuming<Results: IntoIterator<Item = Value>>(
        body: impl Fn(&mut Context, &mut [Value]) -> Result<Results> + Send + Sync + 'static,
    ) -> Step {
        Step::General(Box::new(move |context, operands, results| {
            results.extend(body(context, operands)?);
            Ok(())
        }))
    }

    pub fn control(
        flow: Control,
        body: impl Fn(&mut Context, &mut Vec<Value>) -> Result<()> + Send + Sync + 'static,
    ) -> Step {
        Step::Control(flow, Box::new(body))
    }

    /// Whether the step needs a session to run. Such a step is never folded.
    pub fn needs_session(&self) -> bool {
        matches!(self, Step::Control(..) | Step::General(_))
    }

    /// Whether the step writes into outputs that are made for it, which therefore have their declared types.
    pub fn fills_outputs(&self) -> bool {
        !matches!(self, Step::Forward(_) | Step::Constant(_) | Step::Control(..) | Step::General(_))
    }

    /// Whether the step needs only the bytes of its operands. It then has [`Step::fill_bytes`].
    pub fn ignores_shapes(&self) -> bool {
        match self {
            Step::Map(_) | Step::Maps(_) | Step::Scalars(_) => true,
            Step::View(_) | Step::Excerpt(_) | Step::Update(_) => true,
            Step::Reduction(reduction, _) => reduction.by_rows.is_some(),
            Step::Product(product, _) => product.parts.is_some(),
            _ => false,
        }
    }

    /// Runs a step that [`Step::ignores_shapes`], on one thread if it is fused. `width` is that of the first result's
    /// elements. The output of an update holds the old elements.
    pub(in crate::eval) fn fill_bytes(
        &self,
        operands: &dyn OperandBytes,
        width: usize,
        outputs: &mut [&mut [u8]],
    ) -> Result<()> {
        match self {
            Step::Map(map) => map.fill(operands, outputs[0]),
            Step::Maps(tiles) => tiles.run_here(operands, outputs),
            Step::Scalars(words) => words.run(operands, outputs.iter_mut().map(|output| &mut **output)),
            Step::View(view) => view.copy(width, operands.bytes(0), outputs[0]),
            Step::Excerpt(excerpt) => {
                let out = &mut *outputs[0];
                out.copy_from_slice(&operands.bytes(0)[(excerpt.start)(operands) * width..][..out.len()]);
            }
            Step::Update(update) => (update.change)(operands, outputs[0])?,
            Step::Reduction(Reduction { by_rows: Some(fold), .. }, _) => {
                fold([operands.bytes(0), operands.bytes(1)], outputs[0])?;
            }
            Step::Product(Product { parts: Some(parts), .. }, _) => {
                (parts.begin)(operands, &mut |fill| fill(0, outputs[0]))?;
            }
            _ => unreachable!("this step needs tensors"),
        }
        Ok(())
    }

    pub(super) fn fill(&self, inputs: &Inputs, outputs: &mut [Tensor]) -> Result<()> {
        match self {
            Step::Map(_) | Step::View(_) | Step::Excerpt(_) => {
                self.fill_bytes(inputs, outputs[0].dtype().width(), &mut [outputs[0].bytes_mut()])?;
            }
            Step::Maps(tiles) => tiles.run(inputs, outputs),
            Step::Scalars(words) => words.run(inputs, outputs.iter_mut().map(Tensor::bytes_mut)),
            Step::Update(update) => {
                let out = outputs[0].bytes_mut();
                out.copy_from_slice(inputs[update.overwritten].bytes());
                (update.change)(inputs, out)?;
            }
            Step::Reduction(_, body) | Step::Product(_, body) | Step::Kernel(body) => body(inputs, outputs)?,
            Step::Forward(_) | Step::Constant(_) | Step::Control(..) | Step::General(_) => {
                unreachable!("these make their own results")
            }
        }
        Ok(())
    }

    /// Whether what the step says of itself agrees with its op's operands and results.
    pub(super) fn fits(&self, op: &Op, operands: &[Operand], results: &[Spec]) -> bool {
        let operand = |position: usize| operands.get(position).and_then(Operand::spec);
        match (self, results) {
            (Step::Map(map), [result]) => map.fits(result.shape()),
            (Step::View(view), [result]) => result.is_empty() || view.shape.iter().product::<usize>() == result.len(),
            (Step::Update(update), [result]) => {
                operand(update.overwritten).is_some_and(|operand| operand.byte_len() == result.byte_len())
            }
            (Step::Excerpt(_), [result]) => operand(0).is_some_and(|operand| operand.dtype() == result.dtype()),
            (Step::Map(_) | Step::View(_) | Step::Excerpt(_) | Step::Update(_), _) => false,
            (Step::Reduction(reduction, _), _) => {
                operand(0).is_some_and(|input| reduction.axes.iter().all(|&axis| axis < input.rank()))
            }
            (Step::Product(product, _), _) => operand(product.input).and(operand(product.weights)).is_some(),
            (Step::Control(flow, _), _) => flow.targets().into_iter().all(|target| match target {
                Target::Region(index) => *index < op.regions.len(),
                Target::Function(_) => true,
            }),
            _ => true,
        }
    }
}

/// The operands of a running kernel. Indexing gives one that `prepare` found to be a tensor.
pub(crate) struct Inputs<'a> {
    values: &'a [Value],
    slots: &'a [usize],
}

impl<'a> Inputs<'a> {
    pub fn new(values: &'a [Value], slots: &'a [usize]) -> Inputs<'a> {
        Inputs { values, slots }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn value(&self, position: usize) -> &'a Value {
        &self.values[self.slots[position]]
    }

    pub fn values(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let values = self.values;
        self.slots.iter().map(move |&slot| &values[slot])
    }

    /// An optional operand.
    pub fn get(&self, position: usize) -> Option<&'a Tensor> {
        self.values[*self.slots.get(position)?].as_tensor()
    }
}

/// The operands of a step that needs no more than their bytes.
pub(crate) trait OperandBytes: Sync {
    fn bytes(&self, position: usize) -> &[u8];

    /// The tensor that has the bytes, unless they are in working space.
    fn tensor(&self, position: usize) -> Option<&Tensor>;
}

impl OperandBytes for Inputs<'_> {
    fn bytes(&self, position: usize) -> &[u8] {
        self[position].bytes()
    }

    fn tensor(&self, position: usize) -> Option<&Tensor> {
        self.get(position)
    }
}

impl Index<usize> for Inputs<'_> {
    type Output = Tensor;

    fn index(&self, position: usize) -> &Tensor {
        self.get(position).expect("prepare checked that this operand is a tensor")
    }
}

/// The arithmetic of one element, line by line, for `goldbit explain`.
#[derive(Default)]
pub(crate) struct Trace {
    pub lines: Vec<(String, String)>,
}

impl Trace {
    pub fn note(&mut self, label: impl Display, value: impl Display) {
        self.lines.push((label.to_string(), value.to_string()));
    }
}
