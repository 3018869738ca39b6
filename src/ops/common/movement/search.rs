//! Ops whose results have sizes that depend on data. They do all their work in `prepare`, which runs for each new value.

use std::collections::HashMap;

use kernels::strided::strides;

use super::shape::integers;
use crate::error::ensure;
use crate::eval::op::{Prepare, Step};
use crate::ops::common::subnormal::Subnormals;
use crate::tensor::{Scalar, check_memory};
use crate::{DType, Result, Tensor};

/// The coordinates of the elements that are not zero.
pub(crate) fn nonzero(op: &mut Prepare) -> Result<Step> {
    let [condition] = op.operands()?;
    ensure!(condition.dtype() != DType::String, "expected numbers or booleans, found {condition}");
    let value = Subnormals::of(op).read(&op.value(0)?)?;
    let found = || value.values().enumerate().filter(|(_, value)| value.parts() != (0.0, 0.0)).map(|found| found.0);
    let result = op.result([found().count(), condition.rank()])?;
    ensure!(result.dtype() == DType::I64, "expected a result of i64, found {result}");
    let axes: Vec<_> = strides(condition.shape()).into_iter().zip(condition.shape()).collect();
    let coordinates = found().flat_map(|position| axes.iter().map(move |&(stride, size)| position / stride % size));
    Tensor::from_values(result, coordinates).map(Step::constant)
}

/// The distinct elements in order of appearance, the place of each element among them, and `with_counts` their counts.
pub(crate) fn unique(op: &mut Prepare, with_counts: bool) -> Result<Step> {
    let [input] = op.operands()?;
    ensure!(input.rank() == 1 && !input.dtype().is_complex(), "expected a vector that is not complex, found {input}");
    let value = op.value(0)?;
    check_memory(input.len().saturating_mul(64), "the table of distinct elements")?;
    let mut seen = HashMap::new();
    let mut distinct = Vec::new();
    let mut places = Vec::new();
    let mut counts = Vec::new();
    for (position, element) in Subnormals::of(op).read(&value)?.values().enumerate() {
        // As by `==`: the two zeros are one element, and each NaN is its own.
        let key = match element {
            Scalar::Float(float) if float.is_nan() => -1 - position as i128,
            Scalar::Int(int) => int,
            _ => (element.to_f64() + 0.0).to_bits().into(),
        };
        let place = *seen.entry(key).or_insert(counts.len());
        if place == counts.len() {
            distinct.extend_from_slice(value.item(position));
            counts.push(0);
        }
        counts[place] += 1;
        places.push(place);
    }
    let distinct = Tensor::from_raw(op.result_from(&input, [counts.len()])?, &distinct)?;
    let mut results = vec![distinct.into(), integers(op, input.shape(), &places)?.into()];
    if with_counts {
        results.push(integers(op, &[counts.len()], &counts)?.into());
    }
    Ok(Step::Constant(results))
}
