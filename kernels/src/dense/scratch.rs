//! Memory aligned to cache lines: owned, or lent for a while by the thread.

use std::cell::RefCell;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

fn lines_for<T>(len: usize) -> usize {
    (len * size_of::<T>()).div_ceil(size_of::<Line>())
}

/// A slice that starts at a cache line.
#[derive(Clone, Debug, Default)]
pub(super) struct Aligned<T> {
    lines: Vec<Line>,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    pub fn zeroed(len: usize) -> Aligned<T> {
        Aligned { lines: vec![Line::zeroed(); lines_for::<T>(len)], len, item: PhantomData }
    }

    pub fn as_slice(&self) -> &[T] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}

/// Lends `body` a slice of stale values. The thread keeps the memory for the next call, and calls may nest.
pub fn with_scratch<T: Pod, R>(len: usize, body: impl FnOnce(&mut [T]) -> R) -> R {
    let mut lines = borrow(lines_for::<T>(len));
    let result = body(&mut bytemuck::cast_slice_mut(&mut lines)[..len]);
    give_back(lines);
    result
}

thread_local! {
    static SPARE: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

fn borrow(count: usize) -> Vec<Line> {
    let spare = SPARE.with_borrow_mut(Vec::pop).filter(|lines| lines.len() >= count);
    spare.unwrap_or_else(|| vec![Line::zeroed(); count])
}

fn give_back(lines: Vec<Line>) {
    const MOST_KEPT: usize = 64 << 20;
    if size_of_val(lines.as_slice()) <= MOST_KEPT {
        SPARE.with_borrow_mut(|spare| spare.push(lines));
    }
}
