//! Elementwise ops.

mod bitcast;
mod known;
mod layout;

pub(in crate::ops) use bitcast::bitcast;
pub(in crate::ops) use known::{DIRECTIONS, binary_function, binary_op, known_region};
pub(in crate::ops) use layout::{Layout, binary_result, common_dtype, select, unary_result};
