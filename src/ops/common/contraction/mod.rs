//! Matrix products and convolutions: what the dialects share.
