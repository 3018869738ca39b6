//! Elementwise ops.

mod known;

pub(in crate::ops) use known::{KnownOp, binary_function, binary_op, known_region};
