//! Buffers that are used again: those of values that have died, and the working space of steps.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kernels::memory::Memory;
use kernels::scratch::{Line, Scratch};
use smallvec::SmallVec;

use super::buffer::{Buffer, Contents};
use super::{Budget, Scalar, Spec, Tensor};
use crate::Result;

/// What debug builds fill a reused buffer with, so that a kernel cannot count on its contents.
const STALE: u8 = 0xA5;

/// A list of an op's operands or results. That of most ops needs no allocation.
pub(crate) type Few<T> = SmallVec<[T; 8]>;

/// Buffers whose values have died, kept so that a steady-state call allocates nothing.
#[derive(Default)]
pub(crate) struct Pool {
    /// Stacks by size class: class `c` holds buffers of up to `2^c` lines.
    free: Vec<Vec<Arc<Buffer>>>,
    /// Buffers that were parts of others, and now have no bytes.
    empty: Vec<Arc<Buffer>>,
}

impl Pool {
    /// How many buffers of one class are looked at, and so how many are worth keeping when the sizes vary.
    const DEPTH: usize = 256;

    #[inline]
    fn class(bytes: usize) -> usize {
        bytes.div_ceil(size_of::<Line>()).next_power_of_two().trailing_zeros() as usize
    }

    /// A tensor whose contents are left over from another. The caller writes every element.
    #[inline]
    pub fn take(&mut self, spec: &Spec) -> Result<Tensor> {
        Ok(Tensor { buffer: self.take_buffer(spec.byte_len(), spec)?, spec: spec.clone() })
    }

    #[inline]
    fn take_buffer(&mut self, len: usize, purpose: &dyn Display) -> Result<Arc<Buffer>> {
        // The buffer that was used last is the likeliest to be in cache.
        let reused = self.free.iter_mut().skip(Pool::class(len)).take(3).find_map(|stack| {
            if let Some(last) = stack.pop_if(|buffer| buffer.bytes().len() >= len) {
                return Some(last);
            }
            stack.iter().rposition(|buffer| buffer.bytes().len() >= len).map(|position| stack.remove(position))
        });
        let mut buffer = match reused {
            Some(buffer) => buffer,
            None => Arc::new(Buffer::zeroed(len, purpose).or_else(|_| {
                self.free.clear();
                Buffer::zeroed(len, purpose)
            })?),
        };
        if cfg!(debug_assertions) {
            Arc::make_mut(&mut buffer).bytes_mut()[..len].fill(STALE);
        }
        Ok(buffer)
    }

    /// A tensor that shares the elements of `whole` from position `start` on.
    pub fn part(&mut self, whole: &Tensor, start: usize, spec: &Spec) -> Tensor {
        let start = start * spec.dtype().width();
        let part = Buffer::uncounted(Contents::Part(whole.buffer.clone(), start..start + spec.byte_len()));
        let buffer = match self.empty.pop() {
            Some(mut buffer) => {
                *Arc::make_mut(&mut buffer) = part;
                buffer
            }
            None => Arc::new(part),
        };
        Tensor { buffer, spec: spec.clone() }
    }

    /// Keeps the tensor's buffer, if nothing else shares it.
    #[inline]
    pub fn give(&mut self, tensor: Tensor) {
        self.give_buffer(tensor.buffer);
    }

    #[inline]
    fn give_buffer(&mut self, mut buffer: Arc<Buffer>) {
        // A buffer of strings would keep them alive.
        if Arc::strong_count(&buffer) > 1 || buffer.holds_strings() {
            return;
        }
        match &buffer.contents {
            Contents::Own(memory) => {
                let class = Pool::class(memory.len());
                if self.free.len() <= class {
                    self.free.resize_with(class + 1, Vec::new);
                }
                if self.free[class].len() < Pool::DEPTH {
                    self.free[class].push(buffer);
                }
            }
            Contents::Part(..) => {
                Arc::make_mut(&mut buffer).contents = Contents::Own(Memory::default());
                self.empty.push(buffer);
            }
            Contents::Shared(_) => {}
        }
    }
}

/// The working space that all steps of a session share.
#[derive(Clone, Default)]
pub(super) struct Workspace(Arc<Mutex<Pool>>);

impl Workspace {
    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A tensor for a while. It counts against the memory limit, and the running session then keeps its buffer for later,
/// unless a clone still has it.
pub(crate) struct Spare {
    /// Only taken when this is dropped.
    tensor: Option<Tensor>,
    /// Absent for a tensor that came from elsewhere.
    workspace: Option<Workspace>,
}

impl Spare {
    /// It holds stale bytes.
    pub fn new(spec: &Spec) -> Result<Spare> {
        let workspace = Budget::workspace().unwrap_or_default();
        let tensor = workspace.pool().take(spec)?;
        Ok(Spare { tensor: Some(tensor), workspace: Some(workspace) })
    }

    /// Converts each value as [`Scalar::write`] does. Elements past the last value are zero.
    pub fn from_values(spec: &Spec, values: impl IntoIterator<Item = impl Into<Scalar>>) -> Result<Spare> {
        let mut tensor = Spare::zeros(spec)?;
        tensor.assign(values);
        Ok(tensor)
    }

    /// All bits zero.
    pub fn zeros(spec: &Spec) -> Result<Spare> {
        let mut tensor = Spare::new(spec)?;
        tensor.bytes_mut().fill(0);
        Ok(tensor)
    }

    /// Gives `output` this tensor's bytes, and the session the buffer that `output` had.
    pub fn move_to(mut self, output: &mut Tensor) {
        std::mem::swap(&mut self.buffer, &mut output.buffer);
    }

    /// The tensor for good.
    pub fn keep(self) -> Tensor {
        Tensor::clone(&self)
    }

    /// Has `fill` write several, which it needs side by side.
    pub fn several<'s>(
        specs: impl IntoIterator<Item = &'s Spec>,
        fill: impl FnOnce(&mut [Tensor]) -> Result<()>,
    ) -> Result<Few<Spare>> {
        let workspace = Budget::workspace().unwrap_or_default();
        let mut tensors = specs.into_iter().map(|spec| workspace.pool().take(spec)).collect::<Result<Few<_>>>()?;
        fill(&mut tensors)?;
        Ok(tensors
            .into_iter()
            .map(|tensor| Spare { tensor: Some(tensor), workspace: Some(workspace.clone()) })
            .collect())
    }
}

/// For where a tensor serves as it is.
impl From<Tensor> for Spare {
    fn from(tensor: Tensor) -> Spare {
        Spare { tensor: Some(tensor), workspace: None }
    }
}

impl Deref for Spare {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        self.tensor.as_ref().expect("it has not been dropped")
    }
}

impl DerefMut for Spare {
    fn deref_mut(&mut self) -> &mut Tensor {
        self.tensor.as_mut().expect("it has not been dropped")
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        if let (Some(tensor), Some(workspace)) = (self.tensor.take(), &self.workspace) {
            workspace.pool().give(tensor);
        }
    }
}

/// Lends `len` aligned bytes, as a [`Spare`] does. A few come from the thread instead, and are not counted.
pub(crate) fn with_spare_bytes<R>(len: usize, body: impl FnOnce(&mut [u8]) -> Result<R>) -> Result<R> {
    const FEW: usize = 1 << 20;
    if len <= FEW {
        let bytes = &mut *Scratch::new(len);
        if cfg!(debug_assertions) {
            bytes.fill(STALE);
        }
        return body(bytes);
    }
    let workspace = Budget::workspace().unwrap_or_default();
    let mut buffer = workspace.pool().take_buffer(len, &"the working space")?;
    let result = body(&mut Arc::make_mut(&mut buffer).bytes_mut()[..len]);
    workspace.pool().give_buffer(buffer);
    result
}

#[cfg(test)]
mod tests {
    use super::{Pool, Spec, Tensor};
    use crate::DType;

    #[test]
    fn a_part_shares_its_whole_until_it_is_written_or_given_back() {
        let whole = Tensor::from_slice(&[4], &[1i32, 2, 3, 4]).unwrap();
        let spec = Spec::new([2], DType::I32);
        let mut pool = Pool::default();
        let part = pool.part(&whole, 1, &spec);
        assert_eq!(part.bytes().as_ptr(), whole.bytes()[4..].as_ptr());
        assert!(!whole.is_writable_after(None));
        pool.give(part);
        assert!(whole.is_writable_after(None));

        let mut part = pool.part(&whole, 2, &spec);
        part.set(0, 9);
        assert_eq!(part.to_i64s(), [9, 4]);
        assert_eq!(whole.to_i64s(), [1, 2, 3, 4]);
    }
}
