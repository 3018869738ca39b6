//! Ops that move data: what the dialects share.
