//! A reduction may apply its initial value any number of times, so only an identity has a defined effect.

use kernels::reduction::Combiner;

use crate::eval::Leeway;
use crate::eval::op::{Prepare, PrepareFn, Step};
use crate::ops::stablehlo::body::ScalarBody;
use crate::tensor::{Scalar, Spec};
use crate::{Result, Tensor};

/// Prepares `reduction`. Under [`Leeway::IdentityAsInitialValue`] it gets its body's identity for its initial value.
pub(super) fn with_leeway(op: &mut Prepare, reduction: PrepareFn) -> Result<Step> {
    if op.options().leeway != Leeway::IdentityAsInitialValue {
        return reduction(op);
    }
    let count = op.operand_count() / 2;
    let mut known = op.operands.clone();
    let mut identities = Vec::new();
    for (input, term) in ScalarBody::region(op, 0)?.terms.iter().enumerate().take(count) {
        let position = count + input;
        let initial = op.operand(position)?;
        if let Some(identity) = term.combiner_of(input, position).and_then(|combiner| identity(combiner, &initial)) {
            known[position] = (&initial).into();
            identities.push((position, identity));
        }
    }
    let inner = op.reprepare(reduction, known, op.declared.clone())?;
    Ok(Step::consuming(move |context, operands| {
        for (position, identity) in &identities {
            operands[*position] = identity.clone().into();
        }
        inner.evaluate_in(context, operands)
    }))
}

fn identity(combiner: Combiner, initial: &Spec) -> Option<Tensor> {
    let dtype = initial.dtype();
    if initial.quant().is_some() {
        return None;
    }
    let (least, greatest) = if dtype.is_float() {
        (Scalar::Float(f64::NEG_INFINITY), Scalar::Float(f64::INFINITY))
    } else {
        (Scalar::Int(dtype.range().0), Scalar::Int(dtype.range().1))
    };
    let value = match combiner {
        Combiner::Add | Combiner::Or | Combiner::Xor => Scalar::Int(0),
        Combiner::Multiply => Scalar::Int(1),
        Combiner::And => Scalar::Int(-1),
        Combiner::Maximum | Combiner::Greater => least,
        Combiner::Minimum | Combiner::Less => greatest,
    };
    Some(Tensor::scalar(dtype, value))
}
