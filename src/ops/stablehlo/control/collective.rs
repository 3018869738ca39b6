//! The collective ops. Members of a group send each other their operands, and each computes its own results.

use std::sync::Arc;

use kernels::elementwise::{Binary, BinaryOp, convert};
use kernels::reduction::Combiner;

use super::grid::{Process, Route};
use super::groups::Strategy::{CrossPartition, CrossReplicaAndPartition};
use super::groups::{CHANNEL_HANDLE, Groups};
use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Conversion, OpDef, Prepare, Step, check_axes};
use crate::ops::common::control::parts::{cut, join};
use crate::ops::common::elementwise::binary_function;
use crate::ops::common::movement::operands::zero_item;
use crate::ops::stablehlo::body::ScalarBody;
use crate::ops::stablehlo::rules::{NARROW_SUMS, sum_type};
use crate::tensor::Spec;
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
struct Exchange {
    group: Vec<usize>,
    /// This process's position in the group.
    own: usize,
    /// By operand, and then by position in the group.
    operands: Vec<Vec<Tensor>>,
}

impl Exchange {
    /// Nothing, if this process is in no group.
    fn optional(context: &mut Context, groups: &Groups, operands: &[Value]) -> Result<Option<Exchange>> {
        let process = Process::of(context);
        let Some(group) = groups.around(&process)?.pop() else { return Ok(None) };
        let channel = groups.channel;
        let message = Arc::<[Value]>::from(operands);
        group.iter().for_each(|&to| process.send(Route::Collective { from: process.id, to, channel }, message.clone()));
        let mut all = vec![Vec::new(); operands.len()];
        for &from in &group {
            all.iter_mut().zip(receive(&process, from, channel, operands)?).for_each(|(all, one)| all.push(one));
        }
        let own = group.iter().position(|&id| id == process.id).unwrap_or_default();
        Ok(Some(Exchange { group, own, operands: all }))
    }

    fn new(context: &mut Context, groups: &Groups, operands: &[Value]) -> Result<Exchange> {
        Exchange::optional(context, groups, operands)?.ok_or_else(|| invalid!("this process is in none of the groups"))
    }

    /// This process's share of `tensor` along `axis`.
    fn share(&self, tensor: &Tensor, axis: usize) -> Result<Tensor> {
        let size = tensor.shape()[axis];
        let count = self.group.len();
        ensure!(size.is_multiple_of(count), "a size of {size} cannot be shared among {count} processes");
        cut(tensor, axis, self.own * size / count..(self.own + 1) * size / count)
    }

    /// The position in the group that the operand at `position` is sent from or to.
    fn root(&self, roots: Option<&Value>, position: usize) -> Result<usize> {
        let root = roots.map(Value::tensor).transpose()?.map_or(0, |roots| roots.get(position).to_i64());
        let count = self.group.len();
        ensure!((0..count as i64).contains(&root), "root {root} is out of range for a group of {count}");
        Ok(root as usize)
    }
}

/// The next message from a process, which must have the types of this one's `operands`.
fn receive(process: &Process, from: usize, channel: i64, operands: &[Value]) -> Result<Vec<Tensor>> {
    let message = process.receive(Route::Collective { from, to: process.id, channel })?;
    ensure!(message.len() == operands.len(), "process {from} gives {} operands, not {}", message.len(), operands.len());
    let checked = |(theirs, ours): (&Value, &Value)| {
        ensure!(theirs.tensor()?.spec() == ours.tensor()?.spec(), "process {from} gives {theirs}, not {ours}");
        theirs.tensor().cloned()
    };
    message.iter().zip(operands).map(checked).collect()
}

/// A tensor of the number 0, quantized if need be.
fn zeros(spec: &Spec) -> Result<Value> {
    let mut tensor = Tensor::zeros(spec.clone())?;
    tensor.fill(&zero_item(spec));
    Ok(tensor.into())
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
    Ok(Step::general(move |context, operands| {
        Exchange::new(context, &groups, operands)?
            .operands
            .iter()
            .map(|parts| Ok(join(parts, axis)?.into()))
            .collect::<Result<Vec<_>>>()
    }))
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
    Ok(Step::general(move |context, operands| {
        let exchange = Exchange::new(context, &groups, operands)?;
        let shares = |all: &[Tensor]| all.iter().map(|one| exchange.share(one, split)).collect::<Result<Vec<_>>>();
        exchange.operands.iter().map(|all| Ok(join(&shares(all)?, concat)?.into())).collect::<Result<Vec<_>>>()
    }))
}

fn collective_broadcast(op: &mut Prepare) -> Result<Step> {
    let specs = rooted_operands(op)?;
    let groups = Groups::of(op, CrossPartition)?;
    specs.iter().try_for_each(|operand| op.result_with(operand.shape(), operand.element()).map(drop))?;
    Ok(Step::general(move |context, operands| {
        let data = &operands[..specs.len()];
        let roots = operands.get(specs.len());
        let Some(exchange) = Exchange::optional(context, &groups, data)? else {
            return specs.iter().map(zeros).collect::<Result<Vec<_>>>();
        };
        let chosen = |(position, all): (usize, &Vec<Tensor>)| Ok(all[exchange.root(roots, position)?].clone().into());
        exchange.operands.iter().enumerate().map(chosen).collect::<Result<Vec<_>>>()
    }))
}

fn collective_permute(op: &mut Prepare) -> Result<Step> {
    let [operand] = op.operands()?;
    let groups = Groups::pairs(op)?;
    op.result_with(operand.shape(), operand.element())?;
    Ok(Step::general(move |context, operands| {
        let process = Process::of(context);
        let channel = groups.channel;
        let pairs = if groups.lists.is_empty() { Vec::new() } else { groups.around(&process)? };
        if let Some(pair) = pairs.iter().find(|pair| pair[0] == process.id) {
            process.send(Route::Collective { from: process.id, to: pair[1], channel }, operands.into());
        }
        match pairs.iter().find(|pair| pair[1] == process.id) {
            Some(pair) => Ok(receive(&process, pair[0], channel, operands)?.into_iter().map(Value::from).collect()),
            None => Ok(vec![zeros(&operand)?]),
        }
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
    WideSum(Binary),
    Body(ScalarBody),
}

impl Combine {
    fn sum(op: &Prepare, dtype: DType) -> Result<Combine> {
        let sum = sum_type(op, dtype);
        let add = binary_function(BinaryOp::Add, sum)?;
        Ok(if sum == dtype { Combine::Kernel(add) } else { Combine::WideSum(add) })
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
        let mut members: Vec<_> = exchange.group.iter().zip(&exchange.operands[position]).collect();
        members.sort_by_key(|member| member.0);
        let promotion = &self.promotions[position];
        let width = self.scalar.byte_len();
        let accumulator = if matches!(self.combine, Combine::WideSum(_)) { DType::F32 } else { self.scalar.dtype() };
        let term = |member: &Tensor| converted(promotion.apply(member)?.keep(), accumulator);
        let mut total = term(members[0].1)?;
        for (_, next) in &members[1..] {
            let next = term(next)?;
            match &self.combine {
                Combine::Kernel(kernel) | Combine::WideSum(kernel) => {
                    kernel.accumulate(total.bytes_mut(), next.bytes())
                }
                Combine::Body(body) => {
                    for (total, next) in total.bytes_mut().chunks_exact_mut(width).zip(next.bytes().chunks_exact(width))
                    {
                        body.apply(context, [&*total.to_vec(), next], total)?;
                    }
                }
            }
        }
        converted(total, self.scalar.dtype())
    }
}

fn converted(tensor: Tensor, dtype: DType) -> Result<Tensor> {
    if tensor.dtype() == dtype {
        return Ok(tensor);
    }
    let mut out = Tensor::zeros(tensor.spec().with_element(dtype))?;
    convert(tensor.dtype().kind()?, dtype.kind()?, tensor.bytes(), out.bytes_mut());
    Ok(out)
}

fn all_reduce(op: &mut Prepare) -> Result<Step> {
    let operands = some_operands(op)?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let reducer = Reducer::new(op, &operands)?;
    operands.iter().try_for_each(|operand| reducer.declare(op, operand.shape()))?;
    Ok(Step::general(move |context, operands| {
        let exchange = Exchange::new(context, &groups, operands)?;
        (0..operands.len())
            .map(|position| Ok(reducer.fold(context, &exchange, position)?.into()))
            .collect::<Result<Vec<_>>>()
    }))
}

fn collective_reduce(op: &mut Prepare) -> Result<Step> {
    let specs = rooted_operands(op)?;
    let groups = Groups::of(op, CrossReplicaAndPartition)?;
    let reducer = Reducer::new(op, &specs)?;
    specs.iter().try_for_each(|operand| reducer.declare(op, operand.shape()))?;
    Ok(Step::general(move |context, operands| {
        let exchange = Exchange::optional(context, &groups, &operands[..specs.len()])?;
        let roots = operands.get(specs.len());
        let result = |(position, spec): (usize, &Spec)| match &exchange {
            Some(exchange) if exchange.root(roots, position)? == exchange.own => {
                Ok(reducer.fold(context, exchange, position)?.into())
            }
            _ => zeros(&reducer.scalar.with_shape(spec.shape())),
        };
        specs.iter().enumerate().map(result).collect::<Result<Vec<_>>>()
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
    Ok(Step::general(move |context, operands| {
        let exchange = Exchange::new(context, &groups, operands)?;
        Ok(vec![exchange.share(&reducer.fold(context, &exchange, 0)?, axis)?.into()])
    }))
}
