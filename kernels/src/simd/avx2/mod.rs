//! AVX2 with FMA and F16C. A tile of 6 rows by one panel keeps its sums in 12 of the 16 registers.

mod lanewise;
mod nibbles;
mod products;
mod quantize;
mod rescaling;
mod sums;
mod transpose;
mod vector;
mod widening;

pub(super) use nibbles::multiply_nibbles;
pub(super) use quantize::{exact as quantize_exactly, quantize};
pub(super) use sums::add_rows;
pub(super) use transpose::transpose;
pub use widening::Widening;
pub(super) use widening::{add_products, pack};

pub(super) type Register = std::arch::x86_64::__m256i;

pub(super) const LANES: usize = 8;

pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c")
}

#[target_feature(enable = "avx2,fma")]
pub(super) fn with_features<R>(body: impl FnOnce() -> R) -> R {
    body()
}
