//! The steps that passes make of several others. Each op is still its own function, and writes its own element type.

mod bands;
mod chain;
mod formulas;
mod small_loop;
mod tiles;
mod words;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use kernels::threads::{split_range, threads_for};

pub(super) use self::bands::{Banded, Bands, Source, Stage, Work};
pub(super) use self::chain::Chain;
pub(super) use self::small_loop::{Location, SmallLoop, Task};
pub(crate) use self::tiles::Tiles;
pub(crate) use self::words::Words;
use crate::Tensor;

/// The most ops of a fused step, and so the most results.
pub(super) const MOST_FUSED: usize = 96;

/// Some consecutive bytes of a value.
#[derive(Clone, Copy, Default)]
struct Piece<'a> {
    bytes: &'a [u8],
    /// How many bytes of the value come before them.
    skipped: usize,
}

impl<'a> Piece<'a> {
    fn whole(bytes: &'a [u8]) -> Piece<'a> {
        Piece { bytes, skipped: 0 }
    }

    /// `len` bytes from byte `start` of the value on.
    fn get(self, start: usize, len: usize) -> &'a [u8] {
        &self.bytes[start - self.skipped..][..len]
    }
}

/// How a step's work may be cut: each of its outputs is `len` equal pieces, of which threads take multiples of `unit`.
#[derive(Clone, Copy)]
struct Cuts {
    len: usize,
    unit: usize,
    /// An estimate of the whole work.
    cycles: usize,
}

impl Cuts {
    /// Calls `body` with ranges of pieces, and with their bytes in each output.
    fn share(self, outputs: &mut [Tensor], body: impl Fn(Range<usize>, &mut [&mut [u8]]) + Sync) {
        match (threads_for(self.cycles), outputs.len()) {
            // Most steps have few outputs, and small ones are run too often to clear a long list each time.
            (1, ..=4) => self.run_here::<4>(outputs, body),
            (1, _) => self.run_here::<MOST_FUSED>(outputs, body),
            (threads, ..=4) => self.run_in_shares::<4>(2 * threads, outputs, body),
            (threads, _) => self.run_in_shares::<MOST_FUSED>(2 * threads, outputs, body),
        }
    }

    fn run_here<const MOST: usize>(self, outputs: &mut [Tensor], body: impl Fn(Range<usize>, &mut [&mut [u8]])) {
        let count = outputs.len();
        let mut tensors = outputs.iter_mut();
        let mut bytes: [&mut [u8]; MOST] =
            std::array::from_fn(|_| tensors.next().map(Tensor::bytes_mut).unwrap_or_default());
        body(0..self.len, &mut bytes[..count]);
    }

    fn run_in_shares<const MOST: usize>(
        self,
        most_shares: usize,
        outputs: &mut [Tensor],
        body: impl Fn(Range<usize>, &mut [&mut [u8]]) + Sync,
    ) {
        let share_len = self.len.div_ceil(most_shares).next_multiple_of(self.unit);
        let count = outputs.len();
        let shares = self.len.div_ceil(share_len);
        let mut tensors = outputs.iter_mut();
        let parts: [_; MOST] = std::array::from_fn(|_| {
            let bytes = tensors.next().map(Tensor::bytes_mut).unwrap_or_default();
            bytes.chunks_mut((bytes.len() / self.len * share_len).max(1))
        });
        let left = Mutex::new((0..shares, parts));
        // The threads come from both ends of the tickets, and take the shares from the same end.
        split_range(shares, 1, self.cycles, &|tickets| {
            for ticket in tickets {
                let is_front = 2 * ticket < shares;
                let (number, mut bytes) = {
                    let (numbers, parts) = &mut *left.lock().unwrap_or_else(PoisonError::into_inner);
                    let number = take_from_end(numbers, is_front);
                    (number, parts.each_mut().map(|parts| take_from_end(parts, is_front)))
                };
                let start = number * share_len;
                body(start..self.len.min(start + share_len), &mut bytes[..count]);
            }
        });
    }
}

fn take_from_end<T: Default>(items: &mut impl DoubleEndedIterator<Item = T>, is_front: bool) -> T {
    if is_front { items.next() } else { items.next_back() }.unwrap_or_default()
}
