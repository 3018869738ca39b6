//! Integer convolutions, and the choice of the type in which their weights are packed.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::engine::{Call, Centered, Convert, Engine, Shifted};
use super::task::Dotted;
use super::{Direction, Epilogue, Geometry, Ints, Layout};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::simd::Isa;

/// Stored weights.
#[derive(Clone, Copy)]
pub(super) struct Filter<'a> {
    pub values: Ints<'a>,
    pub layout: Layout,
    /// One for each column, or one for all, or none.
    pub zero_points: &'a [i32],
}

/// The inputs that weights are packed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    /// Any, which are widened to 16 bits.
    Shorts,
    /// Bytes, for dot products. Weights that need more than 8 bits are packed for shorts all the same.
    Bytes,
}

/// An integer convolution with its filter packed, less its zero points.
#[derive(Clone, Debug)]
pub struct ConvInt {
    isa: Isa,
    engine: IntEngine,
    /// A bound on the sum of the magnitudes of one column's weights.
    reach: u64,
}

#[derive(Clone, Debug)]
enum IntEngine {
    Dotted(Engine<Dotted>),
    Narrow(Engine<i8>),
    Wide(Engine<i16>),
}

impl ConvInt {
    /// `zero_points` has one for each output channel, or one for all, or none.
    pub fn new(geometry: Geometry, direction: Direction, values: Ints, layout: Layout, zero_points: &[i32]) -> ConvInt {
        ConvInt::on(Isa::active(), Packing::Shorts, geometry, direction, Filter { values, layout, zero_points })
    }

    /// [`ConvInt::new`] for inputs of 8 bits only. Where there is padding, their zero point must be a value of their type.
    pub fn for_bytes(
        geometry: Geometry,
        direction: Direction,
        values: Ints,
        layout: Layout,
        zero_points: &[i32],
    ) -> ConvInt {
        let isa = Isa::active();
        let packing = if isa.has_dot_products() { Packing::Bytes } else { Packing::Shorts };
        ConvInt::on(isa, packing, geometry, direction, Filter { values, layout, zero_points })
    }

    pub(super) fn on(isa: Isa, packing: Packing, geometry: Geometry, direction: Direction, filter: Filter) -> ConvInt {
        let dotted = |values: &[i8], layout: Layout| {
            let engine = IntEngine::Dotted(Engine::new(geometry, direction, cast_slice(values), layout, false));
            ConvInt { isa, engine, reach: 128 * layout.depth as u64 }
        };
        if let (Packing::Bytes, Ints::I8(values)) = (packing, filter.values)
            && filter.zero_points.iter().all(|&zero_point| zero_point == 0)
        {
            return dotted(values, filter.layout);
        }
        let (values, layout) = filter.centered();
        let narrowed = || {
            let fits = values.iter().fold(true, |fits, &value| fits & i8::try_from(value).is_ok());
            fits.then(|| values.iter().map(|&value| value as i8).collect::<Reused<_>>())
        };
        // Widening in the kernel costs a little, and halves what a product with few rows must fetch.
        let has_few_rows = geometry.pixels() < 100 && !geometry.is_depthwise();
        let engine = match (packing == Packing::Bytes || has_few_rows).then(narrowed).flatten() {
            Some(bytes) if packing == Packing::Bytes => return dotted(&bytes, layout),
            Some(bytes) => IntEngine::Narrow(Engine::new(geometry, direction, &bytes, layout, false)),
            None => IntEngine::Wide(Engine::new(geometry, direction, &values, layout, false)),
        };
        ConvInt { isa, engine, reach: reach(&values, layout) }
    }

    /// Writes the sums `Σ (input - zero_point) · weight`.
    pub fn sums(&self, input: Ints, zero_point: i32, out: &mut [i32]) {
        self.run_engine(input, zero_point, None, 0, cast_slice_mut(out));
    }

    /// Computes the sums a few pixels at a time. `convert` gets the index of the first, their sums and their part of
    /// `out`, which has `width` items for each sum.
    pub fn run<T: Pod>(
        &self,
        input: (Ints, i32),
        out: (&mut [T], usize),
        convert: impl Fn(usize, &[i32], &mut [T]) + Sync,
    ) {
        self.run_lines(input, 0, out, convert);
    }

    /// [`ConvInt::run`] for some lines, as in [`ConvF32::run_lines`](super::ConvF32::run_lines).
    pub fn run_lines<T: Pod>(
        &self,
        (input, zero_point): (Ints, i32),
        first: usize,
        (out, width): (&mut [T], usize),
        convert: impl Fn(usize, &[i32], &mut [T]) + Sync,
    ) {
        let convert = |pixel, sums: &[i32], out: &mut [u8]| convert(pixel, sums, cast_slice_mut(out));
        self.run_engine(input, zero_point, Some((&convert, width * size_of::<T>())), first, cast_slice_mut(out));
    }

    fn run_engine(
        &self,
        values: Ints,
        zero_point: i32,
        convert: Option<(Convert<i32>, usize)>,
        first: usize,
        out: &mut [u8],
    ) {
        let isa = self.isa;
        let epilogue = Epilogue::default();
        let input = &Centered { isa, values, zero_point };
        match &self.engine {
            IntEngine::Dotted(engine) => engine.run_lines(
                &Call { isa, input: &Shifted::new(isa, values, zero_point), epilogue, convert },
                first,
                out,
            ),
            IntEngine::Narrow(engine) => engine.run_lines(&Call { isa, input, epilogue, convert }, first, out),
            IntEngine::Wide(engine) => engine.run_lines(&Call { isa, input, epilogue, convert }, first, out),
        }
    }

    /// The most weights in a sum for which [`ConvInt::wide_sums`] is exact, if each has `bits` bits.
    pub fn widest_depth(bits: u32) -> usize {
        (1 << (31 - bits.min(16))) - 1
    }

    /// Writes sums that do not wrap. The input is cut into digits so short that the 32-bit sums of each are exact.
    pub fn wide_sums(&self, input: &[i16], zero_point: i32, out: &mut [i64]) {
        let bits = (i32::MAX as u64 / self.reach.max(1)).max(2).ilog2().min(15);
        let top_shift = (15 + u32::from(zero_point != 0) - 1) / bits * bits;
        out.fill(0);
        let digits = &mut *Scratch::<i16>::new(input.len());
        for shift in (0..=top_shift).step_by(bits as usize) {
            // The top digit keeps the sign.
            let mask = if shift == top_shift { -1 } else { (1 << bits) - 1 };
            for (digit, &value) in digits.iter_mut().zip(input) {
                *digit = (((i32::from(value) - zero_point) >> shift) & mask) as i16;
            }
            self.run((Ints::I16(digits), 0), (out, 1), |_, sums, out| {
                out.iter_mut().zip(sums).for_each(|(out, &sum)| *out += i64::from(sum) << shift);
            });
        }
    }
}

/// The largest sum of the magnitudes in a column of a matrix that has no gaps.
fn reach(values: &[i16], layout: Layout) -> u64 {
    let size = |value: &i16| u64::from(value.unsigned_abs());
    if layout.column_stride != 1 {
        return values.chunks(layout.depth.max(1)).map(|column| column.iter().map(size).sum()).max().unwrap_or(0);
    }
    let mut sums = Reused::filled(0, layout.columns);
    for row in values.chunks(layout.columns.max(1)) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += size(value));
    }
    sums.into_iter().max().unwrap_or(0)
}

impl Filter<'_> {
    /// The weights less their zero points, and their layout.
    fn centered(self) -> (Reused<i16>, Layout) {
        match self.values {
            Ints::I8(values) => self.center(values),
            Ints::U8(values) => self.center(values),
            Ints::I16(values) => self.center(values),
        }
    }

    fn center<T: Copy + Into<i16>>(self, values: &[T]) -> (Reused<i16>, Layout) {
        let Filter { layout: layout @ Layout { depth, columns, .. }, zero_points, .. } = self;
        let zero_point = |column| zero_points.get(column).or(zero_points.first()).map_or(0, |&zero: &i32| zero as i16);
        let zero_points: Reused<i16> = (0..columns).map(zero_point).collect();
        let center = |weight: T, zero_point: i16| weight.into().wrapping_sub(zero_point);
        let mut centered = Reused::with_capacity(depth * columns);
        if layout.column_stride == 1 && columns > 0 {
            for k in 0..depth {
                let row = &values[layout.position(k, 0)..][..columns];
                centered.extend(row.iter().zip(&zero_points).map(|(&weight, &zero_point)| center(weight, zero_point)));
            }
            return (centered, Layout::row_major(depth, columns));
        }
        for (column, &zero_point) in zero_points.iter().enumerate() {
            let start = layout.position(0, column);
            match layout.depth_stride {
                1 => centered.extend(values[start..][..depth].iter().map(|&weight| center(weight, zero_point))),
                stride => centered.extend((0..depth).map(|k| center(values[start + k * stride], zero_point))),
            }
        }
        (centered, Layout::transposed(depth, columns))
    }
}
