//! The bytes of tensors: aligned, counted against the memory limit, and reused.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use kernels::scratch::Line;

use super::{Spec, Tensor};
use crate::Result;
use crate::error::limit;
use crate::limits::DEFAULT_MAX_MEMORY;

const LINE: usize = size_of::<Line>();

/// The bytes that all tensors of the process hold.
static LIVE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static LIMIT: Cell<u64> = const { Cell::new(DEFAULT_MAX_MEMORY) };
}

/// Sets the memory limit for this thread's allocations, until it is dropped.
pub(crate) struct MemoryLimit(u64);

impl MemoryLimit {
    pub fn set(bytes: u64) -> MemoryLimit {
        MemoryLimit(LIMIT.replace(bytes))
    }
}

impl Drop for MemoryLimit {
    fn drop(&mut self) {
        LIMIT.set(self.0);
    }
}

/// Refuses a need for `bytes` that is past the memory limit. Call it before building any large table or scratch space.
pub(crate) fn check_memory(bytes: usize, purpose: impl Display) -> Result<()> {
    let limit = LIMIT.get();
    if bytes as u64 <= limit && bytes < isize::MAX as usize {
        return Ok(());
    }
    Err(limit!("{purpose} takes memory past the limit of {limit} bytes (--max-memory)"))
}

pub(super) struct Buffer(Box<[Line]>);

impl Buffer {
    pub fn zeroed(spec: &Spec) -> Result<Buffer> {
        check_memory(spec.byte_len().saturating_add(LIVE.load(Relaxed)), spec)?;
        let lines = bytemuck::try_zeroed_slice_box(spec.byte_len().div_ceil(LINE))
            .map_err(|()| limit!("the system has no memory for {spec} (see --max-memory)"))?;
        Ok(Buffer::counted(lines))
    }

    pub fn copy_of(bytes: &[u8]) -> Buffer {
        let mut buffer = Buffer::counted(bytemuck::zeroed_slice_box(bytes.len().div_ceil(LINE)));
        buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        buffer
    }

    fn counted(lines: Box<[Line]>) -> Buffer {
        LIVE.fetch_add(lines.len() * LINE, Relaxed);
        Buffer(lines)
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl Clone for Buffer {
    fn clone(&self) -> Buffer {
        Buffer::copy_of(self.bytes())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        LIVE.fetch_sub(self.0.len() * LINE, Relaxed);
    }
}

/// Buffers whose values have died, kept so that a steady-state call allocates nothing.
#[derive(Default)]
pub(crate) struct Pool {
    /// Stacks by size class: class `c` holds buffers of up to `2^c` lines.
    free: Vec<Vec<Arc<Buffer>>>,
}

impl Pool {
    /// How many buffers of one class are looked at, and so how many are worth keeping when the sizes vary.
    const DEPTH: usize = 256;

    fn class(bytes: usize) -> usize {
        bytes.div_ceil(LINE).next_power_of_two().trailing_zeros() as usize
    }

    /// A tensor whose contents are left over from another. The caller writes every element.
    pub fn take(&mut self, spec: &Spec) -> Result<Tensor> {
        let (needed, class) = (spec.byte_len(), Pool::class(spec.byte_len()));
        // The buffer that was used last is the likeliest to be in cache.
        let reused = self.free.iter_mut().skip(class).take(3).find_map(|stack| {
            stack.iter().rposition(|buffer| buffer.bytes().len() >= needed).map(|position| stack.remove(position))
        });
        let buffer = match reused {
            Some(buffer) => buffer,
            None => Arc::new(Buffer::zeroed(spec).or_else(|_| {
                self.free.clear();
                Buffer::zeroed(spec)
            })?),
        };
        let mut tensor = Tensor { spec: spec.clone(), buffer };
        if cfg!(debug_assertions) {
            tensor.bytes_mut().fill(0xA5);
        }
        Ok(tensor)
    }

    /// Keeps the tensor's buffer, if nothing else shares it.
    pub fn give(&mut self, tensor: Tensor) {
        if Arc::strong_count(&tensor.buffer) == 1 {
            let class = Pool::class(tensor.buffer.bytes().len());
            if self.free.len() <= class {
                self.free.resize_with(class + 1, Vec::new);
            }
            if self.free[class].len() < Pool::DEPTH {
                self.free[class].push(tensor.buffer);
            }
        }
    }
}
