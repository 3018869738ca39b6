//! Gathers and scatters. An index out of range is an error, as in TensorFlow's CPU kernels.

use kernels::elementwise::BinaryOp;
use kernels::movement::Scatter;

use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{Numerics, OpDef, Prepare, PrepareFn, Step, sizes};
use crate::ops::common::movement::gather::{self, Outside, along_axis, leading_axes};
use crate::ops::common::movement::join::check_counted;
use crate::ops::common::movement::operands::check_stored_alike;
use crate::ops::common::movement::parts::Background;
use crate::ops::common::movement::scatter::{self, scatter_over};
use crate::ops::common::subnormal::Subnormals;
use crate::ops::domains;
use crate::tensor::Spare;
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.DynamicStitch", dynamic_stitch).reads(&["N"]),
    OpDef::new("tf.Gather", gather_rows)
        .reads(&["batch_dims"])
        .harmless(&["validate_indices"])
        .numerics(Numerics::Moved)
        .domain(domains::indices),
    OpDef::new("tf.GatherNd", |op| with_policy(op, gather::gather_nd))
        .reads(&["bad_indices_policy"])
        .numerics(Numerics::Moved)
        .domain(domains::indices),
    OpDef::new("tf.GatherV2", gather_v2).reads(&["batch_dims"]).numerics(Numerics::Moved).domain(domains::indices),
    OpDef::new("tf.InplaceAdd", |op| inplace(op, Some(BinaryOp::Add))).domain(domains::indices),
    OpDef::new("tf.InplaceSub", |op| inplace(op, Some(BinaryOp::Subtract))).domain(domains::indices),
    OpDef::new("tf.InplaceUpdate", |op| inplace(op, None)).domain(domains::indices),
    OpDef::new("tf.ParallelDynamicStitch", dynamic_stitch).reads(&["N"]),
    OpDef::new("tf.ScatterNd", |op| with_policy(op, scatter::scatter_nd))
        .reads(&["bad_indices_policy"])
        .domain(domains::result_indices::<2>),
    OpDef::new("tf.SparseToDense", |op| scatter::sparse_to_dense(op, op.attr_or("validate_indices", true)?))
        .reads(&["validate_indices"])
        .domain(domains::result_indices::<1>),
    OpDef::new("tf.TensorScatterAdd", |op| tensor_scatter(op, Some(BinaryOp::Add)))
        .reads(&["bad_indices_policy"])
        .domain(domains::indices),
    OpDef::new("tf.TensorScatterMax", |op| tensor_scatter(op, Some(BinaryOp::Maximum)))
        .reads(&["bad_indices_policy"])
        .domain(domains::indices),
    OpDef::new("tf.TensorScatterMin", |op| tensor_scatter(op, Some(BinaryOp::Minimum)))
        .reads(&["bad_indices_policy"])
        .domain(domains::indices),
    OpDef::new("tf.TensorScatterSub", |op| tensor_scatter(op, Some(BinaryOp::Subtract)))
        .reads(&["bad_indices_policy"])
        .domain(domains::indices),
    OpDef::new("tf.TensorScatterUpdate", |op| tensor_scatter(op, None))
        .reads(&["bad_indices_policy"])
        .domain(domains::indices),
];

fn check_policy(op: &Prepare) -> Result<()> {
    let cases = [("", false), ("DEFAULT", false), ("ERROR", false), ("IGNORE", true)];
    if op.attr_case("bad_indices_policy", Some(""), &cases)? {
        return Err(unsupported!("bad_indices_policy IGNORE is not supported"));
    }
    Ok(())
}

fn with_policy(op: &mut Prepare, prepare: PrepareFn) -> Result<Step> {
    check_policy(op)?;
    prepare(op)
}

fn gather_rows(op: &mut Prepare) -> Result<Step> {
    let [_, _] = op.operands()?;
    gather::gather_along(op, 0, Outside::Fail)
}

fn gather_v2(op: &mut Prepare) -> Result<Step> {
    let [_, _, _] = op.operands()?;
    gather::gather_along(op, op.int_value(2)?, Outside::Fail)
}

fn tensor_scatter(op: &mut Prepare, combine: Option<BinaryOp>) -> Result<Step> {
    let [tensor, indices, _] = op.operands()?;
    check_policy(op)?;
    let result = op.result_like(&tensor)?;
    scatter_over(op, (Background::Operand(0), &result), &leading_axes(tensor.shape(), &indices)?, [1, 2], combine)
}

/// Rows are numbered modulo their count (`inplace_ops.cc`). The operand itself stays as it is.
fn inplace(op: &mut Prepare, combine: Option<BinaryOp>) -> Result<Step> {
    let [x, rows, values] = op.operands()?;
    ensure!(rows.rank() == 1, "expected a vector of rows, found {rows}");
    let indexing = along_axis(&x, &rows, 0, 0)?;
    check_stored_alike("the values", &values, &x)?;
    ensure!(values.shape() == indexing.shape(), "expected values of shape {:?}, found {values}", indexing.shape());
    op.result_like(&x)?;
    let combine = combine.map(|combine| Subnormals::Flushed.update(combine, x.dtype())).transpose()?;
    let scatter = Scatter::new(&indexing);
    let count = x.shape()[0] as i64;
    let rows = rows.with_element(DType::I64);
    Ok(Step::kernel(move |inputs, outputs| {
        let wrapped = inputs[1].values().map(|row| row.to_i64().rem_euclid(count));
        let wrapped = Spare::from_values(&rows, wrapped)?;
        outputs[0].bytes_mut().copy_from_slice(inputs[0].bytes());
        scatter::apply(&scatter, combine.as_ref(), scatter::Updates::of(&wrapped, &inputs[2]), outputs[0].bytes_mut());
        Ok(())
    }))
}

/// The last of equal indices counts. Rows that no index names are undefined in TensorFlow, and zeros here.
fn dynamic_stitch(op: &mut Prepare) -> Result<Step> {
    let operands = op.all_operands()?;
    let count = op.operand_count() / 2;
    ensure!(count > 0 && operands.len() % 2 == 0, "expected as many tensors of indices as of data, and at least one");
    check_counted(op, "N", count, "tensors of data")?;
    let (indices, data) = operands.split_at(count);
    let row = data[0].shape().get(indices[0].rank()..);
    let row = row.ok_or_else(|| invalid!("the data {} has fewer axes than its indices {}", data[0], indices[0]))?;
    let mut rows = 0;
    for position in 0..count {
        rows = sizes("the indices", &op.int_values(position)?)?.into_iter().fold(rows, |rows, row| rows.max(row + 1));
    }
    let result = op.result_from(&data[0], [&[rows], row].concat())?;
    let mut scatters = Vec::new();
    for (indices, data) in indices.iter().zip(data) {
        let indexing = along_axis(&result, indices, 0, 0)?;
        check_stored_alike("all data", data, &result)?;
        ensure!(data.shape() == indexing.shape(), "expected data of shape {:?}, found {data}", indexing.shape());
        scatters.push(Scatter::new(&indexing));
    }
    Ok(Step::kernel(move |inputs, outputs| {
        outputs[0].bytes_mut().fill(0);
        for (position, scatter) in scatters.iter().enumerate() {
            let updates = scatter::Updates::of(&inputs[position], &inputs[count + position]);
            scatter::apply(scatter, None, updates, outputs[0].bytes_mut());
        }
        Ok(())
    }))
}
