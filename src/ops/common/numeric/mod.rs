//! Transforms, factorizations, normalizations and random numbers: what the dialects share.
