//! Ops that move data.

mod indexed;
mod matrix;
mod shapes;
mod shared;
mod xla;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[indexed::OPS, matrix::OPS, shapes::OPS, shared::OPS, xla::OPS];
