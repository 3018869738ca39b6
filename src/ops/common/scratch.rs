//! Working space that a step keeps from call to call.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::tensor::{Pool, Spec};
use crate::{DType, Result, Tensor};

/// A flat tensor for each session that runs the step at the same time. It counts against the memory limit.
pub(in crate::ops) struct ScratchTensor {
    spec: Spec,
    pool: Mutex<Pool>,
}

impl ScratchTensor {
    /// Space for the product of `sizes` elements.
    pub fn new(sizes: impl IntoIterator<Item = usize>, dtype: DType) -> Result<ScratchTensor> {
        let spec = Spec::new([sizes.into_iter().fold(1, usize::saturating_mul)], dtype);
        spec.check()?;
        Ok(ScratchTensor { spec, pool: Mutex::default() })
    }

    /// Lends the space, which holds stale bytes.
    pub fn with<R>(&self, body: impl FnOnce(&mut Tensor) -> Result<R>) -> Result<R> {
        let mut space = self.pool().take(&self.spec)?;
        let result = body(&mut space);
        self.pool().give(space);
        result
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
