//! Sharing the output of one kernel among threads, where that pays.

use std::ops::Range;
use std::sync::Mutex;

/// The cycles of work that pay for handing a piece to another thread.
pub(crate) const GRAIN: usize = 8_000;

/// Cuts `out` into pieces of whole `unit`s, and calls `body` with each piece and the index of its first unit.
/// `cycles` estimates the whole work. No bit depends on where the cuts fall.
pub(crate) fn split<T: Send>(out: &mut [T], unit: usize, cycles: usize, body: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let units = out.len().div_ceil(unit);
    let worthwhile = (cycles / GRAIN).min(units);
    let threads = if worthwhile < 2 { 1 } else { rayon::current_num_threads().min(worthwhile) };
    if threads == 1 {
        return body(0, out);
    }
    // Several pieces for each thread let the caller make up for a thread that wakes late.
    let share = units.div_ceil(threads * (worthwhile / (16 * threads)).clamp(1, 4));
    let pieces = Mutex::new(out.chunks_mut(share * unit).enumerate());
    // The caller works from the front and the others from the back, so that from one layer to the next the same part
    // of an image tends to stay in the same cache.
    let next =
        |thread| pieces.lock().ok().and_then(|mut pieces| if thread == 0 { pieces.next() } else { pieces.next_back() });
    fan_out(0..threads, &|thread| {
        while let Some((index, piece)) = next(thread) {
            body(index * share, piece);
        }
    });
}

/// [`split`] for a kernel that maps each of `rows` rows of `input` to the same row of `out`.
pub(crate) fn split_rows<A: Sync, B: Send>(
    rows: usize,
    cycles: usize,
    (input, out): (&[A], &mut [B]),
    body: &(dyn Fn(&[A], &mut [B]) + Sync),
) {
    if rows < 2 || cycles < 2 * GRAIN {
        return body(input, out);
    }
    let (input_row, out_row) = (input.len() / rows, out.len() / rows);
    split(out, out_row, cycles, &|first, out| {
        body(&input[first * input_row..][..out.len() / out_row * input_row], out)
    });
}

/// Calls `work` with each number in parallel, the first on this thread. Unlike a scope, it allocates nothing.
fn fan_out(threads: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    if threads.len() == 1 {
        return work(threads.start);
    }
    let middle = threads.start.midpoint(threads.end);
    rayon::join(|| fan_out(threads.start..middle, work), || fan_out(middle..threads.end, work));
}
