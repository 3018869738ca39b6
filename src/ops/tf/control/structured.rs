//! Calls, branches, loops, and the ops that only pass values on.

use crate::Result;
use crate::error::invalid;
use crate::ir::Attribute;
use crate::ops::common::control::{self, Body};
use crate::ops::{OpDef, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[
    OpDef::terminator("tf.Yield"),
    OpDef::terminator("tf_executor.fetch"),
    OpDef::terminator("tf_executor.yield"),
    OpDef::terminator("tfr.return"),
    OpDef::general("tf.Identity", control::pass_on),
    OpDef::general("tf.IdentityN", control::pass_on),
    OpDef::general("tf.PreventGradient", control::pass_on),
    OpDef::general("tf.Snapshot", control::pass_on),
    OpDef::general("tf.StopGradient", control::pass_on),
    OpDef::general("tf.XlaSharding", control::pass_on),
    OpDef::general("tf.NoOp", |_| Ok(Step::forward([]))),
    OpDef::general("tf.PartitionedCall", call),
    OpDef::general("tf.StatefulPartitionedCall", call),
    OpDef::general("tf.If", if_else),
    OpDef::general("tf.IfRegion", |op| control::if_else(op, Body::region(op, 0)?, Body::region(op, 1)?)),
    OpDef::general("tf.Case", case),
    OpDef::general("tf.CaseRegion", |op| control::case(op, Body::regions(op)?)),
    OpDef::general("tf.While", repeat),
    OpDef::general("tf.WhileRegion", |op| control::repeat(op, Body::region(op, 0)?, Body::region(op, 1)?)),
];

fn call(op: &mut Prepare) -> Result<Step> {
    control::call(op, Body::named_by(op, "f")?)
}

fn if_else(op: &mut Prepare) -> Result<Step> {
    control::if_else(op, Body::named_by(op, "then_branch")?, Body::named_by(op, "else_branch")?)
}

fn case(op: &mut Prepare) -> Result<Step> {
    let branch = |name: &Attribute| {
        Body::function(op, name.as_str().ok_or_else(|| invalid!("expected `branches` to name functions"))?)
    };
    control::case(op, op.attr::<&[Attribute]>("branches")?.iter().map(branch).collect::<Result<_>>()?)
}

fn repeat(op: &mut Prepare) -> Result<Step> {
    control::repeat(op, Body::named_by(op, "cond")?, Body::named_by(op, "body")?)
}
