//! The rules that choose how integers are rescaled.

use kernels::requantize::Rounding;

use crate::eval::Rule;
use crate::ops::Prepare;

/// The choices wherever only LiteRT's build flags decide.
pub(in crate::ops) const DOUBLE: [&str; 5] = ["double", "double", "double", "double", "single"];

/// A rule whose choices are the roundings themselves.
pub(in crate::ops) const fn rescaling(name: &'static str, about: &'static str, builtin: [&'static str; 5]) -> Rule {
    Rule { name, about, choices: Rounding::NAMES, builtin }
}

/// The rounding of a choice. One that names a whole kernel falls back to the reference's.
pub(in crate::ops) fn named_rounding(choice: &str) -> Rounding {
    Rounding::named(choice).unwrap_or(Rounding::Double)
}

/// [`named_rounding`] of the profile's choice.
pub(in crate::ops) fn rounding(op: &Prepare, rule: &'static Rule) -> Rounding {
    named_rounding(op.rule(rule))
}
