//! What goldbit finds out by running programs.

pub(crate) mod cost;
pub(crate) mod draw;
pub(crate) mod dump;
pub(crate) mod values;
