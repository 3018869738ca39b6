//! AVX-512 with VNNI. A tile of 6 rows by four panels keeps its sums in 24 of the 32 registers.
//!
//! What memory bounds, such as weights that are read in place, is left to the AVX2 kernels.

mod depthwise;
mod erfc;
pub(super) mod exponential;
mod lanewise;
mod nibbles;
mod products;
mod quantize;
mod rescaling;
mod transpose;
mod vector;

pub(super) use depthwise::depthwise;
pub(super) use erfc::erfc;
pub(super) use quantize::quantize;
pub(super) use transpose::transpose;

pub(super) type Register = std::arch::x86_64::__m512i;

pub(super) fn is_present() -> bool {
    super::avx2::is_present()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")]
pub(super) fn with_features<R>(body: impl FnOnce() -> R) -> R {
    body()
}
