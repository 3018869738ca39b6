//! Binary ops as kernels, so that a region that is one such op need not run in the evaluator.

use kernels::elementwise::{Binary, BinaryOp, Direction};

use crate::error::{invalid, unsupported};
use crate::ir::{Block, Op};
use crate::ops::{Prepare, Role};
use crate::{DType, Result};

pub(in crate::ops) const DIRECTIONS: &[(&str, Direction)] = &[
    ("EQ", Direction::Eq),
    ("NE", Direction::Ne),
    ("GE", Direction::Ge),
    ("GT", Direction::Gt),
    ("LE", Direction::Le),
    ("LT", Direction::Lt),
];

/// The name of a StableHLO or mhlo op without its dialect.
fn mnemonic(name: &str) -> Option<&str> {
    name.strip_prefix("stablehlo.").or_else(|| name.strip_prefix("mhlo."))
}

/// A binary op that has no attributes.
fn named(mnemonic: &str) -> Option<BinaryOp> {
    Some(match mnemonic {
        "add" => BinaryOp::Add,
        "subtract" => BinaryOp::Subtract,
        "multiply" => BinaryOp::Multiply,
        "divide" => BinaryOp::Divide,
        "remainder" => BinaryOp::Remainder,
        "maximum" => BinaryOp::Maximum,
        "minimum" => BinaryOp::Minimum,
        "power" => BinaryOp::Power,
        "atan2" => BinaryOp::Atan2,
        "and" => BinaryOp::And,
        "or" => BinaryOp::Or,
        "xor" => BinaryOp::Xor,
        "shift_left" => BinaryOp::ShiftLeft,
        "shift_right_arithmetic" => BinaryOp::ShiftRightArithmetic,
        "shift_right_logical" => BinaryOp::ShiftRightLogical,
        _ => return None,
    })
}

/// What a binary StableHLO op computes, comparisons included.
pub(in crate::ops) fn binary_op(op: &Op) -> Option<BinaryOp> {
    let mnemonic = mnemonic(&op.name)?;
    if mnemonic != "compare" {
        return named(mnemonic);
    }
    let text = |name| op.attributes.get(name)?.as_str();
    let written = text("comparison_direction")?;
    let direction = DIRECTIONS.iter().find(|case| case.0 == written)?.1;
    let is_total = text("compare_type") == Some("TOTALORDER");
    Some(if is_total { BinaryOp::CompareTotal(direction) } else { BinaryOp::Compare(direction) })
}

/// The kernel of an op such as `stablehlo.add`, on elements of `dtype`.
pub(in crate::ops) fn binary_function(name: &str, dtype: DType) -> Result<Binary> {
    let op = mnemonic(name).and_then(named).ok_or_else(|| unsupported!("{name} is not a binary op"))?;
    op.on(dtype.kind()?).ok_or_else(|| invalid!("{name} is not defined on elements {dtype}"))
}

/// A region that only returns one binary op of its arguments.
pub(in crate::ops) struct KnownOp {
    /// The positions of the op's operands among the region's arguments.
    pub arguments: [usize; 2],
    /// The op on the type of those arguments.
    pub function: Binary,
}

/// Recognizes a [`KnownOp`] on scalars that are not quantized.
pub(in crate::ops) fn known_region(outer: &Prepare, block: &Block) -> Option<KnownOp> {
    let [only, terminator] = block.ops.as_slice() else { return None };
    let (&[lhs, rhs], &[result]) = (only.operands.as_slice(), only.results.as_slice()) else { return None };
    let returns_it = terminator.operands == [result] && crate::ops::find(&terminator.name)?.role == Role::Terminator;
    let position = |value| block.arguments.iter().position(|&argument| argument == value);
    let scalar = |value| outer.type_of(value).spec().filter(|spec| spec.rank() == 0 && spec.quant().is_none());
    let (op, operand) = (binary_op(only)?, scalar(lhs)?);
    scalar(result)?;
    if !returns_it || scalar(rhs)? != operand || outer.options().stubs.contains(&only.name) {
        return None;
    }
    Some(KnownOp { arguments: [position(lhs)?, position(rhs)?], function: op.on(operand.dtype().kind().ok()?)? })
}
