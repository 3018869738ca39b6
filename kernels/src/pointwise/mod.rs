//! The arithmetic of LiteRT's elementwise, activation and normalization kernels, and of fake quantization.

pub mod activation;
mod estimate;
pub mod fake_quant;
mod float;
pub mod gemmlowp;
mod map;
pub mod normalization;
mod plain;
pub mod quantized;
pub mod softmax;
pub mod table;

pub use float::FloatFunction;
pub use map::CodeMap;
pub use plain::{Arithmetic, Bounds};

/// The settings of this crate's property tests of pointwise kernels: the same cases in every run.
#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
