//! LiteRT's binary ops on stored integers of 8 and 16 bits.

use bytemuck::Pod;
use num_traits::AsPrimitive;

use super::gemmlowp::reciprocal;
use crate::elementwise::tuned::zip;
use crate::elementwise::{Binary, Direction, Kind};
use crate::fixed_point::{Multiplier, doubling_high_mul, rounding_shift};
use crate::quantize::Affine;
use crate::requantize::{Rescale, Rounding};
use crate::simd::Isa;

/// The types of a binary op. The bounds of `result` are those of the fused activation.
#[derive(Clone, Copy, Debug)]
pub struct Types {
    pub lhs: Affine,
    pub rhs: Affine,
    pub result: Affine,
}

/// What becomes of two operands once they have one scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add,
    Sub,
    SquaredDifference,
}

impl Combine {
    #[inline(always)]
    fn sign(self) -> i32 {
        if self == Combine::Add { 1 } else { -1 }
    }
}

/// One op's way from two operands, less their zero points, to a result that lacks its own.
#[derive(Clone, Copy, Debug)]
pub enum Formula {
    /// Each side is shifted left by `headroom` and scaled by its `terms`; `total` scales their combination (`add.cc`).
    Sum {
        combine: Combine,
        headroom: u32,
        terms: [Rescale; 2],
        total: Rescale,
    },
    /// Each side is shifted right, for 16-bit scales that are powers of two.
    ShiftedSum {
        combine: Combine,
        shifts: [u32; 2],
    },
    /// XNNPACK's sum, with one rounding (`qs8-vadd`).
    LinearSum {
        factors: [i32; 2],
        shift: u32,
    },
    Product(Rescale),
    /// 16 bits by 16 to 8, as fractions, whatever the scales say (`reference/integer_ops/mul.h`).
    NarrowingProduct,
    /// A product with a fixed-point reciprocal (`reference/div.h`).
    Quotient(Rescale),
    Prelu {
        positive: Rescale,
        negative: Rescale,
    },
}

impl Formula {
    /// `single_precision` divides the scales in f32.
    pub fn sum(types: &Types, combine: Combine, headroom: u32, rounding: Rounding, single_precision: bool) -> Formula {
        let rescale = |real: f64| Rescale::new(if single_precision { f64::from(real as f32) } else { real }, rounding);
        let common = 2.0 * f64::from(types.lhs.scale.max(types.rhs.scale));
        let terms = [types.lhs, types.rhs].map(|side| rescale(f64::from(side.scale) / common));
        let unit = common / f64::from(1 << headroom);
        let unit = if combine == Combine::SquaredDifference { unit * unit } else { unit };
        Formula::Sum { combine, headroom, terms, total: rescale(unit / f64::from(types.result.scale)) }
    }

    /// Applies if one side has the result's scale, and the other's is smaller by a power of two.
    pub fn shifted_sum(types: &Types, combine: Combine) -> Option<Formula> {
        let [lhs, rhs, result] = [types.lhs, types.rhs, types.result].map(|side| exact_log2(side.scale));
        let shifts = [u32::try_from(result? - lhs?).ok()?, u32::try_from(result? - rhs?).ok()?];
        (shifts.contains(&0) && shifts[0] + shifts[1] < 32).then_some(Formula::ShiftedSum { combine, shifts })
    }

    /// Applies to the ratios of scales that XNNPACK takes.
    pub fn linear_sum(types: &Types, combine: Combine) -> Option<Formula> {
        let ratios = [types.lhs, types.rhs].map(|side| side.scale / types.result.scale);
        ratios.iter().all(|ratio| (1.0 / 1024.0..256.0).contains(ratio)).then(|| {
            let shift = 20 - libm::ilogbf(ratios[0].max(ratios[1]));
            let [lhs, rhs] = ratios.map(|ratio| libm::ldexpf(ratio, shift).round_ties_even() as i32);
            Formula::LinearSum { factors: [lhs, combine.sign() * rhs], shift: shift as u32 }
        })
    }

    /// The factors of the formula, with what an explanation calls them.
    pub fn rescales(&self) -> Vec<(&'static str, Rescale)> {
        match *self {
            Formula::Sum { terms, total, .. } => {
                vec![("lhs factor", terms[0]), ("rhs factor", terms[1]), ("factor", total)]
            }
            Formula::Product(rescale) | Formula::Quotient(rescale) => vec![("factor", rescale)],
            Formula::Prelu { positive, negative } => {
                vec![("factor from zero up", positive), ("factor below zero", negative)]
            }
            Formula::ShiftedSum { .. } | Formula::LinearSum { .. } | Formula::NarrowingProduct => Vec::new(),
        }
    }

    /// The result, with `note` called on each value on the way.
    #[inline(always)]
    pub fn trace(&self, a: i32, b: i32, mut note: impl FnMut(&'static str, i64)) -> i32 {
        let mut noted = |label, value: i32| {
            note(label, value.into());
            value
        };
        match *self {
            Formula::Sum { combine, headroom, terms, total } => {
                noted("left shift", headroom as i32);
                let a = noted("lhs shifted and rescaled", terms[0].apply(a << headroom));
                let b = noted("rhs shifted and rescaled", terms[1].apply(b << headroom));
                let sum = noted("combined", a.wrapping_add(combine.sign() * b));
                total.apply(if combine == Combine::SquaredDifference { sum.wrapping_mul(sum) } else { sum })
            }
            Formula::ShiftedSum { combine, shifts } => {
                let a = noted("lhs shifted right", rounding_shift(a, shifts[0]));
                a + combine.sign() * noted("rhs shifted right", rounding_shift(b, shifts[1]))
            }
            Formula::LinearSum { factors, shift } => {
                let a = a.wrapping_mul(noted("lhs multiplier", factors[0]));
                let sum = a.wrapping_add(b.wrapping_mul(noted("rhs multiplier", factors[1])));
                noted("sum of the products", sum).wrapping_add(1 << (shift - 1)) >> noted("right shift", shift as i32)
            }
            Formula::Product(rescale) => rescale.apply(noted("product", a.saturating_mul(b))),
            Formula::NarrowingProduct => {
                rounding_shift(noted("high half of the product", doubling_high_mul(a << 16, b).min(32767)), 8)
            }
            Formula::Quotient(rescale) => quotient(a, b, rescale),
            Formula::Prelu { positive, .. } if a >= 0 => positive.apply(a),
            Formula::Prelu { negative, .. } => negative.apply(a.saturating_mul(b)),
        }
    }

    /// The stored result of two stored operands.
    #[inline(always)]
    pub fn at(&self, types: &Types, lhs: i32, rhs: i32) -> i32 {
        types.result.offset(self.trace(types.lhs.centre(lhs), types.rhs.centre(rhs), |_, _| {}))
    }

    /// The op on elements of these kinds: the left side, the right side and the result.
    pub fn on(self, types: Types, kinds: [Kind; 3]) -> Binary {
        self.tuned(Isa::active(), types, kinds).unwrap_or_else(|| self.plain(types, kinds))
    }

    fn plain(self, types: Types, [lhs, rhs, result]: [Kind; 3]) -> Binary {
        if lhs != rhs {
            // Only `prelu` mixes types: 16-bit values with 8-bit slopes.
            return Binary::new([2, 1], 2, move |[values, slopes], out| {
                let (values, slopes) = (values.as_chunks().0.iter().cycle(), slopes.iter().cycle());
                for ((out, &x), &alpha) in out.as_chunks_mut().0.iter_mut().zip(values).zip(slopes) {
                    *out = (self.at(&types, i16::from_le_bytes(x).into(), (alpha as i8).into()) as i16).to_le_bytes();
                }
            });
        }
        Binary::integer(lhs, result, move |[a, b]| self.at(&types, a as i32, b as i32).into())
    }

    fn tuned(self, isa: Isa, types: Types, kinds: [Kind; 3]) -> Option<Binary> {
        match kinds {
            [Kind::Signed(8), Kind::Signed(8), Kind::Signed(8)] => self.tuned_as::<i8>(isa, types),
            [Kind::Unsigned(8), Kind::Unsigned(8), Kind::Unsigned(8)] => self.tuned_as::<u8>(isa, types),
            [Kind::Signed(16), Kind::Signed(16), Kind::Signed(16)] => self.tuned_as::<i16>(isa, types),
            _ => None,
        }
    }

    /// Loops without branches or saturation, for the factors below 1 that real models have.
    fn tuned_as<T: Pod + Into<i32>>(self, isa: Isa, types: Types) -> Option<Binary>
    where
        i32: AsPrimitive<T>,
    {
        macro_rules! stored {
            ($formula:expr) => {
                zip(
                    isa,
                    #[inline(always)]
                    move |a: T, b: T| -> T {
                        types.result.offset($formula(types.lhs.centre(a.into()), types.rhs.centre(b.into()))).as_()
                    },
                )
            };
        }
        let is_small = size_of::<T>() == 1 || (types.lhs.zero_point, types.rhs.zero_point) == (0, 0);
        Some(match self {
            Formula::Sum { combine, headroom, terms, total } if combine != Combine::SquaredDifference => {
                let (lhs, rhs, total) = (Shrink::new(terms[0])?, Shrink::new(terms[1])?, Shrink::new(total)?);
                let sign = combine.sign();
                stored!(|a: i32, b: i32| {
                    total.apply(lhs.apply(a << headroom).wrapping_add(rhs.apply(b << headroom).wrapping_mul(sign)))
                })
            }
            Formula::LinearSum { factors, shift } => {
                stored!(|a, b| Formula::LinearSum { factors, shift }.trace(a, b, |_, _| {}))
            }
            Formula::Product(rescale) if is_small => {
                let shrink = Shrink::new(rescale)?;
                stored!(|a: i32, b| shrink.apply(a.wrapping_mul(b)))
            }
            _ => return None,
        })
    }
}

/// [`Multiplier::scale`] for a factor between 0 and 1.
#[derive(Clone, Copy)]
struct Shrink {
    mantissa: i32,
    shift: u32,
}

impl Shrink {
    fn new(rescale: Rescale) -> Option<Shrink> {
        let Multiplier { mantissa, shift } = rescale.multiplier;
        let fits = rescale.rounding == Rounding::Double && mantissa >= 0 && shift <= 0;
        fits.then_some(Shrink { mantissa, shift: shift.unsigned_abs() })
    }

    #[inline(always)]
    fn apply(self, x: i32) -> i32 {
        let high = (i64::from(x).wrapping_mul(self.mantissa.into()).wrapping_add(1 << 30) >> 31) as i32;
        let mask = (1i32 << (self.shift & 31)).wrapping_sub(1);
        (high >> (self.shift & 31)).wrapping_add(i32::from(high & mask > (mask >> 1).wrapping_sub(high >> 31)))
    }
}

/// `log2(scale)`, if that is within 0.001 of an integer (`CheckedLog2` in `internal/quantization_util.cc`).
pub fn exact_log2(scale: f32) -> Option<i32> {
    let log = libm::log2(scale.into());
    ((log - log.round()).abs() < 1e-3).then_some(log.round() as i32)
}

/// A zero divisor, which LiteRT leaves undefined, saturates as an infinity would.
fn quotient(a: i32, b: i32, rescale: Rescale) -> i32 {
    if b == 0 {
        return a.signum() * i32::MAX;
    }
    let (a, (inverse, inverse_shift)) = (a * b.signum(), reciprocal(b.abs(), 31));
    let headroom = (a ^ (a >> 31)).leading_zeros() as i32 - 1;
    let unscaled = doubling_high_mul(a << headroom, inverse);
    rescale.times_power_of_two(-inverse_shift - headroom).apply(unscaled)
}

/// A comparison of stored integers, each scaled to 8 fraction bits (`comparisons.cc`).
pub fn comparison(kind: Kind, direction: Direction, sides: [Affine; 2], rounding: Rounding) -> Binary {
    let scales = sides.map(|side| Rescale::new(side.scale.into(), rounding));
    Binary::integer(kind, Kind::Bool, move |stored| {
        let [a, b] = [0, 1].map(|side| scales[side].apply(sides[side].centre(stored[side] as i32) << 8));
        direction.holds(a.partial_cmp(&b)).into()
    })
}

impl Rescale {
    /// The same mantissa with another shift.
    pub(super) fn times_power_of_two(self, exponent: i32) -> Rescale {
        let shift = self.multiplier.shift + exponent;
        let multiplier = if shift < -31 { Multiplier::default() } else { Multiplier { shift, ..self.multiplier } };
        Rescale { real: libm::ldexp(self.real, exponent), multiplier, ..self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::{num, prop_assert_eq, proptest, sample::select};

    use super::*;

    proptest! {
        #![proptest_config(crate::pointwise::seeded())]

        #[test]
        fn tuned_loops_agree_with_the_formulas(
            (kind, min, max, headroom) in select(vec![
                (Kind::Signed(8), -128, 127, 20), (Kind::Unsigned(8), 3, 200, 20), (Kind::Signed(16), -32768, 32767, 15),
            ]),
            scales in [select(vec![0.5f32, 0.25, 0.037, 0.0041]), 0.001f32..0.5, 0.01f32..1.0],
            zero_points in [0i64..3, 0i64..3, 0i64..100],
            [a, b] in [vec(num::u8::ANY, 134), vec(num::u8::ANY, 134)],
        ) {
            let [lhs, rhs, result] = [0, 1, 2].map(|i| Affine { scale: scales[i], zero_point: zero_points[i], min, max });
            let types = Types { lhs, rhs, result };
            let sums = [Combine::Add, Combine::Sub].map(|combine| Formula::sum(&types, combine, headroom, Rounding::Double, false));
            let product = Formula::Product(Rescale::new((lhs.scale * rhs.scale / result.scale).into(), Rounding::Double));
            let run = |function: Binary| {
                let mut out = [0; 134];
                function.apply([&a, &b], &mut out);
                out
            };
            for formula in sums.into_iter().chain([product]).chain(Formula::linear_sum(&types, Combine::Sub)) {
                for tuned in Isa::available().into_iter().filter_map(|isa| formula.tuned(isa, types, [kind; 3])) {
                    prop_assert_eq!(run(tuned), run(formula.plain(types, [kind; 3])));
                }
            }
        }
    }
}
