//! The unary ops whose result has another type: `cast`, `bucketize`, and the parts of complex numbers.

use kernels::elementwise::{Kind, conversion, tensorflow};
use kernels::scratch::Scratch;

use super::types::wrong_type;
use super::unary::same_as;
use crate::eval::Builtin::Micro;
use crate::eval::op::{Numerics, OpDef, Prepare, Role, Step};
use crate::eval::{Rule, choices};
use crate::ops::common::elementwise::{Layout, boundaries};
use crate::tensor::Scalar;
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.cast", cast).role(Role::Storage).rules(&[&CAST_NAN]).numerics(Numerics::Converted),
    OpDef::new("tfl.bucketize", bucketize).reads(&["boundaries"]),
    OpDef::new("tfl.real", |op| part(op, "stablehlo.real")).numerics(Numerics::Exact),
    OpDef::new("tfl.imag", |op| part(op, "stablehlo.imag")).numerics(Numerics::Exact),
    OpDef::new("tfl.complex_abs", |op| part(op, "stablehlo.abs")),
];

choices! {
    enum NanAsInteger {
        Largest = "largest",
        Zero = "zero",
    }
}

const CAST_NAN: Rule<NanAsInteger> = Rule {
    name: "cast.nan",
    about: "The integer that NaN is cast to.",
    reference: NanAsInteger::Largest,
    except: &[(Micro, NanAsInteger::Zero)],
};

/// Converts stored values, whatever their scales (`cast.cc`).
fn cast(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let result = op.result(operand.shape())?;
    let from = operand.dtype().kind()?;
    let to = result.dtype().kind()?;
    if from == to {
        return Ok(Step::forward([0]));
    }
    // A narrow float is reached through f32, which rounds twice where that cannot hold the operand.
    if matches!(to, Kind::Small(_)) && from.bits() >= 32 && from.part() != Kind::F32 {
        operand.check_scratch(4)?;
        let first = conversion(from, Kind::F32);
        let second = conversion(Kind::F32, to);
        return Ok(Step::unary(move |x, out| {
            let singles = &mut *Scratch::new(4 * x.len());
            first.apply([x.bytes()], singles);
            second.apply([singles], out.bytes_mut());
        }));
    }
    // A complex number is true if its real part is.
    if from.is_complex() && to == Kind::Bool {
        return Ok(Step::unary(|x, out| out.assign(x.values().map(Scalar::to_f64))));
    }
    let function = conversion(from, to);
    let for_nan = (to.is_integer() && !from.is_integer() && from != Kind::Bool).then(|| match op.rule(&CAST_NAN) {
        NanAsInteger::Largest => Scalar::Int(result.dtype().range().1),
        NanAsInteger::Zero => Scalar::Int(0),
    });
    Ok(Step::unary(move |x, out| {
        function.apply([x.bytes()], out.bytes_mut());
        let may_have_nan = || from != Kind::F32 || x.as_slice::<f32>().iter().any(|value| value.is_nan());
        if let Some(for_nan) = for_nan.filter(|_| may_have_nan()) {
            (0..x.len()).filter(|&at| x.get(at).to_f64().is_nan()).for_each(|at| out.set(at, for_nan));
        }
    }))
}

/// The number of boundaries that are not above each element (`bucketize.cc`).
fn bucketize(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let function = tensorflow::bucketize(operand.dtype().kind()?, boundaries(op)?);
    let function = function.filter(|_| operand.quant().is_none()).ok_or_else(|| wrong_type(&operand))?;
    Layout::same(op)?.step(op, function, DType::I32)
}

fn part(op: &mut Prepare, name: &str) -> Result<Step> {
    let [operand] = op.operands()?;
    if operand.dtype().is_complex() { same_as(op, name) } else { Err(wrong_type(&operand)) }
}
