//! `__op$block_scaled_dot`, which `jax.nn.scaled_matmul` becomes on a GPU.

use crate::error::{ensure, unsupported};
use crate::eval::op::{Numerics, OpDef, Prepare, Step};
use crate::ir::{Attribute, Attributes};
use crate::tensor::{Spare, Spec};
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] =
    &[OpDef::new("custom_call.__op$block_scaled_dot", block_scaled_dot).numerics(Numerics::Summed)];

/// Each factor is scaled in the result's type, and then they are contracted along their last axes.
fn block_scaled_dot(op: &mut Prepare) -> Result<Step> {
    if op.operand_count() != 4 {
        return Err(unsupported!("only the form with two factors and two scales is supported"));
    }
    let [lhs, rhs, lhs_scales, rhs_scales] = op.operands()?;
    check_scales(&lhs, &lhs_scales)?;
    check_scales(&rhs, &rhs_scales)?;
    ensure!(lhs.rank() == rhs.rank(), "expected factors of one rank, found {lhs} and {rhs}");
    let element = op.result_element(0)?;
    ensure!(element.dtype.is_float(), "expected a result of floats, found {element}");
    let last = lhs.rank() as i64 - 1;
    let mut axes = Attributes::default();
    for side in ["lhs", "rhs"] {
        axes.insert(format!("{side}_batching_dimensions"), Attribute::int_list((0..last - 1).collect()));
        axes.insert(format!("{side}_contracting_dimensions"), Attribute::int_list(vec![last]));
    }
    let attributes =
        Attributes::default().with("dot_dimension_numbers", Attribute::Record("stablehlo.dot".into(), axes));
    let factors = [lhs, rhs].map(|factor| factor.with_element(element.clone()));
    let dot = op.nested("stablehlo.dot_general", &factors.each_ref().map(Into::into), &[element], attributes)?;
    let scales = [lhs_scales, rhs_scales].map(|scales| factors[0].with_shape(scales.shape()));
    op.result_like(&dot.spec(0)?)?;
    Ok(Step::kernel(move |inputs, outputs| {
        let lhs = scaled(&inputs[0], &inputs[2], [&factors[0], &scales[0]])?;
        let rhs = scaled(&inputs[1], &inputs[3], [&factors[1], &scales[1]])?;
        outputs[0].bytes_mut().copy_from_slice(dot.apply_one(&[&lhs, &rhs])?.bytes());
        Ok(())
    }))
}

fn check_scales(factor: &Spec, scales: &Spec) -> Result<()> {
    ensure!(matches!(factor.rank(), 2 | 3), "expected a factor of rank 2 or 3, found {factor}");
    ensure!(factor.dtype().is_float() && scales.dtype().is_float(), "expected floats, found {factor} and {scales}");
    let last = factor.rank() - 1;
    let fits = scales.rank() == factor.rank()
        && scales.shape()[..last] == factor.shape()[..last]
        && factor.shape()[last].checked_rem(scales.shape()[last]) == Some(0);
    ensure!(fits, "expected a scale for each block of the last axis of {factor}, found {scales}");
    Ok(())
}

/// The specs are those of both in the result's type.
fn scaled(factor: &Tensor, scales: &Tensor, [spec, scales_spec]: [&Spec; 2]) -> Result<Spare> {
    let block = factor.len() / scales.len().max(1);
    let factor = Spare::from_values(spec, factor.values())?;
    let scales = Spare::from_values(scales_spec, scales.values())?.to_f64s();
    let products = factor.values().enumerate().map(|(position, value)| value.to_f64() * scales[position / block]);
    Spare::from_values(spec, products.map(kernels::float::canonical_f64))
}
