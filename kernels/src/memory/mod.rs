//! Zeroed memory in whole cache lines, on huge pages if there is much of it.
//!
//! A product that streams its weights crosses a small page every few dozen cycles, and waits for the page tables.

#[allow(unsafe_code)]
mod slabs;
mod weights;

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;

use self::slabs::Piece;
pub use self::slabs::Slabs;
pub(crate) use self::weights::Weights;
use crate::scratch::Line;

const HUGE_PAGE: usize = 2 << 20;

/// Less than this comes from the allocator, which can hand it out again without asking the system.
const LEAST_MAPPED: usize = 2 * HUGE_PAGE;

/// The same under [`Slabs`]. The sources of packed weights would leave holes in the heap that nothing fills.
const LEAST_RETURNED: usize = 128 << 10;

#[derive(Debug)]
pub struct Memory(Storage);

#[derive(Debug)]
enum Storage {
    Heap(Box<[Line]>),
    /// Pages of no file, and the part of them that is used.
    Pages(MmapMut, Range<usize>),
    Piece(Piece),
}

impl Memory {
    /// At least `len` bytes, unless the system has none.
    pub fn try_zeroed(len: usize) -> Option<Memory> {
        let lines = len.div_ceil(size_of::<Line>());
        let is_mapped = len >= LEAST_MAPPED || (len >= LEAST_RETURNED && Slabs::are_open());
        if cfg!(target_os = "linux")
            && is_mapped
            && let Some((pages, used)) = huge_pages(lines.checked_mul(size_of::<Line>())?)
        {
            return Some(Memory(Storage::Pages(pages, used)));
        }
        bytemuck::try_zeroed_slice_box(lines).ok().map(|lines| Memory(Storage::Heap(lines)))
    }

    /// [`Memory::try_zeroed`] that fails as any allocation does.
    pub fn zeroed(len: usize) -> Memory {
        Memory::try_zeroed(len)
            .unwrap_or_else(|| handle_alloc_error(Layout::array::<u8>(len).unwrap_or(Layout::new::<Line>())))
    }

    pub fn copy_of(bytes: &[u8]) -> Memory {
        let mut memory = Memory::zeroed(bytes.len());
        memory[..bytes.len()].copy_from_slice(bytes);
        memory
    }
}

/// New pages, and `len` bytes of them that start a huge one. Those around are never touched, and so cost nothing.
fn huge_pages(len: usize) -> Option<(MmapMut, Range<usize>)> {
    let pages = MmapMut::map_anon(len.checked_add(HUGE_PAGE)?).ok()?;
    let start = pages.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    // Where this is refused, small pages serve as well.
    #[cfg(target_os = "linux")]
    let _ = pages.advise_range(memmap2::Advice::HugePage, start, len / HUGE_PAGE * HUGE_PAGE);
    Some((pages, start..start + len))
}

impl Default for Memory {
    #[inline]
    fn default() -> Memory {
        Memory(Storage::Heap(Box::default()))
    }
}

impl Clone for Memory {
    fn clone(&self) -> Memory {
        Memory::copy_of(self)
    }
}

impl Deref for Memory {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Heap(lines) => bytemuck::cast_slice(lines),
            Storage::Pages(pages, used) => &pages[used.clone()],
            Storage::Piece(piece) => piece.as_slice(),
        }
    }
}

impl DerefMut for Memory {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Storage::Heap(lines) => bytemuck::cast_slice_mut(lines),
            Storage::Pages(pages, used) => &mut pages[used.clone()],
            Storage::Piece(piece) => piece.as_mut_slice(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{LEAST_MAPPED, Memory};

    #[test]
    fn memory_of_either_kind_is_zeroed_whole_lines() {
        for len in [0, 1, 65, LEAST_MAPPED - 1, LEAST_MAPPED + 1] {
            let mut memory = Memory::zeroed(len);
            assert_eq!(memory.len(), len.next_multiple_of(64));
            assert_eq!(memory.as_ptr().addr() % 64, 0);
            assert!(memory.iter().all(|&byte| byte == 0));
            memory.fill(7);
            assert!(*memory.clone() == *memory);
        }
        assert!(Memory::try_zeroed(usize::MAX).is_none());
    }
}
