//! `goldbit print`

use std::path::PathBuf;

use super::{Console, print_error};
use crate::{Program, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any file that `run` takes
    file: PathBuf,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<u8> {
    let program = Program::load(&args.file)?;
    console.out.write_all(program.to_mlir()?.as_bytes())?;
    program.errors().iter().for_each(print_error);
    Ok(program.errors().first().map_or(0, |error| error.exit_status()))
}
