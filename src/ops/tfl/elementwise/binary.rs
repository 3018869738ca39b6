//! The binary ops that know nothing of scales, and `add_n`.

use kernels::bounds::Bounds;
use kernels::elementwise::{Binary, BinaryOp, Kind};
use kernels::litert::Arithmetic;
use kernels::litert::accumulator::Accumulator;

use super::types::{Sides, is_scaled, kernel_type, wrong_type};
use crate::error::ensure;
use crate::eval::Builtin::Micro;
use crate::eval::op::{Numerics, OpDef, Prepare, Step, in_float, via_float};
use crate::eval::{Rule, choices};
use crate::ops::domains;
use crate::tensor::Spec;
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.maximum", |op| stored(op, Arithmetic::Maximum)).strided().numerics(Numerics::Picked),
    OpDef::new("tfl.minimum", |op| stored(op, Arithmetic::Minimum)).strided().numerics(Numerics::Picked),
    OpDef::new("tfl.floor_div", |op| stored(op, Arithmetic::FloorDiv)).strided().domain(domains::non_zero::<1>),
    OpDef::new("tfl.floor_mod", |op| stored(op, Arithmetic::FloorMod)).strided().domain(domains::non_zero::<1>),
    OpDef::new("tfl.right_shift", |op| stored(op, Arithmetic::RightShift)).strided().domain(domains::short_shift),
    OpDef::new("tfl.pow", pow).strided().domain(domains::power),
    OpDef::new("tfl.atan2", |op| real(op, |kind| BinaryOp::Atan2.on(kind).filter(|_| kind.is_float()))).strided(),
    OpDef::new("tfl.bitwise_xor", |op| bitwise(op, BinaryOp::Xor, Kind::is_integer)).strided(),
    OpDef::new("tfl.logical_and", |op| bitwise(op, BinaryOp::And, |kind| kind == Kind::Bool)).strided(),
    OpDef::new("tfl.logical_or", |op| bitwise(op, BinaryOp::Or, |kind| kind == Kind::Bool)).strided(),
    OpDef::new("tfl.add_n", add_n).rules(&[&ADD_N]).domain(domains::keeps_sign),
];

choices! {
    enum ManyTerms {
        Chain = "chain",
        Accumulator = "accumulator",
    }
}

const ADD_N: Rule<ManyTerms> = Rule {
    name: "add_n.sum",
    about: "A chain of float adds that clamp infinities, or an accumulator: floats from 0 with no clamp, and int8 in \
            32-bit fixed point from the code 0.",
    reference: ManyTerms::Chain,
    except: &[(Micro, ManyTerms::Accumulator)],
};

/// LiteRT's kernel works on stored integers, whatever their scales.
fn stored(op: &mut Prepare, arithmetic: Arithmetic) -> Result<Step> {
    let sides = Sides::of(op)?;
    if sides.lhs.dtype() != sides.result.dtype() {
        return in_float(op);
    }
    sides.applying(op, arithmetic.on(sides.lhs.dtype().kind()?, Bounds::NONE))
}

/// LiteRT has no kernel for quantized operands.
fn real(op: &mut Prepare, function: impl Fn(Kind) -> Option<Binary>) -> Result<Step> {
    let sides = Sides::of(op)?;
    if is_scaled(&sides.lhs) {
        return in_float(op);
    }
    sides.applying(op, function(sides.lhs.dtype().kind()?))
}

fn pow(op: &mut Prepare) -> Result<Step> {
    let [base, exponent] = op.operands()?;
    let is_shared = exponent.len() == 1 && base.shape() != exponent.shape();
    real(op, |kind| if is_shared { Arithmetic::SharedPower.on(kind, Bounds::NONE) } else { BinaryOp::Power.on(kind) })
}

fn bitwise(op: &mut Prepare, function: BinaryOp, takes: fn(Kind) -> bool) -> Result<Step> {
    real(op, |kind| function.on(kind).filter(|_| takes(kind)))
}

/// Every kernel set of LiteRT has the chain that `optimized_ops::AddN` makes on one thread.
fn add_n(op: &mut Prepare) -> Result<Step> {
    let first = op.operand(0)?;
    let operands = op.all_operands()?;
    for other in &operands {
        ensure!(other.shape() == first.shape() && other.dtype() == first.dtype(), "found both {first} and {other}");
    }
    let accumulates = op.rule(&ADD_N) == ManyTerms::Accumulator;
    if operands.iter().any(is_scaled) {
        let result = first.with_element(op.result_element(0)?);
        if accumulates && let Some(accumulator) = accumulator(&operands, &result) {
            op.result(first.shape())?;
            return Ok(Step::kernel(move |inputs, outputs| {
                let operands = (0..inputs.len()).map(|position| inputs[position].as_slice());
                accumulator.sum(operands, outputs[0].as_mut_slice());
                Ok(())
            }));
        }
        return via_float(op, add_n);
    }
    op.result_like(&first)?;
    let kind = first.dtype().kind()?;
    let bounds = if kind.is_float() && !accumulates { Bounds::NONE.finite(kind) } else { Bounds::NONE };
    let add = Arithmetic::Add.on(kind, bounds).ok_or_else(|| wrong_type(&first))?;
    Ok(Step::kernel(move |inputs, outputs| {
        let sums = outputs[0].bytes_mut();
        if accumulates {
            sums.fill(0);
            add.accumulate(sums, inputs[0].bytes());
        } else {
            sums.copy_from_slice(inputs[0].bytes());
        }
        (1..inputs.len()).for_each(|position| add.accumulate(sums, inputs[position].bytes()));
        Ok(())
    }))
}

/// Micro's integer kernel takes int8 operands of one type.
fn accumulator(operands: &[Spec], result: &Spec) -> Option<Accumulator> {
    let first = &operands[0];
    let is_int8 = first.dtype() == DType::I8 && result.dtype() == DType::I8;
    let is_taken = is_int8 && operands.iter().all(|other| other.element() == first.element());
    is_taken.then_some(Accumulator::new(kernel_type(first)?, kernel_type(result)?))
}
