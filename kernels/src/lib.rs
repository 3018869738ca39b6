//! Arithmetic on slices and shapes for goldbit. It knows nothing of IR.
//!
//! **This crate is internal.** Its API changes without notice; depend on `goldbit` instead.
//!
//! Every kernel gives the same bits on every CPU, instruction set and number of threads.

#![deny(unsafe_code)]

pub mod bounds;
pub mod dense;
pub mod elementwise;
pub mod fixed_point;
pub mod float;
pub mod litert;
pub mod memory;
pub mod movement;
pub mod numeric;
pub mod quantize;
pub mod recurrent;
pub mod reduction;
pub mod requantize;
pub mod reused;
pub mod scratch;
#[allow(unsafe_code)]
pub mod simd;
pub mod strided;
pub mod threads;

/// The settings of a property test: the same `cases` in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
