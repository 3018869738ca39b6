//! Spectrograms and mel-frequency cepstra in f64, as LiteRT computes them, and its Hadamard transform in f32.

use std::f64::consts::PI;

use num_complex::Complex64;

use crate::float::canonical_f32;
use crate::numeric::fft::{Kind, Transform};
use crate::reused::Reused;

/// The squared magnitudes of a frame under a periodic Hann window, padded to a power of two.
pub struct Spectrogram {
    window: Vec<f64>,
    transform: Transform,
}

impl Spectrogram {
    pub fn new(window: usize) -> Spectrogram {
        Spectrogram {
            window: (0..window).map(|at| 0.5 - 0.5 * libm::cos(2.0 * PI * at as f64 / window as f64)).collect(),
            transform: Transform::new(Kind::RealForward, &[window.next_power_of_two()]),
        }
    }

    /// Takes a window's worth of `samples`.
    pub fn frame(&self, samples: impl Iterator<Item = f32>, is_squared: bool, out: &mut [f32]) {
        let weighted = self.window.iter().zip(samples).map(|(weight, sample)| (weight * f64::from(sample)).into());
        let mut frame: Reused<Complex64> = weighted.collect();
        frame.resize(self.window.len().next_power_of_two(), Complex64::ZERO);
        for (out, bin) in out.iter_mut().zip(self.transform.run(frame)) {
            let square = bin.norm_sqr() as f32;
            *out = canonical_f32(if is_squared { square } else { square.sqrt() });
        }
    }
}

/// Triangular filters at equal steps of the mel scale, a logarithm, and a cosine transform.
pub struct Cepstrum {
    channels: usize,
    /// For each bin in use: its position, the filter that rises there, and the share of the one that falls.
    bins: Vec<(usize, usize, f64)>,
    /// A row of `channels` for each coefficient.
    cosines: Vec<f64>,
}

/// The frequencies are in hertz.
pub struct Bands {
    pub sample_rate: f64,
    pub lowest: f64,
    pub highest: f64,
    pub channels: usize,
}

impl Cepstrum {
    /// Nothing, if the bands reach past the last of `bins`.
    pub fn new(bands: &Bands, bins: usize, coefficients: usize) -> Option<Cepstrum> {
        let &Bands { sample_rate, lowest, highest, channels } = bands;
        let mel = |hertz: f64| 1127.0 * libm::log1p(hertz / 700.0);
        let spacing = (mel(highest) - mel(lowest)) / (channels + 1) as f64;
        let edges: Vec<f64> = (0..channels + 2).map(|edge| mel(lowest) + spacing * edge as f64).collect();
        let width = 0.5 * sample_rate / (bins - 1) as f64;
        let last = Some((highest / width) as usize).filter(|&last| last < bins)?;
        let place = |bin: usize| {
            let at = mel(bin as f64 * width);
            let rising = edges[1..=channels].partition_point(|&edge| edge < at);
            (bin, rising, (edges[rising + 1] - at) / (edges[rising + 1] - edges[rising]))
        };
        let cosine = |position: usize| {
            let angle = (position / channels) as f64 * (PI / channels as f64) * ((position % channels) as f64 + 0.5);
            (2.0 / channels as f64).sqrt() * libm::cos(angle)
        };
        Some(Cepstrum {
            channels,
            bins: ((1.5 + lowest / width) as usize..=last).map(place).collect(),
            cosines: (0..coefficients * channels).map(cosine).collect(),
        })
    }

    /// From squared magnitudes to coefficients.
    pub fn frame(&self, squares: &[f32], out: &mut [f32]) {
        // The first and the last stand for filters that do not exist.
        let mut sums = Reused::filled(0.0, self.channels + 2);
        for &(bin, rising, share) in &self.bins {
            let magnitude = f64::from(squares[bin]).sqrt();
            sums[rising] += magnitude * share;
            sums[rising + 1] += magnitude - magnitude * share;
        }
        let logs: Reused<f64> = sums[1..].iter().map(|&sum| libm::log(if sum < 1e-12 { 1e-12 } else { sum })).collect();
        for (out, row) in out.iter_mut().zip(self.cosines.chunks_exact(self.channels)) {
            *out = canonical_f32(row.iter().zip(&logs).fold(0.0, |sum, (cosine, log)| sum + cosine * log) as f32);
        }
    }
}

/// The orthonormal Walsh-Hadamard transform of a power of two.
pub fn hadamard(values: &mut [f32]) {
    for stage in 0..values.len().ilog2() {
        for block in values.chunks_exact_mut(2 << stage) {
            let (low, high) = block.split_at_mut(1 << stage);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    let scale = (1.0 / (values.len() as f64).sqrt()) as f32;
    for value in values {
        *value = canonical_f32(*value * scale);
    }
}
