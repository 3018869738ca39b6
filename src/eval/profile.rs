//! Arithmetic profiles: a choice for each of the rules that ops declare.

use std::collections::BTreeMap;

/// A point on which runtimes differ. The op that reads it declares it, beside its `prepare`.
#[derive(Debug)]
pub(crate) struct Rule {
    /// `family.aspect`, as in `conv_2d.requantize`: the table and the key in a profile file.
    pub name: &'static str,
    /// One sentence for `goldbit profiles`, which also says what the choices mean.
    pub about: &'static str,
    pub choices: &'static [&'static str],
    /// The choices of `reference`, `optimized`, `xnnpack`, `micro` and `single-rounding`.
    pub builtin: [&'static str; 5],
}

/// The profiles that goldbit ships.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Builtin {
    #[default]
    Reference,
    Optimized,
    Xnnpack,
    Micro,
    SingleRounding,
}

impl Builtin {
    pub const ALL: [Builtin; 5] =
        [Builtin::Reference, Builtin::Optimized, Builtin::Xnnpack, Builtin::Micro, Builtin::SingleRounding];

    pub fn name(self) -> &'static str {
        ["reference", "optimized", "xnnpack", "micro", "single-rounding"][self as usize]
    }

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.into_iter().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
    }
}

/// Whose rounding the tfl ops follow: a built-in profile, with any of its rules changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub(crate) base: Builtin,
    pub(crate) changes: BTreeMap<&'static str, &'static str>,
}

impl Profile {
    pub(crate) fn choice(&self, rule: &Rule) -> &'static str {
        self.changes.get(rule.name).copied().unwrap_or(rule.builtin[self.base as usize])
    }
}

impl From<Builtin> for Profile {
    fn from(base: Builtin) -> Profile {
        Profile { base, changes: BTreeMap::new() }
    }
}
