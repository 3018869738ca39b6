//! The command line. Each command parses its flags, calls the library and prints. Not part of the library's API.

mod bench;
mod check;
mod cost;
mod flags;
mod list;
mod ops;
mod profiles;
mod run;

use std::ffi::OsString;
use std::io::{BufWriter, Write};

use annotate_snippets::Renderer;
use clap::{CommandFactory, Parser, Subcommand};

use self::flags::Shared;
use crate::report::outcome::Outcome;
use crate::tensor::MemoryLimit;
use crate::{Error, ErrorKind, Options, Program, Result};

/// Exactly which bits does this StableHLO or TensorFlow Lite program produce?
#[derive(Parser)]
#[command(name = "goldbit", bin_name = "goldbit", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

const EXIT_STATUS: &str =
    "Exit status: 0 success; 1 results differ; 2 bad input or usage; 3 an op that cannot be evaluated.";

#[derive(Subcommand)]
enum Command {
    /// Evaluate one function
    Run(run::Args),
    /// Run programs that assert their own results
    Check(check::Args),
    /// List a file's functions, and the ops that cannot be evaluated
    List(list::Args),
    /// Time calls, and each op
    Bench(bench::Args),
    /// Count the work, bytes and time of each op and device
    Cost(cost::Args),
    /// List the supported ops
    Ops,
    /// List the rules of the arithmetic profiles
    Profiles,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What every command has: the shared settings, and standard output.
struct Console<'a> {
    options: Options,
    json: bool,
    out: &'a mut dyn Write,
}

/// Reports the chunks of a file that did not parse, each as the outcome of a function without a name.
fn broken_chunks(file: &str, program: &Program) -> Vec<Outcome> {
    program
        .errors()
        .iter()
        .inspect(|error| print_error(error))
        .map(|error| Outcome::new(file, "", Err(error)))
        .collect()
}

fn print_error(error: &Error) {
    // With standard error closed there is nobody to tell.
    _ = writeln!(anstream::stderr(), "{}", error.render_with(&Renderer::styled()));
}

/// Runs the command line, and returns its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let mut out = BufWriter::new(anstream::stdout());
    let status = dispatch(cli, &mut out);
    let flushed = out.flush().map_err(|error| Error::from(error).about("standard output"));
    status.and_then(|status| flushed.map(|()| status)).unwrap_or_else(|error| {
        if error.kind() != ErrorKind::Interrupted {
            print_error(&error);
        }
        error.exit_status()
    })
}

fn dispatch(cli: Cli, out: &mut dyn Write) -> Result<u8> {
    let console = &mut Console { options: cli.shared.options()?, json: cli.shared.json, out };
    let _limit = MemoryLimit::set(console.options.max_memory);
    cli.shared.start_threads()?;
    match cli.command {
        Command::Run(args) => run::run(args, console),
        Command::Check(args) => check::run(args, console),
        Command::List(args) => list::run(args, console),
        Command::Bench(args) => bench::run(args, console),
        Command::Cost(args) => cost::run(args, console),
        Command::Ops => ops::run(console),
        Command::Profiles => profiles::run(console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "goldbit", &mut script);
            console.out.write_all(&script)?;
            Ok(0)
        }
    }
}
