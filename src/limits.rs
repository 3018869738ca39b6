//! The limits that hold for every input. `docs/limits.md` explains them.

use crate::Result;
use crate::error::limit;

pub(crate) const MAX_NESTING: usize = 256;
pub(crate) const MAX_RANK: usize = 64;
pub(crate) const DEFAULT_MAX_MEMORY: u64 = 8 << 30;
pub(crate) const DEFAULT_MAX_ITERATIONS: u64 = 10_000_000;

/// Refuses a depth of regions, attributes, types, literals or calls past the limit.
pub(crate) fn check_nesting(depth: usize) -> Result<()> {
    if depth <= MAX_NESTING {
        return Ok(());
    }
    Err(limit!("nesting is deeper than the limit of {MAX_NESTING}"))
}

pub(crate) fn check_rank(rank: usize) -> Result<()> {
    if rank <= MAX_RANK {
        return Ok(());
    }
    Err(limit!("rank {rank} is past the limit of {MAX_RANK}"))
}
