//! The memory of packed weights.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::slabs::Piece;
use super::{Memory, Storage};
use crate::reused::{kept_len, shelve, unshelve};
use crate::scratch::Line;

/// A slice that starts at a cache line. A plan's lie in its [`Slabs`](super::Slabs). The thread keeps the memory of the
/// others, which are packed again and again.
#[derive(Debug, Default)]
pub(crate) struct Weights<T> {
    memory: Memory,
    is_kept: bool,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Weights<T> {
    /// The caller writes every item.
    pub fn stale(len: usize) -> Weights<T> {
        let bytes = len * size_of::<T>();
        let kept = kept_len::<Line>(bytes.div_ceil(size_of::<Line>())).map(|lines| lines * size_of::<Line>());
        let memory = match kept {
            Some(bytes) => unshelve(bytes).unwrap_or_else(|| Memory::zeroed(bytes)),
            None => Piece::cut(bytes).map_or_else(|| Memory::zeroed(bytes), |piece| Memory(Storage::Piece(piece))),
        };
        Weights { memory, is_kept: kept.is_some(), len, item: PhantomData }
    }

    pub fn zeroed(len: usize) -> Weights<T> {
        let mut weights = Weights::stale(len);
        if weights.is_kept {
            weights.as_mut_slice().fill(T::zeroed());
        }
        weights
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.len * size_of::<T>()])
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[..self.len * size_of::<T>()])
    }
}

impl<T> Clone for Weights<T> {
    fn clone(&self) -> Weights<T> {
        Weights { memory: self.memory.clone(), ..*self }
    }
}

impl<T> Drop for Weights<T> {
    fn drop(&mut self) {
        if self.is_kept {
            let bytes = self.memory.len();
            shelve(std::mem::take(&mut self.memory), bytes);
        }
    }
}
