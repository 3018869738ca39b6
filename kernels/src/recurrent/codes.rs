//! The parts that integer layers share.

use bytemuck::Pod;

use crate::dense::{Ints, Layout, PackedInt, gemm_int};
use crate::litert::gemmlowp::Word32;
use crate::requantize::{Rescale, Scaler};
use crate::simd::vectorized;

/// The stored integer of an activation or a state.
pub(super) trait Code: Pod + Into<i32> {
    const MIN: i32;
    const MAX: i32;

    fn wrap(value: i32) -> Self;

    fn ints(codes: &[Self]) -> Ints<'_>;
}

macro_rules! codes {
    ($($rust:ty => $variant:ident),+) => {$(
        impl Code for $rust {
            const MIN: i32 = <$rust>::MIN as i32;
            const MAX: i32 = <$rust>::MAX as i32;

            #[inline(always)]
            fn wrap(value: i32) -> Self {
                value as Self
            }

            fn ints(codes: &[Self]) -> Ints<'_> {
                Ints::$variant(codes)
            }
        }
    )+};
}

codes!(i8 => I8, i16 => I16);

#[inline(always)]
pub(super) fn saturate<T: Code>(value: i32) -> T {
    T::wrap(value.clamp(T::MIN, T::MAX))
}

/// [`Rescale::apply`] on each sum.
pub(super) fn rescale_all(rescale: &Rescale, sums: &mut [i32]) {
    vectorized(
        #[inline(always)]
        || rescale_in_lanes(rescale, sums),
    );
}

/// The usual rounding has loops that vectorize.
#[inline(always)]
fn rescale_in_lanes(rescale: &Rescale, sums: &mut [i32]) {
    let Some(scaler) = Scaler::new(*rescale, 1) else {
        return sums.iter_mut().for_each(|sum| *sum = rescale.apply(*sum));
    };
    if scaler.left > 0 {
        sums.iter_mut().for_each(|sum| *sum = Word32::shift_left(*sum, scaler.left));
    }
    let scaler = Scaler { left: 0, ..scaler };
    sums.iter_mut().for_each(|sum| *sum = scaler.apply(*sum));
}

/// How the sums of one matrix of a stack are scaled.
#[derive(Clone, Copy)]
pub struct Segment {
    pub rescale: Rescale,
    /// The bounds of a scaled sum.
    pub range: (i32, i32),
    /// Scales it once more.
    pub then: Option<Rescale>,
}

impl Segment {
    /// Bounds so wide that only a later saturation shows, and so narrow that sums of two do not overflow.
    pub fn new(rescale: Rescale) -> Segment {
        Segment { rescale, range: (-(1 << 29), 1 << 29), then: None }
    }
}

enum Weights {
    Narrow(Box<PackedInt>, Vec<i32>),
    /// For 16-bit inputs, whose sums take 64 bits.
    Wide(Vec<i8>, Vec<i64>),
}

/// A product with a stack of equally large matrices of shape `[outputs, depth]`, with its bias and its scaling.
pub struct IntegerProduct {
    weights: Weights,
    depth: usize,
    outputs: usize,
    zero_point: i32,
    segments: Vec<Segment>,
}

impl IntegerProduct {
    /// For 8-bit inputs. The zero points are those of the input and of the weights. `bias` has one for each output.
    pub fn new(weights: Ints, zero_points: [i32; 2], depth: usize, bias: Vec<i32>, segments: Vec<Segment>) -> Self {
        let [zero_point, of_weights] = zero_points;
        let outputs = bias.len();
        let packed = PackedInt::for_bytes(weights, Layout::transposed(depth, outputs), &[of_weights]);
        IntegerProduct { weights: Weights::Narrow(packed.into(), bias), depth, outputs, zero_point, segments }
    }

    /// For 16-bit inputs, which have no zero point.
    pub fn wide(weights: Vec<i8>, bias: Vec<i64>, segments: Vec<Segment>) -> Self {
        let depth = weights.len() / bias.len();
        let outputs = bias.len();
        IntegerProduct { weights: Weights::Wide(weights, bias), depth, outputs, zero_point: 0, segments }
    }

    pub(super) fn outputs(&self) -> usize {
        self.outputs
    }

    pub(super) fn apply(&self, input: Ints, out: &mut [i32]) {
        match &self.weights {
            Weights::Narrow(packed, _) => gemm_int(input, self.zero_point, packed, out),
            Weights::Wide(weights, bias) => self.scale_wide_sums(weights, bias, input, out),
        }
        vectorized(
            #[inline(always)]
            || {
                let len = self.outputs / self.segments.len();
                for (sums, (index, segment)) in out.chunks_mut(len).zip(self.segments.iter().enumerate().cycle()) {
                    if let Weights::Narrow(_, bias) = &self.weights {
                        for (sum, &bias) in sums.iter_mut().zip(&bias[index * len..]) {
                            *sum = sum.wrapping_add(bias);
                        }
                        rescale_in_lanes(&segment.rescale, sums);
                    }
                    let (low, high) = segment.range;
                    sums.iter_mut().for_each(|sum| *sum = (*sum).max(low).min(high));
                    if let Some(rescale) = &segment.then {
                        rescale_all(rescale, sums);
                    }
                }
            },
        );
    }

    fn scale_wide_sums(&self, weights: &[i8], bias: &[i64], input: Ints, out: &mut [i32]) {
        let len = self.outputs / self.segments.len();
        for (row, out) in out.chunks_exact_mut(self.outputs).enumerate() {
            for (output, scaled) in out.iter_mut().enumerate() {
                let terms = weights[output * self.depth..][..self.depth].iter().zip(row * self.depth..);
                let terms = terms.map(|(&weight, at)| i64::from(i32::from(weight) * input.get(at)));
                let sum = terms.fold(bias[output], i64::wrapping_add);
                *scaled = self.segments[output / len].rescale.multiplier.scale_wide(sum);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::{num, prop_assert_eq, proptest};

    use super::*;
    use crate::requantize::Rounding;
    use crate::simd::Isa;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn rescaling_agrees_with_the_scalar_function(
            fraction in 0.5f64..1.0,
            exponent in -33..34,
            sums in vec(num::i32::ANY, 0..40),
            unused_bits in 0..32,
        ) {
            let rescale = Rescale::new(libm::ldexp(fraction, exponent), Rounding::Double);
            let sums: Vec<i32> = sums.iter().map(|sum| sum >> unused_bits).chain([i32::MIN, -1, i32::MAX]).collect();
            for isa in Isa::available() {
                let mut scaled = sums.clone();
                isa.run(#[inline(always)] || rescale_in_lanes(&rescale, &mut scaled));
                prop_assert_eq!(scaled, sums.iter().map(|&sum| rescale.apply(sum)).collect::<Vec<_>>());
            }
        }
    }
}
