//! Reductions, windows, scans and sorts.
