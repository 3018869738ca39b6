//! Transcendental functions in fixed point, with the roundings of google/gemmlowp's `fixedpoint/fixedpoint.h`.
//!
//! `Qn` is a word with `n` integer bits, a sign, and the rest as fraction. The product of a `Qa` and a `Qb` is a `Q(a+b)`.

use crate::fixed_point::{Multiplier, doubling_high_mul, rounding_shift};

/// Arithmetic on words of 16 or 32 bits, each held in an `i32`. It has no branches on data, so that it vectorizes.
pub struct Word<const BITS: u32>;

pub type Word16 = Word<16>;
pub type Word32 = Word<32>;

/// `exp(-2^k)` in Q0, for `k` from -2 to 4.
const EXP_OF_POWERS: [i32; 7] = [1_672_461_947, 1_302_514_674, 790_015_084, 290_630_308, 39_332_535, 720_401, 242];
/// `√½` in Q0.
const SQRT_HALF: i32 = 1_518_500_250;

impl<const BITS: u32> Word<BITS> {
    /// Also stands for 1 in Q0.
    const MAX: i32 = i32::MAX >> (32 - BITS);

    /// A constant that is given with 32 bits.
    #[inline(always)]
    fn constant(wide: i32) -> i32 {
        rounding_shift(wide, 32 - BITS)
    }

    #[inline(always)]
    fn wrap(x: i32) -> i32 {
        x << (32 - BITS) >> (32 - BITS)
    }

    #[inline(always)]
    fn add(a: i32, b: i32) -> i32 {
        Self::wrap(a.wrapping_add(b))
    }

    #[inline(always)]
    fn sub(a: i32, b: i32) -> i32 {
        Self::wrap(a.wrapping_sub(b))
    }

    #[inline(always)]
    fn mul(a: i32, b: i32) -> i32 {
        if BITS == 16 {
            (a.wrapping_mul(b).wrapping_add(1 << 14) >> 15).min(Self::MAX)
        } else {
            doubling_high_mul(a, b)
        }
    }

    /// `x · 2^shift`, saturated.
    #[inline(always)]
    pub fn shift_left(x: i32, shift: u32) -> i32 {
        let limit = Self::MAX >> shift;
        if x > limit { Self::MAX } else { x.max(!limit) << shift }
    }

    /// `exp(x)` for a Q0 in `[-¼, 0)`: a Taylor series about -⅛.
    #[inline(always)]
    fn exp_near_zero(x: i32) -> i32 {
        let centre = Self::constant(1_895_147_668);
        let third = Self::constant(715_827_883);
        let x = Self::add(x, 1 << (BITS - 4));
        let square = Self::mul(x, x);
        let cube = Self::mul(square, x);
        let fourth = Self::mul(square, square);
        let higher = Self::add(Self::mul(Self::add(rounding_shift(fourth, 2), cube), third), square);
        let sum = centre.wrapping_add(Self::mul(centre, Self::add(x, rounding_shift(higher, 1))));
        sum.min(Self::MAX)
    }

    /// `exp(x)` in Q0, for an `x` of at most 0 that has `integer_bits`.
    #[inline(always)]
    pub fn exp(x: i32, integer_bits: u32) -> i32 {
        let quarter = 1 << (BITS - 3 - integer_bits);
        let fraction = (x & (quarter - 1)) - quarter;
        let quarters = Self::sub(fraction, x) >> (BITS - 3 - integer_bits) & ((4 << integer_bits) - 1);
        let mut result = Self::exp_near_zero(Self::shift_left(fraction, integer_bits));
        for (bit, factor) in EXP_OF_POWERS.into_iter().enumerate() {
            let product = Self::mul(result, Self::constant(factor));
            result = if quarters >> bit & 1 == 1 { product } else { result };
        }
        let lowest = if integer_bits > 5 { -128 * quarter } else { i32::MIN };
        let result = if x < lowest { 0 } else { result };
        if x == 0 { Self::MAX } else { result }
    }

    /// `2 / (1 + x)` in Q2, for a Q0 in `[0, 1]`: three steps of Newton's method from `48/17 - 32/17 · d`.
    #[inline(always)]
    fn twice_reciprocal(x: i32) -> i32 {
        let denominator = (x >> 1) + (1 << (BITS - 2));
        let mut y = Self::add(Self::constant(1_515_870_810), Self::mul(denominator, Self::constant(-1_010_580_540)));
        for _ in 0..3 {
            let error = Self::sub(1 << (BITS - 3), Self::mul(denominator, y));
            y = Self::add(y, Self::shift_left(Self::mul(y, error), 2));
        }
        y
    }

    /// `1 / (1 + x)`, from and to Q0.
    #[inline(always)]
    fn one_over_one_plus(x: i32) -> i32 {
        Self::shift_left(Self::twice_reciprocal(x), 1)
    }

    #[inline(always)]
    fn negative_magnitude(x: i32) -> i32 {
        x.min(x.wrapping_neg())
    }

    /// The result is a Q0.
    #[inline(always)]
    pub fn logistic(x: i32, integer_bits: u32) -> i32 {
        let positive = Self::one_over_one_plus(Self::exp(Self::negative_magnitude(x), integer_bits));
        let result = if x > 0 { positive } else { Self::sub(Self::MAX, positive) };
        if x == 0 { 1 << (BITS - 2) } else { result }
    }

    /// The result is a Q0.
    #[inline(always)]
    pub fn tanh(x: i32, integer_bits: u32) -> i32 {
        let exp = Self::exp(Self::negative_magnitude(x), integer_bits + 1);
        Self::shift_left(Self::sub(Self::twice_reciprocal(exp), 1 << (BITS - 3)), 2).wrapping_mul(x.signum())
    }
}

/// `1 / x` for a positive `x` that has `integer_bits`: a Q0, and the bits by which to shift it right
/// (`GetReciprocal` in LiteRT's `internal/common.h`).
#[inline]
pub fn reciprocal(x: i32, integer_bits: u32) -> (i32, i32) {
    let zeros = x.leading_zeros();
    (Word32::one_over_one_plus(x.wrapping_shl(zeros) & i32::MAX), integer_bits as i32 - zeros as i32)
}

/// `1 / √x` (`GetInvSqrtQuantizedMultiplierExp` in LiteRT's `internal/common.h`). Anything below 2 gives almost 1.
pub fn inverse_sqrt(x: i32) -> Multiplier {
    if x <= 1 {
        return Multiplier { mantissa: i32::MAX, shift: 0 };
    }
    // An even shift brings `x` into [2^27, 2^29).
    let pairs = (x.leading_zeros() as i32 - 3).div_euclid(2);
    let normalized = if pairs < 0 { x >> 2 } else { x << (2 * pairs) };
    let half = rounding_shift(normalized >> 1, 1);
    let mul = doubling_high_mul;
    let mut y = 1 << 28;
    for _ in 0..5 {
        let cube = Word32::shift_left(mul(mul(y, y), y), 6);
        y = Word32::shift_left(mul(3 << 27, y).wrapping_sub(mul(half, cube)), 3);
    }
    let shift = pairs - 11;
    Multiplier { mantissa: mul(y, SQRT_HALF) << shift.max(0), shift: shift.min(0) }
}

/// The natural logarithm, in Q5, of a Q12 that is at least 1 (LiteRT's `internal/common.h`).
pub fn log(x: i32) -> i32 {
    const LOG_2: i32 = 1_488_522_236;
    const FOURTH_ROOT_OF_HALF: i32 = 1_805_811_301;
    let mul = doubling_high_mul;
    let add = i32::wrapping_add;
    let shift_left = Word32::shift_left;
    let headroom = |x: i32| x.leading_zeros().clamp(1, 31) - 1;
    // Of two ways to write `x` as `r · 2^power`, the one whose `r` is nearest to the fourth root of ½. Powers are Q6.
    let own = headroom(x);
    let scaled = headroom(mul(x, SQRT_HALF));
    let r = shift_left(mul(shift_left(x, own), SQRT_HALF), 1).min(shift_left(x, scaled));
    let power = (((11 - own as i32) << 25) + (1 << 23)).max(((12 - scaled as i32) << 25) - (1 << 23));

    let mean = ((i64::from(r) + i64::from(FOURTH_ROOT_OF_HALF) + 1) / 2) as i32;
    let q = r.wrapping_sub(FOURTH_ROOT_OF_HALF).wrapping_mul(2);
    let square = mul(q, q);
    let numerator = add(mul(q, r), mul(mul(q, square), 117_049_297));
    let denominator = add(mul(mean, add(add(1_057_819_769, q), mul(127_690_142, square))), mul(638_450_708, q));
    shift_left(add(mul(power, LOG_2), mul(rounding_shift(numerator, 6), Word32::one_over_one_plus(denominator))), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverse_sqrt_and_log_are_close() {
        for x in (1..31).flat_map(|bit| [1 << bit, (1 << bit) + 1, 3 << (bit - 1)]) {
            let Multiplier { mantissa, shift } = inverse_sqrt(x);
            assert!((libm::ldexp(mantissa.into(), shift - 31) * f64::from(x).sqrt() - 1.0).abs() < 1e-4, "{x}");
            let real = f64::from(x) / f64::from(1 << 19);
            assert!(real < 1.0 || (f64::from(log(x)) / f64::from(1 << 26) - libm::log(real)).abs() < 1e-6, "{x}");
        }
    }
}
