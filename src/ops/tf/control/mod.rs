//! Control flow, calls and state.

mod assertion;
mod embedded;
mod list;
mod map;
mod resource;
mod structured;
mod tfr;

pub(in crate::ops) use tfr::composite;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family =
    &[assertion::OPS, embedded::OPS, list::OPS, map::OPS, resource::OPS, structured::OPS, tfr::OPS];
