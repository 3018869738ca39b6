//! Sharing the output of one kernel among threads, where that pays.

use std::sync::Mutex;

/// The cycles of work that pay for handing a piece to another thread.
const GRAIN: usize = 60_000;

/// Cuts `out` into pieces of whole `unit`s, and calls `body` with each piece and the index of its first unit.
/// `cycles` estimates the whole work. No bit depends on where the cuts fall.
pub(super) fn split<T: Send>(out: &mut [T], unit: usize, cycles: usize, body: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let units = out.len().div_ceil(unit);
    let worthwhile = (cycles / GRAIN).min(units);
    let threads = if worthwhile < 2 { 1 } else { rayon::current_num_threads().min(worthwhile) };
    if threads == 1 {
        return body(0, out);
    }
    // Several pieces for each thread let the caller make up for a helper that wakes late.
    let share = units.div_ceil(threads * (worthwhile / (4 * threads)).clamp(1, 4));
    let pieces = Mutex::new(out.chunks_mut(share * unit).enumerate());
    let next = || pieces.lock().ok()?.next();
    let work = || {
        while let Some((index, piece)) = next() {
            body(index * share, piece);
        }
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
