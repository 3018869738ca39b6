//! TensorFlow's contractions, in which a product or a partial sum that underflows is zero.

use std::sync::Arc;

use kernels::strided::unravel;
use num_traits::Float;

use super::{Contraction, Factors, Kernel};
use crate::eval::op::Prepare;
use crate::ops::common::subnormal::Subnormals;
use crate::tensor::Native;
use crate::{DType, Result, Tensor};

/// The usual kernel on flushed operands. Only the sums that are small enough for it to matter are then done again.
pub(super) fn kernel(op: &mut Prepare, contraction: Arc<dyn Contraction>, mut factors: Factors) -> Result<Kernel> {
    if let Some(weights) = &mut factors.weights {
        Subnormals::Flushed.finish(weights);
    }
    let weights = factors.weights.clone();
    let usual = contraction.kernel(op, factors)?;
    Ok(Box::new(move |lhs, rhs, out| {
        let lhs = Subnormals::Flushed.read(lhs)?;
        let rhs = match &weights {
            Some(weights) => weights.clone().into(),
            None => Subnormals::Flushed.read(rhs)?,
        };
        usual(&lhs, &rhs, out)?;
        match out.dtype() {
            DType::F32 => redo_small_sums::<f32>(&*contraction, [&lhs, &rhs], out),
            DType::F64 => redo_small_sums::<f64>(&*contraction, [&lhs, &rhs], out),
            _ => Subnormals::Flushed.finish(out),
        }
        Ok(())
    }))
}

fn redo_small_sums<T: Native + Float>(contraction: &dyn Contraction, [lhs, rhs]: [&Tensor; 2], out: &mut Tensor) {
    let number = |value: f64| T::from(value).unwrap_or_else(T::nan);
    let flush = |x: T| if x.abs() < T::min_positive_value() { T::zero().copysign(x) } else { x };
    // Each term loses less than two least normal numbers, which is below the rounding of any larger sum.
    let small = T::min_positive_value() / T::epsilon() * number(8.0 * contraction.depth() as f64);
    let spec = out.spec().clone();
    for (position, sum) in out.as_mut_slice::<T>().iter_mut().enumerate() {
        if sum.abs() < small && !sum.is_zero() {
            *sum = T::zero();
            for (left, right) in contraction.terms(&unravel(spec.shape(), position)) {
                let factor = left.map_or(T::zero(), |at| number(lhs.get(at).to_f64()));
                *sum = flush(*sum + flush(factor * number(rhs.get(right).to_f64())));
            }
        }
    }
}
