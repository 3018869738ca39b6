//! Ops that move data.

mod elements;
mod gather;
mod layout;
mod scatter;
mod window;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[layout::OPS, window::OPS, gather::OPS, scatter::OPS];
