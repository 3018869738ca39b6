//! Elementwise ops.

mod arithmetic;
mod cast;
mod combine;

mod strings;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family =
    &[arithmetic::UNARY, arithmetic::BINARY, arithmetic::GRADIENTS, cast::OPS, combine::OPS, strings::OPS];
