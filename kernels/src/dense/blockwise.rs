//! Products of floats with integer weights that have a scale for each block of a row (`fully_connected.cc`).
//!
//! The kernels keep int4 weights at two to a byte, and int8 weights as two such planes.

use std::sync::{Mutex, PoisonError};

use super::Epilogue;
use super::hybrid::{RowQuantization, Scheme, quantize_row};
use super::task::PANEL;
use crate::memory::Weights;
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::simd::Isa;
use crate::simd::gemm::{self, PANEL_CACHE};
use crate::threads::{split, split_range};

/// The terms whose products the tuned kernel sums in 16 bits.
pub const CHUNK: usize = 32;

/// One plane of a chunk of a panel: `[step][column][4]` bytes. A step is 8 terms, the later four in the high nibbles.
pub type Plane = [u8; CHUNK * PANEL / 2];

/// One output before its bias.
pub fn blockwise_sum(codes: &[i8], row: RowQuantization, weights: &[i8], scales: &[f32]) -> f32 {
    let block = (codes.len() / scales.len().max(1)).max(1);
    let mut products = 0.0;
    for ((codes, weights), scale) in codes.chunks_exact(block).zip(weights.chunks_exact(block)).zip(scales) {
        let terms = codes.iter().zip(weights).map(|(&code, &weight)| i32::from(code) * i32::from(weight));
        products += terms.fold(0, i32::wrapping_add) as f32 * scale;
    }
    without_zero_point(products, row, weight_sum(weights, scales))
}

/// The sum of one column's real weights.
fn weight_sum(weights: &[i8], scales: &[f32]) -> f32 {
    let block = (weights.len() / scales.len().max(1)).max(1);
    let stored = |weights: &[i8]| weights.iter().fold(0i32, |sum, &weight| sum.wrapping_add(weight.into()));
    weights.chunks_exact(block).zip(scales).fold(0.0, |sum, (weights, scale)| sum + scale * stored(weights) as f32)
}

#[inline(always)]
fn without_zero_point(products: f32, row: RowQuantization, weight_sum: f32) -> f32 {
    (products - row.zero_point as f32 * weight_sum) * row.scale
}

/// Weights as `[column][depth]`, with their scales as `[column][block]`.
#[derive(Clone, Copy)]
pub struct Blocks<'a> {
    pub weights: &'a [i8],
    pub scales: &'a [f32],
    pub columns: usize,
}

/// A product with its weights packed.
pub struct BlockwiseProduct {
    scheme: Scheme,
    columns: usize,
    depth: usize,
    method: Method,
}

enum Method {
    Plain { weights: Reused<i8>, scales: Reused<f32> },
    Nibbles(Nibbles),
}

impl BlockwiseProduct {
    /// There is at least one column.
    pub fn new(blocks: Blocks, scheme: Scheme) -> BlockwiseProduct {
        BlockwiseProduct::on(Isa::active(), blocks, scheme)
    }

    pub(super) fn on(isa: Isa, blocks: Blocks, scheme: Scheme) -> BlockwiseProduct {
        let plain = || Method::Plain { weights: blocks.weights.into(), scales: blocks.scales.into() };
        let method = Nibbles::new(isa, blocks).map_or_else(plain, Method::Nibbles);
        BlockwiseProduct { scheme, columns: blocks.columns, depth: blocks.weights.len() / blocks.columns, method }
    }

    /// Multiplies as many rows as `out` has. `epilogue.accumulate` must not be set.
    pub fn run(&self, input: &[f32], epilogue: Epilogue, out: &mut [f32]) {
        let BlockwiseProduct { scheme, columns, depth, .. } = *self;
        let cycles = out.len().saturating_mul(depth) / CHUNK;
        split(out, columns, cycles, &|first, out| {
            let input = &input[first * depth..][..out.len() / columns * depth];
            match &self.method {
                Method::Plain { weights, scales } => {
                    self.run_plain(Blocks { weights, scales, columns }, input, epilogue, out)
                }
                Method::Nibbles(nibbles) => {
                    for (input, out) in input.chunks(MOST_ROWS * depth).zip(out.chunks_mut(MOST_ROWS * columns)) {
                        nibbles.run(input, scheme, epilogue, out);
                    }
                }
            }
        });
    }

    fn run_plain(
        &self,
        Blocks { weights, scales, columns }: Blocks,
        input: &[f32],
        epilogue: Epilogue,
        out: &mut [f32],
    ) {
        let depth = self.depth;
        let blocks = scales.len() / columns;
        let codes = &mut *Scratch::new(depth);
        for (row, out) in out.chunks_exact_mut(columns).enumerate() {
            let quantization = quantize_row(&input[row * depth..][..depth], self.scheme, codes);
            for (column, out) in out.iter_mut().enumerate() {
                let weights = &weights[column * depth..][..depth];
                let sum = blockwise_sum(codes, quantization, weights, &scales[column * blocks..][..blocks]);
                *out = epilogue.finish(sum, column);
            }
        }
    }
}

/// The rows that are quantized at a time.
const MOST_ROWS: usize = 64;

/// One chunk of a quantized row.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Codes {
    pub codes: [i8; CHUNK],
    /// Signed nibbles are stored with 8 added. Sums that start here take it off again: one for the first two of
    /// every four terms, and one for the others.
    pub starts: [i16; 2],
    /// In the first chunk of a block, the total of the `starts` of all its chunks.
    pub block_start: i32,
}

/// Some rows times some panels.
pub struct NibbleTask<'a> {
    /// `[row][block][chunk]`
    pub rows: &'a [Codes],
    /// `[panel][block][chunk][plane]`
    pub planes: &'a [Plane],
    /// `[panel][block]`
    pub scales: &'a [[f32; PANEL]],
    pub shape: NibbleShape,
}

impl NibbleTask<'_> {
    /// The kernel for any CPU. Writes the sums of the scaled blocks, as `[row][panel]`.
    pub fn run_portable(&self, out: &mut [[f32; PANEL]]) {
        let NibbleShape { blocks, chunks, planes } = self.shape;
        let panels = self.scales.len() / blocks;
        for (position, totals) in out.iter_mut().enumerate() {
            let row = &self.rows[position / panels * blocks * chunks..];
            *totals = [0.0; PANEL];
            for (block, codes) in (position % panels * blocks..).zip(row.chunks_exact(chunks)).take(blocks) {
                let mut sums = [0i32; PANEL];
                for (codes, planes) in codes.iter().zip(self.planes[block * chunks * planes..].chunks_exact(planes)) {
                    codes.add_products(planes, &mut sums);
                }
                for ((total, sum), scale) in totals.iter_mut().zip(sums).zip(self.scales[block]) {
                    *total += sum as f32 * scale;
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct NibbleShape {
    pub blocks: usize,
    /// Those of a block, the last padded with zeros.
    pub chunks: usize,
    /// One signed plane; or two, of which the signed one counts 16 times and comes first.
    pub planes: usize,
}

struct Nibbles {
    isa: Isa,
    shape: NibbleShape,
    block: usize,
    planes: Weights<u8>,
    scales: Reused<[f32; PANEL]>,
    weight_sums: Reused<f32>,
}

impl Nibbles {
    /// Fails if padding would make up most of the work.
    fn new(isa: Isa, Blocks { weights, scales, columns }: Blocks) -> Option<Nibbles> {
        let block = weights.len().checked_div(scales.len())?;
        if block < CHUNK / 2 {
            return None;
        }
        let is_int4 = weights.iter().fold(true, |fits, weight| fits & (-8..8).contains(weight));
        let shape = NibbleShape {
            blocks: scales.len() / columns,
            chunks: block.div_ceil(CHUNK),
            planes: if is_int4 { 1 } else { 2 },
        };
        let block_count = columns.div_ceil(PANEL) * shape.blocks;
        let mut planes = Weights::zeroed(block_count * shape.chunks * shape.planes * size_of::<Plane>());
        let mut packed_scales = Reused::filled([0.0; PANEL], block_count);
        for (index, (weights, &scale)) in weights.chunks_exact(block).zip(scales).enumerate() {
            let column = index / shape.blocks;
            let at = column / PANEL * shape.blocks + index % shape.blocks;
            packed_scales[at][column % PANEL] = scale;
            let chunks =
                planes.as_mut_slice().as_chunks_mut().0[at * shape.chunks * shape.planes..].chunks_mut(shape.planes);
            for (weights, planes) in weights.chunks(CHUNK).zip(chunks) {
                pack_chunk(weights, column % PANEL, planes);
            }
        }
        let by_column = weights.chunks_exact(block * shape.blocks).zip(scales.chunks_exact(shape.blocks));
        let weight_sums = by_column.map(|(weights, scales)| weight_sum(weights, scales)).collect();
        Some(Nibbles { isa, shape, block, planes, scales: packed_scales, weight_sums })
    }

    /// Multiplies at most [`MOST_ROWS`] rows.
    fn run(&self, input: &[f32], scheme: Scheme, epilogue: Epilogue, out: &mut [f32]) {
        let NibbleShape { blocks, chunks, planes } = self.shape;
        let columns = self.weight_sums.len();
        let count = out.len() / columns;
        let rows = &mut *Scratch::new(count * blocks * chunks);
        let mut quantizations = [RowQuantization::default(); MOST_ROWS];
        for (row, input) in input.chunks_exact(blocks * self.block).enumerate() {
            quantizations[row] = self.quantize(input, scheme, &mut rows[row * blocks * chunks..]);
        }
        let panel_planes = blocks * chunks * planes;
        let at_a_time = (PANEL_CACHE / 4 / (panel_planes * size_of::<Plane>())).clamp(1, 16) * PANEL;
        let out = Mutex::new(out);
        // A single row cannot be shared by rows. It uses each weight once, so fetching them sets its time.
        let cycles = if count == 1 { self.planes.as_slice().len() / 8 } else { 0 };
        split_range(columns, at_a_time, cycles, &|part| {
            for first in part.clone().step_by(at_a_time) {
                let end = part.end.min(first + at_a_time);
                let panels = first / PANEL..end.div_ceil(PANEL);
                let task = NibbleTask {
                    rows,
                    planes: &self.planes.as_slice().as_chunks().0
                        [panels.start * panel_planes..panels.end * panel_planes],
                    scales: &self.scales[panels.start * blocks..panels.end * blocks],
                    shape: self.shape,
                };
                let products = &mut *Scratch::new(count * panels.len());
                gemm::multiply_nibbles(self.isa, &task, products);
                let mut out = out.lock().unwrap_or_else(PoisonError::into_inner);
                for (row, products) in products.chunks_exact(panels.len()).enumerate() {
                    let out = &mut out[row * columns..][first..end];
                    self.finish(products.as_flattened(), quantizations[row], epilogue, first, out);
                }
            }
        });
    }

    fn quantize(&self, row: &[f32], scheme: Scheme, out: &mut [Codes]) -> RowQuantization {
        let codes = &mut *Scratch::new(row.len());
        let quantization = quantize_row(row, scheme, codes);
        self.isa.run(
            #[inline(always)]
            || {
                for (block, out) in codes.chunks_exact(self.block).zip(out.chunks_exact_mut(self.shape.chunks)) {
                    let mut block_start = 0i32;
                    for (codes, out) in block.chunks(CHUNK).zip(&mut *out) {
                        *out = Codes::new(codes);
                        block_start = block_start.wrapping_add(out.block_start);
                    }
                    out[0].block_start = block_start;
                }
            },
        );
        quantization
    }

    /// Writes the results of one row from `column` on.
    fn finish(&self, products: &[f32], row: RowQuantization, epilogue: Epilogue, column: usize, out: &mut [f32]) {
        self.isa.run(
            #[inline(always)]
            || {
                for ((out, &products), &weight_sum) in out.iter_mut().zip(products).zip(&self.weight_sums[column..]) {
                    *out = without_zero_point(products, row, weight_sum);
                }
                epilogue.skip(column).finish_row(out);
            },
        );
    }
}

impl Codes {
    #[inline(always)]
    fn new(given: &[i8]) -> Codes {
        let codes = padded(given);
        // Eight codes at a time, each with 128 added, are summed by pairs in the four 16-bit lanes of a word.
        const SIGNS: u64 = 0x8080_8080_8080_8080;
        const EVEN_BYTES: u64 = 0x00FF_00FF_00FF_00FF;
        let mut pairs = 0;
        for &word in bytemuck::cast::<_, [[u8; 8]; CHUNK / 8]>(codes).iter() {
            let raised = u64::from_le_bytes(word) ^ SIGNS;
            pairs += (raised & EVEN_BYTES) + (raised >> 8 & EVEN_BYTES);
        }
        let sums = pairs + (pairs >> 32);
        let start = |raised_sum: u64| -8 * (raised_sum as i16 - 128 * (CHUNK / 2) as i16);
        let starts = [start(sums), start(sums >> 16)];
        Codes { codes, starts, block_start: i32::from(starts[0]) + i32::from(starts[1]) }
    }

    fn add_products(&self, planes: &[Plane], sums: &mut [i32; PANEL]) {
        for (index, plane) in planes.iter().enumerate() {
            let mut lanes = [0i16; 4 * PANEL];
            for (bytes, codes) in plane.as_chunks::<{ 4 * PANEL }>().0.iter().zip(self.codes.as_chunks::<8>().0) {
                add_step(bytes, codes, &mut lanes);
            }
            let start = if index == 0 { i32::from(self.starts[0]) + i32::from(self.starts[1]) } else { 0 };
            let factor = if index + 1 < planes.len() { 16 } else { 1 };
            for (sum, lanes) in sums.iter_mut().zip(lanes.as_chunks::<4>().0) {
                *sum = sum.wrapping_add(factor * (start + lanes.iter().copied().map(i32::from).sum::<i32>()));
            }
        }
    }
}

/// Adds the two products of each byte of a step to its lane. On its own, the compiler vectorizes it.
#[inline(never)]
fn add_step(bytes: &[u8; 4 * PANEL], codes: &[i8; 8], lanes: &mut [i16; 4 * PANEL]) {
    let early: [[i16; 4]; PANEL] = [std::array::from_fn(|at| codes[at].into()); PANEL];
    let late: [[i16; 4]; PANEL] = [std::array::from_fn(|at| codes[4 + at].into()); PANEL];
    let factors = early.as_flattened().iter().zip(late.as_flattened());
    for ((lane, &byte), (early, late)) in lanes.iter_mut().zip(bytes).zip(factors) {
        *lane += i16::from(byte & 15) * early + i16::from(byte >> 4) * late;
    }
}

#[inline(always)]
fn padded(given: &[i8]) -> [i8; CHUNK] {
    given.try_into().unwrap_or_else(|_| std::array::from_fn(|term| given.get(term).copied().unwrap_or(0)))
}

/// Writes one column's weights of a chunk into each of its planes.
fn pack_chunk(weights: &[i8], lane: usize, planes: &mut [Plane]) {
    let weights = padded(weights);
    match planes {
        [signed, unsigned] => {
            pack_plane(weights.map(|weight| (weight >> 4) + 8), lane, signed);
            pack_plane(weights.map(|weight| weight & 15), lane, unsigned);
        }
        _ => pack_plane(weights.map(|weight| weight + 8), lane, &mut planes[0]),
    }
}

fn pack_plane(nibbles: [i8; CHUNK], lane: usize, plane: &mut Plane) {
    let steps: [[u32; 2]; CHUNK / 8] = bytemuck::cast(nibbles);
    for ([early, late], out) in steps.into_iter().zip(plane.as_chunks_mut::<4>().0.chunks_exact_mut(PANEL)) {
        out[lane] = (early | late << 4).to_ne_bytes();
    }
}
