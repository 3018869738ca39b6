//! Reductions, windows and sorts: what the dialects share.

pub(in crate::ops) mod axes;
pub(in crate::ops) mod converted;
pub(in crate::ops) mod rank;
pub(in crate::ops) mod resize;
pub(in crate::ops) mod scratch;
pub(in crate::ops) mod segment;
pub(in crate::ops) mod window;

use crate::Tensor;

impl Tensor {
    /// Sets the bytes of the element at a row-major position.
    pub(in crate::ops) fn put(&mut self, position: usize, item: &[u8]) {
        self.bytes_mut()[position * item.len()..][..item.len()].copy_from_slice(item);
    }
}
