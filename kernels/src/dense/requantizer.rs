//! From the sums of a layer to its stored integers.

use crate::requantize::Rescale;
use crate::simd::Isa;
use crate::simd::rescale::Tables;

/// The stored integers of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The bytes of each: 1 or 2.
    pub width: usize,
    pub zero_point: i32,
    pub min: i32,
    pub max: i32,
}

impl Target {
    /// Adds the zero point to a rescaled sum, and clamps.
    #[inline(always)]
    pub fn place(&self, rescaled: i32) -> i32 {
        rescaled.saturating_add(self.zero_point).max(self.min).min(self.max)
    }

    /// Writes [`Target::place`] of each value.
    #[inline(always)]
    pub fn store(&self, rescaled: impl Iterator<Item = i32>, out: &mut [u8]) {
        let values = rescaled.map(|value| self.place(value));
        match self.width {
            1 => out.iter_mut().zip(values).for_each(|(out, value)| *out = value as u8),
            _ => out
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(values)
                .for_each(|(out, value)| *out = (value as i16).to_le_bytes()),
        }
    }
}

/// Adds each channel's bias to 32-bit sums, rescales them and stores them.
#[derive(Clone, Debug)]
pub struct Requantizer {
    channels: Vec<(i32, Rescale)>,
    target: Target,
    tables: Option<Tables>,
}

impl Requantizer {
    /// `channels` has a bias and a factor for each. No call will have more than `pixels` pixels.
    pub fn new(channels: Vec<(i32, Rescale)>, target: Target, pixels: usize) -> Requantizer {
        Requantizer::on(Isa::active(), channels, target, pixels)
    }

    pub(super) fn on(isa: Isa, channels: Vec<(i32, Rescale)>, target: Target, pixels: usize) -> Requantizer {
        Requantizer { tables: Tables::new(isa, &channels, target, pixels), channels, target }
    }

    /// Converts the sums of whole pixels.
    pub fn run(&self, sums: &[i32], out: &mut [u8]) {
        if let Some(tables) = &self.tables {
            return tables.run(sums, out);
        }
        let count = self.channels.len().max(1);
        for (sums, out) in sums.chunks_exact(count).zip(out.chunks_exact_mut(count * self.target.width)) {
            let rescaled =
                sums.iter().zip(&self.channels).map(|(sum, (bias, rescale))| rescale.apply(sum.wrapping_add(*bias)));
            self.target.store(rescaled, out);
        }
    }
}
