//! `goldbit profiles`

use serde_json::json;

use super::Console;
use crate::eval::{Builtin, Rule};
use crate::report::table::Table;
use crate::{Result, report};

pub(super) fn run(console: &mut Console) -> Result<u8> {
    let (rules, names, profile) = (Rule::all(), Builtin::ALL.map(Builtin::name), &console.options.profile);
    if console.json {
        let rules = rules.values().map(|rule| {
            let builtin: serde_json::Map<_, _> = names.iter().zip(rule.builtin).map(|(&name, choice)| (name.into(), choice.into())).collect();
            json!({"name": rule.name, "about": rule.about, "choices": rule.choices, "profiles": builtin, "chosen": profile.choice(rule)})
        });
        return report::write_json(console.out, &json!({"profiles": names, "rules": rules.collect::<Vec<_>>()}))
            .map(|()| 0);
    }
    let from_file: &[&str] = if profile.changes.is_empty() { &[] } else { &["--profile"] };
    let mut table = Table::new(&[&["rule"], &names[..], from_file].concat());
    for rule in rules.values() {
        table.row([rule.name].into_iter().chain(rule.builtin).chain([profile.choice(rule)]).map(String::from));
    }
    writeln!(console.out, "{table}")?;
    for rule in rules.values() {
        writeln!(console.out, "{} = {}\n  {}", rule.name, rule.choices.join(" | "), rule.about)?;
    }
    Ok(0)
}
