//! The step of a Fourier transform.

use kernels::numeric::fft::{Kind, Transform};
use kernels::reused::Reused;
use kernels::strided::{for_each_index, ravel};
use num_complex::Complex64;

use crate::error::ensure;
use crate::eval::op::{Prepare, Step};
use crate::{DType, Result};

/// The tables and lines of Bluestein's method hold up to this many complex numbers for each element.
const SCRATCH_FACTOR: usize = 20;

/// Transforms the last axes of the first operand, which are first cut or padded with zeros to suit `lengths`.
pub(in crate::ops) fn transform(op: &mut Prepare, kind: Kind, lengths: &[usize]) -> Result<Step> {
    let operand = op.operand(0)?;
    let result = op.result_element(0)?.dtype;
    let from = operand.dtype();
    let axes = lengths.len();
    let types_fit = matches!(from.part(), DType::F32 | DType::F64)
        && from.part() == result.part()
        && from.is_complex() == (kind != Kind::RealForward)
        && result.is_complex() == (kind != Kind::RealInverse);
    ensure!(types_fit, "this transform cannot take {from} to {result}");
    ensure!((1..=3).contains(&axes), "expected 1 to 3 lengths, found {axes}");
    ensure!(operand.rank() >= axes, "expected an operand of rank {axes} or more, found {operand}");

    let (batch, given) = operand.shape().split_at(operand.rank() - axes);
    let (read, written) = kind.sizes(lengths);
    if op.result([batch, &written].concat())?.is_empty() {
        return Ok(Step::kernel(|_, _| Ok(())));
    }
    let width = size_of::<Complex64>();
    operand.with_shape([batch, lengths].concat()).check_scratch(2 * width)?;
    lengths.iter().try_for_each(|&length| operand.with_shape([length]).check_scratch(SCRATCH_FACTOR * width))?;

    let transform = Transform::new(kind, lengths);
    let [given, read] = [given, &read].map(|sizes| [&[batch.iter().product()], sizes].concat());
    Ok(Step::unary(move |operand, result| {
        result.assign(transform.run(resize(operand.to_complexes(), &given, &read)));
    }))
}

/// Cuts or pads the shape `from` to the shape `to`.
fn resize(data: Reused<Complex64>, from: &[usize], to: &[usize]) -> Reused<Complex64> {
    if from == to {
        return data;
    }
    let mut resized = Reused::new();
    for_each_index(to, |index| {
        let is_inside = index.iter().zip(from).all(|(at, size)| at < size);
        resized.push(if is_inside { data[ravel(from, index)] } else { Complex64::ZERO });
    });
    resized
}
