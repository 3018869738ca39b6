//! Register-blocked AVX2 kernels. A tile of up to 6 rows by 16 columns keeps its sums in 12 of the 16 registers.

use std::arch::x86_64::{
    __m256, _CMP_UNORD_Q, _mm256_castps_si256, _mm256_castsi256_ps, _mm256_cmp_ps, _mm256_loadu_ps, _mm256_movemask_ps,
    _mm256_or_ps, _mm256_permute2f128_ps, _mm256_set1_ps, _mm256_setzero_ps, _mm256_storeu_ps, _mm256_unpackhi_epi16,
    _mm256_unpacklo_epi16,
};
use std::ops::Range;

use bytemuck::Zeroable;

use super::{PANEL_CACHE, Tuned};
use crate::dense::task::{PANEL, Task, Terms};
use crate::float::canonical_f32;

const LANES: usize = 8;

#[target_feature(enable = "avx2")]
pub(super) fn run<W: Tuned>(task: &Task<W>, out: &mut [W::Sum]) {
    if task.rows.count == 0 || task.columns == 0 {
        return;
    }
    check_bounds(task, out.len());
    let (panel_bytes, most_rows) = match task.terms {
        Terms::Shared { .. } => (task.terms.depth() * PANEL * size_of::<W>(), 6),
        // Its tiles need more registers for operands.
        Terms::Depthwise { .. } => (0, 4),
    };
    let blocks = (task.columns.div_ceil(PANEL) * panel_bytes).div_ceil(PANEL_CACHE).max(1);
    let block = if task.rows.count <= most_rows { task.columns } else { task.columns.div_ceil(blocks) };
    for start in (0..task.columns).step_by(block.next_multiple_of(PANEL)) {
        let columns = start..task.columns.min(start + block.next_multiple_of(PANEL));
        let (mut origins, mut row) = (task.rows.origins(), 0);
        while row < task.rows.count {
            // The last two tiles share their rows, since a tile of one or two waits for its own additions.
            let left = task.rows.count - row;
            let rows = if left > most_rows && left < 2 * most_rows { left.div_ceil(2) } else { left.min(most_rows) };
            // SAFETY: `check_bounds` covered these rows and columns.
            unsafe {
                let (out, columns) = (out.as_mut_ptr().add(row * task.out_step), columns.clone());
                match rows {
                    1 => Tile::<W, 1>::new(task, &mut origins, out).run(columns),
                    2 => Tile::<W, 2>::new(task, &mut origins, out).run(columns),
                    3 => Tile::<W, 3>::new(task, &mut origins, out).run(columns),
                    4 => Tile::<W, 4>::new(task, &mut origins, out).run(columns),
                    5 => Tile::<W, 5>::new(task, &mut origins, out).run(columns),
                    _ => Tile::<W, 6>::new(task, &mut origins, out).run(columns),
                }
            }
            row += rows;
        }
    }
}

/// Panics unless everything that the tiles of `task` read and write is within its slices.
fn check_bounds<W: Tuned>(task: &Task<W>, out_len: usize) {
    let (rows, padded_columns) = (task.rows, task.columns.next_multiple_of(PANEL));
    let (offsets, run, stepped) = match task.terms {
        Terms::Shared { offsets, run } => (offsets, run, run),
        Terms::Depthwise { offsets } => {
            assert!(size_of::<W>() * W::STEP == 4, "depthwise weights are as wide as their inputs");
            (offsets, padded_columns, offsets.len())
        }
    };
    let reach = |count: usize, step: usize| count as u128 * step as u128;
    let last = rows.first + rows.count - 1;
    let origin = reach(last / rows.width, rows.line_step) + reach(last.min(rows.width - 1), rows.pixel_step);
    let offset = offsets.iter().copied().max().unwrap_or(0);
    assert!(stepped.is_multiple_of(W::STEP) && origin + offset as u128 + run as u128 <= task.input.len() as u128);
    assert!(reach(padded_columns, task.terms.depth()) <= task.panels.len() as u128);
    assert!(reach(rows.count - 1, task.out_step) + task.columns as u128 <= out_len as u128);
    assert!(task.epilogue.bias.is_none_or(|bias| bias.len() >= task.columns));
}

/// `ROWS` rows of a task whose bounds were checked. Its methods need AVX2, and columns of the task that start a panel.
struct Tile<'a, W: Tuned, const ROWS: usize> {
    task: &'a Task<'a, W>,
    inputs: [*const W::Input; ROWS],
    out: *mut W::Sum,
}

impl<'a, W: Tuned, const ROWS: usize> Tile<'a, W, ROWS> {
    #[inline(always)]
    fn new(task: &'a Task<W>, origins: &mut impl FnMut() -> usize, out: *mut W::Sum) -> Self {
        Tile { task, inputs: std::array::from_fn(|_| task.input.as_ptr().wrapping_add(origins())), out }
    }

    #[target_feature(enable = "avx2")]
    #[inline(never)]
    unsafe fn run(&self, columns: Range<usize>) {
        let mut column = columns.start;
        // SAFETY: each tile starts a panel, and its last vector starts before the end of the columns.
        unsafe {
            // One row has too few sums in a panel to hide the latency of additions.
            while ROWS == 1 && matches!(self.task.terms, Terms::Shared { .. }) && columns.end - column >= 4 * PANEL {
                self.compute::<8>(column);
                column += 4 * PANEL;
            }
            while column + LANES < columns.end {
                self.compute::<2>(column);
                column += PANEL;
            }
            if column < columns.end {
                self.compute::<1>(column);
            }
        }
    }

    #[inline(always)]
    unsafe fn compute<const VECTORS: usize>(&self, column: usize) {
        // SAFETY: see the type.
        unsafe {
            let weights = self.task.panels.as_ptr().add(column * self.task.terms.depth());
            let sums = match self.task.terms {
                Terms::Shared { offsets, run } => self.shared::<VECTORS>(self.start(column), weights, offsets, run),
                Terms::Depthwise { offsets } if ROWS <= 4 && VECTORS <= 2 => self.depthwise(column, weights, offsets),
                Terms::Depthwise { .. } => unreachable!("depthwise tiles are smaller"),
            };
            self.store(&sums, column);
        }
    }

    #[inline(always)]
    unsafe fn start<const VECTORS: usize>(&self, column: usize) -> [[__m256; VECTORS]; ROWS] {
        // SAFETY: see the type.
        unsafe {
            let mut sums = [[_mm256_setzero_ps(); VECTORS]; ROWS];
            if W::FLOAT && self.task.epilogue.accumulate {
                for (row, sums) in sums.iter_mut().enumerate() {
                    for (vector, sums) in sums.iter_mut().enumerate() {
                        let column = column + vector * LANES;
                        let out = self.out.add(row * self.task.out_step + column);
                        *sums = load_up_to(out.cast(), self.task.columns - column);
                    }
                }
            }
            sums
        }
    }

    #[inline(always)]
    unsafe fn shared<const VECTORS: usize>(
        &self,
        mut sums: [[__m256; VECTORS]; ROWS],
        mut weights: *const W,
        offsets: &[usize],
        run: usize,
    ) -> [[__m256; VECTORS]; ROWS] {
        let panel_len = offsets.len() * run * PANEL;
        // SAFETY: see the type.
        unsafe {
            for &offset in offsets {
                let (mut at, end) = (offset, offset + run);
                while at < end {
                    let mut loaded = [_mm256_setzero_ps(); VECTORS];
                    for (vector, loaded) in loaded.iter_mut().enumerate() {
                        *loaded = W::load(weights.add(vector / 2 * panel_len + vector % 2 * LANES * W::STEP));
                    }
                    for (sums, input) in sums.iter_mut().zip(self.inputs) {
                        let inputs = _mm256_set1_ps(input.add(at).cast::<f32>().read_unaligned());
                        for (sums, weights) in sums.iter_mut().zip(loaded) {
                            *sums = W::add_terms(*sums, inputs, weights);
                        }
                    }
                    (at, weights) = (at + W::STEP, weights.add(PANEL * W::STEP));
                }
            }
        }
        sums
    }

    #[inline(always)]
    unsafe fn depthwise<const VECTORS: usize>(
        &self,
        column: usize,
        mut weights: *const W,
        offsets: &[usize],
    ) -> [[__m256; VECTORS]; ROWS] {
        // SAFETY: see the type.
        unsafe {
            // Interleaving two taps of integers works within halves of a register: the first vector of sums holds
            // columns 0 to 3 and 8 to 11. This puts two vectors in that order, or back.
            let reorder = |[a, b]: [__m256; 2]| match W::STEP {
                1 => [a, b],
                _ => [_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)],
            };
            let mut sums = [[_mm256_setzero_ps(); 2]; ROWS];
            for offsets in offsets.chunks_exact(W::STEP) {
                let loaded = reorder([W::load(weights), W::load(weights.add(LANES * W::STEP))]);
                for (sums, input) in sums.iter_mut().zip(self.inputs) {
                    let load = |at: usize| _mm256_loadu_ps(input.add(column + at).cast());
                    let inputs = if W::STEP == 1 {
                        [load(offsets[0]), load(offsets[0] + LANES)]
                    } else {
                        let (a, b) = (_mm256_castps_si256(load(offsets[0])), _mm256_castps_si256(load(offsets[1])));
                        [
                            _mm256_castsi256_ps(_mm256_unpacklo_epi16(a, b)),
                            _mm256_castsi256_ps(_mm256_unpackhi_epi16(a, b)),
                        ]
                    };
                    *sums = [W::add_terms(sums[0], inputs[0], loaded[0]), W::add_terms(sums[1], inputs[1], loaded[1])];
                }
                weights = weights.add(PANEL * W::STEP);
            }
            let mut ordered = [[_mm256_setzero_ps(); VECTORS]; ROWS];
            for (ordered, sums) in ordered.iter_mut().zip(sums) {
                ordered.copy_from_slice(&reorder(sums)[..VECTORS]);
            }
            ordered
        }
    }

    #[inline(always)]
    unsafe fn store<const VECTORS: usize>(&self, sums: &[[__m256; VECTORS]; ROWS], column: usize) {
        let Task { columns, out_step, epilogue, .. } = *self.task;
        let clamp = epilogue.clamp.unwrap_or((f32::NEG_INFINITY, f32::INFINITY));
        // SAFETY: see the type.
        unsafe {
            if column + VECTORS * LANES > columns {
                let mut spilled = [[W::Sum::zeroed(); PANEL]; ROWS];
                for (spilled, sums) in spilled.iter_mut().zip(sums) {
                    for (spilled, &sums) in spilled.chunks_exact_mut(LANES).zip(sums) {
                        _mm256_storeu_ps(spilled.as_mut_ptr().cast(), sums);
                    }
                }
                return store_last_columns(self.task, &spilled, column, self.out);
            }
            let (mut results, mut nans) = (*sums, _mm256_setzero_ps());
            for vector in 0..VECTORS {
                let column = column + vector * LANES;
                // Adding -0 changes no sum.
                let bias =
                    epilogue.bias.map_or(_mm256_set1_ps(-0.0), |bias| _mm256_loadu_ps(bias.as_ptr().add(column)));
                for (row, results) in results.iter_mut().enumerate() {
                    results[vector] = W::finish_lanes(results[vector], bias, clamp);
                    _mm256_storeu_ps(self.out.add(row * out_step + column).cast(), results[vector]);
                }
                for pair in results.chunks(2) {
                    nans = _mm256_or_ps(
                        nans,
                        _mm256_cmp_ps::<_CMP_UNORD_Q>(pair[0][vector], pair[pair.len() - 1][vector]),
                    );
                }
            }
            if W::FLOAT && _mm256_movemask_ps(nans) != 0 {
                canonicalize(self.out.add(column).cast(), [ROWS, VECTORS * LANES], out_step);
            }
        }
    }
}

#[cold]
unsafe fn canonicalize(out: *mut f32, [rows, columns]: [usize; 2], out_step: usize) {
    for row in 0..rows {
        // SAFETY: the caller has just written this tile.
        let row = unsafe { std::slice::from_raw_parts_mut(out.add(row * out_step), columns) };
        row.iter_mut().for_each(|x| *x = canonical_f32(*x));
    }
}

/// Finishes a tile that ends inside a vector. Masked stores are slow on AMD's cores.
#[inline(never)]
unsafe fn store_last_columns<W: Tuned>(task: &Task<W>, sums: &[[W::Sum; PANEL]], first: usize, out: *mut W::Sum) {
    for (row, sums) in sums.iter().enumerate() {
        for (column, &sum) in (first..task.columns).zip(sums) {
            // SAFETY: the caller's rows are within the output.
            unsafe { out.add(row * task.out_step + column).write(W::finish(sum, &task.epilogue, column)) };
        }
    }
}

/// Loads a vector, or `count` values and zeros if that is fewer.
#[inline(always)]
unsafe fn load_up_to(values: *const f32, count: usize) -> __m256 {
    // SAFETY: the caller has `count` values there.
    unsafe {
        if count >= LANES {
            return _mm256_loadu_ps(values);
        }
        let mut padded = [0.0; LANES];
        values.copy_to_nonoverlapping(padded.as_mut_ptr(), count);
        _mm256_loadu_ps(padded.as_ptr())
    }
}
