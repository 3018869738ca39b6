//! Memory aligned to cache lines, which the thread lends for a while.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::memory::Memory;

/// One cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u8; 64]);

thread_local! {
    static SPARE: RefCell<Vec<Memory>> = const { RefCell::new(Vec::new()) };
}

/// An aligned slice of stale values. The thread keeps its memory for the next call.
pub struct Scratch<T> {
    memory: Memory,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Scratch<T> {
    #[inline]
    pub fn new(len: usize) -> Scratch<T> {
        Scratch { memory: borrow(len * size_of::<T>()), len, item: PhantomData }
    }
}

#[inline]
fn borrow(bytes: usize) -> Memory {
    if bytes == 0 {
        return Memory::default();
    }
    match SPARE.with_borrow_mut(Vec::pop) {
        Some(memory) if memory.len() >= bytes => memory,
        too_small => replace(too_small, bytes),
    }
}

#[cold]
fn replace(too_small: Option<Memory>, bytes: usize) -> Memory {
    drop(too_small);
    Memory::zeroed(bytes)
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[..self.len * size_of::<T>()])
    }
}

impl<T> Drop for Scratch<T> {
    #[inline]
    fn drop(&mut self) {
        const MOST_KEPT: usize = 64 << 20;
        if (1..=MOST_KEPT).contains(&self.memory.len()) {
            SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.memory)));
        }
    }
}
