//! Quantizes to bytes without dividing, which is what takes the time.
//!
//! One product gives each result plus ½, with 16 fraction bits. Where it does not saturate, the estimate and the
//! quotient that it stands for are together off by less than [`Estimate::MARGIN`] in the last of those bits. So the
//! integer part is right unless the fraction is that close to 0. Blocks with such an element are rare, and
//! are done again. NaN and overflow convert to a fraction of 0.

use crate::quantize::{Affine, Rounding, Storage};

pub(super) const BLOCK: usize = 64;

/// The blocks that are estimated before the open ones among them are done again. A branch on each would wait for its loads.
const BATCH: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub factor: f32,
    pub offset: f32,
}

impl Estimate {
    pub const MARGIN: i32 = 8;

    pub fn new(affine: &Affine, rounding: Rounding, storage: Storage) -> Option<Estimate> {
        let divides = matches!(rounding, Rounding::Even | Rounding::Away);
        (storage.width() == 1 && divides && affine.zero_point.abs() <= 256).then(|| Estimate {
            factor: 65536.0 / affine.scale,
            offset: (affine.zero_point as i32 * 65536 + 32768 + Estimate::MARGIN) as f32,
        })
    }
}

/// Returns how many leading elements are done, as `exactly` does. `estimate` returns a bit for each block whose rounding
/// it leaves open, the last one's lowest.
#[inline(always)]
pub(super) fn in_batches(
    input: &[f32],
    out: &mut [u8],
    exactly: impl Fn(&[f32], &mut [u8]) -> usize,
    estimate: impl Fn(&[[f32; BLOCK]], &mut [[u8; BLOCK]]) -> u64,
) -> usize {
    let blocks = input.as_chunks::<BLOCK>().0;
    for (blocks, out) in blocks.chunks(BATCH).zip(out.as_chunks_mut::<BLOCK>().0.chunks_mut(BATCH)) {
        let mut open = estimate(blocks, out);
        while open != 0 {
            let block = blocks.len() - 1 - open.trailing_zeros() as usize;
            exactly(&blocks[block], &mut out[block]);
            open &= open - 1;
        }
    }
    let done = blocks.len() * BLOCK;
    done + exactly(&input[done..], &mut out[done..])
}
