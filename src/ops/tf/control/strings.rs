//! The ops that compute on strings.

use kernels::strided::View;

use crate::error::ensure;
use crate::ops::{OpDef, Prepare, Step, check_axes, wrap_axis};
use crate::tensor::{Spec, check_memory, strings};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tf.ReduceJoin", reduce_join),
    OpDef::new("tf.StringJoin", string_join),
    OpDef::new("tf.StringLength", string_length),
];

fn check_strings(input: &Spec) -> Result<()> {
    ensure!(input.dtype() == DType::String, "expected strings, found {input}");
    Ok(())
}

/// The handle of the strings with these handles, joined.
fn joined(handles: impl Iterator<Item = u64>, separator: &[u8]) -> Result<u64> {
    let parts: Vec<_> = handles.map(strings::resolve).collect();
    check_memory(parts.iter().map(|part| part.len() + separator.len()).sum(), &"a joined string")?;
    Ok(strings::intern(&parts.join(separator)))
}

fn reduce_join(op: &mut Prepare) -> Result<Step> {
    let [input, _] = op.operands()?;
    check_strings(&input)?;
    let axes = op.int_values(1)?.into_iter().map(|axis| wrap_axis(axis, input.rank())).collect::<Result<Vec<_>>>()?;
    check_axes("reduction_indices", &axes, input.rank())?;
    let (keep_dims, separator) = (op.attr_or("keep_dims", false)?, op.attr_or("separator", &[][..] as &[u8])?.to_vec());
    let size = |axis: usize| if axes.contains(&axis) { keep_dims.then_some(1) } else { Some(input.shape()[axis]) };
    let result = op.result_like(&input.with_shape((0..input.rank()).filter_map(size).collect::<Vec<_>>()))?;
    // The axis that is listed first is joined first, so it varies fastest.
    let order: Vec<usize> =
        (0..input.rank()).filter(|axis| !axes.contains(axis)).chain(axes.iter().rev().copied()).collect();
    let (view, count) = (View::transposed(input.shape(), &order), input.len() / result.len().max(1));
    Ok(Step::kernel(move |inputs, outputs| {
        let mut handles = vec![0u64; input.len()];
        view.copy(size_of::<u64>(), inputs[0].bytes(), bytemuck::cast_slice_mut(&mut handles));
        for (position, handle) in outputs[0].as_mut_slice().iter_mut().enumerate() {
            *handle = joined(handles[position * count..][..count].iter().copied(), &separator)?;
        }
        Ok(())
    }))
}

fn string_join(op: &mut Prepare) -> Result<Step> {
    let (inputs, separator) = (op.all_operands()?, op.attr_or("separator", &[][..] as &[u8])?.to_vec());
    let widest = inputs.iter().find(|input| input.rank() > 0).cloned().map_or_else(|| op.operand(0), Ok)?;
    for input in &inputs {
        check_strings(input)?;
        ensure!(input.rank() == 0 || *input == widest, "expected scalars or one shape, found {widest} and {input}");
    }
    op.result_like(&widest)?;
    Ok(Step::kernel(move |inputs, outputs| {
        for (position, handle) in outputs[0].as_mut_slice().iter_mut().enumerate() {
            let part = |input: usize| inputs[input].as_slice::<u64>()[position % inputs[input].len()];
            *handle = joined((0..inputs.len()).map(part), &separator)?;
        }
        Ok(())
    }))
}

fn string_length(op: &mut Prepare) -> Result<Step> {
    let [input] = op.operands()?;
    check_strings(&input)?;
    let in_bytes = op.attr_case("unit", Some("BYTE"), &[("BYTE", true), ("UTF8_CHAR", false)])?;
    op.result_like(&input.with_element(DType::I32))?;
    let length =
        move |&handle: &u64| strings::resolve(handle).iter().filter(|&&byte| in_bytes || byte & 0xC0 != 0x80).count();
    Ok(Step::unary(move |input, result| result.assign(input.as_slice().iter().map(length))))
}
