//! Control flow, calls and state: what the dialects share.
