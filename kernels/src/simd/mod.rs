//! Run-time choice of an instruction set. Beside `memory::slabs`, all `unsafe` code lives under this module.
//!
//! `tiles`, `nibbles`, `rescale` and `formula` are written once, over traits of a vector register. Each
//! instruction set implements those in its folder, beside the kernels that only it has.

#![cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod depthwise;
pub(crate) mod erfc;
#[cfg(target_arch = "x86_64")]
mod estimated_bytes;
pub(crate) mod exponential;
pub(crate) mod formula;
pub(crate) mod gemm;
mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
mod nibbles;
pub(crate) mod quantize;
pub(crate) mod rescale;
mod tiles;
pub(crate) mod transpose;
mod vector;

pub use isa::{Isa, vectorized};
