//! Shardy's ops. Outside a manual computation a value is the whole tensor, so moving it among devices changes nothing.

use kernels::reused::Reused;

use super::grid::Process;
use super::manual::manual_computation;
use crate::Result;
use crate::error::unsupported;
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ops::common::control::{self, Body, pass_on};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("sdy.all_gather", collective).harmless(&["gathering_axes", "out_sharding"]),
    OpDef::general("sdy.all_reduce", collective).harmless(&["out_sharding", "reduction_axes", "reduction_op"]),
    OpDef::general("sdy.all_slice", collective).harmless(&["out_sharding", "slicing_axes"]),
    OpDef::general("sdy.all_to_all", collective).harmless(&["out_sharding", "params"]),
    OpDef::general("sdy.collective_permute", collective).harmless(&["out_sharding"]),
    OpDef::general("sdy.manual_computation", manual_computation).reads(&[
        "in_shardings",
        "manual_axes",
        "out_shardings",
    ]),
    OpDef::general("sdy.named_computation", |op| control::call(op, Body::region(op, 0)?))
        .harmless(&["in_shardings", "out_shardings"]),
    OpDef::general("sdy.propagation_barrier", pass_on).harmless(&["allowed_direction"]),
    OpDef::general("sdy.reduce_scatter", collective).harmless(&["out_sharding", "reduce_scatter_axes", "reduction_op"]),
    OpDef::general("sdy.reshard", pass_on).harmless(&["sharding"]),
    OpDef::terminator("sdy.return"),
    OpDef::general("sdy.sharding_constraint", pass_on).harmless(&["sharding"]),
    OpDef::general("sdy.sharding_group", |_| Ok(Step::forward([]))).harmless(&["group_id"]),
];

/// Some compilers use these on the shards of a manual computation, where they would change values.
fn collective(op: &mut Prepare) -> Result<Step> {
    pass_on(op)?;
    Ok(Step::general(|context, operands| {
        if Process::of(context).is_forked {
            return Err(unsupported!("it is only supported on whole tensors, outside a manual computation"));
        }
        Ok(Reused::from(operands))
    }))
}
