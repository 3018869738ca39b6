//! Float products whose right-hand side serves one call only, and so is never packed whole.
//!
//! A few rows read the weights where they lie. More rows share the cost of packing a block that stays in the cache.

use std::sync::{Mutex, PoisonError};

use super::task::{PANEL, Rows, Task, Terms};
use super::unpacked::{Bf16, F16, F32, Floats, Matrix, Table};
use super::{Epilogue, Layout};
use crate::scratch::Scratch;
use crate::simd::Isa;
use crate::simd::gemm::{self, Widening};
use crate::threads::{split, split_range, threads_for};

/// Up to this many rows, nothing is packed.
pub const FEW_ROWS: usize = 2;

/// The most terms of a block: the inputs of a tile then stay in the first cache.
const BLOCK_DEPTH: usize = 512;

/// The weights of a block, which stays in the second cache beside the rows that pass by.
const BLOCK_LEN: usize = 32 << 10;

/// The most weights that the second cache holds.
const CACHED_LEN: usize = 256 << 10;

/// The columns of the widest tile.
const TILE_COLUMNS: usize = 4 * PANEL;

/// A thread packs all the weights for each piece of rows, so a piece has this many unless there are too few.
const PIECE_ROWS: usize = 256;

/// `out[row, column] = Σ lhs[row, k] · rhs[k, column]`. The length of `out` gives the number of rows.
pub fn matmul(lhs: &[f32], rhs: Floats, layout: Layout, epilogue: Epilogue, out: &mut [f32]) {
    matmul_on(Isa::active(), lhs, rhs, layout, epilogue, out);
}

pub(super) fn matmul_on(isa: Isa, lhs: &[f32], rhs: Floats, layout: Layout, epilogue: Epilogue, out: &mut [f32]) {
    if layout.depth == 0 || out.is_empty() {
        for (position, out) in out.iter_mut().enumerate() {
            *out = epilogue.finish(if epilogue.accumulate { *out } else { 0.0 }, position % layout.columns);
        }
        return;
    }
    match rhs {
        Floats::F32(values) => share(isa, lhs, Matrix { decoder: F32, values, layout }, epilogue, out),
        Floats::Bf16(values) => share(isa, lhs, Matrix { decoder: Bf16, values, layout }, epilogue, out),
        Floats::F16(values) => share(isa, lhs, Matrix { decoder: F16, values, layout }, epilogue, out),
        Floats::Bytes(values, table) => {
            share(isa, lhs, Matrix { decoder: Table(table), values, layout }, epilogue, out)
        }
    }
}

/// Cuts the result among the threads, by rows or by columns.
fn share<D: Widening>(isa: Isa, lhs: &[f32], rhs: Matrix<D>, epilogue: Epilogue, out: &mut [f32]) {
    let Layout { depth, columns, .. } = rhs.layout;
    let rows = out.len() / columns;
    // Fetching a weight takes about as long as multiplying it by four rows.
    let cycles = (rows + 4).saturating_mul(depth * columns) / PANEL;
    let threads = threads_for(cycles);
    if threads == 1 {
        return multiply(isa, lhs, rhs, epilogue, out);
    }
    // The ops around are cut by rows too. That is worth packing the weights in each thread, while they fit its cache.
    if rows >= columns || (rows >= 64 * threads && depth * columns <= CACHED_LEN) {
        let rows = rows.div_ceil(threads).min(PIECE_ROWS);
        return split(out, rows * columns, cycles, &|piece, out| {
            multiply(isa, &lhs[piece * rows * depth..], rhs, epilogue, out);
        });
    }
    let out = Mutex::new(out);
    let lock = || out.lock().unwrap_or_else(PoisonError::into_inner);
    split_range(columns, PANEL, cycles, &|part| {
        let sums = &mut *Scratch::new(rows * part.len());
        if epilogue.accumulate {
            for (sums, row) in sums.chunks_exact_mut(part.len()).zip(lock().chunks_exact(columns)) {
                sums.copy_from_slice(&row[part.clone()]);
            }
        }
        multiply(isa, lhs, rhs.block(0..depth, part.clone()), epilogue.skip(part.start), sums);
        for (sums, row) in sums.chunks_exact(part.len()).zip(lock().chunks_exact_mut(columns)) {
            row[part.clone()].copy_from_slice(sums);
        }
    });
}

fn multiply<D: Widening>(isa: Isa, lhs: &[f32], rhs: Matrix<D>, epilogue: Epilogue, out: &mut [f32]) {
    let Layout { depth, columns, .. } = rhs.layout;
    if out.len() > FEW_ROWS * columns {
        return multiply_blocks(isa, lhs, rhs, epilogue, out);
    }
    for (vector, sums) in lhs.chunks_exact(depth).zip(out.chunks_exact_mut(columns)) {
        if !epilogue.accumulate {
            sums.fill(0.0);
        }
        add_products(isa, vector, rhs, sums);
        isa.run(
            #[inline(always)]
            || epilogue.finish_row(sums),
        );
    }
}

fn add_products<D: Widening>(isa: Isa, vector: &[f32], rhs: Matrix<D>, sums: &mut [f32]) {
    let Layout { depth, columns, .. } = rhs.layout;
    let [done_depth, done_columns] = gemm::add_products(isa, vector, rhs, sums);
    if done_depth < depth && done_columns > 0 {
        rhs.block(done_depth..depth, 0..done_columns).add_products(&vector[done_depth..], &mut sums[..done_columns]);
    }
    if done_columns < columns {
        rhs.block(0..depth, done_columns..columns).add_products(vector, &mut sums[done_columns..]);
    }
}

/// A sum goes from one block of terms to the next through `out`, which changes none of its bits.
fn multiply_blocks<D: Widening>(isa: Isa, lhs: &[f32], rhs: Matrix<D>, epilogue: Epilogue, out: &mut [f32]) {
    let Layout { depth, columns, .. } = rhs.layout;
    let block_depth = even_share(depth, BLOCK_DEPTH, 8);
    let block_columns = even_share(columns, BLOCK_LEN / block_depth, TILE_COLUMNS);
    let panels = &mut *Scratch::new(block_depth * block_columns.min(columns.next_multiple_of(PANEL)));
    let rows = Rows::matrix(out.len() / columns, depth);
    for column in (0..columns).step_by(block_columns) {
        for k in (0..depth).step_by(block_depth) {
            let block = rhs.block(k..depth.min(k + block_depth), column..columns.min(column + block_columns));
            pack(isa, block, panels);
            let is_last = k + block_depth >= depth;
            let ending = if is_last { epilogue.skip(column) } else { Epilogue::default() };
            let task = Task {
                input: &lhs[k..],
                zero_point: 0,
                rows,
                terms: Terms::Shared { offsets: &[0], run: block.layout.depth },
                panels,
                columns: block.layout.columns,
                out_step: columns,
                epilogue: Epilogue { accumulate: epilogue.accumulate || k > 0, ..ending },
            };
            gemm::run(isa, &task, &mut out[column..]);
        }
    }
}

/// The multiple of `unit` that cuts `len` into equal parts of about `most` or less.
fn even_share(len: usize, most: usize, unit: usize) -> usize {
    len.div_ceil(len.div_ceil(most)).next_multiple_of(unit)
}

fn pack<D: Widening>(isa: Isa, block: Matrix<D>, panels: &mut [f32]) {
    let Layout { depth, columns, .. } = block.layout;
    let [done_depth, done_columns] = gemm::pack(isa, block, panels);
    if done_depth < depth && done_columns > 0 {
        block.block(done_depth..depth, 0..done_columns).pack(&mut panels[done_depth * PANEL..], depth * PANEL);
    }
    if done_columns < columns {
        block.block(0..depth, done_columns..columns).pack(&mut panels[done_columns * depth..], depth * PANEL);
    }
}
