//! `goldbit list`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, parse_status};
use crate::{EntryPoint, ErrorKind, Options, Program, Result, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any file that `run` takes
    file: PathBuf,
}

/// Listing is quick because planning stops at the first tensor that would pass this.
const PLANNING_MEMORY: u64 = 1 << 26;

/// The ops that have no row, or else the first refusal of a type, an attribute or a custom op.
fn obstacles(entry: &EntryPoint, options: &Options) -> Vec<String> {
    let unknown: Vec<String> = entry.unknown_ops(options).into_iter().map(String::from).collect();
    if !unknown.is_empty() || !entry.has_body() {
        return unknown;
    }
    let refusal = entry.plan(&Options { max_memory: PLANNING_MEMORY, ..options.observed() }).err();
    refusal
        .filter(|error| error.kind() == ErrorKind::Unsupported)
        .map(|error| error.message().into())
        .into_iter()
        .collect()
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<u8> {
    let program = Program::load(&args.file)?;
    let mut listed = Vec::new();
    for entry in program.functions() {
        let (obstacles, aliases) = (obstacles(&entry, &console.options), entry.aliases().collect::<Vec<_>>());
        if console.json {
            listed.push(json!({
                "name": entry.name(),
                "signature": entry.signature(),
                "line": entry.line(),
                "public": !entry.ir().is_private,
                "declaration": !entry.has_body(),
                "exported_names": aliases,
                "unsupported": obstacles,
            }));
            continue;
        }
        let notes = [(entry.ir().is_private, " private"), (!entry.has_body(), " declaration")]
            .map(|(holds, note)| if holds { note } else { "" });
        writeln!(console.out, "@{}{}{}", entry.name().escape_debug(), entry.signature(), notes.concat())?;
        aliases.iter().try_for_each(|alias| writeln!(console.out, "  exported as {alias:?}"))?;
        obstacles.iter().try_for_each(|obstacle| writeln!(console.out, "  cannot evaluate {obstacle}"))?;
    }
    if console.json {
        report::write_json(console.out, &json!({"functions": listed}))?;
    }
    console.out.flush()?;
    Ok(parse_status(&program))
}
