//! Control flow, calls and state.

mod structured;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[structured::OPS];

/// The row that runs `name` through the module's `tfr.func` for it, if there is one.
pub(in crate::ops) fn composite(_module: &crate::ir::Module, _name: &str) -> Option<&'static crate::ops::OpDef> {
    None
}
