//! Packed weights that lie side by side on huge pages, although each layer's are too small to have their own.
//!
//! Only what is packed under [`Slabs`] goes there, since a slab is freed when its last piece is.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use memmap2::MmapRaw;

use super::{HUGE_PAGE, LEAST_MAPPED, huge_pages};
use crate::scratch::Line;

const SLAB: usize = 8 * LEAST_MAPPED;

thread_local! {
    static CURRENT: RefCell<Option<Cutter>> = const { RefCell::new(None) };
}

/// Until this is dropped, the weights that the thread packs are taken to live equally long, as those of one plan do.
#[must_use]
pub struct Slabs(Option<Cutter>);

impl Slabs {
    pub fn open() -> Slabs {
        Slabs(CURRENT.replace(Some(Cutter::default())))
    }

    pub(crate) fn are_open() -> bool {
        CURRENT.with_borrow(Option::is_some)
    }
}

impl Drop for Slabs {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

#[derive(Default)]
struct Cutter {
    /// The bytes that were asked for so far.
    total: usize,
    /// What is left of the last slab.
    rest: Option<Piece>,
}

/// Zeroed bytes of a slab, which no other piece has.
#[derive(Debug)]
pub(super) struct Piece {
    slab: Arc<MmapRaw>,
    bytes: Range<usize>,
}

impl Piece {
    /// Nothing outside [`Slabs`], for what has pages of its own, and while the weights would not fill a huge page.
    pub fn cut(len: usize) -> Option<Piece> {
        if !cfg!(target_os = "linux") || len >= LEAST_MAPPED {
            return None;
        }
        let len = len.next_multiple_of(size_of::<Line>());
        CURRENT.with_borrow_mut(|cutter| {
            let cutter = cutter.as_mut()?;
            cutter.total += len;
            if cutter.total < HUGE_PAGE {
                return None;
            }
            if cutter.rest.as_ref().is_none_or(|rest| rest.bytes.len() < len) {
                cutter.rest = huge_pages(SLAB).map(|(pages, bytes)| Piece { slab: Arc::new(pages.into()), bytes });
            }
            let rest = cutter.rest.as_mut()?;
            let start = rest.bytes.start;
            rest.bytes.start += len;
            Some(Piece { slab: rest.slab.clone(), bytes: start..start + len })
        })
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u8] {
        // SAFETY: the bytes lie within the slab, which the piece keeps mapped, and only the piece reaches them.
        unsafe { std::slice::from_raw_parts(self.slab.as_ptr().add(self.bytes.start), self.bytes.len()) }
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        // SAFETY: likewise.
        unsafe { std::slice::from_raw_parts_mut(self.slab.as_mut_ptr().add(self.bytes.start), self.bytes.len()) }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::{HUGE_PAGE, LEAST_MAPPED, Piece, Slabs};

    #[test]
    fn pieces_are_zeroed_apart_and_outlive_their_scope() {
        assert!(Piece::cut(HUGE_PAGE).is_none());
        let slabs = Slabs::open();
        assert!(Piece::cut(100).is_none(), "a small model stays on the heap");
        let lens = [LEAST_MAPPED - 1, 0, 1, 3 << 20].repeat(5);
        let mut pieces: Vec<Piece> = lens.iter().map(|&len| Piece::cut(len).unwrap()).collect();
        drop(slabs);
        assert!(Piece::cut(HUGE_PAGE).is_none());

        for ((piece, len), mark) in pieces.iter_mut().zip(lens).zip(1..) {
            let bytes = piece.as_mut_slice();
            assert_eq!(bytes.len(), len.next_multiple_of(64));
            assert_eq!(bytes.as_ptr().addr() % 64, 0);
            assert!(bytes.iter().all(|&byte| byte == 0));
            bytes.fill(mark);
        }
        for (piece, mark) in pieces.iter().zip(1..) {
            assert!(piece.as_slice().iter().all(|&byte| byte == mark));
        }
    }
}
