//! Weights in the order that the kernels read them.

use super::Layout;
use super::task::{PANEL, Task, Weight};
use crate::memory::Weights;
use crate::simd::Isa;
use crate::simd::gemm;

/// How a matrix is cut for packing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cut {
    /// The depth is `runs · run`. Each run is padded with zeros to a multiple of [`Weight::STEP`].
    pub runs: usize,
    pub run: usize,
    /// Each group of `columns` is padded with zeros to whole panels.
    pub groups: usize,
    pub columns: usize,
}

impl Cut {
    pub fn whole(layout: Layout) -> Cut {
        Cut { runs: 1, run: layout.depth, groups: 1, columns: layout.columns }
    }

    pub fn padded_run<W: Weight>(&self) -> usize {
        self.run.next_multiple_of(W::STEP)
    }

    pub fn panel_len<W: Weight>(&self) -> usize {
        W::HEAD + self.runs * self.padded_run::<W>() * PANEL
    }

    fn group_len<W: Weight>(&self) -> usize {
        self.columns.div_ceil(PANEL) * self.panel_len::<W>()
    }

    pub fn packed_len<W: Weight>(&self) -> usize {
        self.groups * self.group_len::<W>()
    }

    /// Writes all of `out`, which has [`Cut::packed_len`] items.
    pub fn pack<W: Weight>(&self, values: &[W], layout: Layout, out: &mut [W]) {
        if out.is_empty() {
            return;
        }
        let panels_in_group = self.columns.div_ceil(PANEL);
        for (index, panel) in out.chunks_exact_mut(self.panel_len::<W>()).enumerate() {
            let first = index % panels_in_group * PANEL;
            let column = index / panels_in_group * self.columns + first;
            let lanes = PANEL.min(self.columns - first);
            if lanes < PANEL || self.run != self.padded_run::<W>() {
                panel.fill(W::zeroed());
            }
            for (run, out) in panel[W::HEAD..].chunks_exact_mut(self.padded_run::<W>() * PANEL).enumerate() {
                let block = Layout { depth: self.run, columns: lanes, ..layout };
                pack_block(&values[layout.position(run * self.run, column)..], block, out);
            }
            W::write_head(panel);
        }
    }
}

/// Packs at most one panel of columns.
fn pack_block<W: Weight>(values: &[W], block: Layout, out: &mut [W]) {
    for (k, out) in (0..).step_by(W::STEP).zip(out.chunks_exact_mut(PANEL * W::STEP)) {
        let values = &values[block.position(k, 0)..];
        let parts = W::STEP.min(block.depth - k);
        let lanes = out.chunks_exact_mut(W::STEP).take(block.columns).enumerate();
        if parts == W::STEP && block.depth_stride == 1 {
            for (lane, out) in lanes {
                out.copy_from_slice(&values[lane * block.column_stride..][..W::STEP]);
            }
        } else if parts == W::STEP && block.column_stride == 1 && block.columns == PANEL {
            let rows: [[W; PANEL]; 4] = std::array::from_fn(|part| {
                let row = &values[part % W::STEP * block.depth_stride..][..PANEL];
                std::array::from_fn(|lane| row[lane])
            });
            for at in 0..PANEL * W::STEP {
                out[at] = rows[at % W::STEP][at / W::STEP];
            }
        } else {
            for (lane, out) in lanes {
                for (part, out) in out[..parts].iter_mut().enumerate() {
                    *out = values[block.position(part, lane)];
                }
            }
        }
    }
}

/// Packed weights that are kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Packed<W> {
    cut: Cut,
    values: Weights<W>,
}

impl<W: Weight> Packed<W> {
    pub fn new(values: &[W], layout: Layout, cut: Cut) -> Packed<W> {
        let mut packed = Weights::stale(cut.packed_len::<W>());
        cut.pack(values, layout, packed.as_mut_slice());
        Packed { cut, values: packed }
    }

    pub fn panels(&self) -> Panels<'_, W> {
        Panels { cut: self.cut, values: self.values.as_slice() }
    }
}

/// Packed weights, wherever they are.
#[derive(Clone, Copy)]
pub(super) struct Panels<'a, W> {
    pub cut: Cut,
    pub values: &'a [W],
}

impl<W: Weight> Panels<'_, W> {
    /// The columns of all groups.
    pub fn columns(&self) -> usize {
        self.cut.groups * self.cut.columns
    }

    /// Runs `task`, which is that of the first group, for each group. Their inputs are `group_step` apart.
    #[inline(always)]
    pub fn multiply(&self, isa: Isa, task: &Task<W>, group_step: usize, out: &mut [W::Sum]) {
        gemm::run(isa, task, out);
        for group in 1..self.cut.groups {
            let column = group * self.cut.columns;
            let input = &task.input[group * group_step..];
            let panels = &self.values[group * self.cut.group_len::<W>()..];
            let task = Task { input, panels, epilogue: task.epilogue.skip(column), ..*task };
            gemm::run(isa, &task, &mut out[column..]);
        }
    }

    /// Roughly the cycles that one row takes, its epilogue included.
    pub fn cycles_per_row(&self) -> usize {
        self.values.len() / (PANEL * W::STEP) + self.columns() / 2
    }

    /// How many of `rows` to take at a time if each needs `bytes` of scratch: few enough for the first cache, unless
    /// it costs more to fetch the weights again for each block.
    pub fn rows_per_block(&self, rows: usize, bytes: usize) -> usize {
        let least = match self.cut.runs * self.cut.run {
            _ if size_of_val(self.values) > gemm::PANEL_CACHE => 144,
            256.. => 60,
            _ => 12,
        };
        let blocks = rows.div_ceil(((16 << 10) / bytes.max(1)).max(least));
        rows.div_ceil(blocks).next_multiple_of(12)
    }
}
