//! Sums, means and products of stored integers.

use bytemuck::{cast_slice, cast_slice_mut};
use num_traits::AsPrimitive;

use super::Reduction;
use super::fold::fold_block;
use super::ring::with_integer;
use crate::elementwise::tuned::zip_mixed;
use crate::elementwise::{Binary, Kind};
use crate::fixed_point::Multiplier;
use crate::float::canonical_f32;
use crate::quantize::Affine;
use crate::requantize::{Rescale, Rounding};
use crate::reused::Reused;
use crate::simd::{Isa, vectorized};
use crate::strided::Walk;

/// Sums integers in 32 bits, wrapping.
pub fn sum_stored(reduction: &Reduction, kind: Kind, input: &[u8], sums: &mut [i32]) {
    fn sum<T: AsPrimitive<i32>>(reduction: &Reduction, input: &[T], sums: &mut [i32]) {
        reduction.blocks(|along, terms, results| {
            let block = &input[terms];
            let sums = &mut sums[results];
            vectorized(
                #[inline(always)]
                || fold_block(along, block, sums, &|sum: i32, term: T| sum.wrapping_add(term.as_())),
            );
        });
    }
    sums.fill(0);
    with_integer!(kind, T => sum::<T>(reduction, cast_slice(input), sums));
}

/// From a sum of stored integers to the stored sum or mean.
#[derive(Clone, Copy, Debug)]
pub enum SumRescale {
    /// `rescale(sum - offset) + zero_point`
    Fixed { offset: i32, rescale: Rescale, zero_point: i32 },
    /// `round(sum · scale + bias) + zero_point` in f32, with ties away from zero.
    FloatAway { scale: f32, bias: f32, zero_point: i32 },
    /// `round(sum · scale + bias)` in f32, with ties to even.
    FloatEven { scale: f32, bias: f32 },
}

impl SumRescale {
    /// LiteRT's `reference/reduce.h`, which folds the division by `divisor` into the multiplier, truncating it.
    pub fn fixed(input: Affine, output: Affine, count: usize, divisor: usize, rounding: Rounding) -> SumRescale {
        let ratio = f64::from(input.scale) / f64::from(output.scale);
        let Multiplier { mantissa, shift } = Multiplier::new(ratio);
        let headroom = (divisor.ilog2() as i32).min(32).min(31 + shift);
        let mantissa = ((i64::from(mantissa) << headroom) / divisor as i64) as i32;
        let multiplier = Multiplier { mantissa, shift: shift - headroom };
        SumRescale::Fixed {
            offset: (input.zero_point as i32).wrapping_mul(count as i32),
            rescale: Rescale { real: ratio / divisor as f64, multiplier, rounding },
            zero_point: output.zero_point as i32,
        }
    }

    /// The mean of LiteRT's `optimized/reduce.h`, which rounds the input's zero point on its own.
    pub fn separate_zero_point(input: Affine, output: Affine, count: usize, rounding: Rounding) -> SumRescale {
        let shifted = input.zero_point as f32 * input.scale / output.scale;
        let rounded = (shifted + 0.5f32.copysign(shifted)) as i32;
        let rescale = Rescale::new((input.scale / (count as f32 * output.scale)).into(), rounding);
        SumRescale::Fixed { offset: 0, rescale, zero_point: (output.zero_point as i32).saturating_sub(rounded) }
    }

    /// The sum of LiteRT's `optimized/reduce.h`.
    pub fn float_away(input: Affine, output: Affine, count: usize, divisor: usize) -> SumRescale {
        let scale = input.scale / output.scale / divisor as f32;
        let bias = -input.zero_point as f32 * scale * count as f32;
        SumRescale::FloatAway { scale, bias, zero_point: output.zero_point as i32 }
    }

    /// XNNPACK's `operators/reduce-nd.c`.
    pub fn float_even(input: Affine, output: Affine, count: usize, divisor: usize) -> SumRescale {
        let scale = input.scale / output.scale * (1.0 / divisor as f32);
        SumRescale::FloatEven { scale, bias: output.zero_point as f32 - count as f32 * input.zero_point as f32 * scale }
    }

    #[inline(always)]
    pub fn apply(&self, sum: i32) -> i32 {
        match *self {
            SumRescale::Fixed { offset, rescale, zero_point } => {
                rescale.apply(sum.wrapping_sub(offset)).saturating_add(zero_point)
            }
            SumRescale::FloatAway { scale, bias, zero_point } => {
                ((sum as f32 * scale + bias).round() as i32).saturating_add(zero_point)
            }
            SumRescale::FloatEven { scale, bias } => (sum as f32 * scale + bias).round_ties_even() as i32,
        }
    }

    /// Rescales each sum into `out`, and saturates.
    pub fn store(&self, sums: &[i32], kind: Kind, out: &mut [u8]) {
        store(sums, kind, out, |sum| self.apply(sum));
    }
}

fn store(values: &[i32], kind: Kind, out: &mut [u8], finish: impl Fn(i32) -> i32) {
    let (min, max) = match kind {
        Kind::Signed(bits) => (-1i64 << (bits - 1), (1 << (bits - 1)) - 1),
        _ => (0, (1 << (8 * kind.width())) - 1),
    };
    with_integer!(kind, T => for (out, &value) in cast_slice_mut::<u8, T>(out).iter_mut().zip(values) {
        *out = i64::from(finish(value)).clamp(min, max).as_();
    });
}

/// The product of LiteRT's `reference/reduce.h`, which spreads the rescaling evenly over its factors.
#[derive(Clone, Copy, Debug)]
pub struct QuantizedProduct {
    multiplier: Multiplier,
    input_zero_point: i64,
    output_zero_point: i32,
}

impl QuantizedProduct {
    pub fn new(input: Affine, output: Affine, count: usize) -> QuantizedProduct {
        let real = f64::from(input.scale) / libm::pow(output.scale.into(), 1.0 / count as f64);
        let input_zero_point = input.zero_point;
        let output_zero_point = output.zero_point as i32;
        QuantizedProduct { multiplier: Multiplier::new(real), input_zero_point, output_zero_point }
    }

    /// `kind` is an integer of at most 16 bits, and every result has a factor.
    pub fn run(&self, reduction: &Reduction, kind: Kind, input: &[u8], out: &mut [u8]) {
        let mut products = Reused::filled(None, out.len() / kind.width());
        let times = |product: Option<i32>, stored: i64| {
            let factor = stored - self.input_zero_point;
            Some(product.map_or(factor as i32, |product| self.multiplier.scale_wide(i64::from(product) * factor)))
        };
        with_integer!(kind, T => reduction.blocks(|along, terms, results| {
            let block: &[T] = &cast_slice(input)[terms];
            fold_block(along, block, &mut products[results], &|product, stored: T| times(product, stored.as_()));
        }));
        let products: Reused<i32> = products.into_iter().flatten().collect();
        let finish = |product: i32| self.multiplier.scale_wide(product.into()).saturating_add(self.output_zero_point);
        store(&products, kind, out, finish);
    }
}

/// From a sum of 32 or 64 bits and its f64 scale to the f32 that they stand for.
pub fn dequantize_sums(sum: Kind) -> Binary {
    match sum {
        Kind::Signed(32) => {
            zip_mixed(Isa::active(), |sum: i32, scale: f64| canonical_f32((f64::from(sum) * scale) as f32))
        }
        _ => zip_mixed(Isa::active(), |sum: i64, scale: f64| canonical_f32((sum as f64 * scale) as f32)),
    }
}

/// From a sum of 32 or 64 bits and an i64 zero point to a stored integer of 32 bits from `min` to `max`.
pub fn offset_sums(sum: Kind, min: i64, max: i64) -> Binary {
    let offset = move |sum: i64, zero_point: i64| sum.saturating_add(zero_point).max(min).min(max) as u32;
    match sum {
        Kind::Signed(32) => zip_mixed(Isa::active(), move |sum: i32, zero_point| offset(sum.into(), zero_point)),
        _ => zip_mixed(Isa::active(), offset),
    }
}

/// How a lowered StableHLO product ends (`transforms/StablehloLegalizeQuantToMath.cpp`): the sum of products and
/// the share of the zero points in it are scaled and truncated separately.
#[derive(Clone, Copy, Debug)]
pub struct DotRescale {
    /// Those of the two operands and of the result.
    pub zero_points: [i32; 3],
    /// The number of terms in a sum.
    pub depth: usize,
    /// `None` where it is close enough to 1 to be left out.
    pub multiplier: Option<f32>,
}

impl DotRescale {
    pub fn new(real: f64, zero_points: [i32; 3], depth: usize) -> DotRescale {
        DotRescale { zero_points, depth, multiplier: ((real - 1.0).abs() > 0.001).then_some(real as f32) }
    }

    /// What the zero points add to a sum of products, given the sum of each operand's factors.
    #[inline(always)]
    pub fn offset(&self, [lhs_sum, rhs_sum]: [i32; 2]) -> i32 {
        let [lhs, rhs, _] = self.zero_points;
        let centered = rhs_sum.wrapping_sub(rhs.wrapping_mul(self.depth as i32));
        lhs.wrapping_mul(centered).wrapping_add(rhs.wrapping_mul(lhs_sum))
    }

    #[inline(always)]
    pub fn scale(&self, sum: i32) -> i32 {
        self.multiplier.map_or(sum, |multiplier| (sum as f32 * multiplier) as i32)
    }

    /// The result before it wraps into its storage type.
    #[inline(always)]
    pub fn apply(&self, products: i32, factor_sums: [i32; 2]) -> i32 {
        self.scale(products).wrapping_sub(self.scale(self.offset(factor_sums))).wrapping_add(self.zero_points[2])
    }

    /// [`DotRescale::apply`] in place. `walk` finds the sums of the factors of each element.
    pub fn apply_all(&self, walk: &Walk<2>, [lhs, rhs]: [&[i32]; 2], products: &mut [i32]) {
        let [lhs_step, rhs_step] = walk.steps.map(|step| step as usize);
        walk.rows([0, 0], |position, [lhs_at, rhs_at]| {
            for (k, sum) in products[position..position + walk.row].iter_mut().enumerate() {
                *sum = self.apply(*sum, [lhs[lhs_at + k * lhs_step], rhs[rhs_at + k * rhs_step]]);
            }
        });
    }
}
