//! The right-hand side of a contraction as a stack of matrices, and the choice of a kernel for it.

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::{
    ConvInt, Epilogue, FEW_ROWS, Floats, Layout, PackedF32, PackedInt, gemm_f32, gemm_int, gemm_wide, matmul,
};
use kernels::elementwise::Kind;
use kernels::memory::Memory;
use kernels::reduction::multiply_matrices;
use kernels::reused::Reused;

use super::arrange::{Reader, Strided, is_contiguous, len_of};
use super::in_place::InPlace;
use super::repacking::Repacking;
use super::{Factor, Factors};
use crate::eval::op::Prepare;
use crate::{DType, Result};

/// Smaller matrices are not worth packing.
const SMALLEST_TUNED: usize = 32;

/// Narrow floats take two or four times their size once they are packed, so past these bytes they are not kept so.
const MOST_WIDENED: usize = 1 << 20;

/// Past these bytes a few rows wait for memory, packed or not, and to pack would hold the weights twice for a moment.
const MOST_CACHED: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Float,
    /// Narrow integers that are summed in 32 bits.
    Int,
    /// Narrow integers that are summed in 64 bits.
    WideInt,
    Plain(Kind),
}

enum Loaded {
    Float(Reused<PackedF32>),
    Int(Reused<PackedInt>),
    Unpacked(Memory),
}

enum Source {
    Constant(Loaded),
    Operand(Box<Operand>),
}

struct Operand {
    reader: Reader,
    /// Serves instead of the reader, until the matrices are kept packed.
    in_place: Option<InPlace>,
    repacking: Option<Repacking<Loaded>>,
}

pub(super) struct Matrices {
    /// The type in which the left-hand side is to be read.
    pub lhs: DType,
    /// The same for the right-hand side.
    rhs: DType,
    method: Method,
    layout: Layout,
    source: Source,
}

/// Multiplies rows of the left-hand side by the matrix at an index.
pub(super) type Multiply<'a> = &'a (dyn Fn(usize, &[u8], &mut [u8]) + Sync);

/// Whether the tuned integer kernels take it.
pub(super) fn is_narrow(dtype: DType) -> bool {
    dtype.is_integer() && (dtype.bits() <= 8 || dtype == DType::I16)
}

impl Matrices {
    /// Each list holds axes of the right-hand side, none of size 0. Its first element is at `start`, and each matrix is
    /// to be multiplied by so many `rows`.
    pub fn new(
        op: &Prepare,
        factors: &Factors,
        start: usize,
        [stack, depth, columns]: [&[Strided]; 3],
        rows: usize,
    ) -> Result<Matrices> {
        let lhs = factors.lhs.dtype();
        let rhs = factors.rhs.dtype();
        let is_tuned = len_of(depth).saturating_mul(len_of(columns)) >= SMALLEST_TUNED;
        let (method, lhs, rhs) = match factors.sum {
            DType::I32 if is_tuned && is_narrow(lhs) && is_narrow(rhs) => (Method::Int, lhs, rhs),
            DType::I64
                if is_tuned
                    && is_narrow(lhs)
                    && is_narrow(rhs)
                    && len_of(depth) <= ConvInt::widest_depth(rhs.bits() + 1) =>
            {
                (Method::WideInt, DType::I16, rhs)
            }
            DType::F32 if is_tuned => (Method::Float, DType::F32, DType::F32),
            sum => (Method::Plain(sum.kind()?), sum, sum),
        };
        if is_tuned && matches!(method, Method::Plain(_)) {
            op.report_untuned("product in plain loops");
        }
        let transposed = [stack, columns, depth].concat();
        let (axes, layout) = if is_contiguous(&transposed) && !matches!(method, Method::Plain(_)) {
            (transposed, Layout::transposed(len_of(depth), len_of(columns)))
        } else {
            ([stack, depth, columns].concat(), Layout::row_major(len_of(depth), len_of(columns)))
        };
        let stored = factors.rhs.dtype();
        let reader = Reader::new(op, [stored, rhs], start, &axes)?;
        let in_place = InPlace::new(stored, start, [stack, depth, columns]).filter(|_| method == Method::Float);
        let bytes = len_of(&axes).saturating_mul(rhs.width());
        let is_streamed = rows <= FEW_ROWS && bytes > MOST_CACHED;
        let source = match &factors.weights {
            // Narrow constants stay narrow, which matters more than to save their packing.
            Some(weights) if in_place.is_none() || (stored == DType::F32 && !is_streamed) => {
                Source::Constant(reader.read(weights.bytes(), |stack| Ok(pack(method, layout, [lhs, rhs], stack)))?)
            }
            _ => {
                let is_worth_packing = match method {
                    Method::Plain(_) => false,
                    // Outside a loop, to keep them would double the memory of a model for a few percent of its time.
                    Method::Float if !op.is_in_loop => false,
                    _ if in_place.is_some() => rows > FEW_ROWS && (stored == DType::F32 || bytes <= MOST_WIDENED),
                    _ => true,
                };
                let repacking = is_worth_packing.then(|| Repacking::new(bytes));
                Source::Operand(Box::new(Operand { reader, in_place, repacking }))
            }
        };
        Ok(Matrices { lhs, rhs, method, layout, source })
    }

    /// Whether [`Matrices::with`] no longer looks at the right-hand side.
    pub fn keeps_weights(&self) -> bool {
        matches!(self.source, Source::Constant(_))
    }

    pub fn with(&self, rhs: Factor, body: impl FnOnce(Multiply) -> Result<()>) -> Result<()> {
        let Operand { reader, in_place, repacking } = match &self.source {
            Source::Constant(loaded) => return body(&|index, lhs, out| self.multiply(loaded, index, lhs, out)),
            Source::Operand(operand) => &**operand,
        };
        let pack = || reader.read(rhs.bytes, |stack| Ok(pack(self.method, self.layout, [self.lhs, self.rhs], stack)));
        let run = |packed: Option<&Loaded>| match (packed, in_place) {
            (Some(loaded), _) => body(&|index, lhs, out| self.multiply(loaded, index, lhs, out)),
            (None, Some(stack)) => {
                body(&|index, lhs, out| stack.multiply(cast_slice(lhs), rhs.bytes, index, cast_slice_mut(out)))
            }
            (None, None) => {
                reader.read(rhs.bytes, |stack| body(&|index, lhs, out| self.multiply_unpacked(stack, index, lhs, out)))
            }
        };
        match repacking {
            Some(repacking) if self.method == Method::Float => repacking.with_kept(rhs.tensor, pack, run),
            Some(repacking) => repacking.with_packed(rhs.tensor, pack, |packed| run(Some(packed))),
            None => run(None),
        }
    }

    fn multiply(&self, loaded: &Loaded, index: usize, lhs: &[u8], out: &mut [u8]) {
        match loaded {
            Loaded::Float(packed) => {
                gemm_f32(cast_slice(lhs), &packed[index], Epilogue::default(), cast_slice_mut(out))
            }
            Loaded::Int(packed) if self.method == Method::WideInt => {
                gemm_wide(cast_slice(lhs), &packed[index], cast_slice_mut(out))
            }
            Loaded::Int(packed) => gemm_int(self.lhs.ints(lhs), 0, &packed[index], cast_slice_mut(out)),
            Loaded::Unpacked(stack) => self.multiply_unpacked(stack, index, lhs, out),
        }
    }

    fn multiply_unpacked(&self, stack: &[u8], index: usize, lhs: &[u8], out: &mut [u8]) {
        let layout = self.layout;
        let length = layout.depth * layout.columns * self.rhs.width();
        let rhs = &stack[index * length..][..length];
        match self.method {
            Method::Plain(kind) => multiply_matrices(kind, layout.columns, lhs, rhs, out),
            _ => {
                matmul(cast_slice(lhs), Floats::F32(cast_slice(rhs)), layout, Epilogue::default(), cast_slice_mut(out))
            }
        }
    }
}

fn pack(method: Method, layout: Layout, [lhs, dtype]: [DType; 2], stack: &[u8]) -> Loaded {
    let matrices = stack.chunks_exact(layout.depth * layout.columns * dtype.width());
    match method {
        Method::Float => Loaded::Float(matrices.map(|matrix| PackedF32::new(cast_slice(matrix), layout)).collect()),
        Method::Int | Method::WideInt => {
            let new = if lhs.width() == 1 { PackedInt::for_bytes } else { PackedInt::new };
            Loaded::Int(matrices.map(|matrix| new(dtype.ints(matrix), layout, &[])).collect())
        }
        Method::Plain(_) => Loaded::Unpacked(Memory::copy_of(stack)),
    }
}
