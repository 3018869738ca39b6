//! The choice of a method for a convolution, and what every method reads and writes.

use bytemuck::Zeroable;

use super::panels::{Cut, Packed};
use super::phases::{self, Phase};
use super::sliding::Sliding;
use super::task::Weight;
use super::windowed::Windowed;
use super::{Direction, Epilogue, Geometry, Ints, Layout, pointwise};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::simd::gemm::Byte;
use crate::simd::{Isa, depthwise};

/// An input, as the kernels multiply it.
pub(super) trait Source<T: Zeroable>: Sync {
    fn copy(&self, start: usize, out: &mut [T]);

    /// What the kernels must still take off each value.
    fn zero_point(&self) -> i32 {
        0
    }

    /// The value that stands for 0.
    fn padding(&self) -> T {
        T::zeroed()
    }

    /// The whole input, if it needs no conversion.
    fn in_place(&self) -> Option<&[T]> {
        None
    }

    /// The whole input and its padding as they are stored, if their conversion only flips some bits of each byte.
    fn stored(&self) -> Option<(&[T], T, u8)> {
        Some((self.in_place()?, self.padding(), 0))
    }
}

impl Source<f32> for &[f32] {
    fn copy(&self, start: usize, out: &mut [f32]) {
        out.copy_from_slice(&self[start..][..out.len()]);
    }

    fn in_place(&self) -> Option<&[f32]> {
        Some(self)
    }
}

/// Integers less their zero point, so that padding is 0 and sums need no correction.
pub(super) struct Centered<'a> {
    pub isa: Isa,
    pub values: Ints<'a>,
    pub zero_point: i32,
}

impl Source<i16> for Centered<'_> {
    fn copy(&self, start: usize, out: &mut [i16]) {
        #[inline(always)]
        fn center<T: Copy + Into<i16>>(values: &[T], zero_point: i16, out: &mut [i16]) {
            let values = &values[..out.len()];
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into().wrapping_sub(zero_point));
        }
        let zero_point = self.zero_point as i16;
        self.isa.run(
            #[inline(always)]
            || match self.values {
                Ints::I8(values) => center(&values[start..], zero_point, out),
                Ints::U8(values) => center(&values[start..], zero_point, out),
                Ints::I16(values) => center(&values[start..], zero_point, out),
            },
        );
    }
}

/// Bytes, moved with their zero point into the range that dot products take.
pub(super) struct Shifted<'a> {
    isa: Isa,
    bytes: &'a [u8],
    shift: i32,
    zero_point: i32,
}

impl Shifted<'_> {
    /// Panics unless the values have 8 bits.
    pub fn new(isa: Isa, values: Ints<'_>, zero_point: i32) -> Shifted<'_> {
        let (bytes, least) = match values {
            Ints::I8(values) => (bytemuck::cast_slice(values), -128),
            Ints::U8(values) => (values, 0),
            Ints::I16(_) => panic!("the weights were packed for inputs of 8 bits"),
        };
        let shift = i32::from(Byte::MIN) - least;
        Shifted { isa, bytes, shift, zero_point: zero_point + shift }
    }
}

impl Source<Byte> for Shifted<'_> {
    fn copy(&self, start: usize, out: &mut [Byte]) {
        let bytes = &self.bytes[start..][..out.len()];
        let shift = self.shift as u8;
        self.isa.run(
            #[inline(always)]
            move || {
                for (out, byte) in out.iter_mut().zip(bytes) {
                    *out = byte.wrapping_add(shift) as Byte;
                }
            },
        );
    }

    fn zero_point(&self) -> i32 {
        self.zero_point
    }

    fn padding(&self) -> Byte {
        self.zero_point as Byte
    }

    fn stored(&self) -> Option<(&[Byte], Byte, u8)> {
        Some((bytemuck::cast_slice(self.bytes), (self.zero_point - self.shift) as Byte, self.shift as u8))
    }
}

/// Turns the sums of some pixels, the first of which it is told, into the bytes of their results.
pub(super) type Convert<'a, S> = &'a (dyn Fn(usize, &[S], &mut [u8]) + Sync);

/// What differs from one run of a product to the next.
#[derive(Clone, Copy)]
pub(super) struct Call<'a, W: Weight> {
    pub isa: Isa,
    pub input: &'a dyn Source<W::Input>,
    pub epilogue: Epilogue<'a>,
    /// With the bytes of one result, a power of two. Without it the sums are the results.
    pub convert: Option<(Convert<'a, W::Sum>, usize)>,
}

impl<W: Weight> Call<'_, W> {
    /// The bytes of one result.
    pub fn width(&self) -> usize {
        self.convert.map_or(size_of::<W::Sum>(), |(_, width)| width)
    }

    /// Has `compute` write the sums for `out`, which starts at `pixel`, and converts them while they are in the cache.
    pub fn deliver(&self, pixel: usize, out: &mut [u8], compute: impl FnOnce(&mut [W::Sum])) {
        let Some((convert, width)) = self.convert else { return compute(bytemuck::cast_slice_mut(out)) };
        let sums = &mut *Scratch::new(out.len() >> width.ilog2());
        compute(sums);
        convert(pixel, sums, out);
    }
}

/// A convolution with its filter packed.
#[derive(Clone, Debug)]
pub(super) struct Engine<W: 'static> {
    pub geometry: Geometry,
    method: Method<W>,
}

#[derive(Clone, Debug)]
enum Method<W: 'static> {
    Pointwise(Packed<W>),
    /// The second serves on the instruction sets that have a kernel for it.
    Windowed(Windowed<W>, Option<Sliding<W>>),
    Phases(Reused<Phase<W>>),
    /// The formula, for what is empty or too sparse to pad.
    Plain {
        values: Reused<W>,
        layout: Layout,
        skip_padding: bool,
    },
}

impl<W: Weight> Engine<W> {
    /// The tuned methods multiply the zeros of padding, which changes no sum of finite weights.
    /// `skip_padding` rules them out.
    pub fn new(
        geometry: Geometry,
        direction: Direction,
        values: &[W],
        layout: Layout,
        skip_padding: bool,
    ) -> Engine<W> {
        let plain = || Method::Plain { values: values.into(), layout, skip_padding };
        if geometry.depth() == 0 || geometry.pixels() * geometry.output_channels == 0 {
            return Engine { geometry, method: plain() };
        }
        if direction == Direction::Transposed {
            return Engine { geometry, method: Method::Phases(phases::plan(&geometry, values, layout, skip_padding)) };
        }
        let geometry = Geometry { axes: geometry.axes.map(super::Axis::simplified), ..geometry };
        let method = if geometry.is_pointwise() && !geometry.is_depthwise() {
            let cut = Cut { groups: geometry.groups, columns: layout.columns / geometry.groups, ..Cut::whole(layout) };
            Method::Pointwise(Packed::new(values, layout, cut))
        } else if skip_padding {
            plain()
        } else {
            match Windowed::new(&geometry, values, layout) {
                Some(windowed) => Method::Windowed(windowed, Sliding::new(&geometry, values, layout)),
                None => plain(),
            }
        };
        Engine { geometry, method }
    }

    pub fn run(&self, call: &Call<W>, out: &mut [u8]) {
        self.run_lines(call, 0, out);
    }

    /// `out` is the lines of output from `first` on, counted through planes and images. Unless the direction is
    /// forward, it is all of them.
    pub fn run_lines(&self, call: &Call<W>, first: usize, out: &mut [u8]) {
        let geometry = &self.geometry;
        let pixel = first * geometry.axes[2].output;
        match &self.method {
            _ if out.is_empty() => {}
            Method::Pointwise(packed) => pointwise::run_from(packed.panels(), call, pixel, out),
            Method::Windowed(_, Some(sliding)) if depthwise::has_kernel(call.isa) => {
                sliding.run(geometry, call, first, out)
            }
            Method::Windowed(windowed, _) => windowed.run(geometry, call, first, out),
            Method::Phases(phases) => call.deliver(0, out, |sums| phases::run(phases, geometry, call, sums)),
            Method::Plain { values, layout, skip_padding } => call.deliver(pixel, out, |sums| {
                for (position, sum) in (pixel * geometry.output_channels..).zip(sums) {
                    let channel = position % geometry.output_channels;
                    let terms = geometry.terms(position).filter(|(_, at)| at.is_some() || !skip_padding);
                    let total = terms.fold(W::Sum::zeroed(), |total, (k, at)| {
                        let mut input = [call.input.padding()];
                        if let Some(at) = at {
                            call.input.copy(at, &mut input);
                        }
                        W::add_term(total, input[0], call.input.zero_point(), values[layout.position(k, channel)])
                    });
                    *sum = W::finish(total, &call.epilogue, channel);
                }
            }),
        }
    }
}
