//! Matrix products and convolutions.
//!
//! A float sum starts from +0 (or from the output, if asked), takes its terms in order of depth, and multiplies and
//! adds separately. An integer sum wraps in 32 bits.
//!
//! Every product is a `Task`: rows of patches times packed panels. `pointwise`, `windowed`, `phases` and
//! `matmul` cut a whole operation into tasks, and `simd::gemm` holds the tuned kernels for one task. Only
//! `sliding` has kernels of its own.

pub mod blockwise;
mod convolution;
mod engine;
mod gemm;
mod geometry;
pub mod hybrid;
mod integer;
mod matmul;
mod operands;
mod panels;
mod phases;
mod pointwise;
mod requantizer;
pub(crate) mod sliding;
pub(crate) mod task;
#[cfg(test)]
mod tests;
pub(crate) mod unpacked;
mod windowed;

pub use convolution::{ConvF32, Padding};
pub use gemm::{PackedF32, PackedInt, gemm_f32, gemm_int, gemm_wide};
pub use geometry::{Axis, Direction, Geometry};
pub use integer::ConvInt;
pub use matmul::{FEW_ROWS, matmul};
pub use operands::{Epilogue, Ints, Layout};
pub use requantizer::{Requantizer, Target};
pub use unpacked::Floats;
