//! The kernels for one block of a product, chosen by instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod lanes;
#[cfg(target_arch = "x86_64")]
mod tile;

use super::Isa;
use super::isa::Level;
use crate::dense::task::Task;
#[cfg(not(target_arch = "x86_64"))]
pub use crate::dense::task::Weight as Tuned;
#[cfg(target_arch = "x86_64")]
pub use lanes::Tuned;

/// The bytes of packed weights that stay in the second cache while rows pass by.
pub const PANEL_CACHE: usize = 256 << 10;

pub fn run<W: Tuned>(isa: Isa, task: &Task<W>, out: &mut [W::Sum]) {
    match isa.0 {
        Level::Scalar => task.run_portable(out),
        // SAFETY: the value of `isa` proves the CPU's features.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2::run(task, out) },
    }
}
