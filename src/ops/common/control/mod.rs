//! Calls, branches and loops, whether over regions or functions, and the state that lasts between them.

mod body;
pub(in crate::ops) mod parts;
mod structured;
pub(in crate::ops) mod table;
mod types;
pub(in crate::ops) mod variable;

pub(in crate::ops) use body::Body;
pub(in crate::ops) use structured::{call, case, if_else, if_only, is_true, one_result, pass_on, pure, repeat};
pub(in crate::ops) use types::check_types;
