//! Batched matrix products of operands in any layout.

use kernels::dense::FEW_ROWS;
use kernels::reused::Reused;
use kernels::strided::{broadcast_shape, for_each_index, strides};

use super::arrange::{Reader, Strided, Writer, len_of};
use super::matrices::{Matrices, Multiply};
use super::{Contraction, Factors, Sums};
use crate::error::{ensure, invalid};
use crate::eval::op::{Parts, Prepare, check_axes};
use crate::{DType, Result};

/// One loop of a product. Its stride is 0 in an operand that does not depend on it.
#[derive(Clone, Copy, Debug)]
pub(in crate::ops) struct Loop {
    pub size: usize,
    pub strides: [usize; 2],
}

#[derive(Clone, Debug)]
pub(in crate::ops) struct Dot {
    /// The axes of the result.
    pub kept: Vec<Loop>,
    /// The loops of each sum, the last fastest.
    pub summed: Vec<Loop>,
    /// Where the loops begin in each operand.
    pub starts: [usize; 2],
}

/// The dimension numbers of `dot_general`, for the left and the right operand.
#[derive(Clone, Default)]
pub(in crate::ops) struct DotDimensions {
    pub batching: [Vec<usize>; 2],
    pub contracting: [Vec<usize>; 2],
}

impl DotDimensions {
    /// The axes of an operand that are its own in the result.
    pub fn free(&self, side: usize, rank: usize) -> impl Iterator<Item = usize> {
        (0..rank).filter(move |axis| !self.batching[side].contains(axis) && !self.contracting[side].contains(axis))
    }

    pub fn dot(&self, shapes: [&[usize]; 2]) -> Result<Dot> {
        self.strided_dot(shapes, shapes.map(strides))
    }

    /// The product of the op's first two operands, which may be views.
    pub fn of_operands(&self, op: &Prepare) -> Result<Dot> {
        let [lhs, rhs] = op.operands()?;
        let dot = self.strided_dot([lhs.shape(), rhs.shape()], [op.strides(0), op.strides(1)])?;
        Ok(Dot { starts: [op.start(0), op.start(1)], ..dot })
    }

    /// The product of operands whose elements lie `steps` apart.
    fn strided_dot(&self, shapes: [&[usize]; 2], steps: [Vec<usize>; 2]) -> Result<Dot> {
        for (side, name) in ["lhs", "rhs"].into_iter().enumerate() {
            let axes = [self.batching[side].as_slice(), &self.contracting[side]].concat();
            check_axes(&format!("the list of {name} batching and contracting dimensions"), &axes, shapes[side].len())?;
        }
        let paired = |name: &str, [lhs, rhs]: &[Vec<usize>; 2]| -> Result<Vec<Loop>> {
            ensure!(lhs.len() == rhs.len(), "lhs has {} {name} dimensions, but rhs has {}", lhs.len(), rhs.len());
            let pair = |(&left, &right): (&usize, &usize)| {
                let size = shapes[0][left];
                let other = shapes[1][right];
                ensure!(
                    size == other,
                    "{name} dimension {left} of lhs has size {size}, but {right} of rhs has {other}"
                );
                Ok(Loop { size, strides: [steps[0][left], steps[1][right]] })
            };
            lhs.iter().zip(rhs).map(pair).collect()
        };
        let mut kept = paired("batching", &self.batching)?;
        for side in 0..2 {
            kept.extend(self.free(side, shapes[side].len()).map(|axis| Loop {
                size: shapes[side][axis],
                strides: [0, 1].map(|other| if other == side { steps[side][axis] } else { 0 }),
            }));
        }
        Ok(Dot { kept, summed: paired("contracting", &self.contracting)?, starts: [0, 0] })
    }
}

impl Dot {
    /// The product of the last two axes, each pair transposed or not. The other axes broadcast.
    pub fn of_matrices(op: &Prepare, transposed: [bool; 2]) -> Result<Dot> {
        let [lhs, rhs] = op.operands()?;
        ensure!(lhs.rank() >= 2 && rhs.rank() >= 2, "expected operands of rank 2 or more, found {lhs} and {rhs}");
        let batch = broadcast_shape(&lhs.shape()[..lhs.rank() - 2], &rhs.shape()[..rhs.rank() - 2]);
        let batch = batch.ok_or_else(|| invalid!("the batch dimensions of {lhs} and {rhs} do not broadcast"))?;
        let steps = [(0, &lhs), (1, &rhs)].map(|(side, operand)| {
            let own =
                operand.shape().iter().zip(op.strides(side)).map(|(&size, stride)| if size == 1 { 0 } else { stride });
            std::iter::repeat_n(0, batch.len() + 2 - operand.rank()).chain(own).collect::<Vec<_>>()
        });
        let [[rows, depth], [inner, columns]] = [(0, &lhs), (1, &rhs)].map(|(side, operand)| {
            let axis = |axis: usize| (operand.shape()[operand.rank() - 2 + axis], steps[side][batch.len() + axis]);
            if transposed[side] { [1, 0] } else { [0, 1] }.map(axis)
        });
        ensure!(depth.0 == inner.0, "the inner sizes of {lhs} and {rhs} differ: {} and {}", depth.0, inner.0);
        let stack =
            batch.iter().enumerate().map(|(axis, &size)| Loop { size, strides: [0, 1].map(|side| steps[side][axis]) });
        let matrix = [Loop { size: rows.0, strides: [rows.1, 0] }, Loop { size: columns.0, strides: [0, columns.1] }];
        let summed = vec![Loop { size: depth.0, strides: [depth.1, inner.1] }];
        Ok(Dot { kept: stack.chain(matrix).collect(), summed, starts: [op.start(0), op.start(1)] })
    }

    /// The rows of the left operand, or the columns of the right one.
    fn own_len(&self, side: usize) -> usize {
        let own = self.kept.iter().filter(|each| each.strides[side] != 0 && each.strides[1 - side] == 0);
        own.fold(1, |len, each| len.saturating_mul(each.size))
    }

    /// The same result from the operands in the other order, since multiplication commutes.
    fn plan_swapped(&self, op: &Prepare, factors: Factors) -> Result<Sums> {
        let swap = |each: &Loop| Loop { size: each.size, strides: [each.strides[1], each.strides[0]] };
        let swapped = Dot {
            kept: self.kept.iter().map(swap).collect(),
            summed: self.summed.iter().map(swap).collect(),
            starts: [self.starts[1], self.starts[0]],
        };
        let sums = swapped.plan(op, Factors { lhs: factors.rhs, rhs: factors.lhs, weights: None, ..factors })?;
        let begin = sums.begin;
        Ok(Sums { begin: Box::new(move |[lhs, rhs], visit| begin([rhs, lhs], visit)), ..sums })
    }
}

impl Contraction for Dot {
    fn shape(&self) -> Vec<usize> {
        self.kept.iter().map(|each| each.size).collect()
    }

    fn depth(&self) -> usize {
        self.summed.iter().fold(1, |depth, each| depth.saturating_mul(each.size))
    }

    fn terms(&self, index: &[usize]) -> Reused<(Option<usize>, usize)> {
        let mut terms = Reused::new();
        for_each_index(&self.summed.iter().map(|each| each.size).collect::<Reused<_>>(), |inner| {
            let loops = self.kept.iter().zip(index).chain(self.summed.iter().zip(inner));
            let [lhs, rhs] = [0, 1].map(|side| {
                loops.clone().fold(self.starts[side], |position, (each, at)| position + each.strides[side] * at)
            });
            terms.push((Some(lhs), rhs));
        });
        terms
    }

    fn plan(&self, op: &Prepare, factors: Factors) -> Result<Sums> {
        // The kernels work on many columns at once, so a matrix times a vector becomes a vector times a matrix.
        if factors.sum == DType::F32 && self.own_len(1) <= FEW_ROWS && self.own_len(0) > FEW_ROWS {
            return self.plan_swapped(op, factors);
        }
        // The axes of the stack of matrices, of their rows and of their columns: in each operand, and in the result.
        let mut groups: [[Vec<Strided>; 3]; 3] = Default::default();
        for (&Loop { size, strides: [lhs, rhs] }, result) in self.kept.iter().zip(strides(&self.shape())) {
            let group = match (lhs, rhs) {
                (_, 0) => 1,
                (0, _) => 2,
                _ => 0,
            };
            groups[group].iter_mut().zip([lhs, rhs, result]).for_each(|(axes, stride)| axes.push((size, stride)));
        }
        let [stack, rows, columns] = groups;
        let depth =
            [0, 1].map(|side| self.summed.iter().map(|each| (each.size, each.strides[side])).collect::<Vec<_>>());
        let height = len_of(&rows[2]);
        let matrices = Matrices::new(op, &factors, self.starts[1], [&stack[1], &depth[1], &columns[1]], height)?;
        let lhs_axes = [&*stack[0], &rows[0], &depth[0]].concat();
        let reader = Reader::new(op, [factors.lhs.dtype(), matrices.lhs], self.starts[0], &lhs_axes)?;
        let writer = Writer::new(factors.sum, &[&*stack[2], &rows[2], &columns[2]].concat());

        let count = len_of(&stack[2]);
        let width = len_of(&columns[2]);
        // A part is one matrix of several, or one row of the only one.
        let (parts, part_rows, fewest) = match count {
            _ if !writer.is_direct() => (1, count * height, 1),
            1 => (height, 1, Parts::fewest_rows(self.depth().saturating_mul(width))),
            _ => (count, height, 1),
        };
        let lhs_row = self.depth() * matrices.lhs.width();
        let out_row = width * factors.sum.width();
        let fill = move |lhs: &[u8], multiply: Multiply, first: usize, out: &mut [u8]| {
            writer.write(out, |out| {
                let lhs = lhs[first * part_rows * lhs_row..].chunks(height * lhs_row);
                let indices = if count == 1 { 0.. } else { first.. };
                for ((lhs, out), index) in lhs.zip(out.chunks_mut(height * out_row)).zip(indices) {
                    multiply(index, &lhs[..out.len() / out_row * lhs_row], out);
                }
                Ok(())
            })
        };
        Ok(Sums {
            parts,
            fewest,
            keeps_weights: matrices.keeps_weights(),
            begin: Box::new(move |[lhs, rhs], visit| {
                reader.read(lhs.bytes, |lhs| {
                    matrices.with(rhs, |multiply| visit(&|first, out| fill(lhs, multiply, first, out)))
                })
            }),
        })
    }
}
