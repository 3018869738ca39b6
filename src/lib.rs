//! A bit-exact reference interpreter for StableHLO and TensorFlow Lite programs.

#![forbid(unsafe_code)]

mod error;
mod eval;
mod import;
mod ir;
mod limits;
mod ops;
mod tensor;

pub use error::{Error, ErrorKind, Result};
pub use eval::{List, Mode, Options, Plan, Profile, Session, Value};
pub use tensor::{DType, Native, Quantization, Tensor};
