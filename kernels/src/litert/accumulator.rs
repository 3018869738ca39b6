//! TensorFlow Lite Micro's sums of int8 values that share a scale (`reference/add_n.h`, `reference/cumsum.h`).

use crate::quantize::Affine;
use crate::reduction::Lines;
use crate::requantize::{Rescale, Rounding};

/// The kernels shift each term left by 20 and halve it. A sum of 4096 steps or more wraps.
const FRACTION_BITS: u32 = 19;

/// Sums in 32-bit fixed point, each rescaled once.
#[derive(Clone, Copy, Debug)]
pub struct Accumulator {
    operand: Affine,
    result: Affine,
    rescale: Rescale,
}

impl Accumulator {
    pub fn new(operand: Affine, result: Affine) -> Accumulator {
        let real = f64::from(operand.scale) / f64::from(1 << FRACTION_BITS) / f64::from(result.scale);
        Accumulator { operand, result, rescale: Rescale::new(real, Rounding::Double) }
    }

    /// The kernels start from the code 0 and not from the value 0, so the zero point is subtracted once too often.
    fn start(&self) -> i32 {
        self.add(0, 0)
    }

    fn add(&self, sum: i32, code: i8) -> i32 {
        sum.wrapping_add(self.operand.centre(code.into()) << FRACTION_BITS)
    }

    fn finish(&self, sum: i32) -> i8 {
        self.result.offset(self.rescale.apply(sum)) as i8
    }

    /// The elementwise sum of `operands`.
    pub fn sum<'a>(&self, operands: impl Iterator<Item = &'a [i8]> + Clone, out: &mut [i8]) {
        for (position, out) in out.iter_mut().enumerate() {
            *out = self.finish(operands.clone().fold(self.start(), |sum, operand| self.add(sum, operand[position])));
        }
    }

    /// The running sums along each line.
    pub fn scan(&self, lines: &Lines, exclusive: bool, reverse: bool, input: &[i8], out: &mut [i8]) {
        for line in 0..lines.count() {
            let mut sum = self.start();
            let visit = |position: usize| {
                let before = sum;
                sum = self.add(sum, input[position]);
                out[position] = self.finish(if exclusive { before } else { sum });
            };
            if reverse {
                lines.positions(line).rev().for_each(visit);
            } else {
                lines.positions(line).for_each(visit);
            }
        }
    }
}
