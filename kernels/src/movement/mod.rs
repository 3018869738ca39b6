//! Kernels that only move data, and so dispatch on the width of an element.
