//! Matrix products and convolutions.
//!
//! A float sum starts from +0 (or from the output, if asked), takes its terms in order of depth, and multiplies and
//! adds separately. An integer sum wraps in 32 bits.

mod convolution;
mod gemm;
mod geometry;
pub mod hybrid;
mod operands;

pub use convolution::{ConvF32, Padding};
pub use gemm::{PackedF32, PackedInt, gemm_f32, gemm_int, matmul_f32};
pub use geometry::{Axis, Geometry};
pub use operands::{Epilogue, Ints, Layout};
