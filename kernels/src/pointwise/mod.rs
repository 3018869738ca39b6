//! The arithmetic of LiteRT's elementwise and activation kernels on stored integers.

pub mod gemmlowp;
mod map;

pub use map::CodeMap;
