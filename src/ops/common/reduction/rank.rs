//! The positions of the greatest and least elements.

use kernels::reduction::{Lines, Nan, Order, first_least, least_in_line};
use kernels::scratch::Scratch;

use crate::error::ensure;
use crate::eval::op::{Prepare, Step, wrap_axis};
use crate::ops::common::movement::operands::check_indices;
use crate::ops::common::subnormal::Subnormals;
use crate::tensor::{Spare, Spec};
use crate::{DType, Result};

/// Stored integers are in the order of their values, as long as one scale serves a whole line.
fn order_along(input: &Spec, axis: usize, descending: bool, nan: Nan) -> Result<Order> {
    ensure!(!input.dtype().is_complex(), "expected real numbers, found {input}");
    let has_one_scale =
        input.quant().is_none_or(|quant| quant.is_per_tensor() || quant.axis().is_some_and(|own| own != axis));
    ensure!(has_one_scale, "expected one scale along axis {axis}, found {input}");
    Ok(Order { kind: input.dtype().kind()?, descending, nan })
}

fn check_positions(indices: &Spec, length: usize) -> Result<()> {
    check_indices("the result", indices)?;
    let dtype = indices.dtype();
    ensure!(length as i128 <= dtype.range().1 + 1, "an axis of {length} has indices that do not fit {dtype}");
    Ok(())
}

/// The first position of the greatest or least element along the axis in operand 1. NaN wins only if it is alone.
pub(in crate::ops) fn arg_extreme(op: &mut Prepare, greatest: bool) -> Result<Step> {
    arg_extreme_with(op, greatest, false)
}

/// With `leading_nan_wins` a NaN at the start of a line stays, as in a loop that replaces it only by a better element.
pub(in crate::ops) fn arg_extreme_with(op: &mut Prepare, greatest: bool, leading_nan_wins: bool) -> Result<Step> {
    let [input, _] = op.operands()?;
    let axis = op.axis_operand(1, input.rank())?;
    let mut shape = input.shape().to_vec();
    shape.remove(axis);
    let result = op.result(shape)?;
    let lines = Lines::new(input.shape(), axis);
    ensure!(lines.length > 0 || result.is_empty(), "axis {axis} of {input} is empty");
    check_positions(&result, lines.length)?;
    let order = order_along(&input, axis, greatest, Nan::Last)?;
    let keys = Spec::flat([input.len()], DType::U64)?;
    let subnormals = Subnormals::of(op);
    Ok(Step::kernel(move |inputs, outputs| {
        let keys = &mut *Spare::new(&keys)?;
        let keys = keys.as_mut_slice();
        order.keys(subnormals.read(&inputs[0])?.bytes(), keys);
        if leading_nan_wins {
            for first in (0..lines.count()).filter_map(|line| lines.positions(line).next()) {
                if inputs[0].get(first).to_f64().is_nan() {
                    keys[first] = 0;
                }
            }
        }
        outputs[0].assign((0..lines.count()).map(|line| first_least(lines.positions(line).map(|at| keys[at]))));
        Ok(())
    }))
}

/// The first `k` elements of each line of operand 0 in sorted order, and their positions. Ties keep their order.
pub(in crate::ops) struct TopK {
    pub k: i64,
    pub axis: i64,
    pub greatest: bool,
    pub nan: Nan,
}

impl TopK {
    /// The greatest elements along the last axis.
    pub fn greatest(k: i64, nan: Nan) -> TopK {
        TopK { k, axis: -1, greatest: true, nan }
    }

    pub fn prepare(self, op: &mut Prepare) -> Result<Step> {
        let input = op.operand(0)?;
        let axis = wrap_axis(self.axis, input.rank())?;
        let lines = Lines::new(input.shape(), axis);
        ensure!((0..=lines.length as i64).contains(&self.k), "expected k from 0 to {}, found {}", lines.length, self.k);
        let mut shape = input.shape().to_vec();
        shape[axis] = self.k as usize;
        let kept = Lines::new(&shape, axis);
        op.result_like(&input.with_shape(shape.clone()))?;
        check_positions(&op.result(shape)?, lines.length)?;
        let order = order_along(&input, axis, self.greatest, self.nan)?;
        let keys = Spec::flat([input.len()], DType::U64)?;
        let subnormals = Subnormals::of(op);
        Ok(Step::kernel(move |inputs, outputs| {
            let keys = &mut *Spare::new(&keys)?;
            let keys = keys.as_mut_slice();
            let ranked = &mut *Scratch::new(kept.length);
            order.keys(subnormals.read(&inputs[0])?.bytes(), keys);
            for line in 0..lines.count() {
                least_in_line(keys, lines, line, ranked);
                for (to, &index) in kept.positions(line).zip(&*ranked) {
                    outputs[0].put(to, inputs[0].item(lines.position(line, index)));
                    outputs[1].set(to, index);
                }
            }
            Ok(())
        }))
    }
}
