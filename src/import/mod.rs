//! Bytes in, IR out.

pub(crate) mod bytecode;
pub(crate) mod mlir;
pub(crate) mod tflite;
