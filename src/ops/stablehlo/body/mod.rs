//! The functions of scalars that reductions, sorts and scatters carry: their types, and how they run.

mod comparator;
mod term;

pub(super) use comparator::{Comparator, Keys, order_of};
use kernels::elementwise::Binary;
use kernels::reduction::{Combiner, Fold};
pub(super) use term::Term;

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Prepare, check_promotable};
use crate::ir::{Attribute, Block, Function, Part, Type};
use crate::ops::common::control::Body;
use crate::tensor::{Element, Few, Spec};
use crate::{Result, Tensor, Value};

pub(super) struct ScalarBody {
    body: Body,
    pub arguments: Vec<Spec>,
    pub results: Vec<Spec>,
    /// Empty unless the body is simple.
    pub terms: Vec<Term>,
}

impl ScalarBody {
    pub fn region(op: &Prepare, index: usize) -> Result<ScalarBody> {
        ScalarBody::new(op, Body::region(op, index)?, op.function(), op.region(index)?)
    }

    /// That of [`called_computation`].
    pub fn called(op: &Prepare) -> Result<ScalarBody> {
        let name = called_computation(op)?;
        let function = op.function_named(name)?.1;
        let block = function.entry().ok_or_else(|| invalid!("@{name} has no body"))?;
        ScalarBody::new(op, Body::function(op, name)?, function, block)
    }

    fn new(op: &Prepare, body: Body, function: &Function, block: &Block) -> Result<ScalarBody> {
        let scalar = |ty: &Type| {
            ty.spec().filter(|spec| spec.rank() == 0).ok_or_else(|| invalid!("expected a body of scalars, found {ty}"))
        };
        let scalars = |types: &[Type]| types.iter().map(scalar).collect::<Result<Vec<_>>>();
        let returned: Vec<_> =
            block.returned().iter().map(|&value| op.mode().typed(&function.value(value).ty)).collect();
        let is_stubbed = block.ops.iter().any(|inner| op.options().stubs.contains(&inner.name));
        let terms = Term::returned(function, block).filter(|_| !is_stubbed).unwrap_or_default();
        Ok(ScalarBody { arguments: scalars(&body.inputs)?, results: scalars(&returned)?, body, terms })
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
        inputs.iter().zip(&elements).try_for_each(|(from, to)| check_promotable(from.element(), to))?;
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

    /// The kernel of a body that is one op on its two arguments in order, if they are not quantized.
    pub fn binary(&self) -> Option<Binary> {
        let ([Term::Binary(op, operands)], [lhs, rhs]) = (self.terms.as_slice(), self.arguments.as_slice()) else {
            return None;
        };
        let is_plain = **operands == [0, 1].map(Term::Argument) && lhs == rhs && lhs.quant().is_none();
        op.on(lhs.dtype().kind().ok()?).filter(|_| is_plain)
    }

    /// Appends the next arguments, which have the given bytes.
    pub fn pass<'a>(
        &self,
        context: &mut Context,
        items: impl IntoIterator<Item = &'a [u8]>,
        values: &mut Vec<Value>,
    ) -> Result<()> {
        for item in items {
            let mut scalar = context.tensor(&self.arguments[values.len()])?;
            scalar.bytes_mut().copy_from_slice(item);
            values.push(scalar.into());
        }
        Ok(())
    }

    /// Replaces `values`, the arguments, by the results.
    pub fn run(&self, context: &mut Context, values: &mut Vec<Value>) -> Result<()> {
        context.check_iterations(0)?;
        context.enter(Part::Element);
        context.run(&self.body.target, values)
    }

    /// Runs a body that has one result on the bytes of its arguments, and stores the result's bytes in `out`.
    pub fn apply<'a>(
        &self,
        context: &mut Context,
        items: impl IntoIterator<Item = &'a [u8]>,
        out: &mut [u8],
    ) -> Result<()> {
        context.with_spare_values(|context, values| {
            self.pass(context, items, values)?;
            self.run(context, values)?;
            out.copy_from_slice(values[0].tensor()?.bytes());
            Ok(())
        })
    }
}

/// Stores each of a body's `results` at `position` of its output.
pub(super) fn put_all(results: &[Value], outputs: &mut [Tensor], position: usize) -> Result<()> {
    for (output, result) in outputs.iter_mut().zip(results) {
        output.put(position, result.tensor()?.bytes());
    }
    Ok(())
}

/// The tensors among the operands of a general step.
pub(super) fn tensors(operands: &[Value]) -> Result<Few<&Tensor>> {
    operands.iter().map(Value::tensor).collect()
}

/// The one function that a custom call names.
pub(super) fn called_computation<'a>(op: &Prepare<'a>) -> Result<&'a str> {
    let name = if let [only] = op.attr::<&[Attribute]>("called_computations")? { only.as_str() } else { None };
    name.ok_or_else(|| invalid!("expected one function in `called_computations`"))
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
