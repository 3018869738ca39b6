//! Elementwise ops.

mod arithmetic;
mod compare;
mod convert;
mod quantized;

pub(in crate::ops) use arithmetic::{binary_in, unary};
pub(in crate::ops) use compare::{DIRECTIONS, comparison, select_in};

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[arithmetic::OPS, compare::OPS, convert::OPS];
