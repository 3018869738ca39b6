//! The limits that hold for every input. `docs/limits.md` explains them.

use std::cell::Cell;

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

/// The work that reading a file may still take. Its parts can refer to one another any number of times, so without
/// a bound a small file could stand for a huge one.
pub(crate) struct Allowance {
    left: Cell<usize>,
    factor: usize,
    /// What happens when it runs out, such as "aliases expand".
    excess: &'static str,
}

impl Allowance {
    /// `factor` times the file's `size`, and some room for small files.
    pub fn new(factor: usize, size: usize, excess: &'static str) -> Allowance {
        Allowance { left: Cell::new(size.saturating_add(1 << 16).saturating_mul(factor)), factor, excess }
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }

    pub fn spend(&self, cost: usize) -> Result<()> {
        let over = || limit!("{} past the limit of {} times the size of the file", self.excess, self.factor);
        self.left.set(self.left().checked_sub(cost).ok_or_else(over)?);
        Ok(())
    }
}
