//! Real transforms of a power of two, with the butterflies and the rounding of KISS FFT, which Micro uses.
//!
//! In fixed point each stage divides by its radix, so both directions divide by the length. In floats neither does.

use std::f64::consts::PI;

use bytemuck::Pod;

use crate::float::canonical_f32;
use crate::reused::Reused;

/// A real and an imaginary part.
type Pair<T> = [T; 2];

/// i16, i32 and f32. Integers wrap.
pub trait Sample: Pod + Send + Sync {
    /// A number from -1 to 1.
    fn from_unit(value: f64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn half_sum(self, other: Self) -> Self;
    fn half_difference(self, other: Self) -> Self;
    fn shrunk(self, radix: i32) -> Self;
    fn product(a: Pair<Self>, b: Pair<Self>) -> Pair<Self>;
    /// A result, which in floats is still to be divided by `divisor`.
    fn finished(self, divisor: usize) -> Self;
}

macro_rules! fixed_point {
    ($narrow:ty, $wide:ty) => {
        impl Sample for $narrow {
            fn from_unit(value: f64) -> Self {
                (0.5 + f64::from(Self::MAX) * value).floor() as Self
            }

            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            // C adds in `int`.
            fn half_sum(self, other: Self) -> Self {
                (i32::from(self).wrapping_add(other.into()) >> 1) as Self
            }

            fn half_difference(self, other: Self) -> Self {
                (i32::from(self).wrapping_sub(other.into()) >> 1) as Self
            }

            fn shrunk(self, radix: i32) -> Self {
                Self::product([self, 0], [Self::MAX / radix as Self, 0])[0]
            }

            fn product(a: Pair<Self>, b: Pair<Self>) -> Pair<Self> {
                let [[p, q], [r, s]] = [a, b].map(|pair| pair.map(<$wide>::from));
                let sums = [(p * r).wrapping_sub(q * s), (p * s).wrapping_add(q * r)];
                sums.map(|sum| (sum.wrapping_add(1 << (Self::BITS - 2)) >> (Self::BITS - 1)) as Self)
            }

            fn finished(self, _: usize) -> Self {
                self
            }
        }
    };
}

fixed_point!(i16, i32);
fixed_point!(i32, i64);

impl Sample for f32 {
    fn from_unit(value: f64) -> f32 {
        value as f32
    }

    fn plus(self, other: f32) -> f32 {
        self + other
    }

    fn minus(self, other: f32) -> f32 {
        self - other
    }

    fn half_sum(self, other: f32) -> f32 {
        (self + other) * 0.5
    }

    fn half_difference(self, other: f32) -> f32 {
        (self - other) * 0.5
    }

    fn shrunk(self, _: i32) -> f32 {
        self
    }

    fn product([p, q]: Pair<f32>, [r, s]: Pair<f32>) -> Pair<f32> {
        [p * r - q * s, p * s + q * r]
    }

    fn finished(self, divisor: usize) -> f32 {
        canonical_f32(self / divisor as f32)
    }
}

fn sum<T: Sample>(a: Pair<T>, b: Pair<T>) -> Pair<T> {
    [a[0].plus(b[0]), a[1].plus(b[1])]
}

fn difference<T: Sample>(a: Pair<T>, b: Pair<T>) -> Pair<T> {
    [a[0].minus(b[0]), a[1].minus(b[1])]
}

fn shrunk<T: Sample>(a: Pair<T>, radix: i32) -> Pair<T> {
    a.map(|part| part.shrunk(radix))
}

fn conjugate<T: Sample>([real, imaginary]: Pair<T>) -> Pair<T> {
    [real, T::zeroed().minus(imaginary)]
}

/// A real transform, as a complex one of half its length.
pub struct RealTransform<T> {
    is_inverse: bool,
    twiddles: Vec<Pair<T>>,
    /// Those that part the even samples from the odd ones.
    split_twiddles: Vec<Pair<T>>,
}

impl<T: Sample> RealTransform<T> {
    /// `length` is a power of two, and at least 4.
    pub fn new(length: usize, is_inverse: bool) -> Self {
        let half = length / 2;
        let sign = if is_inverse { 1.0 } else { -1.0 };
        let unit = |angle: f64| [libm::cos(sign * angle), libm::sin(sign * angle)].map(T::from_unit);
        RealTransform {
            is_inverse,
            twiddles: (0..half).map(|k| unit(2.0 * PI * k as f64 / half as f64)).collect(),
            split_twiddles: (1..=half / 2).map(|k| unit(PI * (k as f64 / half as f64 + 0.5))).collect(),
        }
    }

    /// From at most `length` samples, which are padded with zeros, to `length / 2 + 1` pairs.
    pub fn forward(&self, samples: &[T], spectrum: &mut [T]) {
        let half = self.twiddles.len();
        let mut padded = Reused::from(samples);
        padded.resize(2 * half, T::zeroed());
        let mut packed = Reused::filled([T::zeroed(); 2], half);
        self.complex(padded.as_chunks().0, 1, &mut packed);
        let bins = spectrum.as_chunks_mut().0;
        let [even, odd] = shrunk(packed[0], 2);
        bins[0] = [even.plus(odd), T::zeroed()];
        bins[half] = [even.minus(odd), T::zeroed()];
        for (k, &twiddle) in (1..).zip(&self.split_twiddles) {
            let own = shrunk(packed[k], 2);
            let mirrored = shrunk(conjugate(packed[half - k]), 2);
            let even = sum(own, mirrored);
            let odd = T::product(difference(own, mirrored), twiddle);
            bins[k] = [even[0].half_sum(odd[0]), even[1].half_sum(odd[1])];
            bins[half - k] = [even[0].half_difference(odd[0]), odd[1].half_difference(even[1])];
        }
        for value in spectrum {
            *value = value.finished(1);
        }
    }

    /// From `length / 2 + 1` pairs to `length` samples.
    pub fn inverse(&self, spectrum: &[T], samples: &mut [T]) {
        let half = self.twiddles.len();
        let bins: &[Pair<T>] = spectrum.as_chunks().0;
        let mut packed =
            Reused::filled(shrunk([bins[0][0].plus(bins[half][0]), bins[0][0].minus(bins[half][0])], 2), half);
        for (k, &twiddle) in (1..).zip(&self.split_twiddles) {
            let own = shrunk(bins[k], 2);
            let mirrored = shrunk(conjugate(bins[half - k]), 2);
            let even = sum(own, mirrored);
            let odd = T::product(difference(own, mirrored), twiddle);
            packed[k] = sum(even, odd);
            packed[half - k] = conjugate(difference(even, odd));
        }
        self.complex(&packed, 1, samples.as_chunks_mut().0);
        for value in samples {
            *value = value.finished(2 * half);
        }
    }

    /// Transforms every `stride`th element of `input`. The outer stages have radix 4.
    fn complex(&self, input: &[Pair<T>], stride: usize, out: &mut [Pair<T>]) {
        if let [only] = out {
            *only = input[0];
            return;
        }
        let radix = out.len().min(4);
        let part = out.len() / radix;
        for (first, out) in out.chunks_exact_mut(part).enumerate() {
            self.complex(&input[first * stride..], stride * radix, out);
        }
        for k in 0..part {
            let own = shrunk(out[k], radix as i32);
            let turned =
                |at: usize| T::product(shrunk(out[k + at * part], radix as i32), self.twiddles[k * at * stride]);
            if radix == 2 {
                let other = turned(1);
                out[k] = sum(own, other);
                out[k + part] = difference(own, other);
                continue;
            }
            let [first, second, third] = [1, 2, 3].map(turned);
            let [even, odd] = [sum(own, second), sum(first, third)];
            let [[a, b], [c, d]] = [difference(own, second), difference(first, third)];
            let [behind, ahead] = [[a.plus(d), b.minus(c)], [a.minus(d), b.plus(c)]];
            out[k] = sum(even, odd);
            out[k + 2 * part] = difference(even, odd);
            [out[k + part], out[k + 3 * part]] = if self.is_inverse { [ahead, behind] } else { [behind, ahead] };
        }
    }
}
