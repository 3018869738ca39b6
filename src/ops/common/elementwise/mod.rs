//! Arithmetic element by element: what the dialects share.
