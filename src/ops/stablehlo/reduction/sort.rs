//! `sort`, and the ops that keep only the start of a sorted line. Every sort is stable.

use kernels::reduction::{Lines, Nan, least_in_line, merge_sort};
use kernels::scratch::Scratch;

use crate::error::{ensure, invalid};
use crate::eval::Leeway;
use crate::eval::op::{Numerics, OpDef, Prepare, Record, Step, wrap_axis};
use crate::ir::{Attributes, Op};
use crate::ops::common::reduction::rank::TopK;
use crate::ops::stablehlo::body::{Comparator, ScalarBody, common_shape, tensors};
use crate::tensor::{Few, Spec};
use crate::{DType, Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.sort", sort).reads(&["dimension", "is_stable"]).numerics(Numerics::Picked),
    OpDef::new("chlo.top_k", |op| top_k::<1>(op, op.attr("k")?, true))
        .reads(&["k"])
        .harmless(&["is_stable"])
        .numerics(Numerics::Moved),
    OpDef::new("custom_call.mhlo.topk", |op| {
        let config = call_config(op)?;
        top_k::<1>(op, config.required("k")?, config.or("largest", true)?)
    })
    .records(&[TOP_K_CONFIG]),
    OpDef::new("custom_call.stablehlo.dynamic_top_k", |op| top_k::<2>(op, op.int_value(1)?, true)),
    OpDef::new("custom_call.ApproxTopK", |op| approx_top_k(op, call_config(op)?.required("top_k")?, 0))
        .reads(&["called_computations"])
        .records(APPROX_CONFIGS),
    OpDef::new("custom_call.stablehlo.dynamic_approx_top_k", |op| {
        approx_top_k(op, op.int_value(op.operand_count().saturating_sub(1))?, 1)
    })
    .reads(&["called_computations"])
    .records(APPROX_CONFIGS),
];

const TOP_K_CONFIG: Record = Record { name: "mhlo.attributes", fields: &["k", "largest", "is_stable"] };

/// The dictionary of an approximate top-k has had two names.
const APPROX_CONFIGS: &[Record] = &[
    Record { name: "mhlo.backend_config", fields: APPROX_FIELDS },
    Record { name: "backend_config", fields: APPROX_FIELDS },
];
const APPROX_FIELDS: &[&str] =
    &["aggregate_to_topk", "is_fallback", "recall_target", "reduction_dim", "reduction_input_size_override", "top_k"];

fn sort(op: &mut Prepare) -> Result<Step> {
    let inputs = op.all_operands()?;
    let axis = wrap_axis(op.attr_or("dimension", -1)?, common_shape(&inputs)?.len())?;
    let reverses_ties = !op.attr_or("is_stable", false)? && op.options().leeway == Leeway::ReversedOrder;
    let count = inputs[0].shape()[axis];
    let used = used_prefix(op, axis).map_or(count, |used| used.min(count));
    sorted(op, &inputs, ScalarBody::region(op, 0)?, Sorting { axis, count, used, reverses_ties })
}

/// How far along `axis` the results are read, if only slices read them. JAX exports `top_k` as such a function.
fn used_prefix(op: &Prepare, axis: usize) -> Option<usize> {
    /// Bounds the number of sorts that each search the whole function.
    const MOST_OPS: usize = 16;
    let sort = op.ir();
    let ops = &op.function().entry()?.ops;
    if ops.len() > MOST_OPS || !ops.iter().any(|other| std::ptr::eq::<Op>(&**other, sort)) {
        return None;
    }
    let limit = |user: &Op| {
        let limits: Vec<usize> = user.attributes.required("limit_indices").ok()?;
        limits.get(axis).copied().filter(|_| user.name == "stablehlo.slice")
    };
    let mut used = Some(0);
    for outer in ops {
        outer.walk(&mut |user| {
            if user.operands.iter().any(|operand| sort.results.contains(operand)) {
                used = used.zip(limit(user)).map(|(used, limit)| limit.max(used));
            }
        });
    }
    used
}

struct Sorting {
    axis: usize,
    /// How many elements of each line are kept.
    count: usize,
    /// How many of those the program reads. The others need not be in order.
    used: usize,
    reverses_ties: bool,
}

/// Sorts the first operands together.
fn sorted(op: &mut Prepare, inputs: &[Spec], body: ScalarBody, sorting: Sorting) -> Result<Step> {
    let Sorting { axis, count, used, reverses_ties } = sorting;
    let comparator = Comparator::new(body, inputs)?;
    let mut shape = inputs[0].shape().to_vec();
    let lines = Lines::new(&shape, axis);
    shape[axis] = count;
    let kept = Lines::new(&shape, axis);
    let results = inputs.iter().map(|input| op.result_with(&shape, input.element())).collect::<Result<Vec<_>>>()?;
    Ok(Step::general(move |context, operands| {
        let inputs = tensors(&operands[..results.len()])?;
        let mut outputs = results.iter().map(|spec| context.tensor(spec)).collect::<Result<Few<_>>>()?;
        let wanted = if context.is_observed() { count } else { used };
        if wanted < count {
            for (input, output) in inputs.iter().zip(&mut outputs) {
                output.bytes_mut().copy_from_slice(input.bytes());
            }
        }
        let ranks = if reverses_ties { None } else { comparator.ranks(&inputs)? };
        let before = if ranks.is_none() { Some(comparator.on(&inputs)?) } else { None };
        let order = &mut *Scratch::new(if ranks.is_some() { wanted } else { lines.length });
        for line in 0..results[0].len() / count.max(1) {
            if let Some(ranks) = &ranks {
                least_in_line(ranks.as_slice(), lines, line, order);
                let first = lines.position(line, 0);
                order.iter_mut().for_each(|index| *index = first + *index * lines.inner);
            } else if let Some(before) = &before {
                order.iter_mut().zip(lines.positions(line)).for_each(|(slot, position)| *slot = position);
                if reverses_ties {
                    order.reverse();
                }
                merge_sort(order, &mut |lhs, rhs| before(context, [lhs, rhs]))?;
            }
            for (input, output) in inputs.iter().zip(&mut outputs) {
                let width = input.dtype().width();
                let out = output.bytes_mut();
                for (to, &from) in kept.positions(line).zip(&*order) {
                    out[to * width..][..width].copy_from_slice(input.item(from));
                }
            }
        }
        Ok(outputs.into_iter().map(Value::from))
    }))
}

/// Floats are in their total order, as in the lowering of `chlo.top_k` to a sort.
fn top_k<const OPERANDS: usize>(op: &mut Prepare, k: i64, greatest: bool) -> Result<Step> {
    let input = op.operands::<OPERANDS>()?[0].clone();
    let values = op.result_element(0)?;
    let indices = op.result_element(1)?;
    ensure!(values == *input.element(), "expected values with the elements of {input}, found {values}");
    ensure!(indices.dtype == DType::I32, "expected indices of i32, found {indices}");
    TopK { greatest, ..TopK::greatest(k, Nan::BySign) }.prepare(op)
}

/// The dictionary in which a custom call has its own attributes.
fn call_config<'a>(op: &Prepare<'a>) -> Result<&'a Attributes> {
    let mut found = ["mhlo.attributes", "mhlo.backend_config", "backend_config"].into_iter();
    let config = found.find_map(|name| op.ir().attributes.get(name)?.as_dict());
    config.ok_or_else(|| invalid!("expected a dictionary in `mhlo.attributes` or `mhlo.backend_config`"))
}

/// Exact, as XLA is on a CPU. After the inputs come their initial values, and `extra` more operands.
fn approx_top_k(op: &mut Prepare, k: i64, extra: usize) -> Result<Step> {
    let operands = op.all_operands()?;
    let config = call_config(op)?;
    let count = op.result_count();
    op.check_operand_count(2 * count + extra)?;
    let shape = common_shape(&operands[..count])?;
    let axis = wrap_axis(config.required("reduction_dim")?, shape.len())?;
    // Without aggregation the result holds more candidates, as many as its type says.
    let declared = || op.result_spec(0).map(|result| result.shape().get(axis).map_or(-1, |&size| size as i64));
    let kept = if config.or("aggregate_to_topk", true)? { k } else { declared()? };
    ensure!((0..=shape[axis] as i64).contains(&kept), "expected k from 0 to {}, found {kept}", shape[axis]);
    sorted(
        op,
        &operands[..count],
        ScalarBody::called(op)?,
        Sorting { axis, count: kept as usize, used: kept as usize, reverses_ties: false },
    )
}
