//! `goldbit print`

use std::path::PathBuf;

use super::{Console, parse_status};
use crate::{Program, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any file that `run` takes
    file: PathBuf,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<u8> {
    let program = Program::load(&args.file)?;
    console.out.write_all(program.to_mlir()?.as_bytes())?;
    Ok(parse_status(&program))
}
