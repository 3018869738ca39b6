//! `dot_general` and the older ops that are special cases of it.

use super::arithmetic::Arithmetic;
use super::lowered::contract_lowered;
use super::quantized::contract_quantized;
use super::{RULES, check_precision};
use crate::error::ensure;
use crate::eval::op::{Numerics, OpDef, Prepare, Record, Step, Viewing, in_float, on_floats};
use crate::ir::Attributes;
use crate::ops::common::contraction::dot::DotDimensions;
use crate::ops::common::contraction::{contract_in, einsum};
use crate::ops::stablehlo::rules::{NARROW_SUMS, sum_type};
use crate::{Quantization, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.dot", dot)
        .viewing(Viewing::Unquantized)
        .rules(RULES)
        .reads(&["precision_config"])
        .numerics(Numerics::Summed),
    OpDef::new("stablehlo.dot_general", dot_general)
        .viewing(Viewing::Unquantized)
        .rules(RULES)
        .reads(&["precision_config"])
        .records(&[DIMENSION_NUMBERS, ALGORITHM])
        .numerics(Numerics::Summed),
    OpDef::new("stablehlo.einsum", einsum::<2>)
        .viewing(Viewing::Unquantized)
        .rules(&[&NARROW_SUMS])
        .reads(&["einsum_config"])
        .numerics(Numerics::Summed),
    OpDef::new("stablehlo.unary_einsum", einsum::<1>)
        .rules(&[&NARROW_SUMS])
        .reads(&["einsum_config"])
        .numerics(Numerics::Summed),
];

const DIMENSION_NUMBERS: Record = Record {
    name: "dot_dimension_numbers",
    fields: &[
        "lhs_batching_dimensions",
        "rhs_batching_dimensions",
        "lhs_contracting_dimensions",
        "rhs_contracting_dimensions",
    ],
};

const ALGORITHM: Record = Record {
    name: "algorithm",
    fields: &[
        "lhs_precision_type",
        "rhs_precision_type",
        "accumulation_type",
        "lhs_component_count",
        "rhs_component_count",
        "num_primitive_operations",
        "allow_imprecise_accumulation",
    ],
};

pub(super) fn dimensions(numbers: &Attributes) -> Result<DotDimensions> {
    let list = |name| numbers.or(name, Vec::new());
    Ok(DotDimensions {
        batching: [list("lhs_batching_dimensions")?, list("rhs_batching_dimensions")?],
        contracting: [list("lhs_contracting_dimensions")?, list("rhs_contracting_dimensions")?],
    })
}

fn dot_general(op: &mut Prepare) -> Result<Step> {
    let [_, rhs] = op.operands()?;
    let dimensions = dimensions(op.attr("dot_dimension_numbers")?)?;
    let has_default_precision = check_precision(op)?;
    if let Some(algorithm) = op.attr_opt::<&Attributes>("algorithm")? {
        ensure!(has_default_precision, "expected the precision DEFAULT beside an `algorithm`");
        for name in ["lhs_component_count", "rhs_component_count", "num_primitive_operations"] {
            ensure!(algorithm.or(name, 1i64)? > 0, "expected a positive `{name}` in `algorithm`");
        }
    }
    if let Some(quant) = rhs.quant() {
        ensure!(quant.zero_points.iter().all(|&zero| zero == 0), "expected rhs to have the zero point 0, found {rhs}");
        let is_contracted = quant.axis().is_some_and(|axis| dimensions.contracting[1].contains(&axis));
        ensure!(!is_contracted, "the quantized dimension of rhs {rhs} is a contracting dimension");
    }
    product(op, &dimensions)
}

fn dot(op: &mut Prepare) -> Result<Step> {
    let [lhs, rhs] = op.operands()?;
    let are_matrices = [&lhs, &rhs].iter().all(|operand| matches!(operand.rank(), 1 | 2));
    ensure!(are_matrices, "expected vectors or matrices, found {lhs} and {rhs}");
    check_precision(op)?;
    product(op, &DotDimensions { contracting: [vec![lhs.rank() - 1], vec![0]], ..DotDimensions::default() })
}

fn product(op: &mut Prepare, dimensions: &DotDimensions) -> Result<Step> {
    let [lhs, rhs] = op.operands()?;
    let dot = dimensions.of_operands(op)?;
    // For each operand, the axes that are not summed, each with its axis in the result.
    let mut next = dimensions.batching[0].len()..;
    let destinations = [(0, lhs.rank()), (1, rhs.rank())].map(|(side, rank)| {
        let mut axes: Vec<_> = dimensions.batching[side].iter().copied().zip(0..).collect();
        axes.extend(dimensions.free(side, rank).zip(&mut next));
        axes
    });
    match Arithmetic::of(op)? {
        Arithmetic::Plain(sum) => contract_in(op, dot, [0, 1], sum),
        Arithmetic::Dequantized => in_float(op),
        Arithmetic::Lowered => contract_lowered(op, dot, destinations),
        Arithmetic::Integer => {
            let Some(channels) = rhs.quant().and_then(Quantization::axis) else {
                return contract_quantized(op, dot, None);
            };
            match destinations[1].iter().find(|(own, _)| *own == channels) {
                Some(&(_, axis)) => contract_quantized(op, dot, Some(axis)),
                // The scale changes along each sum, which only `dot` allows.
                None => in_float(op),
            }
        }
    }
}

fn einsum<const OPERANDS: usize>(op: &mut Prepare) -> Result<Step> {
    op.check_operand_count(OPERANDS)?;
    on_floats(op, |op| einsum::einsum_in(op, op.attr("einsum_config")?, sum_type(op, op.result_element(0)?.dtype)))
}
