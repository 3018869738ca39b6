//! Reductions, windows and sorts: what the dialects share.
