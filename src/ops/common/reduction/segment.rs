//! Folds of the rows that share a segment id.

use kernels::elementwise::flush_subnormals;
use kernels::reduction::{Along, Combiner, Tie, divide};

use super::axes::{dialect_fold, finite_start_of, start_of};
use crate::error::{ensure, invalid};
use crate::eval::op::{Prepare, Step};
use crate::ops::common::subnormal::Subnormals;
use crate::tensor::Spec;
use crate::{Result, Tensor};

/// Declares `count` segments, and returns the bytes of each.
fn declare(op: &mut Prepare, data: &Spec, ids: &Spec, count: i64) -> Result<usize> {
    ensure!(ids.dtype().is_integer(), "expected integer segment ids, found {ids}");
    let row = data.shape().strip_prefix(ids.shape());
    let row =
        row.ok_or_else(|| invalid!("the shape of the segment ids {ids} does not begin that of the data {data}"))?;
    let count = usize::try_from(count).map_err(|_| invalid!("expected a number of segments, found {count}"))?;
    op.result_like(&data.with_shape([&[count], row].concat()))?;
    Ok(data.with_shape(row).byte_len())
}

/// Segments in any order, as many as operand 2 says. Rows with a negative id are dropped.
pub(in crate::ops) fn unsorted(op: &mut Prepare, combiner: Combiner) -> Result<Step> {
    let [data, ids, _] = op.operands()?;
    let count = op.int_value(2)?;
    let row = declare(op, &data, &ids, count)?;
    // Of two zeros, TensorFlow's extremes keep the first in whole vectors of a row, and the last in the rest.
    let in_vectors = if data.dtype().is_half() { 0 } else { row / 32 * 32 };
    let parts = [
        (0..in_vectors, dialect_fold(op, combiner, Tie::First, data.dtype())?),
        (in_vectors..row, dialect_fold(op, combiner, Tie::Last, data.dtype())?),
    ];
    let start = finite_start_of(combiner, data.dtype());
    Ok(Step::kernel(move |inputs, outputs| {
        outputs[0].fill(start.bytes());
        for (terms, id) in inputs[0].bytes().chunks_exact(row).zip(inputs[1].values().map(|id| id.to_i64())) {
            ensure!(id < count, "segment id {id} is out of range for {count} segments");
            if let Ok(id) = usize::try_from(id) {
                let segment = &mut outputs[0].bytes_mut()[id * row..][..row];
                for (part, fold) in &parts {
                    fold.apply(Along::Columns, &terms[part.clone()], &mut segment[part.clone()]);
                }
            }
        }
        Ok(())
    }))
}

/// Segments in ascending order, up to the last id. One without rows is 0, or 1 for a product.
pub(in crate::ops) fn sorted(op: &mut Prepare, combiner: Combiner, is_mean: bool) -> Result<Step> {
    let [data, ids_spec] = op.operands()?;
    ensure!(ids_spec.rank() == 1, "expected segment ids of rank 1, found {ids_spec}");
    let ids = op.int_values(1)?;
    ensure!(ids.is_sorted() && ids.first().is_none_or(|&id| id >= 0), "segment ids must ascend and not be negative");
    let row = declare(op, &data, &ids_spec, ids.last().map_or(0, |last| last.saturating_add(1)))?;
    let kind = data.dtype().kind()?;
    let fold = dialect_fold(op, combiner, Tie::Last, data.dtype())?;
    let start = start_of(combiner, data.dtype());
    let subnormals = Subnormals::of(op);
    let empty = Tensor::scalar(data.dtype(), combiner == Combiner::Multiply);
    Ok(Step::unary(move |data, out| {
        out.fill(empty.bytes());
        let mut rest = data.bytes();
        for run in ids.chunk_by(i64::eq) {
            let terms = &rest[..run.len() * row];
            let segment = &mut out.bytes_mut()[run[0] as usize * row..][..row];
            rest = &rest[terms.len()..];
            // TensorFlow copies a segment of one row.
            if run.len() == 1 && subnormals == Subnormals::Flushed {
                segment.copy_from_slice(terms);
                continue;
            }
            segment.chunks_exact_mut(kind.width()).for_each(|item| item.copy_from_slice(start.bytes()));
            fold.apply(Along::Columns, terms, segment);
            if is_mean {
                divide(kind, run.len(), segment);
                flush_subnormals(kind, segment);
            }
        }
    }))
}
