//! Real factors as 32-bit fixed point, and the roundings of integer kernels.

/// A real factor as `mantissa · 2^(shift - 31)` (LiteRT's `internal/quantization_util.cc`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Multiplier {
    pub mantissa: i32,
    pub shift: i32,
}

impl Multiplier {
    pub fn new(real: f64) -> Multiplier {
        let (fraction, mut shift) = libm::frexp(real);
        let mut mantissa = (fraction * 2_147_483_648.0).round() as i64;
        if mantissa == 1 << 31 {
            mantissa /= 2;
            shift += 1;
        }
        if shift < -31 { Multiplier::default() } else { Multiplier { mantissa: mantissa as i32, shift } }
    }

    pub fn real(self) -> f64 {
        libm::ldexp(self.mantissa.into(), self.shift - 31)
    }

    /// The reference's scaling, which rounds twice: ties up, then ties away from zero (`internal/common.cc`).
    #[inline(always)]
    pub fn scale(self, x: i32) -> i32 {
        rounding_shift(self.high_product(x), (-self.shift).max(0) as u32)
    }

    /// The first of the two roundings. Where LiteRT's left shift would overflow, this saturates.
    #[inline(always)]
    pub fn high_product(self, x: i32) -> i32 {
        doubling_high_mul(saturate_i32(i64::from(x) << self.shift.clamp(0, 32)), self.mantissa)
    }

    /// [`Multiplier::scale`] with ties up in both steps, as ruy's kernels round.
    #[inline(always)]
    pub fn scale_ties_up(self, x: i32) -> i32 {
        let shift = (-self.shift).max(0);
        ((i64::from(self.high_product(x)) + ((1 << shift) >> 1)) >> shift) as i32
    }

    /// One rounding, ties up, as LiteRT built with `TFLITE_SINGLE_ROUNDING`.
    #[inline(always)]
    pub fn scale_once(self, x: i32) -> i32 {
        let shift = (31 - self.shift).max(0);
        saturate_i32((i64::from(x) * i64::from(self.mantissa) + ((1 << shift) >> 1)) >> shift)
    }

    /// The reference's scaling of a 64-bit sum: a 16-bit mantissa, and one rounding.
    #[inline]
    pub fn scale_wide(self, x: i64) -> i32 {
        let mantissa = ((i64::from(self.mantissa) + (1 << 15)) >> 16).min(32767);
        let product = i128::from(x) * i128::from(mantissa);
        let scaled = match 15 - self.shift {
            shift @ 1.. => (product + (1 << (shift - 1))) >> shift,
            shift => product << (-shift).min(32),
        };
        scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

#[inline(always)]
pub fn saturate_i32(x: i64) -> i32 {
    x.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// `a · b / 2^31`, ties up, saturated.
#[inline(always)]
pub fn doubling_high_mul(a: i32, b: i32) -> i32 {
    saturate_i32((i64::from(a) * i64::from(b) + (1 << 30)) >> 31)
}

/// `x / 2^shift`, ties away from zero, for `shift` up to 31.
#[inline(always)]
pub fn rounding_shift(x: i32, shift: u32) -> i32 {
    let mask = ((1u32 << shift) - 1) as i32;
    (x >> shift) + i32::from(x & mask > (mask >> 1) + i32::from(x < 0))
}

/// XNNPACK's scaling between 8-bit types: a multiplier with 8 fraction bits, and ties up (`qs8-vcvt`).
#[inline]
pub fn scale_q8(x: i32, real: f32) -> i32 {
    saturate_i32((i64::from(x) * i64::from((256.0 * real).round_ties_even() as i32) + 128) >> 8)
}

/// `log2(scale)`, if that is within 0.001 of an integer (`CheckedLog2` in `internal/quantization_util.cc`).
pub fn exact_log2(scale: f32) -> Option<i32> {
    let log = libm::log2(scale.into());
    ((log - log.round()).abs() < 1e-3).then_some(log.round() as i32)
}
