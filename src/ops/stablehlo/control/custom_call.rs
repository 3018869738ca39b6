//! `custom_call`, whose targets are the rows called `custom_call.<target>`.

use crate::Result;
use crate::error::unsupported;
use crate::ops::{self, OpDef, Prepare, Step};

pub(super) const OPS: &[OpDef] = &[OpDef::general("stablehlo.custom_call", custom_call)];

fn custom_call(op: &mut Prepare) -> Result<Step> {
    let target: &str = op.attr("call_target_name")?;
    let row = ops::find(&format!("custom_call.{target}"));
    let row = row.ok_or_else(|| unsupported!("goldbit cannot evaluate the target @{target}"))?;
    if !row.general {
        op.require_known_operands()?;
    }
    (row.prepare)(op).map_err(|error| error.about(format_args!("@{target}")))
}
