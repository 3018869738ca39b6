//! The op table. An op is one row and one `prepare` function; `docs/adding-an-op.md` shows how.

mod chlo;
mod common;
mod constant;
mod dialects;
mod domains;
mod glue;
mod quant;
pub(crate) mod samples;
mod stablehlo;
mod stub;
mod tf;
mod tfl;

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub(crate) use self::stablehlo::control::inferred_grid;

use crate::Result;
use crate::error::unsupported;
use crate::eval::AnyRule;
use crate::eval::op::{Dialect, OpDef, OpTable, Prepare, Role, Scope, Startup};
use crate::ir::{Attribute, Function, Module, Op};

/// The rows of a family of ops, a slice for each of its files.
type Family = &'static [&'static [OpDef]];

const DIALECTS: &[&[Family]] =
    &[&[&[chlo::OPS, constant::OPS], glue::OPS, quant::OPS], stablehlo::FAMILIES, tfl::FAMILIES, tf::FAMILIES];

/// Every row of the table.
pub(crate) fn all() -> impl Iterator<Item = &'static OpDef> {
    DIALECTS.iter().copied().flatten().copied().flatten().copied().flatten()
}

/// Every rule that a row declares, by name.
pub(crate) fn rules() -> BTreeMap<&'static str, &'static dyn AnyRule> {
    all().flat_map(|def| def.rules).map(|&rule| (rule.name(), rule)).collect()
}

/// The row for `name`. `mhlo` ops are aliases of the StableHLO ones.
pub(crate) fn find(name: &str) -> Option<&'static OpDef> {
    static BY_NAME: LazyLock<HashMap<&str, &OpDef>> = LazyLock::new(|| all().map(|def| (def.name, def)).collect());
    let alias = || BY_NAME.get(format!("stablehlo.{}", name.strip_prefix("mhlo.")?).as_str());
    BY_NAME.get(name).or_else(alias).copied()
}

/// The table, to hand to the evaluator.
pub(crate) struct Table;

impl OpTable for Table {
    fn find(&self, name: &str) -> Option<&'static OpDef> {
        find(name)
    }

    /// A stub that the user asked for, the table's row, or the module's own `tfr` definition.
    fn lookup(&self, scope: Scope, name: &str) -> Result<&'static OpDef> {
        if matches!(name.split(' ').next(), Some("cf.br" | "cf.cond_br" | "cf.switch")) {
            return Err(unsupported!("branches between blocks are not supported"));
        }
        if Op::is_unread(name) {
            return Err(unsupported!("goldbit cannot read it; print it with --mlir-print-op-generic"));
        }
        if scope.options.stubs.iter().any(|stub| stub == name) {
            return Ok(&stub::STUB);
        }
        let found = find(name).or_else(|| tf::control::composite(scope.module, name));
        found.ok_or_else(|| unsupported!("goldbit cannot evaluate this op (see `goldbit ops`, and --stub)"))
    }

    fn review(&self, op: &Prepare) {
        tfl::micro::review(op);
        tfl::stablehlo_builtins::review(op);
    }

    fn dialect(&self, name: &str) -> &'static Dialect {
        dialects::of(name)
    }

    fn boundary(&self, function: &Function) -> &'static Dialect {
        dialects::of_boundary(function)
    }

    fn startup(&self, module: &Module) -> Result<Startup> {
        tf::saved_model::startup(module)
    }
}

/// The role of an op's row, if it has one.
pub(crate) fn role(op: &Op) -> Option<Role> {
    find(&op.name).map(|def| def.role)
}

/// Whether the op adds its two operands.
pub(crate) fn is_addition(op: &Op) -> bool {
    const NAMES: [&str; 6] = ["arith.addf", "chlo.broadcast_add", "stablehlo.add", "tf.Add", "tf.AddV2", "tfl.add"];
    find(&op.name).is_some_and(|def| NAMES.contains(&def.name))
}

/// Whether LiteRT has kernels for the op, so that its profiles apply.
pub(crate) fn is_litert(op: &Op) -> bool {
    dialects::is_tfl(&op.name)
}

/// The row that says what an op computes, which for a custom call or a custom op is that of its target.
pub(crate) fn row_of(op: &Op) -> Option<&'static OpDef> {
    match op.target() {
        Some(code) if op.name == "tfl.custom" => tfl::custom::row(code),
        Some(target) => find(&format!("custom_call.{target}")),
        None => find(&op.name),
    }
}

/// Whether an op, or the target of a custom call, asserts something. Those of the `check` dialect do so even without a
/// row, so that a test that cannot be evaluated is not taken for one that asserts nothing.
pub(crate) fn is_assertion(op: &Op) -> bool {
    let name = op.attributes.get("call_target_name").and_then(Attribute::as_str).unwrap_or(&op.name);
    let hides_one = op.unread_text().is_some_and(|text| text.contains("check.") || text.contains("tf.Assert"));
    name.starts_with("check.") || name == "tf.Assert" || hides_one
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    #[test]
    fn no_op_has_two_rows() {
        let mut names = HashSet::new();
        for def in super::all() {
            assert!(names.insert(def.name), "{}", def.name);
        }
    }

    #[test]
    fn no_row_names_an_attribute_twice() {
        for def in super::all() {
            let mut names = HashSet::new();
            assert!(def.attributes.all().all(|name| names.insert(name)), "{}", def.name);
        }
    }

    #[test]
    fn rules_are_well_formed() {
        let mut seen = HashMap::new();
        for rule in super::all().flat_map(|def| def.rules) {
            let name = rule.name();
            assert_eq!(name.split('.').count(), 2, "{name}");
            let spellings: HashSet<_> = rule.choices().iter().map(|choice| choice.name).collect();
            assert_eq!(spellings.len(), rule.choices().len(), "two choices of {name} are spelt alike");
            let meaning = (rule.about(), rule.choices());
            assert_eq!(*seen.entry(name).or_insert(meaning.clone()), meaning, "two rules are called {name}");
        }
    }
}
