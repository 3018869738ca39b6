//! The parts of `prepare` functions that several dialects share.

pub(super) mod activation;
pub(super) mod contraction;
pub(super) mod control;
pub(super) mod elementwise;
pub(super) mod movement;
pub(super) mod narrowing;
pub(super) mod numeric;
pub(super) mod padding;
pub(super) mod reduction;
pub(super) mod rounding;
pub(super) mod subnormal;
pub(super) mod window;
