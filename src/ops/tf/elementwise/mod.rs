//! Elementwise ops.

mod arithmetic;
mod cast;
mod combine;
mod select;
mod strings;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family =
    &[arithmetic::UNARY, arithmetic::BINARY, arithmetic::GRADIENTS, cast::OPS, combine::OPS, select::OPS, strings::OPS];
