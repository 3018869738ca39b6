//! Hybrid ops: float input, integer weights. The input is quantized a row or an image at a time
//! (LiteRT's `neon_tensor_utils.cc`, which x86-64 builds run too, under every set of kernels).

use super::engine::{Centered, Source};
use super::{ConvInt, Direction, Epilogue, Geometry, Ints, Layout};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::simd::{Isa, vectorized};

/// How a row's scale and zero point are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// `127 / max |x|`, with the zero point 0.
    Symmetric,
    /// The row's range, widened to hold 0, covers all 256 codes.
    Asymmetric,
    /// The same in f32 throughout, with ties to even (XNNPACK's `quantization.h`).
    AsymmetricEven,
}

/// A quantized row stands for `scale · (stored - zero_point)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct RowQuantization {
    pub scale: f32,
    pub zero_point: i32,
}

/// Quantizes `row` into `out`, which has its length. A row of zeros gets the scale 1.
pub fn quantize_row(row: &[f32], scheme: Scheme, out: &mut [i8]) -> RowQuantization {
    vectorized(
        #[inline(always)]
        || {
            let (min, max) = range(row);
            match scheme {
                _ if min == max => {
                    out.fill(0);
                    RowQuantization { scale: 1.0, zero_point: 0 }
                }
                Scheme::Symmetric => {
                    let largest = max.max(-min);
                    let inverse = 127.0 / max.max(-min);
                    encode_away(row, inverse, out, |code| code.max(-127.0));
                    RowQuantization { scale: largest / 127.0, zero_point: 0 }
                }
                Scheme::Asymmetric => {
                    let scale = f64::from(max - min) / 255.0;
                    let below = f64::from(min) / scale;
                    let above = f64::from(max) / scale;
                    let zero = if 128.0 + below.abs() < 127.0 + above.abs() { -128.0 - below } else { 127.0 - above };
                    let zero_point = zero.round() as i8;
                    let inverse = 1.0 / scale as f32;
                    encode_away(row, inverse, out, |code| code + f32::from(zero_point));
                    RowQuantization { scale: scale as f32, zero_point: zero_point.into() }
                }
                Scheme::AsymmetricEven => {
                    let inverse = 255.0 / (max - min);
                    let below = min * inverse;
                    let above = max * inverse;
                    let zero = if (below - 128.0) + (above + 127.0) > 0.0 { -128.0 - below } else { 127.0 - above };
                    let zero_point = zero.round_ties_even() as i8;
                    encode(row, out, |x| (x * inverse).round_ties_even() + f32::from(zero_point));
                    RowQuantization { scale: 1.0 / inverse, zero_point: zero_point.into() }
                }
            }
        },
    )
}

/// The least and the greatest of `row` and zero. NaNs are passed over.
#[inline(always)]
fn range(row: &[f32]) -> (f32, f32) {
    // As signed integers the bits order the positive floats, and as unsigned ones the negative. Those maxima are
    // vectorized, and a NaN shows in them.
    let mut above = 0;
    let mut below = (-0.0f32).to_bits();
    for x in row {
        above = i32::max(above, x.to_bits() as i32);
        below = u32::max(below, x.to_bits());
    }
    let min = f32::from_bits(below) + 0.0;
    let max = f32::from_bits(above as u32);
    if min.is_nan() || max.is_nan() {
        let widen = |(min, max): (f32, f32), &x: &f32| (if x < min { x } else { min }, if x > max { x } else { max });
        return row.iter().fold((0.0, 0.0), widen);
    }
    (min, max)
}

/// Stores the whole numbers that `code` gives, saturated. NaN gives -128.
#[inline(always)]
fn encode(row: &[f32], out: &mut [i8], code: impl Fn(f32) -> f32) {
    // Adding 1.5 · 2^23 leaves the integer in the low bits; unlike a saturating cast, this is vectorized.
    let low_byte = |x: f32| (if x > -128.0 { x.min(127.0) } else { -128.0 } + 12_582_912.0).to_bits() as i8;
    for (out, &x) in out.iter_mut().zip(row) {
        *out = low_byte(code(x));
    }
}

/// Rounds `x · inverse` with ties away from zero, and stores what `place` makes of it. In whole blocks of 8 the
/// reference adds a half and truncates, which also rounds up the float just below a half.
#[inline(always)]
fn encode_away(row: &[f32], inverse: f32, out: &mut [i8], place: impl Fn(f32) -> f32) {
    let whole = row.len() / 8 * 8;
    encode(&row[..whole], out, |x| place((x * inverse + 0.5f32.copysign(x)).trunc()));
    encode(&row[whole..], &mut out[whole..], |x| place((x * inverse).round()));
}

/// What the results of one output channel need besides their sums.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    pub scale: f32,
    /// The sum of its weights, by which a kernel makes up for the input's zero point.
    pub weight_sum: i32,
    /// +0 where the op has none.
    pub bias: f32,
}

/// Where the scales, the input's zero point and the bias meet the integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// `sum · (weight scale · input scale) + bias`
    ScalesFirst,
    /// `(sum · weight scale) · input scale + bias`
    WeightsFirst,
    /// As `ScalesFirst`, but the zero point's share is taken from the sum in f32 (`reference/batch_matmul.h`).
    ZeroPointInF32,
    /// The zero point's share is scaled and taken from the bias (`EvalSparseHybridImpl` in `fully_connected.cc`).
    ZeroPointFromBias { per_channel: bool },
}

impl Order {
    /// The result before its activation. `sum` is that of the weights times the codes less their zero point.
    #[inline(always)]
    pub fn result(self, sum: i32, row: RowQuantization, channel: Channel) -> f32 {
        let scale = channel.scale * row.scale;
        let sum_of_codes = || sum.wrapping_add(row.zero_point.wrapping_mul(channel.weight_sum)) as f32;
        let zero_point = row.zero_point as f32;
        let weight_sum = channel.weight_sum as f32;
        match self {
            Order::ScalesFirst => sum as f32 * scale + channel.bias,
            Order::WeightsFirst => sum as f32 * channel.scale * row.scale + channel.bias,
            Order::ZeroPointInF32 => (sum_of_codes() - weight_sum * zero_point) * scale + channel.bias,
            Order::ZeroPointFromBias { per_channel } => {
                let offset = if per_channel { row.scale * zero_point * channel.scale } else { scale * zero_point };
                (channel.bias - offset * weight_sum) + sum_of_codes() * scale
            }
        }
    }
}

/// The weights of a hybrid layer.
#[derive(Clone, Copy)]
pub struct HybridWeights<'a> {
    pub values: &'a [i8],
    pub layout: Layout,
    /// One for each column.
    pub scales: &'a [f32],
    pub bias: Option<&'a [f32]>,
}

/// How a hybrid layer gets from floats to integers and back.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    pub scheme: Scheme,
    pub order: Order,
    /// The bounds of the result.
    pub clamp: Option<(f32, f32)>,
}

/// A product or a convolution of floats with integer weights. Each image, or row, is quantized on its own.
#[derive(Clone, Debug)]
pub struct HybridConv {
    /// That of one image, though a pointwise one takes any number.
    convolution: ConvInt,
    /// Those of one image of the result.
    pixels: usize,
    is_pointwise: bool,
    scaling: Scaling,
    /// The [`Channel`] of each output, field by field, as vector loops read them.
    scales: Reused<f32>,
    weight_sums: Reused<i32>,
    biases: Reused<f32>,
}

impl HybridConv {
    pub fn new(geometry: Geometry, direction: Direction, weights: HybridWeights, scaling: Scaling) -> HybridConv {
        let HybridWeights { values, layout, scales, bias } = weights;
        let is_pointwise = direction == Direction::Forward && geometry.is_pointwise() && !geometry.is_depthwise();
        let each_run = if is_pointwise { geometry } else { Geometry { batch: 1, ..geometry } };
        HybridConv {
            convolution: ConvInt::for_bytes(each_run, direction, Ints::I8(values), layout, &[]),
            pixels: Geometry { batch: 1, ..geometry }.pixels(),
            is_pointwise,
            scaling,
            scales: scales.into(),
            weight_sums: column_sums(values, layout),
            biases: bias.map_or_else(|| Reused::filled(0.0, scales.len()), Reused::from),
        }
    }

    /// `input` and `out` have the same number of images, and `out` is not empty.
    pub fn run(&self, input: &[f32], out: &mut [f32]) {
        let count = self.scales.len();
        let pixels = self.pixels;
        let images = out.len() / (pixels * count);
        let image_len = input.len() / images;
        let codes = &mut *Scratch::new(input.len());
        let rows = &mut *Scratch::new(images);
        for (image, row) in rows.iter_mut().enumerate() {
            let place = image * image_len..(image + 1) * image_len;
            *row = quantize_row(&input[place.clone()], self.scaling.scheme, &mut codes[place]);
        }
        // Without padding every weight meets an input, so each image's zero point can be taken off the finished sums.
        if self.is_pointwise {
            return self.convolution.run((Ints::I8(codes), 0), (out, 1), |first, sums, out| {
                for (pixel, (sums, out)) in (first..).zip(sums.chunks_exact(count).zip(out.chunks_exact_mut(count))) {
                    let row = rows[pixel / pixels];
                    self.finish(sums, row, row.zero_point, out);
                }
            });
        }
        for (image, (&row, out)) in rows.iter().zip(out.chunks_exact_mut(pixels * count)).enumerate() {
            let codes = Ints::I8(&codes[image * image_len..][..image_len]);
            self.convolution.run((codes, row.zero_point), (out, 1), |_, sums, out| {
                for (sums, out) in sums.chunks_exact(count).zip(out.chunks_exact_mut(count)) {
                    self.finish(sums, row, 0, out);
                }
            });
        }
    }

    /// Writes the results of a pixel, whose sums are those of codes that are too large by `excess`.
    fn finish(&self, sums: &[i32], row: RowQuantization, excess: i32, out: &mut [f32]) {
        // The usual orders get loops of their own, without a branch.
        vectorized(
            #[inline(always)]
            || match self.scaling.order {
                Order::ScalesFirst => self.finish_in(Order::ScalesFirst, sums, row, excess, out),
                Order::WeightsFirst => self.finish_in(Order::WeightsFirst, sums, row, excess, out),
                Order::ZeroPointInF32 => self.finish_in(Order::ZeroPointInF32, sums, row, excess, out),
                order => self.finish_in(order, sums, row, excess, out),
            },
        );
    }

    #[inline(always)]
    fn finish_in(&self, order: Order, sums: &[i32], row: RowQuantization, excess: i32, out: &mut [f32]) {
        let epilogue = Epilogue { clamp: self.scaling.clamp, ..Epilogue::default() };
        let channels = self.scales.iter().zip(&self.weight_sums).zip(&self.biases);
        for ((out, &sum), ((&scale, &weight_sum), &bias)) in out.iter_mut().zip(sums).zip(channels) {
            let sum = sum.wrapping_sub(excess.wrapping_mul(weight_sum));
            *out = epilogue.finish(order.result(sum, row, Channel { scale, weight_sum, bias }), 0);
        }
    }
}

fn column_sums(values: &[i8], layout: Layout) -> Reused<i32> {
    let add = |sum: i32, &weight: &i8| sum.wrapping_add(weight.into());
    let column_sum = |column: usize| match layout.depth_stride {
        1 => values[layout.position(0, column)..][..layout.depth].iter().fold(0, add),
        _ => (0..layout.depth).map(|k| &values[layout.position(k, column)]).fold(0, add),
    };
    (0..layout.columns).map(column_sum).collect()
}

/// Quantizes each of `images` equal parts of `input`, and subtracts its zero point.
pub fn quantize_images(input: &[f32], images: usize, scheme: Scheme, centered: &mut [i16]) -> Reused<RowQuantization> {
    let len = input.len() / images.max(1);
    let codes = &mut *Scratch::new(len);
    let quantize = |image: usize| {
        let row = quantize_row(&input[image * len..][..len], scheme, codes);
        let codes = Centered { isa: Isa::active(), values: Ints::I8(codes), zero_point: row.zero_point };
        codes.copy(0, &mut centered[image * len..][..len]);
        row
    };
    (0..images).map(quantize).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::{num, prop_assert_eq, prop_oneof, proptest};

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_range_holds_zero_and_passes_over_nan(row in vec(prop_oneof![-9f32..9.0, num::f32::ANY], 0..9)) {
            let min = row.iter().fold(0.0, |min, &x| if x < min { x } else { min });
            let max = row.iter().fold(0.0, |max, &x| if x > max { x } else { max });
            prop_assert_eq!(<[f32; 2]>::from(super::range(&row)).map(f32::to_bits), [min, max].map(f32::to_bits));
        }
    }
}
