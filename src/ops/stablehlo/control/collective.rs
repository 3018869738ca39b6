//! The collective ops. Members of a group send each other their operands, and each computes its own results.

use kernels::elementwise::{Binary, BinaryOp, Unary, conversion};
use kernels::reduction::Combiner;
use kernels::reused::Reused;

use super::grid::{Process, Route};
use super::groups::Strategy::{CrossPartition, CrossReplicaAndPartition};
use super::groups::{CHANNEL_HANDLE, Groups};
use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Conversion, OpDef, Prepare, Step, check_axes};
use crate::ops::common::control::parts::{cut, join};
use crate::ops::common::elementwise::binary_function;
use crate::ops::stablehlo::body::ScalarBody;
use crate::ops::stablehlo::rules::{NARROW_SUMS, sum_type};
use crate::tensor::{Spare, Spec};
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.all_gather", all_gather)
        .reads(&["all_gather_dim", "replica_groups", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.all_reduce", all_reduce)
        .rules(&[&NARROW_SUMS])
        .reads(&["replica_groups", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.all_to_all", all_to_all)
        .reads(&["concat_dimension", "replica_groups", "split_count", "split_dimension", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.collective_broadcast", collective_broadcast)
        .reads(&["has_dynamic_root", "replica_groups", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.collective_permute", collective_permute)
        .reads(&["source_target_pairs", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.collective_reduce", collective_reduce)
        .rules(&[&NARROW_SUMS])
        .reads(&["has_dynamic_root", "replica_groups", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.cross-replica-sum", all_reduce)
        .rules(&[&NARROW_SUMS])
        .reads(&["replica_groups", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
    OpDef::new("stablehlo.reduce_scatter", reduce_scatter)
        .rules(&[&NARROW_SUMS])
        .reads(&["replica_groups", "scatter_dimension", "use_global_device_ids"])
        .records(&[CHANNEL_HANDLE]),
];

/// The operands of every member of a group.
struct Exchange<'v> {
    group: Reused<usize>,
    /// This process's position in the group.
    own: usize,
    /// By position in the group, and then by operand.
    received: &'v [Value],
}

/// Makes a result of each of `operands`, from its position and the exchange of all among this process's group. There
/// is none if the process is in no group.
fn exchange(
    context: &mut Context,
    groups: &Groups,
    operands: &[Value],
    result: impl Fn(&mut Context, Option<&Exchange>, usize) -> Result<Tensor>,
) -> Result<Reused<Value>> {
    let process = Process::of(context);
    let group = groups.around(&process)?.pop();
    let channel = groups.channel;
    context.with_spare_values(|context, received| {
        for &to in group.iter().flatten() {
            process.send(Route::Collective { from: process.id, to, channel }, operands);
        }
        for &from in group.iter().flatten() {
            receive(context, &process, from, channel, operands, received)?;
        }
        let exchange = group.map(|group| {
            let own = group.iter().position(|&id| id == process.id).unwrap_or_default();
            Exchange { group, own, received }
        });
        (0..operands.len()).map(|position| Ok(result(context, exchange.as_ref(), position)?.into())).collect()
    })
}

/// The step of an op that needs every process to be in a group. See [`exchange`].
fn among_all(
    groups: Groups,
    result: impl Fn(&mut Context, &Exchange, usize) -> Result<Tensor> + Send + Sync + 'static,
) -> Step {
    Step::general(move |context, operands| {
        exchange(context, &groups, operands, |context, exchange, position| {
            result(context, exchange.ok_or_else(|| invalid!("this process is in none of the groups"))?, position)
        })
    })
}

impl Exchange<'_> {
    /// The operand at `position` of each member.
    fn operands(&self, position: usize) -> Result<Reused<Tensor>> {
        let members = self.received.chunks_exact(self.received.len() / self.group.len());
        members.map(|operands| operands[position].tensor().cloned()).collect()
    }

    /// This process's share of `tensor` along `axis`.
    fn share(&self, context: &mut Context, tensor: &Tensor, axis: usize) -> Result<Tensor> {
        let size = tensor.shape()[axis];
        let count = self.group.len();
        ensure!(size.is_multiple_of(count), "a size of {size} cannot be shared among {count} processes");
        cut(context, tensor, axis, self.own * size / count..(self.own + 1) * size / count)
    }

    /// The position in the group that the operand at `position` is sent from or to.
    fn root(&self, roots: Option<&Value>, position: usize) -> Result<usize> {
        let root = roots.map(Value::tensor).transpose()?.map_or(0, |roots| roots.get(position).to_i64());
        let count = self.group.len();
        ensure!((0..count as i64).contains(&root), "root {root} is out of range for a group of {count}");
        Ok(root as usize)
    }
}

/// Appends the next message from a process, which must have the types of this one's `operands`.
fn receive(
    context: &mut Context,
    process: &Process,
    from: usize,
    channel: i64,
    operands: &[Value],
    received: &mut Vec<Value>,
) -> Result<()> {
    let start = received.len();
    process.receive(context, Route::Collective { from, to: process.id, channel }, received)?;
    let message = &received[start..];
    ensure!(message.len() == operands.len(), "process {from} gives {} operands, not {}", message.len(), operands.len());
    for (theirs, ours) in message.iter().zip(operands) {
        ensure!(theirs.tensor()?.spec() == ours.tensor()?.spec(), "process {from} gives {theirs}, not {ours}");
    }
    Ok(())
}

/// A tensor of the number 0, quantized if need be.
fn zeros(context: &mut Context, spec: &Spec) -> Result<Tensor> {
    match spec.quant() {
        Some(quant) => context.tensor_of(spec, std::iter::repeat(quant.zero_points[0])),
        None => context.zeros(spec),
    }
}

fn some_operands(op: &Prepare) -> Result<Vec<Spec>> {
    ensure!(op.operand_count() > 0, "expected at least one operand");
    op.check_arity(op.operand_count(), op.operand_count())?;
    op.all_operands()
}

/// The operands that hold data. With `has_dynamic_root`, one more gives the root of each.
fn rooted_operands(op: &Prepare) -> Result<Vec<Spec>> {
    if !op.attr_or("has_dynamic_root", false)? {
        return some_operands(op);
    }
    op.check_arity(op.result_count() + 1, op.result_count().max(1))?;
    let mut operands = op.all_operands()?;
    let expected = Spec::new([op.result_count()], DType::I32);
    ensure!(operands.pop() == Some(expected.clone()), "expected the roots as the last operand, a {expected}");
    Ok(operands)
}

fn axis(op: &Prepare, name: &str, operands: &[Spec]) -> Result<usize> {
    let axis = op.attr(name)?;
    operands.iter().try_for_each(|operand| check_axes(name, &[axis], operand.rank()))?;
    Ok(axis)
}

fn all_gather(op: &mut Prepare) -> Result<Step> {
    let operands = some_operands(op)?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let axis = axis(op, "all_gather_dim", &operands)?;
    if let Some(count) = groups.uniform_size()? {
        for operand in &operands {
            let mut shape = operand.shape().to_vec();
            shape[axis] = shape[axis].saturating_mul(count);
            op.result_with(&shape, operand.element())?;
        }
    }
    Ok(among_all(groups, move |context, exchange, position| join(context, &exchange.operands(position)?, axis)))
}

fn all_to_all(op: &mut Prepare) -> Result<Step> {
    let operands = some_operands(op)?;
    let groups = Groups::of(op, CrossPartition)?;
    let split = axis(op, "split_dimension", &operands)?;
    let concat = axis(op, "concat_dimension", &operands)?;
    let count: usize = op.attr("split_count")?;
    let fits = count > 0 && groups.uniform_size()?.is_none_or(|size| size == count);
    ensure!(fits, "expected split_count to be the size of each group, found {count}");
    for operand in &operands {
        let mut shape = operand.shape().to_vec();
        ensure!(shape[split] % count == 0, "axis {split} of {operand} cannot be split in {count}");
        shape[split] /= count;
        shape[concat] = shape[concat].saturating_mul(count);
        op.result_with(&shape, operand.element())?;
    }
    Ok(among_all(groups, move |context, exchange, position| {
        let operands = exchange.operands(position)?;
        let shares = operands.iter().map(|operand| exchange.share(context, operand, split));
        let shares = shares.collect::<Result<Reused<_>>>()?;
        let joined = join(context, &shares, concat);
        context.recycle(shares.into_iter().map(Value::Tensor));
        joined
    }))
}

fn collective_broadcast(op: &mut Prepare) -> Result<Step> {
    let specs = rooted_operands(op)?;
    let groups = Groups::of(op, CrossPartition)?;
    specs.iter().try_for_each(|operand| op.result_with(operand.shape(), operand.element()).map(drop))?;
    Ok(Step::general(move |context, operands| {
        let roots = operands.get(specs.len());
        exchange(context, &groups, &operands[..specs.len()], |context, exchange, position| match exchange {
            Some(exchange) => Ok(exchange.operands(position)?[exchange.root(roots, position)?].clone()),
            None => zeros(context, &specs[position]),
        })
    }))
}

fn collective_permute(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let groups = Groups::pairs(op)?;
    op.result_with(operand.shape(), operand.element())?;
    Ok(Step::general(move |context, operands| {
        let process = Process::of(context);
        let channel = groups.channel;
        let pairs = if groups.lists.is_empty() { Reused::new() } else { groups.around(&process)? };
        if let Some(pair) = pairs.iter().find(|pair| pair[0] == process.id) {
            process.send(Route::Collective { from: process.id, to: pair[1], channel }, operands);
        }
        let Some(pair) = pairs.iter().find(|pair| pair[1] == process.id) else {
            return Ok(Some(zeros(context, &operand)?.into()));
        };
        context.with_spare_values(|context, received| {
            receive(context, &process, pair[0], channel, operands, received)?;
            Ok(received.pop())
        })
    }))
}

/// The op's `computation`, applied across a group.
struct Reducer {
    combine: Combine,
    scalar: Spec,
    /// For each operand, the conversion to the computation's type.
    promotions: Vec<Conversion>,
}

enum Combine {
    Kernel(Binary),
    /// A sum of narrow floats, which is kept in f32.
    WideSum {
        add: Binary,
        widen: Unary,
        narrow: Unary,
    },
    Body(ScalarBody),
}

impl Combine {
    fn sum(op: &Prepare, dtype: DType) -> Result<Combine> {
        let sum = sum_type(op, dtype);
        let add = binary_function(BinaryOp::Add, sum)?;
        if sum == dtype {
            return Ok(Combine::Kernel(add));
        }
        let [narrow, wide] = [dtype.kind()?, sum.kind()?];
        Ok(Combine::WideSum { add, widen: conversion(narrow, wide), narrow: conversion(wide, narrow) })
    }
}

impl Reducer {
    fn new(op: &Prepare, operands: &[Spec]) -> Result<Reducer> {
        let (scalar, combine) = if op.ir().name.ends_with("cross-replica-sum") {
            (operands[0].with_shape([]), Combine::sum(op, operands[0].dtype())?)
        } else {
            let body = ScalarBody::region(op, 0)?;
            let element = body.expect_reducer(&operands[..1])?.remove(0);
            let is_sum =
                element.dtype.is_float() && matches!(&*body.terms, [term] if term.combiner() == Some(Combiner::Add));
            let combine = if is_sum {
                Combine::sum(op, element.dtype)?
            } else {
                body.binary().map_or(Combine::Body(body), Combine::Kernel)
            };
            (Spec::new([], element), combine)
        };
        let promotions = operands.iter().map(|operand| Conversion::promotion(op, operand, scalar.element()));
        Ok(Reducer { combine, promotions: promotions.collect::<Result<_>>()?, scalar })
    }

    fn declare(&self, op: &mut Prepare, shape: &[usize]) -> Result<()> {
        op.result_with(shape, self.scalar.element()).map(drop)
    }

    /// Folds the operands at `position` in the order of process ids, as the reference does.
    fn fold(&self, context: &mut Context, exchange: &Exchange, position: usize) -> Result<Tensor> {
        let mut members: Reused<_> = exchange.group.iter().copied().zip(exchange.operands(position)?).collect();
        members.sort_unstable_by_key(|member| member.0);
        let promote = |member: &(usize, Tensor)| self.promotions[position].apply(&member.1);
        let first = promote(&members[0])?;
        let mut total = context.tensor(first.spec())?;
        total.bytes_mut().copy_from_slice(first.bytes());
        match &self.combine {
            Combine::Kernel(kernel) => {
                for next in &members[1..] {
                    kernel.accumulate(total.bytes_mut(), promote(next)?.bytes());
                }
            }
            Combine::WideSum { add, widen, narrow } => {
                let wide = context.spec(first.shape(), &DType::F32.into())?;
                let mut sums = Spare::new(&wide)?;
                let mut terms = Spare::new(&wide)?;
                widen.apply([first.bytes()], sums.bytes_mut());
                for next in &members[1..] {
                    widen.apply([promote(next)?.bytes()], terms.bytes_mut());
                    add.accumulate(sums.bytes_mut(), terms.bytes());
                }
                narrow.apply([sums.bytes()], total.bytes_mut());
            }
            Combine::Body(body) => {
                let width = self.scalar.byte_len();
                let mut previous = Reused::filled(0, width);
                for next in &members[1..] {
                    let next = promote(next)?;
                    for (total, next) in total.bytes_mut().chunks_exact_mut(width).zip(next.bytes().chunks_exact(width))
                    {
                        previous.copy_from_slice(total);
                        body.apply(context, [&*previous, next], total)?;
                    }
                }
            }
        }
        Ok(total)
    }
}

fn all_reduce(op: &mut Prepare) -> Result<Step> {
    let operands = some_operands(op)?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let reducer = Reducer::new(op, &operands)?;
    operands.iter().try_for_each(|operand| reducer.declare(op, operand.shape()))?;
    Ok(among_all(groups, move |context, exchange, position| reducer.fold(context, exchange, position)))
}

fn collective_reduce(op: &mut Prepare) -> Result<Step> {
    let specs = rooted_operands(op)?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let reducer = Reducer::new(op, &specs)?;
    specs.iter().try_for_each(|operand| reducer.declare(op, operand.shape()))?;
    Ok(Step::general(move |context, operands| {
        let roots = operands.get(specs.len());
        exchange(context, &groups, &operands[..specs.len()], |context, exchange, position| match exchange {
            Some(exchange) if exchange.root(roots, position)? == exchange.own => {
                reducer.fold(context, exchange, position)
            }
            _ => {
                let spec = context.spec(specs[position].shape(), reducer.scalar.element())?;
                zeros(context, &spec)
            }
        })
    }))
}

fn reduce_scatter(op: &mut Prepare) -> Result<Step> {
    let operands = op.operands::<1>()?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let axis = axis(op, "scatter_dimension", &operands)?;
    let reducer = Reducer::new(op, &operands)?;
    if let Some(count @ 1..) = groups.uniform_size()? {
        let mut shape = operands[0].shape().to_vec();
        ensure!(shape[axis] % count == 0, "axis {axis} of {} cannot be split in {count}", operands[0]);
        shape[axis] /= count;
        reducer.declare(op, &shape)?;
    }
    Ok(among_all(groups, move |context, exchange, position| {
        let total = reducer.fold(context, exchange, position)?;
        let share = exchange.share(context, &total, axis);
        context.recycle([total.into()]);
        share
    }))
}
