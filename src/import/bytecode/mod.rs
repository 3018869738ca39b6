//! MLIR bytecode, and the portable VHLO artifacts written in it.

use crate::Result;
use crate::error::unsupported;
use crate::ir::Module;

pub(crate) const MAGIC: &[u8] = b"ML\xEFR";

pub(crate) fn read(_name: &str, _bytes: &[u8]) -> Result<Module> {
    Err(unsupported!("MLIR bytecode is not supported"))
}
