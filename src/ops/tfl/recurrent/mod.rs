//! Recurrent layers. `docs/arithmetic/recurrent.md` has their quirks.

mod basic_lstm;
mod direction;
mod integer_lstm;
mod lstm;
mod lstm_operands;
mod rnn;
mod svdf;
mod weights;

use crate::ops::Family;

pub(in crate::ops) const OPS: Family = &[basic_lstm::OPS, lstm::OPS, rnn::OPS, svdf::OPS];
