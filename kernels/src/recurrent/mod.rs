//! Recurrent layers with the arithmetic of LiteRT: RNN, SVDF and the LSTMs.
//!
//! A layer holds its packed weights. Each run reads the old state and writes the new one.

pub mod basic_lstm;
mod codes;
pub mod float_lstm;
mod floats;
mod gate_tables;
pub mod integer_lstm;
mod layer_norm;
pub mod rnn;
mod sequence;
pub mod svdf;

pub use codes::{IntegerProduct, Segment};
pub use floats::{Activation, Feed, Linear};
pub use layer_norm::LayerNorm;
pub use sequence::Sequence;
