//! Calls, branches and loops, whether over regions or functions.

mod body;
mod structured;
mod types;

pub(in crate::ops) use body::Body;
pub(in crate::ops) use structured::{call, case, if_else, pass_on, repeat};
pub(in crate::ops) use types::check_types;
