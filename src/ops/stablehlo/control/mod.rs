//! Control flow, calls and state.

mod custom_call;
mod structured;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[custom_call::OPS, structured::OPS];
