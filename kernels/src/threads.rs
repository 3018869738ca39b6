//! Sharing the output of one kernel among threads, where that pays.
//!
//! To wake a sleeping thread takes longer than many a kernel, so a worker that has helped stays awake for the next.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// The cycles of work that pay for handing a piece to another thread.
pub(crate) const GRAIN: usize = 4_000;

/// How often a thread looks for work, or for the end of the others', before it may sleep: about a millisecond. Time that
/// it spends waiting for a core does not count, so that the system sees it busy and gives it one of its own.
const PATIENCE: u32 = 20_000;

/// A worker goes back to its pool this often, where it may have work of its own to finish.
const LONGEST_WATCH: Duration = Duration::from_millis(20);

thread_local! {
    /// Whether this thread is within [`split`] or [`stay_awake`], and so will look for work again by itself.
    static IS_ENGAGED: Cell<bool> = const { Cell::new(false) };
}

/// The number of threads that work of some `cycles` is worth.
#[inline]
pub fn threads_for(cycles: usize) -> usize {
    if cycles < 2 * GRAIN { 1 } else { rayon::current_num_threads().min(cycles / GRAIN) }
}

/// Cuts `out` into pieces of whole `unit`s, and calls `body` with each piece and the index of its first unit.
/// `cycles` estimates the whole work. No bit depends on where the cuts fall.
pub fn split<T: Send>(out: &mut [T], unit: usize, cycles: usize, body: &(dyn Fn(usize, &mut [T]) + Sync)) {
    if threads_for(cycles) == 1 {
        return body(0, out);
    }
    let units = out.len().div_ceil(unit);
    let worthwhile = (cycles / GRAIN).min(units);
    let threads = threads_for(worthwhile * GRAIN);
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
    together(threads, &|thread| {
        while let Some((index, piece)) = next(thread) {
            body(index * share, piece);
        }
    });
}

/// [`split`] for the numbers up to `len`.
pub fn split_range(len: usize, unit: usize, cycles: usize, body: &(dyn Fn(Range<usize>) + Sync)) {
    split(&mut vec![(); len], unit, cycles, &|first, piece| body(first * unit..first * unit + piece.len()));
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
    let input_row = input.len() / rows;
    let out_row = out.len() / rows;
    split(out, out_row, cycles, &|first, out| {
        body(&input[first * input_row..][..out.len() / out_row * input_row], out)
    });
}

/// Calls `work` with each number up to `threads` in parallel, 0 on this thread.
fn together(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    let working = AtomicUsize::new(0);
    let help = |thread| {
        working.fetch_add(1, Ordering::Relaxed);
        work(thread);
        if !IS_ENGAGED.get() {
            rayon::spawn(stay_awake);
        }
        working.fetch_sub(1, Ordering::Relaxed);
    };
    let lead = || {
        work(0);
        for attempt in (1..PATIENCE).take_while(|_| working.load(Ordering::Relaxed) > 0) {
            pause(attempt);
        }
    };
    let was_engaged = IS_ENGAGED.replace(true);
    if rayon::current_thread_index().is_some() {
        rayon::join(lead, || fan_out(1..threads, &help));
    } else {
        // From outside the pool, a join would put this thread to sleep and wake one more.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| fan_out(1..threads, &help));
            lead();
        });
    }
    IS_ENGAGED.set(was_engaged);
}

/// Calls `work` with each number in parallel, the first on this thread. Unlike a scope, it allocates nothing.
fn fan_out(threads: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    if threads.len() == 1 {
        return work(threads.start);
    }
    let middle = threads.start.midpoint(threads.end);
    rayon::join(|| fan_out(threads.start..middle, work), || fan_out(middle..threads.end, work));
}

/// Runs the pool's jobs for as long as they keep coming.
fn stay_awake() {
    if IS_ENGAGED.replace(true) {
        return;
    }
    let start = Instant::now();
    let mut attempt = 0;
    while attempt < PATIENCE {
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            attempt += 1;
            pause(attempt);
        } else if start.elapsed() < LONGEST_WATCH {
            attempt = 0;
        } else {
            break;
        }
    }
    IS_ENGAGED.set(false);
}

/// A call to the system takes longer than a hand-over, so only every few microseconds is the core offered to others.
fn pause(attempt: u32) {
    if attempt.is_multiple_of(64) {
        std::thread::yield_now();
    } else {
        std::hint::spin_loop();
    }
}
