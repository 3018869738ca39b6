//! Where the rows of a sequence lie.

/// The layout of a layer's input and output, each of which has a row for every step of every batch.
#[derive(Clone, Copy, Debug)]
pub struct Sequence {
    pub steps: usize,
    pub batches: usize,
    pub time_major: bool,
    /// The layer starts at the last step.
    pub reversed: bool,
    /// The length of an output row, which two directions may share.
    pub output_stride: usize,
    /// Where this layer's part of an output row starts.
    pub output_offset: usize,
}

impl Sequence {
    pub fn rows(&self) -> usize {
        self.steps * self.batches
    }

    /// The row that a batch is at after `step` steps.
    #[inline(always)]
    pub(super) fn row(&self, step: usize, batch: usize) -> usize {
        let time = if self.reversed { self.steps - 1 - step } else { step };
        if self.time_major { time * self.batches + batch } else { batch * self.steps + time }
    }

    /// Copies the state of every batch into the output.
    #[inline(always)]
    pub(super) fn emit<T: Copy>(&self, step: usize, state: &[T], out: &mut [T]) {
        for (batch, state) in state.chunks_exact(state.len() / self.batches).enumerate() {
            let start = self.row(step, batch) * self.output_stride + self.output_offset;
            out[start..][..state.len()].copy_from_slice(state);
        }
    }
}
