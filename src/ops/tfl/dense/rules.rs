//! The kinds of rule that products and convolutions declare, and what their choices mean.

use kernels::dense::hybrid::Scheme;
use kernels::requantize::Rounding;

use crate::eval::Rule;
use crate::ops::Prepare;
use crate::ops::common::rounding::named_rounding;

pub(super) const BY_CHANNELS: &str = "double-up-8-channels";
pub(super) const BY_ELEMENTS: &str = "double-up-16-elements";

/// A rule for 32-bit sums where the optimized kernels round ties up in their vector loop only (`optimized_ops.h`).
pub(super) const fn vector_rescaling(name: &'static str, about: &'static str, builtin: [&'static str; 5]) -> Rule {
    Rule { name, about, choices: &["double", "double-up", BY_CHANNELS, BY_ELEMENTS, "single", "f32", "f64"], builtin }
}

/// How 64-bit sums are rescaled.
pub(super) const fn wide_rescaling(name: &'static str, builtin: [&'static str; 5]) -> Rule {
    let about = "Rescaling of the 64-bit sums of int16 operands: `short` rounds once with a 16-bit mantissa, \
                 `single` with a 32-bit one.";
    Rule { name, about, choices: &["short", "single", "f32", "f64"], builtin }
}

/// The choices for 64-bit sums wherever LiteRT has one kernel for them.
pub(super) const SHORT: [&str; 5] = ["short", "short", "short", "short", "single"];

/// The rounding of a rescaling rule's choice, outside a tail that is rounded as in the reference.
pub(super) fn rounding(choice: &str) -> Rounding {
    match choice {
        BY_CHANNELS | BY_ELEMENTS => Rounding::DoubleUp,
        // `short` is what a double rounding means for a 64-bit sum.
        _ => named_rounding(choice),
    }
}

/// How the float input of a hybrid op is quantized.
pub(super) const fn quantizing(name: &'static str, builtin: [&'static str; 5]) -> Rule {
    let about = "Quantization of the float input of a hybrid op: `usual` is the reference's choice between \
                 `symmetric` and `asymmetric`; `asymmetric-even` works in f32, with ties to even.";
    Rule { name, about, choices: &["usual", "symmetric", "asymmetric", "asymmetric-even"], builtin }
}

/// The choices for a hybrid op that XNNPACK takes.
pub(super) const DYNAMIC: [&str; 5] = ["usual", "usual", "asymmetric-even", "usual", "usual"];

/// The scheme that a [`quantizing`] rule chooses. Without a rule it is the usual one.
pub(super) fn scheme(op: &Prepare, rule: Option<&'static Rule>, usually_asymmetric: bool) -> Scheme {
    match rule.map_or("usual", |rule| op.rule(rule)) {
        "asymmetric-even" => Scheme::AsymmetricEven,
        "asymmetric" => Scheme::Asymmetric,
        "usual" if usually_asymmetric => Scheme::Asymmetric,
        _ => Scheme::Symmetric,
    }
}

pub(super) const INFINITY: Rule = Rule {
    name: "dense.infinity",
    about: "An infinite float result of fully_connected or a 2-D convolution, where the activation has no bound: \
            `clamp` it to the largest finite value, or `keep` it.",
    choices: &["clamp", "keep"],
    builtin: ["clamp", "clamp", "keep", "clamp", "clamp"],
};
