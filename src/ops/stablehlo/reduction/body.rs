//! The functions of scalars that reductions and sorts carry: their types, and how they run.

use kernels::reduction::{Combiner, Fold, Nan, Order};

use super::term::{Comparison, Floats, Term};
use crate::error::{ensure, invalid};
use crate::eval::{Callee, Context, Mode};
use crate::ir::{Attribute, Block, Function, ValueId};
use crate::ops::Prepare;
use crate::tensor::{Element, Spec, check_memory};
use crate::{DType, Result, Tensor, Value};

enum Code {
    Region(usize),
    Function(Callee),
}

pub(super) struct Body {
    code: Code,
    pub arguments: Vec<Spec>,
    pub results: Vec<Spec>,
    /// Empty unless the body is simple.
    pub terms: Vec<Term>,
}

impl Body {
    pub fn region(op: &Prepare, index: usize) -> Result<Body> {
        Body::new(op, Code::Region(index), op.function(), op.region(index)?)
    }

    /// The one function that a custom call names.
    pub fn called(op: &Prepare) -> Result<Body> {
        let name = match op.attr::<&[Attribute]>("called_computations")? {
            [only] => only.as_str(),
            _ => None,
        };
        let name = name.ok_or_else(|| invalid!("expected one function in `called_computations`"))?;
        let code = Code::Function(op.callee(name)?);
        let function = op.module().find(name).map(|index| &op.module().functions[index]);
        let (function, block) =
            function.zip(function.and_then(Function::entry)).ok_or_else(|| invalid!("@{name} has no body"))?;
        Body::new(op, code, function, block)
    }

    fn new(op: &Prepare, code: Code, function: &Function, block: &Block) -> Result<Body> {
        let scalar = |&value: &ValueId| {
            let written = &function.value(value).ty;
            let ty = if op.mode() == Mode::Float { written.expressed() } else { written.clone() };
            ty.spec().filter(|spec| spec.rank() == 0).ok_or_else(|| invalid!("expected a body of scalars, found {ty}"))
        };
        let scalars = |values: &[ValueId]| values.iter().map(scalar).collect::<Result<Vec<_>>>();
        let is_stubbed = block.ops.iter().any(|inner| op.options().stubs.contains(&inner.name));
        let terms = Term::returned(function, block).filter(|_| !is_stubbed).unwrap_or_default();
        Ok(Body { code, arguments: scalars(&block.arguments)?, results: scalars(block.returned())?, terms })
    }

    /// Checks the element types that the body takes and returns.
    pub fn expect(&self, arguments: &[Element], results: &[Element]) -> Result<()> {
        for (verb, found, expected) in [("take", &self.arguments, arguments), ("return", &self.results, results)] {
            let list = |elements: &mut dyn Iterator<Item = &Element>| {
                elements.map(Element::to_string).collect::<Vec<_>>().join(", ")
            };
            ensure!(
                found.iter().map(Spec::element).eq(expected),
                "expected the body to {verb} ({}), found ({})",
                list(&mut expected.iter()),
                list(&mut found.iter().map(Spec::element))
            );
        }
        Ok(())
    }

    /// Checks that the body combines two lists of accumulators, which `inputs` can be promoted to. Returns their types.
    pub fn expect_reducer(&self, inputs: &[Spec]) -> Result<Vec<Element>> {
        let elements: Vec<Element> = self.results.iter().map(|result| result.element().clone()).collect();
        ensure!(
            elements.len() == inputs.len(),
            "expected the body to return {} values, found {}",
            inputs.len(),
            elements.len()
        );
        self.expect(&[&*elements, &elements].concat(), &elements)?;
        let class = |element: &Element| (element.quant.is_some(), element.dtype.is_float(), element.dtype.is_complex());
        for (from, to) in inputs.iter().map(Spec::element).zip(&elements) {
            let is_promotable = class(from) == class(to) && from.dtype.bits() <= to.dtype.bits();
            ensure!(is_promotable, "elements {from} cannot be promoted to the body's {to}");
        }
        Ok(elements)
    }

    /// The kernel of a reducer of one value, if it has one.
    pub fn fold(&self) -> Option<Fold> {
        let ([term], [result]) = (self.terms.as_slice(), self.results.as_slice()) else { return None };
        let combiner = term.combiner()?;
        // Stored integers are in the order of their values, but their sums and products are not those of the values.
        if result.quant().is_some() && !matches!(combiner, Combiner::Maximum | Combiner::Minimum) {
            return None;
        }
        Fold::new(combiner, result.dtype().kind().ok()?)
    }

    /// An argument with the given bytes.
    pub fn argument(&self, context: &mut Context, position: usize, item: &[u8]) -> Result<Value> {
        let mut scalar = context.tensor(&self.arguments[position])?;
        scalar.bytes_mut().copy_from_slice(item);
        Ok(scalar.into())
    }

    pub fn run(&self, context: &mut Context, arguments: Vec<Value>) -> Result<Vec<Value>> {
        context.check_iterations(0)?;
        let results = match &self.code {
            Code::Region(index) => context.region(*index, &arguments),
            Code::Function(callee) => context.call(callee, &arguments),
        };
        context.recycle(arguments);
        results
    }

    /// Runs a body that has one result on the bytes of its arguments, and stores the result's bytes in `out`.
    pub fn apply<'a>(
        &self,
        context: &mut Context,
        items: impl IntoIterator<Item = &'a [u8]>,
        out: &mut [u8],
    ) -> Result<()> {
        let arguments = items.into_iter().enumerate().map(|(position, item)| self.argument(context, position, item));
        let arguments = arguments.collect::<Result<_>>()?;
        let results = self.run(context, arguments)?;
        out.copy_from_slice(results[0].tensor()?.bytes());
        context.recycle(results);
        Ok(())
    }
}

/// The tensors among the operands of a general step.
pub(super) fn tensors(operands: &[Value]) -> Result<Vec<&Tensor>> {
    operands.iter().map(Value::tensor).collect()
}

/// Checks that there are inputs, of one shape and with one scale each, and returns that shape.
pub(super) fn common_shape(inputs: &[Spec]) -> Result<&[usize]> {
    let first = inputs.first().ok_or_else(|| invalid!("expected at least one input"))?;
    for input in inputs {
        ensure!(input.shape() == first.shape(), "expected inputs of one shape, found {first} and {input}");
        ensure!(input.quant().is_none_or(|quant| quant.is_per_tensor()), "expected one scale for all of {input}");
    }
    Ok(first.shape())
}

/// The sort keys of a tensor.
pub(super) fn keys(order: Order, tensor: &Tensor) -> Result<Vec<u64>> {
    check_memory(tensor.len().saturating_mul(size_of::<u64>()), "the list of sort keys")?;
    let mut keys = vec![0; tensor.len()];
    order.keys(tensor.bytes(), &mut keys);
    Ok(keys)
}

/// The order of the values of a type, if its bytes alone give it.
pub(super) fn order_of(element: &Element, descending: bool, nan: Nan) -> Option<Order> {
    let kind = element.dtype.kind().ok().filter(|kind| !kind.is_complex() && element.quant.is_none())?;
    Some(Order { kind, descending, nan })
}

/// A body that takes two elements of each input, and returns a boolean.
pub(super) struct Comparator {
    body: Body,
    /// Set if the body is one comparison of the two elements of an input.
    known: Option<(Comparison, Order)>,
}

impl Comparator {
    pub fn new(body: Body, inputs: &[Spec]) -> Result<Comparator> {
        let pairs: Vec<Element> = inputs.iter().flat_map(|input| [input.element(); 2]).cloned().collect();
        body.expect(&pairs, &[DType::Bool.into()])?;
        let known = body.terms.first().and_then(Term::comparison).and_then(|comparison| {
            let [lhs, rhs] = comparison.arguments;
            let nan = if comparison.floats == Floats::Total { Nan::BySign } else { Nan::Last };
            Some((comparison, order_of(&pairs[lhs], false, nan).filter(|_| lhs / 2 == rhs / 2)?))
        });
        Ok(Comparator { body, known })
    }

    /// The comparator as a test of two positions in `inputs`.
    pub fn on<'a>(&'a self, inputs: &'a [&Tensor]) -> Result<impl Fn(&mut Context, [usize; 2]) -> Result<bool> + 'a> {
        let keys = self.known.as_ref().map(|(comparison, order)| keys(*order, inputs[comparison.arguments[0] / 2]));
        let keys = keys.transpose()?.unwrap_or_default();
        Ok(move |context: &mut Context, positions: [usize; 2]| {
            if let Some((comparison, order)) = &self.known {
                let [lhs, rhs] = comparison.arguments.map(|argument| keys[positions[argument % 2]]);
                let is_ordered = comparison.floats != Floats::Partial || !(order.is_nan(lhs) || order.is_nan(rhs));
                return Ok(comparison.direction.holds(is_ordered.then(|| lhs.cmp(&rhs))));
            }
            let mut holds = [0];
            self.body.apply(context, inputs.iter().flat_map(|input| positions.map(|at| input.item(at))), &mut holds)?;
            Ok(holds != [0])
        })
    }
}
