//! The micro-kernel: the sums of a tile stay in registers from the first term to the epilogue.
//!
//! Arrays of registers are walked by index. The compiler may keep one in memory if an iterator owns or borrows it.

#![expect(clippy::needless_range_loop)]

use std::ops::Range;

use super::Products;
use crate::dense::task::{Form, PANEL, Task, Terms, Weight};
use crate::float::canonical_f32;

pub(super) const MOST_INTEGER_DEPTHWISE_ROWS: usize = 4;

/// The partial sums that keep a dot product from waiting for the one before it.
const STRANDS: usize = 4;

/// Some rows and columns of a task.
pub(super) struct Block<'a, W: Weight> {
    pub task: &'a Task<'a, W>,
    pub origins: &'a [usize],
    pub columns: Range<usize>,
    /// Points at the first column of the first row.
    pub out: *mut W::Sum,
}

/// Fetches the next block of panels while the rows pass by this one, a little at each step of each tile.
#[derive(Clone, Copy)]
pub(super) struct Lookahead {
    address: *const u8,
    /// The bytes by which it moves on for each vector of weights that a tile loads.
    step: usize,
}

impl Lookahead {
    /// For the panels from `first` on, during as many `passes` over a block of their size.
    pub fn new<V: Products, W: Weight>(task: &Task<W>, first: usize, passes: usize) -> Lookahead {
        if first * PANEL >= task.columns {
            return Lookahead::none(task);
        }
        let step = V::LANES * W::STEP * size_of::<W>() / passes.max(4);
        Lookahead { address: task.panels.as_ptr().wrapping_add(first * task.panel_len()).cast(), step }
    }

    /// Stays on a line that is fetched anyway.
    pub fn none<W: Weight>(task: &Task<W>) -> Lookahead {
        Lookahead { address: task.panels.as_ptr().cast(), step: 0 }
    }
}

/// Computes a block in tiles of `ROWS` rows by `VECTORS` vectors.
///
/// # Safety
/// The CPU has the features of `V`, and the bounds of the task were checked. The rows are whole tiles. The columns start
/// a panel, and end in the last vector of a tile.
#[inline(never)]
pub(super) unsafe fn tiles<V: Products, W: Weight, const ROWS: usize, const VECTORS: usize>(
    block: &Block<W>,
    lookahead: &mut Lookahead,
) {
    let &Block { task, origins, columns: Range { start, end }, mut out } = block;
    let panel_len = task.panel_len();
    // SAFETY: the caller's promise.
    unsafe {
        V::with_features(
            #[inline(always)]
            move || {
                for origins in origins.as_chunks::<ROWS>().0 {
                    let mut inputs = [task.input.as_ptr(); ROWS];
                    for row in 0..ROWS {
                        inputs[row] = inputs[row].wrapping_add(origins[row]);
                    }
                    let mut column = start;
                    while column < end {
                        let tile = Tile::<W, ROWS, VECTORS> {
                            task,
                            inputs,
                            weights: task.panels.as_ptr().add(column / PANEL * panel_len),
                            panel_len,
                            column,
                            last_lanes: end - column - (VECTORS - 1) * V::LANES,
                            out: out.add(column - start),
                        };
                        match task.terms {
                            Terms::Shared { offsets, run } => tile.shared::<V>(offsets, run, lookahead),
                            Terms::Depthwise { offsets } if Tile::<W, ROWS, VECTORS>::HAS_DEPTHWISE => {
                                tile.depthwise::<V>(offsets)
                            }
                            Terms::Depthwise { .. } => unreachable!("no depthwise kernel has this tile"),
                        }
                        column += VECTORS * V::LANES;
                    }
                    out = out.wrapping_add(ROWS * task.out_step);
                }
            },
        );
    }
}

/// One tile. Its methods need the features of `V`, and pointers as [`tiles`] makes them.
struct Tile<'a, W: Weight, const ROWS: usize, const VECTORS: usize> {
    task: &'a Task<'a, W>,
    inputs: [*const W::Input; ROWS],
    weights: *const W,
    panel_len: usize,
    column: usize,
    /// The columns that there are from the start of the last vector on.
    last_lanes: usize,
    out: *mut W::Sum,
}

impl<W: Weight, const ROWS: usize, const VECTORS: usize> Tile<'_, W, ROWS, VECTORS> {
    const HAS_DEPTHWISE: bool = match W::FORM {
        Form::Floats => VECTORS <= 4,
        Form::Shorts | Form::Bytes => VECTORS <= 4 && ROWS <= MOST_INTEGER_DEPTHWISE_ROWS,
        Form::WidenedBytes => false,
    };

    #[inline(always)]
    unsafe fn shared<V: Products>(&self, offsets: &[usize], run: usize, lookahead: &mut Lookahead) {
        let Lookahead { mut address, step } = *lookahead;
        // SAFETY: see the type.
        unsafe {
            let mut sums = [self.start::<V>(); ROWS];
            if W::FORM == Form::Floats && self.task.epilogue.accumulate {
                for row in 0..ROWS {
                    sums[row] = self.load_row(self.out.add(row * self.task.out_step).cast());
                }
            }
            let mut weights = self.weights.add(W::HEAD);
            for &offset in offsets {
                let mut at = offset;
                let end = offset + run;
                if const { ROWS * VECTORS == 1 && !matches!(W::FORM, Form::Floats) } {
                    let steps = run / (STRANDS * W::STEP) * STRANDS;
                    sums[0][0] = self.add_in_strands(sums[0][0], at, weights, steps);
                    at += steps * W::STEP;
                    weights = weights.add(steps * PANEL * W::STEP);
                }
                while at < end {
                    let loaded = self.load_weights::<V>(weights);
                    for row in 0..ROWS {
                        self.add_to_row(&mut sums[row], row, at, loaded);
                    }
                    // Fewer rows wait for their weights in any case, and the CPU's own prefetcher serves them best.
                    if V::PANELS > 1 && VECTORS > 1 && ROWS > 2 {
                        V::prefetch(address);
                        address = address.wrapping_add(VECTORS * step);
                    }
                    at += W::STEP;
                    weights = weights.add(PANEL * W::STEP);
                }
            }
            lookahead.address = address;
            self.store(sums);
        }
    }

    #[inline(always)]
    unsafe fn add_to_row<V: Products>(&self, sums: &mut [V; VECTORS], row: usize, at: usize, weights: [V; VECTORS]) {
        let input = self.inputs[row];
        // SAFETY: see the type.
        unsafe {
            if let ([left, right], &[first, second]) = (&mut sums[..], &weights[..]) {
                [*left, *right] = V::add_to_pair::<W>([*left, *right], input, at, [first, second]);
                return;
            }
            for vector in 0..VECTORS {
                sums[vector] = sums[vector].add_shared::<W>(input, at, weights[vector]);
            }
        }
    }

    /// Adds some `steps` of the only row and vector, a multiple of [`STRANDS`].
    #[inline(always)]
    unsafe fn add_in_strands<V: Products>(&self, sum: V, at: usize, weights: *const W, steps: usize) -> V {
        // SAFETY: see the type.
        unsafe {
            let mut strands = [V::splat(0); STRANDS];
            for first in (0..steps).step_by(STRANDS) {
                for strand in 0..STRANDS {
                    let term = (first + strand) * W::STEP;
                    let loaded = V::load_weights(weights.add(term * PANEL));
                    strands[strand] = strands[strand].add_shared::<W>(self.inputs[0], at + term, loaded);
                }
            }
            sum.add(strands[0].add(strands[1])).add(strands[2].add(strands[3]))
        }
    }

    #[inline(always)]
    unsafe fn depthwise<V: Products>(&self, offsets: &[usize]) {
        // SAFETY: see the type.
        unsafe {
            let mut sums = [V::reorder::<W, VECTORS>(self.start()); ROWS];
            let mut weights = self.weights.add(W::HEAD);
            let mut left = offsets;
            while left.len() >= W::STEP {
                self.add_taps(&mut sums, &left[..W::STEP], weights);
                left = &left[W::STEP..];
                weights = weights.add(PANEL * W::STEP);
            }
            if let &[last] = left {
                self.add_taps(&mut sums, &[last], weights);
            }
            for row in 0..ROWS {
                sums[row] = V::reorder::<W, VECTORS>(sums[row]);
            }
            self.store(sums);
        }
    }

    #[inline(always)]
    unsafe fn add_taps<V: Products>(&self, sums: &mut [[V; VECTORS]; ROWS], offsets: &[usize], weights: *const W) {
        // SAFETY: see the type.
        unsafe {
            let loaded = V::reorder::<W, VECTORS>(self.load_weights(weights));
            // The compiler finds this body too long to unroll, and would keep the sums in memory.
            macro_rules! rows {
                ($($row:literal)+) => {$(
                    if let (Some(sums), Some(input)) = (sums.get_mut($row), self.inputs.get($row)) {
                        let inputs = V::load_taps::<W, VECTORS>(input.add(self.column), offsets);
                        for vector in 0..VECTORS {
                            sums[vector] = sums[vector].add_terms::<W>(inputs[vector], loaded[vector]);
                        }
                    }
                )+};
            }
            const { assert!(ROWS <= 6) };
            rows!(0 1 2 3 4 5);
        }
    }

    /// Zeros, less the share of the input's zero point where the panels have a head for it.
    #[inline(always)]
    unsafe fn start<V: Products>(&self) -> [V; VECTORS] {
        // SAFETY: see the type.
        unsafe {
            if W::HEAD == 0 {
                return [V::splat(0); VECTORS];
            }
            let factor = V::splat(self.task.zero_point.wrapping_neg());
            let mut sums = self.load_weights::<V>(self.weights);
            for vector in 0..VECTORS {
                sums[vector] = sums[vector].multiply(factor);
            }
            sums
        }
    }

    /// `weights` points at a step of the first panel.
    #[inline(always)]
    unsafe fn load_weights<V: Products>(&self, weights: *const W) -> [V; VECTORS] {
        // SAFETY: see the type.
        unsafe {
            let mut loaded = [V::splat(0); VECTORS];
            for vector in 0..VECTORS {
                let column = vector * V::LANES;
                loaded[vector] =
                    V::load_weights(weights.add(column / PANEL * self.panel_len + column % PANEL * W::STEP));
            }
            loaded
        }
    }

    /// Loads a word for each column that there is.
    #[inline(always)]
    unsafe fn load_row<V: Products>(&self, row: *const i32) -> [V; VECTORS] {
        // SAFETY: see the type.
        unsafe {
            let last = row.add((VECTORS - 1) * V::LANES);
            let last = if self.last_lanes >= V::LANES { V::load(last) } else { V::load_first(last, self.last_lanes) };
            let mut loaded = [last; VECTORS];
            for vector in 0..VECTORS - 1 {
                loaded[vector] = V::load(row.add(vector * V::LANES));
            }
            loaded
        }
    }

    #[inline(always)]
    unsafe fn store<V: Products>(&self, mut sums: [[V; VECTORS]; ROWS]) {
        let out_step = self.task.out_step;
        let out = self.out.cast::<i32>();
        // SAFETY: see the type.
        unsafe {
            let has_nan = W::FORM == Form::Floats && self.finish(&mut sums);
            for row in 0..ROWS {
                for vector in 0..VECTORS - 1 {
                    sums[row][vector].store(out.add(row * out_step + vector * V::LANES));
                }
            }
            let last = out.add((VECTORS - 1) * V::LANES);
            if self.last_lanes >= V::LANES {
                for row in 0..ROWS {
                    sums[row][VECTORS - 1].store(last.add(row * out_step));
                }
            } else {
                for row in 0..ROWS {
                    sums[row][VECTORS - 1].store_first(last.add(row * out_step), self.last_lanes);
                }
            }
            if has_nan {
                canonicalize(out.cast(), [ROWS, (VECTORS - 1) * V::LANES + self.last_lanes.min(V::LANES)], out_step);
            }
        }
    }

    /// Applies the epilogue, and returns whether a lane is NaN.
    #[inline(always)]
    unsafe fn finish<V: Products>(&self, sums: &mut [[V; VECTORS]; ROWS]) -> bool {
        let epilogue = self.task.epilogue;
        let (min, max) = epilogue.clamp.unwrap_or((f32::NEG_INFINITY, f32::INFINITY));
        // SAFETY: see the type.
        unsafe {
            let bounds = [V::splat_f32(min), V::splat_f32(max)];
            let bias = match epilogue.bias {
                Some(bias) => self.load_row(bias.as_ptr().add(self.column).cast()),
                // Adding -0 changes no sum.
                None => [V::splat_f32(-0.0); VECTORS],
            };
            let mut nans = 0;
            for row in 0..ROWS {
                for vector in 0..VECTORS {
                    sums[row][vector] = sums[row][vector].finish(bias[vector], bounds);
                    if row % 2 == 1 || row + 1 == ROWS {
                        nans |= sums[row][vector].nans(sums[row / 2 * 2][vector]);
                    }
                }
            }
            nans != 0
        }
    }
}

#[cold]
#[inline(never)]
unsafe fn canonicalize(out: *mut f32, [rows, columns]: [usize; 2], out_step: usize) {
    for row in 0..rows {
        // SAFETY: the caller has just written this tile.
        let row = unsafe { std::slice::from_raw_parts_mut(out.add(row * out_step), columns) };
        row.iter_mut().for_each(|x| *x = canonical_f32(*x));
    }
}
