//! Bodies that put elements in order.

use kernels::elementwise::Direction;
use kernels::reduction::{Nan, Order};

use super::ScalarBody;
use super::term::{Comparison, Floats, Term};
use crate::eval::Context;
use crate::tensor::{Element, Spare, Spec};
use crate::{DType, Result, Tensor};

/// The sort keys of a tensor.
pub(in crate::ops::stablehlo) struct Keys(Spare);

impl Keys {
    /// The type of the keys of such tensors.
    pub fn spec(input: &Spec) -> Spec {
        input.with_element(DType::U64)
    }

    pub fn new(order: Order, tensor: &Tensor, spec: &Spec) -> Result<Keys> {
        let mut keys = Spare::new(spec)?;
        order.keys(tensor.bytes(), keys.as_mut_slice());
        Ok(Keys(keys))
    }

    pub fn as_slice(&self) -> &[u64] {
        self.0.as_slice()
    }
}

/// The order of the values of a type, if its bytes alone give it.
pub(in crate::ops::stablehlo) fn order_of(element: &Element, descending: bool, nan: Nan) -> Option<Order> {
    let kind = element.dtype.kind().ok().filter(|kind| !kind.is_complex() && element.quant.is_none())?;
    Some(Order { kind, descending, nan })
}

/// A body that takes two elements of each input, and returns a boolean.
pub(in crate::ops::stablehlo) struct Comparator {
    body: ScalarBody,
    /// Set if the body is one comparison of the two elements of an input.
    known: Option<(Comparison, Order)>,
    keys: Spec,
}

impl Comparator {
    pub fn new(body: ScalarBody, inputs: &[Spec]) -> Result<Comparator> {
        let pairs: Vec<Element> = inputs.iter().flat_map(|input| [input.element(); 2]).cloned().collect();
        body.expect(&pairs, &[DType::Bool.into()])?;
        let known = body.terms.first().and_then(Term::comparison).and_then(|comparison| {
            let [lhs, rhs] = comparison.arguments;
            let nan = if comparison.floats == Floats::Total { Nan::BySign } else { Nan::Last };
            Some((comparison, order_of(&pairs[lhs], false, nan).filter(|_| lhs / 2 == rhs / 2)?))
        });
        Ok(Comparator { body, known, keys: Keys::spec(&inputs[0]) })
    }

    /// If the comparator is a strict order on `inputs`: keys that are less where it puts an element first.
    pub fn ranks(&self, inputs: &[&Tensor]) -> Result<Option<Keys>> {
        let Some((comparison, order)) = &self.known else { return Ok(None) };
        let [lhs, rhs] = comparison.arguments;
        if lhs == rhs || !matches!(comparison.direction, Direction::Lt | Direction::Gt) {
            return Ok(None);
        }
        let descending = (comparison.direction == Direction::Gt) == (lhs < rhs);
        let nan = if descending && order.nan == Nan::Last { Nan::First } else { order.nan };
        let order = Order { descending, nan, ..*order };
        let ranks = Keys::new(order, inputs[lhs / 2], &self.keys)?;
        let is_unordered =
            comparison.floats == Floats::Partial && ranks.as_slice().iter().any(|&key| order.is_nan(key));
        Ok((!is_unordered).then_some(ranks))
    }

    /// The comparator as a test of two positions in `inputs`.
    pub fn on<'a>(&'a self, inputs: &'a [&Tensor]) -> Result<impl Fn(&mut Context, [usize; 2]) -> Result<bool> + 'a> {
        let known = match &self.known {
            Some((comparison, order)) => {
                Some((comparison, order, Keys::new(*order, inputs[comparison.arguments[0] / 2], &self.keys)?))
            }
            None => None,
        };
        Ok(move |context: &mut Context, positions: [usize; 2]| {
            if let Some((comparison, order, keys)) = &known {
                let keys = keys.as_slice();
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
