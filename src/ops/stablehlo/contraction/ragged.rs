//! `chlo.ragged_dot`: a product in which one axis of `lhs` is cut into groups.

use kernels::reused::Reused;
use kernels::strided::{for_each_index, strides};

use super::check_precision;
use super::dot::dimensions;
use crate::error::{ensure, invalid};
use crate::eval::op::{Numerics, OpDef, Prepare, Record, Step, check_axes, in_float};
use crate::ir::Attributes;
use crate::ops::common::contraction::dot::{Dot, Loop};
use crate::ops::common::contraction::{Contraction, Factors, contract_in};
use crate::ops::stablehlo::rules::{NARROW_SUMS, sum_type};
use crate::tensor::{Scalar, Spare, Spec};
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[OpDef::new("chlo.ragged_dot", ragged_dot)
    .rules(&[&NARROW_SUMS])
    .reads(&["precision_config"])
    .records(&[DIMENSION_NUMBERS])
    .numerics(Numerics::Summed)];

const DIMENSION_NUMBERS: Record = Record {
    name: "ragged_dot_dimension_numbers",
    fields: &[
        "lhs_batching_dimensions",
        "rhs_batching_dimensions",
        "lhs_contracting_dimensions",
        "rhs_contracting_dimensions",
        "lhs_ragged_dimensions",
        "rhs_group_dimensions",
    ],
};

/// How the elements of a tensor fall into groups.
struct Grouping {
    shape: Vec<usize>,
    ragged: usize,
    /// The axes that pick a row of `group_sizes`, with their strides in it.
    leading: Vec<(usize, usize)>,
    count: usize,
}

impl Grouping {
    /// Visits the position of each element with its group. Elements past the last group have none.
    fn for_each(&self, group_sizes: &Tensor, mut visit: impl FnMut(usize, Option<usize>)) -> Result<()> {
        let mut ends: Reused<i64> = group_sizes.values().map(Scalar::to_i64).collect();
        ensure!(ends.iter().all(|&size| size >= 0), "a group size is negative");
        for row in ends.chunks_exact_mut(self.count.max(1)) {
            (1..row.len()).for_each(|group| row[group] = row[group].saturating_add(row[group - 1]));
        }
        let mut position = 0;
        for_each_index(&self.shape, |index| {
            let row: usize = self.leading.iter().map(|&(axis, stride)| index[axis] * stride).sum();
            let group = ends[row..row + self.count].partition_point(|&end| end <= index[self.ragged] as i64);
            visit(position, (group < self.count).then_some(group));
            position += 1;
        });
        Ok(())
    }
}

fn ragged_dot(op: &mut Prepare) -> Result<Step> {
    let [lhs, rhs, sizes] = op.operands()?;
    if op.is_quantized() {
        return in_float(op);
    }
    check_precision(op)?;
    let numbers: &Attributes = op.attr("ragged_dot_dimension_numbers")?;
    let dimensions = dimensions(numbers)?;
    let group_axes = numbers.or::<Vec<usize>>("rhs_group_dimensions", Vec::new())?;
    let mut dot = dimensions.dot([lhs.shape(), rhs.shape()])?;
    let ragged: Vec<usize> = numbers.required("lhs_ragged_dimensions")?;
    check_axes("`lhs_ragged_dimensions`", &ragged, lhs.rank())?;
    let &[ragged] = ragged.as_slice() else { return Err(invalid!("expected one ragged dimension, found {ragged:?}")) };

    let batching = &dimensions.batching[0];
    let contracting = &dimensions.contracting[0];
    let free: Vec<usize> = dimensions.free(0, lhs.rank()).collect();
    let others = if contracting.contains(&ragged) { contracting } else { &free };
    let leading: Vec<usize> = batching.iter().chain(others).copied().take_while(|&axis| axis != ragged).collect();
    let expected: Vec<usize> = leading.iter().map(|&axis| lhs.shape()[axis]).collect();
    let fits = |&(_, rows): &(&usize, &[usize])| sizes.dtype().is_integer() && (rows.is_empty() || rows == expected);
    let (&count, rows) = sizes.shape().split_last().filter(fits).ok_or_else(|| {
        invalid!("expected integer group sizes of rank 1, or with the leading sizes {expected:?}, found {sizes}")
    })?;
    let row_strides = strides(sizes.shape()).into_iter().take(rows.len());

    if !free.contains(&ragged) {
        ensure!(group_axes.is_empty(), "expected no rhs group dimension beside a ragged batching or contracting one");
        if batching.contains(&ragged) {
            return contract_in(op, dot, [0, 1], sum_type(op, op.result_element(0)?.dtype));
        }
        let leading = leading.into_iter().zip(row_strides).collect();
        return ragged_depth(op, dot, Grouping { shape: lhs.shape().to_vec(), ragged, leading, count });
    }
    let position = dimensions.free(1, rhs.rank()).position(|axis| group_axes == [axis]);
    let position = position
        .ok_or_else(|| invalid!("expected one rhs group dimension that is otherwise free, found {group_axes:?}"))?;
    let groups = dot.kept.remove(batching.len() + free.len() + position);
    ensure!(groups.size == count, "rhs has {} groups, but there are {count} group sizes", groups.size);
    let grouping =
        Grouping { shape: dot.shape(), ragged: leading.len(), leading: row_strides.enumerate().collect(), count };
    dot.kept.insert(0, groups);
    ragged_rows(op, &dot, grouping)
}

fn factors(op: &Prepare) -> Result<Factors> {
    let result = op.result_element(0)?.dtype;
    Ok(Factors { result, ..Factors::of(op, [0, 1], sum_type(op, result))? })
}

/// Each row takes its product with its own group's matrix. The first axis of `dot` runs over the groups.
fn ragged_rows(op: &mut Prepare, dot: &Dot, grouping: Grouping) -> Result<Step> {
    let result = op.result(grouping.shape.clone())?;
    let products = Spec::flat(dot.shape(), result.dtype())?;
    let zero = Tensor::scalar(result.dtype(), 0);
    let kernel = dot.kernel(op, factors(op)?)?;
    Ok(Step::kernel(move |inputs, outputs| {
        let products = &mut *Spare::new(&products)?;
        kernel(&inputs[0], &inputs[1], products)?;
        grouping.for_each(&inputs[2], |at, group| {
            outputs[0].put(at, group.map_or(zero.bytes(), |group| products.item(group * result.len() + at)));
        })
    }))
}

/// Each group has a result of its own, for which the rest of `lhs` is zero.
fn ragged_depth(op: &mut Prepare, mut dot: Dot, grouping: Grouping) -> Result<Step> {
    let lhs = op.operand(0)?;
    let stacked = lhs.with_shape([grouping.count, lhs.len()]);
    stacked.check()?;
    dot.kept.insert(0, Loop { size: grouping.count, strides: [lhs.len(), 0] });
    op.result(dot.shape())?;
    let kernel = dot.kernel(op, Factors { lhs: stacked.clone(), ..factors(op)? })?;
    Ok(Step::kernel(move |inputs, outputs| {
        let mut masked = Spare::zeros(&stacked)?;
        grouping.for_each(&inputs[2], |at, group| {
            if let Some(group) = group {
                masked.put(group * lhs.len() + at, inputs[0].item(at));
            }
        })?;
        kernel(&masked, &inputs[1], &mut outputs[0])
    }))
}
