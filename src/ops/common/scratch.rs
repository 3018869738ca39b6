//! Working space for a step, which the session keeps from call to call.

use crate::tensor::{Spare, Spec};
use crate::{DType, Result, Tensor};

/// A flat tensor. It counts against the memory limit.
pub(in crate::ops) struct ScratchTensor(Spec);

impl ScratchTensor {
    /// Space for the product of `sizes` elements.
    pub fn new(sizes: impl IntoIterator<Item = usize>, dtype: DType) -> Result<ScratchTensor> {
        let spec = Spec::new([sizes.into_iter().fold(1, usize::saturating_mul)], dtype);
        spec.check()?;
        Ok(ScratchTensor(spec))
    }

    /// Lends the space, which holds stale bytes.
    pub fn with<R>(&self, body: impl FnOnce(&mut Tensor) -> Result<R>) -> Result<R> {
        body(&mut *Spare::new(&self.0)?)
    }
}
