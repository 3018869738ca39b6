//! Cuts a task into tiles whose sums fit in the registers.

mod tile;

use std::ops::Range;

use self::tile::{Block, Lookahead, tiles};
use super::gemm::PANEL_CACHE;
use super::rescale::Rescaling;
use crate::dense::task::{Form, OVERREAD, PANEL, Task, Terms, Weight};

/// The arithmetic of a tile. [`Weight::STEP`] inputs take a lane, as does a sum.
pub(super) trait Products: Rescaling {
    /// The panels that a tile spans.
    const PANELS: usize;

    /// One step of the weights of a vector of columns.
    unsafe fn load_weights<W: Weight>(weights: *const W) -> Self;

    /// The wrapping product of integers.
    unsafe fn multiply(self, factor: Self) -> Self;

    /// [`Weight::add_term`] for one step, but without a zero point.
    unsafe fn add_terms<W: Weight>(self, inputs: Self, weights: Self) -> Self;

    /// [`Products::add_terms`] with the step of inputs from `at` on in every lane.
    #[inline(always)]
    unsafe fn add_shared<W: Weight>(self, input: *const W::Input, at: usize, weights: Self) -> Self {
        // SAFETY: the caller's promise.
        unsafe { self.add_terms::<W>(Self::broadcast(input.add(at)), weights) }
    }

    /// [`Products::add_shared`] for the sums of a row that has two vectors.
    #[inline(always)]
    unsafe fn add_to_pair<W: Weight>(
        sums: [Self; 2],
        input: *const W::Input,
        at: usize,
        weights: [Self; 2],
    ) -> [Self; 2] {
        // SAFETY: the caller's promise.
        unsafe { [sums[0].add_shared::<W>(input, at, weights[0]), sums[1].add_shared::<W>(input, at, weights[1])] }
    }

    /// One step of a depthwise tile: each lane gets its column's inputs at `offsets`. Those are a whole step, or a single
    /// one beside which the lane may hold anything. It may read [`OVERREAD`] inputs too many.
    unsafe fn load_taps<W: Weight, const N: usize>(input: *const W::Input, offsets: &[usize]) -> [Self; N];

    /// Puts columns in the order in which [`Products::load_taps`] gives them, or back.
    #[inline(always)]
    unsafe fn reorder<W: Weight, const N: usize>(vectors: [Self; N]) -> [Self; N] {
        vectors
    }

    /// [`Weight::finish`] for floats, except that a NaN keeps its sign and payload.
    unsafe fn finish(self, bias: Self, bounds: [Self; 2]) -> Self;

    /// Zero unless a lane of either is NaN.
    unsafe fn nans(self, other: Self) -> u32;
}

const MOST_ROWS: usize = 6;

/// From this depth on, a panel is worth a tile of its own for one row.
const LONG: usize = 256;

/// The rows whose origins are tabulated at a time: whole tiles of any usual height.
const ROW_BLOCK: usize = 48;

/// # Safety
/// The CPU has the features of `V`.
pub(super) unsafe fn run<V: Products, W: Weight>(task: &Task<W>, out: &mut [W::Sum]) {
    let count = task.rows.count;
    if count == 0 || task.columns == 0 {
        return;
    }
    check_bounds(task, out.len());
    if count == 1 && task.rows.first == 0 {
        let block = Block { task, origins: &[0], columns: 0..task.columns, out: out.as_mut_ptr() };
        // SAFETY: `check_bounds` covered this row.
        return unsafe { cut_columns::<V, W>(block, &mut Lookahead::none(task)) };
    }
    let panels = task.columns.div_ceil(PANEL);
    let block_panels = panels_per_block::<V, W>(task);
    let mut origins = [0; ROW_BLOCK + MOST_ROWS];
    for first_panel in (0..panels).step_by(block_panels) {
        let columns = first_panel * PANEL..task.columns.min((first_panel + block_panels) * PANEL);
        let mut lookahead = Lookahead::new::<V, W>(task, first_panel + block_panels, count.div_ceil(MOST_ROWS));
        let mut first = 0;
        while first < count {
            let rows = if count - first <= origins.len() { count - first } else { ROW_BLOCK };
            task.rows.origins(first, &mut origins[..rows]);
            let out = out[first * task.out_step + columns.start..].as_mut_ptr();
            let block = Block { task, origins: &origins[..rows], columns: columns.clone(), out };
            // SAFETY: `check_bounds` covered these rows and columns.
            unsafe { cut_columns::<V, W>(block, &mut lookahead) };
            first += rows;
        }
    }
}

/// How many panels all the rows pass by before the next ones.
fn panels_per_block<V: Products, W: Weight>(task: &Task<W>) -> usize {
    let panels = task.columns.div_ceil(PANEL);
    let panel_bytes = task.panel_len() * size_of::<W>();
    let input_bytes = task.rows.count.saturating_mul(task.rows.pixel_step * size_of::<W::Input>());
    // Where the rows stay in the cache too, blocks are small, since only the first is not fetched ahead.
    let block_bytes = if V::PANELS > 1 && input_bytes <= PANEL_CACHE { PANEL_CACHE / 8 } else { PANEL_CACHE };
    if task.rows.count <= MOST_ROWS || panels * panel_bytes <= block_bytes {
        return panels;
    }
    let least = if V::PANELS * panel_bytes <= 2 * PANEL_CACHE { V::PANELS } else { V::PANELS.div_ceil(2) };
    panels.div_ceil((panels * panel_bytes).div_ceil(block_bytes)).next_multiple_of(least)
}

/// Panics unless everything that the tiles of `task` read and write is within its slices.
#[inline(always)]
fn check_bounds<W: Weight>(task: &Task<W>, out_len: usize) {
    let rows = task.rows;
    let (offsets, run, has_whole_steps) = match task.terms {
        Terms::Shared { offsets, run } => (offsets, run, run.is_multiple_of(W::STEP)),
        Terms::Depthwise { offsets } => (offsets, task.columns + OVERREAD, offsets.len() % W::STEP <= 1),
    };
    let reach = |count: usize, step: usize| count as u128 * step as u128;
    let last = rows.first + rows.count - 1;
    let last_line = if last < rows.width { 0 } else { last / rows.width };
    let origin = reach(last_line, rows.line_step) + reach(last.min(rows.width - 1), rows.pixel_step);
    let offset = offsets.iter().copied().max().unwrap_or(0);
    assert!(has_whole_steps && origin + offset as u128 + run as u128 <= task.input.len() as u128);
    assert!(reach(task.columns.div_ceil(PANEL), task.panel_len()) <= task.panels.len() as u128);
    assert!(reach(rows.count - 1, task.out_step) + task.columns as u128 <= out_len as u128);
    assert!(task.epilogue.bias.is_none_or(|bias| bias.len() >= task.columns));
}

/// The size of the next tiles along a side, and how much of what is `left` they cover.
/// The last two tiles share their items, since a small one waits for its own additions.
#[inline(always)]
fn next_tiles(left: usize, most: usize) -> (usize, usize) {
    match left {
        _ if left <= most => (left, left),
        _ if left.is_multiple_of(most) => (most, left),
        _ if left < 2 * most => (left.div_ceil(2), left.div_ceil(2)),
        _ => (most, (left / most - 1) * most),
    }
}

/// # Safety
/// As for [`tiles`], but the block may have any size.
#[inline(always)]
unsafe fn cut_columns<V: Products, W: Weight>(block: Block<W>, lookahead: &mut Lookahead) {
    let Range { mut start, end } = block.columns;
    let part = |columns: Range<usize>| Block {
        out: block.out.wrapping_add(columns.start - block.columns.start),
        columns,
        ..block
    };
    // SAFETY: every range of columns starts a panel, and ends in the last vector of a tile.
    unsafe {
        // One row has too few sums in a single panel to hide the latency of additions.
        let is_one_row = block.origins.len() == 1 && matches!(block.task.terms, Terms::Shared { .. });
        if const { V::PANELS == 1 } && is_one_row && end - start >= 8 * V::LANES {
            let wide = end - (end - start) % (8 * V::LANES);
            tiles::<V, W, 1, 8>(&part(start..wide), lookahead);
            start = wide;
        }
        // It also uses each weight once, and memory gives one stream faster than several. Only integers can be summed
        // in strands, as one panel at a time needs.
        if const { V::PANELS > 1 && !matches!(W::FORM, Form::Floats) } && is_one_row && block.task.terms.depth() >= LONG
        {
            return tiles::<V, W, 1, 1>(&block, lookahead);
        }
        while start < end {
            let vectors = (end - start).div_ceil(V::LANES);
            let in_panel = PANEL / V::LANES;
            let (width, covered) = match next_tiles(vectors / in_panel, V::PANELS) {
                (0, _) => (vectors, vectors),
                (width, covered) => (width * in_panel, covered * in_panel),
            };
            let stop = end.min(start + covered * V::LANES);
            match width {
                1 => cut_rows::<V, W, 1>(part(start..stop), lookahead),
                2 => cut_rows::<V, W, 2>(part(start..stop), lookahead),
                3 => cut_rows::<V, W, 3>(part(start..stop), lookahead),
                _ => cut_rows::<V, W, 4>(part(start..stop), lookahead),
            }
            start = stop;
        }
    }
}

/// # Safety
/// As for [`tiles`], but the block may have any number of rows.
#[inline(always)]
unsafe fn cut_rows<V: Products, W: Weight, const VECTORS: usize>(mut block: Block<W>, lookahead: &mut Lookahead) {
    if const { VECTORS * V::LANES > V::PANELS * PANEL } {
        unreachable!("no tile is so wide");
    }
    // Depthwise tiles of integers need more registers for their operands.
    let is_depthwise = matches!(block.task.terms, Terms::Depthwise { .. });
    let most = if is_depthwise && W::FORM != Form::Floats { tile::MOST_INTEGER_DEPTHWISE_ROWS } else { MOST_ROWS };
    let by_height = [
        tiles::<V, W, 1, VECTORS>,
        tiles::<V, W, 2, VECTORS>,
        tiles::<V, W, 3, VECTORS>,
        tiles::<V, W, 4, VECTORS>,
        tiles::<V, W, 5, VECTORS>,
        tiles::<V, W, 6, VECTORS>,
    ];
    let mut left = block.origins;
    while !left.is_empty() {
        let (height, rows) = next_tiles(left.len(), most);
        (block.origins, left) = left.split_at(rows);
        // SAFETY: the caller's promise.
        unsafe { by_height[height - 1](&block, lookahead) };
        block.out = block.out.wrapping_add(rows * block.task.out_step);
    }
}
