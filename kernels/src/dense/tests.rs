//! Every instruction set against the formulas, bit for bit.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_assert_eq, prop_oneof, proptest};
use proptest::sample::select;

use super::blockwise::{Blocks, BlockwiseProduct, blockwise_sum};
use super::hybrid::{Channel, HybridConv, HybridWeights, Order, Scaling, Scheme, quantize_images, quantize_row};
use super::integer::{Filter, Packing};
use super::matmul::matmul_on;
use super::{
    Axis, ConvF32, ConvInt, Direction, Epilogue, Floats, Geometry, Ints, Layout, PackedF32, Padding, Requantizer,
    Target,
};
use crate::float::{BF16, F8E4M3FN, F16};
use crate::requantize::{Rescale, Rounding};
use crate::seeded;
use crate::simd::Isa;

/// Values from a linear congruential generator: shrinking thousands of drawn ones would tell nothing.
fn noise(seed: u64, len: usize) -> impl Iterator<Item = i16> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(seed), next).skip(1).take(len).map(|state| (state >> 48) as i16)
}

/// Floats of many sizes, and if `special` a few infinities, NaNs and negative zeros.
fn floats(seed: u64, len: usize, special: bool) -> Vec<f32> {
    let float = |bits: i16| match bits % 97 {
        0 if special => [f32::INFINITY, -f32::NAN, -0.0][bits as usize % 3],
        _ => f32::from(bits) / f32::from(1 + bits.unsigned_abs() % 1000),
    };
    noise(seed, len).map(float).collect()
}

fn bits(values: &[f32]) -> &[u32] {
    bytemuck::cast_slice(values)
}

fn axis(most: usize) -> impl Strategy<Value = Axis> {
    let sizes = (0..=most, 1..=most, 1..4usize, 1..4usize, 1..3usize, -1..3isize);
    let any = sizes.prop_map(|(input, output, window, stride, dilation, before)| Axis {
        input,
        output,
        window,
        stride,
        dilation,
        before,
    });
    prop_oneof![3 => any, 1 => (1..=most).prop_map(|size| Axis { input: size, output: size, ..Axis::UNIT })]
}

fn geometry() -> impl Strategy<Value = Geometry> {
    let channels = prop_oneof![
        (Just(1), 0..9usize, 1..90usize),
        (2..4usize, 2..5usize, 1..20usize),
        (2..35usize, Just(1), 1..3usize),
        (select(&[8, 24, 48, 64, 100]), Just(1), Just(1))
    ];
    let depth = prop_oneof![3 => Just(Axis::UNIT), 1 => axis(3)];
    (1..3usize, depth, axis(7), axis(7), channels).prop_map(|(batch, d, h, w, (groups, inputs, outputs))| Geometry {
        batch,
        axes: [d, h, w],
        input_channels: groups * inputs,
        output_channels: groups * outputs,
        groups,
    })
}

/// Those that have kernels of their own, with any padding or cropping.
fn depthwise_3x3() -> impl Strategy<Value = Geometry> {
    let side = || (0..9usize, 1..9usize, -1..3isize);
    (1..3usize, 1..3usize, side(), side(), select(&[16, 48])).prop_map(|(batch, stride, h, w, channels)| {
        let axis = |(input, output, before)| Axis { input, output, window: 3, stride, dilation: 1, before };
        let axes = [Axis::UNIT, axis(h), axis(w)];
        Geometry { batch, axes, input_channels: channels, output_channels: channels, groups: channels }
    })
}

fn input_len(geometry: &Geometry) -> usize {
    geometry.batch * geometry.axes.iter().map(|axis| axis.input).product::<usize>() * geometry.input_channels
}

fn layout(depth: usize, columns: usize, transposed: bool) -> Layout {
    if transposed { Layout::transposed(depth, columns) } else { Layout::row_major(depth, columns) }
}

fn check_float_product([rows, depth, columns]: [usize; 3], flags: [bool; 4], seed: u64) {
    let [transposed, accumulate, biased, special] = flags;
    let lhs = floats(seed, rows * depth, special);
    let rhs = floats(!seed, depth * columns, special);
    let start = floats(seed ^ 1, rows * columns, special);
    let bias = floats(seed ^ 2, columns, special);
    let epilogue = Epilogue { accumulate, bias: biased.then_some(&bias), clamp: biased.then_some((0.0, 1e4)) };
    let layout = layout(depth, columns, transposed);
    let formula = |at: usize| {
        let terms = (0..depth).map(|k| lhs[at / columns * depth + k] * rhs[layout.position(k, at % columns)]);
        epilogue.finish(terms.fold(if accumulate { start[at] } else { 0.0 }, |sum, term| sum + term), at % columns)
    };
    let expected: Vec<f32> = (0..rows * columns).map(formula).collect();
    for isa in Isa::available() {
        let mut out = start.clone();
        PackedF32::new(&rhs, layout).multiply(isa, &lhs, epilogue, &mut out);
        assert!(bits(&out) == bits(&expected), "{isa:?}");
        let mut out = start.clone();
        matmul_on(isa, &lhs, Floats::F32(&rhs), layout, epilogue, &mut out);
        assert!(bits(&out) == bits(&expected), "unpacked on {isa:?}");
    }
}

/// The weights are part of a larger matrix, in each of the narrow types.
fn check_narrow_product([rows, depth, columns]: [usize; 3], [transposed, special]: [bool; 2], seed: u64) {
    let layout = Layout { depth, columns, ..layout(depth + 3, columns + 5, transposed) };
    let lhs = floats(seed, rows * depth, false);
    let table = std::array::from_fn(|code| F8E4M3FN.decode(code as u16) as f32);
    for format in [BF16, F16, F8E4M3FN] {
        let values = floats(!seed, (depth + 3) * (columns + 5), special);
        let codes: Vec<u16> = values.into_iter().map(|x| format.encode(f64::from(x) / 128.0)).collect();
        let bytes: Vec<u8> = codes.iter().map(|&code| code as u8).collect();
        let rhs = match format {
            BF16 => Floats::Bf16(&codes),
            F16 => Floats::F16(&codes),
            _ => Floats::Bytes(&bytes, &table),
        };
        let formula = |at: usize| {
            let weight = |k| format.decode(codes[layout.position(k, at % columns)]) as f32;
            let sum = (0..depth).fold(0.0, |sum, k| sum + lhs[at / columns * depth + k] * weight(k));
            Epilogue::default().finish(sum, 0)
        };
        let expected: Vec<f32> = (0..rows * columns).map(formula).collect();
        for isa in Isa::available() {
            let mut out = vec![1.0; expected.len()];
            matmul_on(isa, &lhs, rhs, layout, Epilogue::default(), &mut out);
            assert!(bits(&out) == bits(&expected), "{format:?} on {isa:?}");
        }
    }
}

fn check_blockwise_product([rows, blocks, block, columns]: [usize; 4], weights: &[i8], input: &[f32], seed: u64) {
    let depth = blocks * block;
    let scales = floats(seed ^ 1, columns * blocks, false);
    let bias = floats(seed ^ 2, columns, false);
    let epilogue = Epilogue { bias: Some(&bias), clamp: Some((-1e7, 1e9)), ..Epilogue::default() };
    let scheme = [Scheme::Asymmetric, Scheme::AsymmetricEven][seed as usize % 2];
    let mut expected = Vec::new();
    for row in 0..rows {
        let mut codes = vec![0; depth];
        let quantization = quantize_row(&input[row * depth..][..depth], scheme, &mut codes);
        for column in 0..columns {
            let weights = &weights[column * depth..][..depth];
            let sum = blockwise_sum(&codes, quantization, weights, &scales[column * blocks..][..blocks]);
            expected.push(epilogue.finish(sum, column));
        }
    }
    for isa in Isa::available() {
        let mut out = vec![1.0; expected.len()];
        BlockwiseProduct::on(isa, Blocks { weights, scales: &scales, columns }, scheme).run(input, epilogue, &mut out);
        assert!(bits(&out) == bits(&expected), "{isa:?}");
    }
}

fn check_noisy_blockwise_product(sizes @ [rows, blocks, block, columns]: [usize; 4], weight_bits: u32, seed: u64) {
    let weights: Vec<i8> = noise(!seed, columns * blocks * block).map(|x| (x >> (16 - weight_bits)) as i8).collect();
    check_blockwise_product(sizes, &weights, &floats(seed, rows * blocks * block, false), seed);
}

fn check_float_convolution(geometry: Geometry, direction: Direction, [skip, special]: [bool; 2], seed: u64) {
    let channels = geometry.output_channels;
    let skip = skip || direction == Direction::Transposed;
    let layout = layout(geometry.depth(), channels, seed.is_multiple_of(2));
    let input = floats(seed, input_len(&geometry), special);
    let filter = floats(!seed, layout.depth * channels, special);
    let bias = floats(seed ^ 1, channels, false);
    let epilogue = Epilogue { bias: Some(&bias), ..Epilogue::default() };
    let formula = |position: usize| {
        let terms = geometry.directed_terms(direction, position).filter(|(_, at)| at.is_some() || !skip);
        let terms =
            terms.map(|(k, at)| at.map_or(0.0, |at| input[at]) * filter[layout.position(k, position % channels)]);
        epilogue.finish(terms.fold(0.0, |sum, term| sum + term), position % channels)
    };
    let expected: Vec<f32> = (0..geometry.pixels() * channels).map(formula).collect();
    let convolution = match skip {
        true => ConvF32::skipping(geometry, direction, &filter, layout),
        false => ConvF32::new(geometry, &filter, layout, Padding::Multiply),
    };
    for isa in Isa::available() {
        let mut out = vec![1.0; expected.len()];
        convolution.run_on(isa, &input, epilogue, &mut out);
        assert!(bits(&out) == bits(&expected), "{isa:?}");
    }
}

fn check_integer_convolution(geometry: Geometry, direction: Direction, weight_shift: u32, seed: u64) {
    let channels = geometry.output_channels;
    let layout = layout(geometry.depth(), channels, seed.is_multiple_of(2));
    let input: Vec<i16> = noise(seed, input_len(&geometry)).collect();
    let filter: Vec<i16> = noise(!seed, layout.depth * channels).map(|weight| weight >> weight_shift).collect();
    let formula = |input: Ints, zero_point: i32| -> Vec<i64> {
        let sum = |position: usize| {
            let weight = |k: usize| i64::from(filter[layout.position(k, position % channels)]);
            let terms = geometry.directed_terms(direction, position);
            terms.filter_map(|(k, at)| Some(i64::from(input.get(at?) - zero_point) * weight(k))).sum()
        };
        (0..geometry.pixels() * channels).map(sum).collect()
    };
    let (bytes, zero_point) = match seed >> 2 & 1 {
        0 => (Ints::U8(bytemuck::cast_slice(&input)), 200),
        _ => (Ints::I8(bytemuck::cast_slice(&input)), -128),
    };
    let expected: Vec<i32> = formula(bytes, zero_point).into_iter().map(|sum| sum as i32).collect();
    // The same weights, with a zero point for each column.
    let zero_points: Vec<i32> = noise(seed ^ 1, channels).map(|bits| i32::from(bits >> 9)).collect();
    let mut offset = filter.clone();
    for (k, column) in (0..layout.depth).flat_map(|k| (0..channels).map(move |column| (k, column))) {
        let weight = &mut offset[layout.position(k, column)];
        *weight = weight.wrapping_add(zero_points[column] as i16);
    }
    let offset = Filter { values: Ints::I16(&offset), layout, zero_points: &zero_points };
    for (isa, packing) in Isa::available().into_iter().flat_map(|isa| [(isa, Packing::Shorts), (isa, Packing::Bytes)]) {
        let mut out = vec![1; expected.len()];
        ConvInt::on(isa, packing, geometry, direction, offset).sums(bytes, zero_point, &mut out);
        assert!(out == expected, "{packing:?} on {isa:?}");
    }
    let convolution = ConvInt::new(geometry, direction, Ints::I16(&filter), layout, &[]);
    let zero_point = [0, -32768][(seed >> 1) as usize % 2];
    let mut out = vec![1; expected.len()];
    convolution.wide_sums(&input, zero_point, &mut out);
    assert!(out == formula(Ints::I16(&input), zero_point));
}

fn check_hybrid_convolution(geometry: Geometry, direction: Direction, scaling: Scaling, seed: u64) {
    let channels = geometry.output_channels;
    let layout = layout(geometry.depth(), channels, seed.is_multiple_of(2));
    let input = floats(seed, input_len(&geometry), false);
    let values: Vec<i8> = noise(!seed, layout.depth * channels).map(|bits| bits as i8).collect();
    let scales = floats(seed ^ 1, channels, false);
    let bias = floats(seed ^ 2, channels, false);
    let mut centered = vec![0; input.len()];
    let rows = quantize_images(&input, geometry.batch, scaling.scheme, &mut centered);
    let len = geometry.pixels() * channels;
    let formula = |position: usize| {
        let column = position % channels;
        let weight = |k: usize| i32::from(values[layout.position(k, column)]);
        let terms = geometry.directed_terms(direction, position);
        let sum = terms.filter_map(|(k, at)| Some(i32::from(centered[at?]) * weight(k))).sum();
        let weight_sum = (0..layout.depth).map(weight).sum();
        let channel = Channel { scale: scales[column], weight_sum, bias: bias[column] };
        Epilogue::default().finish(scaling.order.result(sum, rows[position / (len / geometry.batch)], channel), 0)
    };
    let expected: Vec<f32> = (0..len).map(formula).collect();
    let weights = HybridWeights { values: &values, layout, scales: &scales, bias: Some(&bias) };
    let mut out = vec![1.0; len];
    HybridConv::new(geometry, direction, weights, scaling).run(&input, &mut out);
    assert!(bits(&out) == bits(&expected));
}

fn direction() -> impl Strategy<Value = Direction> {
    select(&[Direction::Forward, Direction::Forward, Direction::Transposed])
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn float_products(sizes in (0..15usize, 0..20usize, 0..160usize), flags: [bool; 4], seed: u64) {
        check_float_product(sizes.into(), flags, seed);
    }

    #[test]
    fn narrow_products(sizes in (0..8usize, 0..30usize, 0..50usize), flags: [bool; 2], seed: u64) {
        check_narrow_product(sizes.into(), flags, seed);
    }

    #[test]
    fn blockwise_products(
        sizes in (0..10usize, 1..4usize, select(&[0, 3, 16, 32, 32, 40, 64]), 1..60usize),
        weight_bits in select(&[4, 8]),
        seed: u64,
    ) {
        check_noisy_blockwise_product(sizes.into(), weight_bits, seed);
    }

    #[test]
    fn float_convolutions(geometry in geometry(), direction in direction(), flags: [bool; 2], seed: u64) {
        check_float_convolution(geometry, direction, flags, seed);
    }

    #[test]
    fn integer_convolutions(geometry in geometry(), direction in direction(), shift in select(&[0, 8]), seed: u64) {
        check_integer_convolution(geometry, direction, shift, seed);
    }

    #[test]
    fn sliding_windows(geometry in depthwise_3x3(), flags: [bool; 2], seed: u64) {
        check_float_convolution(geometry, Direction::Forward, flags, seed);
        check_integer_convolution(geometry, Direction::Forward, 8, seed);
    }

    #[test]
    fn hybrid_convolutions(
        geometry in prop_oneof![geometry(), (1..9usize, 0..40usize, 1..70usize).prop_map(|(m, k, n)| Geometry::matrix(m, k, n))],
        direction in direction(),
        scheme in select(&[Scheme::Symmetric, Scheme::Asymmetric, Scheme::AsymmetricEven]),
        order in select(&[Order::ScalesFirst, Order::WeightsFirst, Order::ZeroPointInF32]),
        seed: u64,
    ) {
        check_hybrid_convolution(geometry, direction, Scaling { scheme, order, clamp: None }, seed);
    }

    #[test]
    fn requantization(
        // Short mantissas make ties.
        factors in vec((select(&[0.0, 0.5, 0.75, 0.999_999_999_9, 0.613]), -12..1i32, any::<i8>()), 1..40),
        (exponent, rounding) in (select(&[0, -1, -1, 5, -20]), select(&[Rounding::Double, Rounding::DoubleUp, Rounding::Single, Rounding::F32, Rounding::F64])),
        (zero_point, min, max) in select(&[(-3, -128, 127), (-128, -128, 100), (5, 5, 127), (130, 0, 255)]),
        pixels in 1..40usize,
        seed: u64,
    ) {
        let rescale = |fraction, shift| Rescale::new(libm::ldexp(fraction, shift + exponent), rounding);
        let channels: Vec<_> = factors.iter().map(|&(fraction, shift, bias)| (bias.into(), rescale(fraction, shift))).collect();
        let spread = |bits: i16| (i32::from(bits) << 16) >> (bits as u32 % 7 * 4);
        let sums: Vec<i32> = noise(seed, pixels * channels.len()).map(spread).collect();
        let run = |isa| {
            let mut out = vec![0; sums.len()];
            Requantizer::on(isa, channels.clone(), Target { width: 1, zero_point, min, max }, pixels).run(&sums, &mut out);
            out
        };
        for isa in Isa::available() {
            prop_assert_eq!(run(isa), run(Isa::SCALAR));
        }
    }
}

#[test]
fn extreme_blocks_fit_their_16_bit_sums() {
    for weight in [-128, -8, -1, 7, 127] {
        for input in [-1.0, 1.0] {
            check_blockwise_product([1, 2, 32, 1], &[weight; 64], &[input; 64], 0);
        }
    }
}

#[test]
fn work_that_is_cut_into_blocks_bands_and_threads() {
    let axis = |size| Axis { input: size, output: size, window: 3, stride: 1, dilation: 1, before: 1 };
    let windowed = Geometry { batch: 2, axes: [Axis::UNIT, axis(21), axis(50)], ..Geometry::matrix(0, 96, 96) };
    let sparse = Geometry { axes: [Axis::UNIT, axis(2), Axis { dilation: 1 << 40, ..axis(2) }], ..windowed };
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
        check_float_product([25, 700, 150], [true, true, true, false], 1);
        check_float_product([1, 1000, 999], [false, false, true, false], 2);
        check_float_product([150, 600, 40], [false, true, true, false], 5);
        check_narrow_product([5, 530, 400], [false, false], 6);
        check_noisy_blockwise_product([200, 2, 32, 20], 8, 7);
        check_noisy_blockwise_product([1, 20, 32, 700], 4, 8);
        for geometry in
            [Geometry { groups: 96, ..windowed }, Geometry::matrix(201, 301, 70), Geometry::matrix(1, 301, 70), sparse]
        {
            check_float_convolution(geometry, Direction::Forward, [true, false], 3);
            check_integer_convolution(geometry, Direction::Forward, 8, 4);
        }
    });
}
