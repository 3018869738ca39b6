//! Look-ups of the rows of a table.

use std::cmp::Ordering;

use kernels::movement::{Combiner, OutOfRange, SparseLookup};
use kernels::quantize::Storage;

use crate::error::{ensure, invalid};
use crate::eval::op::{OpDef, Prepare, Step, sizes};
use crate::ops::common::movement::gather::{Outside, along_axis, gather};
use crate::ops::domains;
use crate::tensor::{Granularity, Spec};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.embedding_lookup", embedding_lookup).domain(domains::lookup_rows),
    OpDef::new("tfl.embedding_lookup_sparse", embedding_lookup_sparse).reads(&["combiner"]),
    OpDef::new("tfl.hashtable_lookup", hashtable_lookup),
];

fn check_vector(name: &str, spec: &Spec, dtype: DType) -> Result<()> {
    ensure!(spec.rank() == 1 && spec.dtype() == dtype, "expected {name} to be a vector of {dtype}, found {spec}");
    Ok(())
}

/// The number of rows of a table, and the shape of each.
fn rows_of(table: &Spec) -> Result<(usize, &[usize])> {
    let (&rows, row) =
        table.shape().split_first().ok_or_else(|| invalid!("expected a table with rows, found {table}"))?;
    Ok((rows, row))
}

fn embedding_lookup(op: &mut Prepare) -> Result<Step> {
    let [ids, table] = op.operands()?;
    let indexing = along_axis(&table, &ids, 0, 0)?;
    let is_float = op.result_element(0)?.dtype.is_float();
    let Some(quant) = table.element().quant.clone().filter(|_| is_float) else {
        return gather(op, [1, 0], &indexing, Outside::Fail);
    };
    op.result(indexing.shape())?;
    op.report_table(1);
    let (rows, row) = rows_of(&table)?;
    let row: usize = row.iter().product();
    // Old converters stored symmetric int8 weights as uint8, and `embedding_lookup.cc` still reads them so.
    let holds_signed_codes = quant.storage == DType::U8 && quant.zero_points[0] == 0;
    let stored = Spec::new(table.shape(), if holds_signed_codes { DType::I8 } else { quant.storage });
    let run = run_with_one_scale(&quant.granularity, table.shape()).clamp(1, row.max(1));
    Ok(Step::kernel(move |inputs, outputs| {
        let ids = inputs[0].as_indices();
        let table = inputs[1].reinterpret(stored.clone());
        let ids = (0..inputs[0].len()).map(|position| ids.get(position));
        if let Some(index) = ids.clone().find(|id| !(0..rows as i64).contains(id)) {
            return Err(OutOfRange { index, size: rows }.into());
        }
        let starts = ids.flat_map(|id| (id as usize * row..(id as usize + 1) * row).step_by(run));
        let runs = starts.map(|start| (start, quant.affine_at(table.shape(), start)));
        if outputs[0].dtype() == DType::F32 && table.dtype().width() == 1 && table.dtype().is_signed() {
            for ((start, affine), out) in runs.zip(outputs[0].as_mut_slice().chunks_exact_mut(run)) {
                affine.dequantize_all(Storage::I8, &table.bytes()[start..][..run], out);
            }
        } else {
            let codes = &table.as_indices();
            let values =
                runs.flat_map(|(start, affine)| (start..start + run).map(move |at| affine.dequantize(codes.get(at))));
            outputs[0].assign(values);
        }
        Ok(())
    }))
}

/// How many consecutive elements of a table share a scale.
fn run_with_one_scale(granularity: &Granularity, shape: &[usize]) -> usize {
    match granularity {
        Granularity::Tensor => usize::MAX,
        Granularity::Axis(axis) => shape[axis + 1..].iter().product(),
        Granularity::Blocks { counts, .. } => shape[shape.len() - 1] / counts[shape.len() - 1].max(1),
    }
}

fn embedding_lookup_sparse(op: &mut Prepare) -> Result<Step> {
    let [ids, indices, _, weights, table] = op.operands()?;
    check_vector("the ids", &ids, DType::I32)?;
    check_vector("the weights", &weights, DType::F32)?;
    ensure!(table.dtype() == DType::F32, "expected a table of f32, found {table}");
    let dense_shape = op.int_vector(2, "dense_shape")?;
    let (_, groups) = dense_shape.split_last().ok_or_else(|| invalid!("dense_shape is empty"))?;
    let groups = sizes("dense_shape", groups)?;
    let expected = Spec::new([ids.len(), dense_shape.len()], DType::I32);
    ensure!(indices == expected, "expected the indices to be {expected}, found {indices}");
    ensure!(weights.len() == ids.len(), "found {} weights for {} ids", weights.len(), ids.len());
    let cases = [("SUM", Combiner::Sum), ("MEAN", Combiner::Mean), ("SQRTN", Combiner::SqrtN)];
    let combiner = op.attr_case("combiner", Some("SUM"), &cases)?;
    let (rows, row) = rows_of(&table)?;
    op.result_from(&table, [&groups, row].concat())?;
    let lookup = SparseLookup { groups, rows, row: row.iter().product(), combiner };
    Ok(Step::kernel(move |inputs, outputs| {
        let ids = inputs[0].as_slice();
        let indices = inputs[1].as_slice();
        let weights = inputs[3].as_slice();
        Ok(lookup.run(ids, indices, weights, inputs[4].as_slice(), outputs[0].as_mut_slice())?)
    }))
}

/// The keys are sorted. A key that is not found gives zeros, or an empty string.
fn hashtable_lookup(op: &mut Prepare) -> Result<Step> {
    let [wanted, keys, table] = op.operands()?;
    check_vector("the look-ups", &wanted, DType::I32)?;
    check_vector("the keys", &keys, DType::I32)?;
    let (rows, row) = rows_of(&table)?;
    ensure!(keys.len() == rows, "found {} keys for the rows of {table}", keys.len());
    op.result_from(&table, [wanted.shape(), row].concat())?;
    op.result_like(&wanted.with_element(DType::U8))?;
    op.report_table(2);
    let row = row.iter().product::<usize>() * table.dtype().width();
    Ok(Step::kernel(move |inputs, outputs| {
        for (position, key) in inputs[0].as_slice::<i32>().iter().enumerate() {
            let found = bisect(inputs[1].as_slice(), *key);
            outputs[1].set(position, found.is_some());
            let out = &mut outputs[0].bytes_mut()[position * row..][..row];
            match found {
                Some(found) => out.copy_from_slice(&inputs[2].bytes()[found * row..][..row]),
                None => out.fill(0),
            }
        }
        Ok(())
    }))
}

/// Probes as the C library's `bsearch` does, which decides the result where keys repeat or are out of order.
fn bisect(keys: &[i32], key: i32) -> Option<usize> {
    let mut low = 0;
    let mut high = keys.len();
    while low < high {
        let middle = low.midpoint(high);
        match key.cmp(&keys[middle]) {
            Ordering::Less => high = middle,
            Ordering::Equal => return Some(middle),
            Ordering::Greater => low = middle + 1,
        }
    }
    None
}
