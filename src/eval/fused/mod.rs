//! The steps that passes make of several others. Each op is still its own function, and writes its own element type.

mod bands;
mod chain;
mod formulas;
mod small_loop;
mod tiles;
mod words;

use std::ops::Range;

use kernels::threads::{split, threads_for};
use smallvec::SmallVec;

pub(super) use self::bands::{Banded, Bands, Source, Stage, Work};
pub(super) use self::chain::Chain;
pub(super) use self::small_loop::{Location, SmallLoop, Task};
pub(crate) use self::tiles::Tiles;
pub(crate) use self::words::Words;
use crate::Tensor;
use crate::tensor::Few;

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
            (threads, _) => self.run_in_shares(2 * threads, outputs, body),
        }
    }

    fn run_here<const MOST: usize>(self, outputs: &mut [Tensor], body: impl Fn(Range<usize>, &mut [&mut [u8]])) {
        let count = outputs.len();
        let mut tensors = outputs.iter_mut();
        let mut bytes: [&mut [u8]; MOST] =
            std::array::from_fn(|_| tensors.next().map(Tensor::bytes_mut).unwrap_or_default());
        body(0..self.len, &mut bytes[..count]);
    }

    fn run_in_shares(self, count: usize, outputs: &mut [Tensor], body: impl Fn(Range<usize>, &mut [&mut [u8]]) + Sync) {
        let share_len = self.len.div_ceil(count).next_multiple_of(self.unit);
        let mut shares: SmallVec<[Few<&mut [u8]>; 32]> =
            (0..self.len.div_ceil(share_len)).map(|_| Few::new()).collect();
        for output in outputs.iter_mut().map(Tensor::bytes_mut) {
            let piece = output.len() / self.len;
            for (share, bytes) in shares.iter_mut().zip(output.chunks_mut(share_len * piece)) {
                share.push(bytes);
            }
        }
        split(&mut shares, 1, self.cycles, &|first, shares| {
            for (outputs, number) in shares.iter_mut().zip(first..) {
                let start = number * share_len;
                body(start..self.len.min(start + share_len), outputs);
            }
        });
    }
}
