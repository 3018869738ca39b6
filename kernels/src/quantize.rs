//! Between real values and stored integers.

/// One scale and zero point, with the range that stored integers are clamped to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub scale: f32,
    pub zero_point: i64,
    pub min: i64,
    pub max: i64,
}

impl Affine {
    /// `stablehlo.uniform_quantize`: the zero point goes in before rounding, and ties go to even.
    #[inline(always)]
    pub fn quantize_even(&self, x: f32) -> i64 {
        let shifted = x / self.scale + self.zero_point as f32;
        (shifted.round_ties_even() as i64).clamp(self.min, self.max)
    }

    /// `tfl.quantize`: ties go away from zero, and the zero point goes in afterwards (`reference/quantize.h`).
    #[inline(always)]
    pub fn quantize_away(&self, x: f32) -> i64 {
        ((x / self.scale).round() as i64).saturating_add(self.zero_point).clamp(self.min, self.max)
    }

    #[inline(always)]
    pub fn dequantize(&self, stored: i64) -> f32 {
        stored.wrapping_sub(self.zero_point) as f32 * self.scale
    }
}
