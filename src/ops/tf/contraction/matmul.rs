//! Matrix products and `Einsum`.

use super::{check_one_type, check_plain};
use crate::error::ensure;
use crate::eval::op::{Bridge, Conversion, Numerics, OpDef, Prepare, PrepareFn, Step, Viewing, halves_in_f32};
use crate::ir::{Attribute, Attributes};
use crate::ops::common::contraction::dot::Dot;
use crate::ops::common::contraction::einsum::einsum;
use crate::ops::common::contraction::{Contraction, Factors, contract};
use crate::tensor::{Element, Spec};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.BatchMatMul", |op| of_one_type(op, |op| batch_matmul(op, false)))
        .viewing(Viewing::Scanned)
        .reads(&["adj_x", "adj_y"])
        .harmless(&["grad_x", "grad_y"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.BatchMatMulV2", |op| of_one_type(op, |op| batch_matmul(op, true)))
        .viewing(Viewing::Scanned)
        .reads(&["adj_x", "adj_y"])
        .harmless(&["grad_x", "grad_y"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.BatchMatMulV3", |op| summed_in_f32(op, |op| batch_matmul(op, true)))
        .viewing(Viewing::Scanned)
        .reads(&["adj_x", "adj_y"])
        .harmless(&["grad_x", "grad_y"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.Einsum", |op| {
        check_one_type(op, 0..op.operand_count())?;
        halves_in_f32(op, |op| einsum(op, op.attr("equation")?))
    })
    .viewing(Viewing::Scanned)
    .reads(&["equation"])
    .numerics(Numerics::Summed),
    OpDef::new("tf.MatMul", |op| of_one_type(op, matmul))
        .viewing(Viewing::Scanned)
        .reads(&["transpose_a", "transpose_b"])
        .harmless(&["grad_a", "grad_b"])
        .numerics(Numerics::Summed),
    OpDef::new("tf.SparseMatMul", matmul)
        .reads(&["transpose_a", "transpose_b"])
        .harmless(&["a_is_sparse", "b_is_sparse"]),
];

fn of_one_type(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    check_one_type(op, [0, 1])?;
    summed_in_f32(op, inner)
}

/// Halves are summed in f32, and a bf16 result is then truncated (`matmul_op_impl.h`).
fn summed_in_f32(op: &mut Prepare, inner: PrepareFn) -> Result<Step> {
    match op.result_element(0)?.dtype {
        DType::BF16 => Bridge { narrow: truncation, ..Bridge::of(op) }.result(DType::F32).prepare(op, inner),
        DType::F16 => Bridge::of(op).result(DType::F32).prepare(op, inner),
        _ => inner(op),
    }
}

fn truncation(op: &Prepare, from: &Spec, to: &Element) -> Result<Conversion> {
    let attributes = Attributes::default().with("Truncate", Attribute::Bool(true));
    Ok(Conversion(Some(op.nested("tf.Cast", &[from.into()], std::slice::from_ref(to), attributes)?)))
}

fn loops(op: &Prepare, transposed: [bool; 2]) -> Result<Dot> {
    op.operands::<2>()?;
    check_plain(op)?;
    Dot::of_matrices(op, transposed)
}

fn matmul(op: &mut Prepare) -> Result<Step> {
    let [lhs, rhs] = op.operands()?;
    ensure!(lhs.rank() == 2 && rhs.rank() == 2, "expected matrices, found {lhs} and {rhs}");
    contract(op, loops(op, [op.attr_or("transpose_a", false)?, op.attr_or("transpose_b", false)?])?, [0, 1])
}

fn batch_matmul(op: &mut Prepare, broadcasts: bool) -> Result<Step> {
    let operands = op.operands::<2>()?;
    let adjoint = [op.attr_or("adj_x", false)?, op.attr_or("adj_y", false)?];
    let dot = loops(op, adjoint)?;
    let [lhs, rhs] = operands.each_ref().map(|operand| &operand.shape()[..operand.rank() - 2]);
    ensure!(broadcasts || lhs == rhs, "expected equal batch dimensions, found {lhs:?} and {rhs:?}");
    let conjugate = |side: usize| {
        let operand = &operands[side].with_shape(op.stored_shape(side));
        let needed = adjoint[side] && operand.dtype().is_complex();
        needed.then(|| op.nested_unary("tf.Conj", operand, operand.element())).transpose().map(Conversion)
    };
    let conjugates = [conjugate(0)?, conjugate(1)?];
    if conjugates.iter().all(|conjugate| conjugate.0.is_none()) {
        return contract(op, dot, [0, 1]);
    }
    let sum = op.result(dot.shape())?.dtype();
    let kernel = dot.kernel(op, Factors { weights: None, ..Factors::of(op, [0, 1], sum)? })?;

    Ok(Step::kernel(move |inputs, outputs| {
        kernel(&*conjugates[0].apply(&inputs[0])?, &*conjugates[1].apply(&inputs[1])?, &mut outputs[0])
    }))
}
