//! Discrete Fourier transforms of any length, in f64 and `n log n` time.

use std::f64::consts::FRAC_PI_2;

use num_complex::Complex64;

use crate::reused::Reused;

/// A length with a larger prime factor goes through Bluestein's convolution.
const LARGEST_RADIX: usize = 61;
const ZERO: Complex64 = Complex64::ZERO;

/// Which transform. The real ones keep `n / 2 + 1` frequencies of the last axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Forward,
    Inverse,
    RealForward,
    RealInverse,
}

impl Kind {
    /// The sizes of the transformed axes of the input and of the output.
    pub fn sizes(self, lengths: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let mut halved = lengths.to_vec();
        if let Some(last @ 1..) = halved.last_mut() {
            *last = *last / 2 + 1;
        }
        match self {
            Kind::Forward | Kind::Inverse => (lengths.to_vec(), lengths.to_vec()),
            Kind::RealForward => (lengths.to_vec(), halved),
            Kind::RealInverse => (halved, lengths.to_vec()),
        }
    }
}

/// A transform over the last axes of a tensor.
pub struct Transform {
    kind: Kind,
    axes: Vec<Line>,
}

impl Transform {
    /// There is at least one length, and none is 0.
    pub fn new(kind: Kind, lengths: &[usize]) -> Transform {
        Transform { kind, axes: lengths.iter().map(|&length| Line::new(length)).collect() }
    }

    /// Transforms any number of blocks of the sizes that [`Kind::sizes`] gives.
    /// Real numbers go in and come out as the real parts.
    pub fn run(&self, mut data: Reused<Complex64>) -> Reused<Complex64> {
        let Some((last, others)) = self.axes.split_last() else { return data };
        let length = last.length;
        let half = last.length / 2 + 1;
        // The inverse is the forward transform between two conjugations.
        let is_inverse = matches!(self.kind, Kind::Inverse | Kind::RealInverse);
        if is_inverse {
            data.iter_mut().for_each(|z| *z = z.conj());
        }
        match self.kind {
            Kind::Forward | Kind::Inverse => along(&self.axes, 1, &mut data),
            Kind::RealForward => {
                along(std::slice::from_ref(last), 1, &mut data);
                data = data.chunks_exact(length).flat_map(|line| &line[..half]).copied().collect();
                along(others, half, &mut data);
            }
            Kind::RealInverse => {
                along(others, half, &mut data);
                let mirrored = |line: &[Complex64], k: usize| if k < half { line[k] } else { line[length - k].conj() };
                data = data.chunks_exact(half).flat_map(|line| (0..length).map(move |k| mirrored(line, k))).collect();
                along(std::slice::from_ref(last), 1, &mut data);
            }
        }
        if is_inverse {
            let count = self.axes.iter().map(|axis| axis.length).product::<usize>() as f64;
            data.iter_mut().for_each(|z| *z = Complex64::new(z.re / count, (0.0 - z.im) / count));
        }
        data
    }
}

/// Transforms along adjacent `axes`, the last of which has elements `stride` apart.
fn along(axes: &[Line], mut stride: usize, data: &mut [Complex64]) {
    for axis in axes.iter().rev() {
        let mut line = Reused::new();
        let mut scratch = Reused::new();
        for block in data.chunks_exact_mut(axis.length * stride) {
            for start in 0..stride {
                line.clear();
                line.extend(block[start..].iter().step_by(stride).copied());
                axis.run(&mut line, &mut scratch);
                block[start..].iter_mut().step_by(stride).zip(&line).for_each(|(slot, z)| *slot = *z);
            }
        }
        stride *= axis.length;
    }
}

/// `exp(-2πi k / n)`, exact on the axes and accurate elsewhere since the angle is first reduced in integers.
fn root(k: usize, n: usize) -> Complex64 {
    let quarters = (8 * k + n) / (2 * n);
    let (sin, cos) = libm::sincos(FRAC_PI_2 * ((4 * k) as f64 - (quarters * n) as f64) / n as f64);
    match quarters % 4 {
        0 => Complex64::new(cos, -sin),
        1 => Complex64::new(-sin, -cos),
        2 => Complex64::new(-cos, sin),
        _ => Complex64::new(sin, cos),
    }
}

/// The forward transform of one length.
struct Line {
    length: usize,
    method: Method,
}

enum Method {
    Stockham { radices: Vec<usize>, roots: Vec<Complex64> },
    Bluestein { chirp: Vec<Complex64>, filter: Reused<Complex64>, padded: Box<Line> },
}

impl Line {
    fn new(length: usize) -> Line {
        let mut radices = Vec::new();
        let mut rest = length;
        for radix in [4, 2].into_iter().chain((3..=LARGEST_RADIX).step_by(2)) {
            while rest > 1 && rest.is_multiple_of(radix) {
                radices.push(radix);
                rest /= radix;
            }
        }
        if rest <= 1 {
            let roots = (0..length).map(|k| root(k, length)).collect();
            return Line { length, method: Method::Stockham { radices, roots } };
        }
        let square = |k: usize| (k as u128 * k as u128 % (2 * length as u128)) as usize;
        let chirp: Vec<_> = (0..length).map(|k| root(square(k), 2 * length)).collect();
        let size = (2 * length - 1).next_power_of_two();
        let mut filter = Reused::filled(ZERO, size);
        for (k, z) in chirp.iter().enumerate() {
            filter[k] = z.conj() / size as f64;
            filter[(size - k) % size] = filter[k];
        }
        let padded = Box::new(Line::new(size));
        padded.run(&mut filter, &mut Reused::new());
        Line { length, method: Method::Bluestein { chirp, filter, padded } }
    }

    fn run(&self, line: &mut Reused<Complex64>, scratch: &mut Reused<Complex64>) {
        match &self.method {
            Method::Stockham { radices, roots } => {
                scratch.resize(self.length, ZERO);
                let mut stride = 1;
                for &radix in radices {
                    stage(radix, stride, roots, line, scratch);
                    std::mem::swap(line, scratch);
                    stride *= radix;
                }
            }
            Method::Bluestein { chirp, filter, padded } => {
                line.iter_mut().zip(chirp).for_each(|(z, c)| *z *= c);
                line.resize(padded.length, ZERO);
                padded.run(line, scratch);
                line.iter_mut().zip(filter).for_each(|(z, f)| *z = (*z * f).conj());
                padded.run(line, scratch);
                line.truncate(self.length);
                line.iter_mut().zip(chirp).for_each(|(z, c)| *z = z.conj() * c);
            }
        }
    }
}

/// One pass of decimation in frequency, after passes whose radices multiply to `stride`.
fn stage(radix: usize, stride: usize, roots: &[Complex64], from: &[Complex64], to: &mut [Complex64]) {
    let length = from.len();
    let span = from.len() / radix;
    for (p, group) in to.chunks_exact_mut(radix * stride).enumerate() {
        for q in 0..stride {
            let x = |j: usize| from[p * stride + q + j * span];
            let mut put = |k: usize, z: Complex64| {
                group[k * stride + q] = if p * k == 0 { z } else { z * roots[p * k * stride] };
            };
            match radix {
                2 => {
                    put(0, x(0) + x(1));
                    put(1, x(0) - x(1));
                }
                4 => {
                    let even = x(0) + x(2);
                    let odd = x(1) + x(3);
                    let across = x(0) - x(2);
                    let turned = x(1) - x(3);
                    let turned = Complex64::new(turned.im, -turned.re);
                    put(0, even + odd);
                    put(1, across + turned);
                    put(2, even - odd);
                    put(3, across - turned);
                }
                _ => {
                    (0..radix)
                        .for_each(|k| put(k, (1..radix).fold(x(0), |z, j| z + x(j) * roots[j * k * span % length])));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Complex64, Kind, Reused, Transform, root};

    fn signal(count: usize) -> Reused<Complex64> {
        (0..count).map(|k| Complex64::new((k * 7 % 11) as f64 - 5.0, (k * k % 13) as f64 - 6.0)).collect()
    }

    fn assert_close(found: &[Complex64], expected: &[Complex64]) {
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).l1_norm() < 1e-10), "length {}", found.len());
    }

    #[test]
    fn every_length_matches_the_definition() {
        for n in 1..=140 {
            let x = signal(n);
            let sum = |k: usize| (0..n).fold(Complex64::ZERO, |sum, j| sum + x[j] * root(j * k % n, n));
            assert_close(&Transform::new(Kind::Forward, &[n]).run(x.clone()), &(0..n).map(sum).collect::<Vec<_>>());
        }
    }

    #[test]
    fn inverses_undo_their_transforms() {
        for lengths in [&[1][..], &[67], &[4, 5], &[3, 2, 6]] {
            let x: Reused<_> = signal(2 * lengths.iter().product::<usize>()).iter().map(|z| z.re.into()).collect();
            for (there, back) in [(Kind::Forward, Kind::Inverse), (Kind::RealForward, Kind::RealInverse)] {
                assert_close(&Transform::new(back, lengths).run(Transform::new(there, lengths).run(x.clone())), &x);
            }
        }
    }
}
