//! Control flow, calls and state.

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[];

/// The row that runs `name` through the module's `tfr.func` for it, if there is one.
pub(in crate::ops) fn composite(_module: &crate::ir::Module, _name: &str) -> Option<&'static crate::ops::OpDef> {
    None
}
