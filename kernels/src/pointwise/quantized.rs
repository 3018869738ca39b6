//! LiteRT's binary ops on stored integers of 8 and 16 bits.

use bytemuck::Pod;
use num_traits::AsPrimitive;

use super::estimate::Estimate;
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

/// How the vector loops of LiteRT's optimized add scale each side (`optimized/integer_ops/add.h`).
#[derive(Clone, Copy, Debug)]
pub struct Shortcut {
    /// The right shift is taken off the left shift before the product. Otherwise it follows the product, unrounded.
    pub is_folded: bool,
    /// The elements in a turn of the loop. Those left over at the end of a row go the reference's way.
    pub block: usize,
}

impl Shortcut {
    fn apply(self, x: i32, headroom: u32, Multiplier { mantissa, shift }: Multiplier) -> i32 {
        let (x, shift) = (x << headroom, shift.unsigned_abs().min(31));
        if self.is_folded { doubling_high_mul(x >> shift, mantissa) } else { doubling_high_mul(x, mantissa) >> shift }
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
        shortcut: Option<Shortcut>,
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
    /// A product with a fixed-point reciprocal (`reference/div.h`). See `quotient` for `wraps`.
    Quotient {
        rescale: Rescale,
        wraps: bool,
    },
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
        Formula::Sum { combine, headroom, terms, total: rescale(unit / f64::from(types.result.scale)), shortcut: None }
    }

    /// Has no effect on any formula but a `Sum`.
    pub fn with_shortcut(mut self, wanted: Option<Shortcut>) -> Formula {
        if let Formula::Sum { shortcut, .. } = &mut self {
            *shortcut = wanted;
        }
        self
    }

    /// How many elements at the start of a row this formula serves. The rest take no shortcut.
    pub fn served(&self, row: usize) -> usize {
        if let Formula::Sum { shortcut: Some(Shortcut { block, .. }), .. } = self { row - row % block } else { row }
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
            Formula::Product(rescale) | Formula::Quotient { rescale, .. } => vec![("factor", rescale)],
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
            Formula::Sum { combine, headroom, terms, total, shortcut } => {
                noted("left shift", headroom as i32);
                let scale = |x: i32, term: Rescale| {
                    shortcut.map_or(term.apply(x << headroom), |shortcut| shortcut.apply(x, headroom, term.multiplier))
                };
                let a = noted("lhs shifted and rescaled", scale(a, terms[0]));
                let b = noted("rhs shifted and rescaled", scale(b, terms[1]));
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
            Formula::Quotient { rescale, wraps } => quotient(a, b, rescale, wraps),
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
        let whole = |formula: Formula| {
            formula.tuned(Isa::active(), types, kinds).unwrap_or_else(|| formula.plain(types, kinds))
        };
        let Formula::Sum { shortcut: Some(_), .. } = self else { return whole(self) };
        let (body, tail, width) = (whole(self), whole(self.with_shortcut(None)), kinds[2].width());
        Binary::new([width; 2], width, move |operands, out| {
            let (split, end) = (self.served(out.len() / width) * width, out.len());
            for (function, range) in [(&body, 0..split), (&tail, split..end)] {
                let part = operands.map(|bytes| if bytes.len() == end { &bytes[range.clone()] } else { bytes });
                function.apply(part, &mut out[range]);
            }
        })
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

    /// Loops without branches or saturation, for the factors that real models have.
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
        let is_signed = Into::<i32>::into(AsPrimitive::<T>::as_(-1)) < 0;
        let is_small = size_of::<T>() == 1 || (types.lhs.zero_point, types.rhs.zero_point) == (0, 0);
        Some(match self {
            Formula::Sum { combine, headroom, terms, total, shortcut } if combine != Combine::SquaredDifference => {
                // Each side is off by less than 1.5 units of the sum, and the first rounding of the total by less than 1.
                let estimate =
                    (size_of::<T>() == 1).then(|| Estimate::new(types, is_signed, combine.sign(), 4.0 * total.real));
                let term = |rescale| Scaler::term(rescale, headroom, shortcut);
                let (lhs, rhs, total, sign) =
                    (term(terms[0])?, term(terms[1])?, Scaler::new(total, 32)?, combine.sign());
                let exact = stored!(|a, b| total.apply(lhs.apply(a).wrapping_add(rhs.apply(b).wrapping_mul(sign))));
                match estimate.flatten() {
                    Some(estimate) => estimate.before(isa, exact),
                    None => exact,
                }
            }
            Formula::LinearSum { factors, shift } => {
                stored!(|a, b| Formula::LinearSum { factors, shift }.trace(a, b, |_, _| {}))
            }
            Formula::Product(Rescale { real, rounding: Rounding::F32, .. })
                if size_of::<T>() == 1 && real.abs() < 64.0 =>
            {
                // Adding 1.5 · 2^23 rounds to even, and leaves the integer in the low bits.
                const ROUNDER: f32 = 12_582_912.0;
                let (factor, origin) = (real as f32, ROUNDER.to_bits() as i32);
                stored!(
                    |a: i32, b| ((a.wrapping_mul(b) as f32 * factor + ROUNDER).to_bits() as i32).wrapping_sub(origin)
                )
            }
            Formula::Prelu { positive, negative } if size_of::<T>() == 1 => {
                let (positive, negative) = (Scaler::new(positive, 9)?, Scaler::new(negative, 17)?);
                stored!(|a: i32, b| if a >= 0 { positive.apply(a) } else { negative.apply(a.wrapping_mul(b)) })
            }
            Formula::Product(rescale) if is_small => {
                let scaler = Scaler::new(rescale, 16 * size_of::<T>() as u32 + 1)?;
                stored!(|a: i32, b| scaler.apply(a.wrapping_mul(b)))
            }
            _ => return None,
        })
    }
}

/// [`Multiplier::scale`] without saturation.
#[derive(Clone, Copy)]
struct Scaler {
    left: u32,
    mantissa: i32,
    right: u32,
    /// The bits that `right` drops; none if it does not round.
    mask: i32,
}

impl Scaler {
    /// Applies if no operand of `bits` bits overflows in the left shift.
    fn new(rescale: Rescale, bits: u32) -> Option<Scaler> {
        let Multiplier { mantissa, shift } = rescale.multiplier;
        let (left, right) = (shift.max(0) as u32, shift.min(0).unsigned_abs());
        let fits = rescale.rounding == Rounding::Double && mantissa >= 0 && left <= 32u32.saturating_sub(bits);
        fits.then(|| Scaler { left, mantissa, right, mask: ((1u32 << right) - 1) as i32 })
    }

    /// One side of a sum.
    fn term(rescale: Rescale, headroom: u32, shortcut: Option<Shortcut>) -> Option<Scaler> {
        let scaler = Scaler { left: headroom, ..Scaler::new(rescale, 32)? };
        Some(match shortcut {
            None => scaler,
            Some(Shortcut { is_folded: false, .. }) => Scaler { mask: 0, ..scaler },
            Some(_) => Scaler { left: headroom.checked_sub(scaler.right)?, right: 0, mask: 0, ..scaler },
        })
    }

    #[inline(always)]
    fn apply(self, x: i32) -> i32 {
        let high = (i64::from(x.wrapping_shl(self.left)).wrapping_mul(self.mantissa.into()).wrapping_add(1 << 30) >> 31)
            as i32;
        high.wrapping_shr(self.right)
            .wrapping_add(i32::from(high & self.mask > (self.mask >> 1).wrapping_sub(high >> 31)))
    }
}

/// `log2(scale)`, if that is within 0.001 of an integer (`CheckedLog2` in `internal/quantization_util.cc`).
pub fn exact_log2(scale: f32) -> Option<i32> {
    let log = libm::log2(scale.into());
    ((log - log.round()).abs() < 1e-3).then_some(log.round() as i32)
}

/// A zero divisor, which LiteRT leaves undefined, saturates as an infinity would.
///
/// For a small quotient LiteRT's last shift is by 32 or more, and for a huge one it is negative. With `wraps`, the
/// result is what x86-64 makes of that.
fn quotient(a: i32, b: i32, rescale: Rescale, wraps: bool) -> i32 {
    if b == 0 {
        return a.signum() * i32::MAX;
    }
    let (a, (inverse, inverse_shift)) = (a * b.signum(), reciprocal(b.abs(), 31));
    let headroom = (a ^ (a >> 31)).leading_zeros() as i32 - 1;
    let unscaled = doubling_high_mul(a << headroom, inverse);
    let shift = inverse_shift + headroom - rescale.multiplier.shift;
    if !wraps || (0..32).contains(&shift) {
        return rescale.times_power_of_two(-inverse_shift - headroom).apply(unscaled);
    }
    let high = doubling_high_mul(unscaled, rescale.multiplier.mantissa);
    // The shift takes its amount modulo 32, and the 64-bit mask of the rounding modulo 64.
    if shift & 32 == 0 {
        rounding_shift(high, shift as u32 & 31)
    } else {
        (high >> (shift & 31)).wrapping_add((high >= 0).into())
    }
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

    #[test]
    fn estimated_sums_are_right_on_every_pair() {
        let (a, b): (Vec<u8>, Vec<u8>) = (0..=u16::MAX).map(|pair| (pair as u8, (pair >> 8) as u8)).unzip();
        for case in 1..48 {
            let (kind, min) = [(Kind::Signed(8), -128), (Kind::Unsigned(8), 0)][case as usize % 2];
            let side = |scale, turn: i64| Affine { scale, zero_point: min + case * turn % 256, min, max: min + 255 };
            let types = Types {
                lhs: side(0.05, 37),
                rhs: side(0.003 * case as f32, 101),
                result: side(0.01 * (1 + case % 19) as f32, 59),
            };
            let combine = if case % 3 == 0 { Combine::Sub } else { Combine::Add };
            let shortcut = (case % 5 < 2).then_some(Shortcut { is_folded: case % 5 == 0, block: 8 });
            let formula = Formula::sum(&types, combine, 20, Rounding::Double, false).with_shortcut(shortcut);
            let (mut tuned, mut plain) = (vec![0; a.len()], vec![0; a.len()]);
            formula.on(types, [kind; 3]).apply([&a, &b], &mut tuned);
            formula.plain(types, [kind; 3]).apply([&a, &b], &mut plain);
            assert!(tuned == plain, "{types:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::pointwise::seeded())]

        #[test]
        fn tuned_loops_agree_with_the_formulas(
            (kind, min, max, headroom) in select(vec![
                (Kind::Signed(8), -128, 127, 20), (Kind::Unsigned(8), 3, 200, 20), (Kind::Signed(16), -32768, 32767, 15),
            ]),
            scales in [0.001f32..0.5, 0.001f32..0.5, 0.01f32..1.0],
            zero_points in [0i64..3, 0i64..3, 0i64..100],
            [a, b] in [vec(num::u8::ANY, 134), vec(num::u8::ANY, 134)],
        ) {
            let [lhs, rhs, result] = [0, 1, 2].map(|i| Affine { scale: scales[i], zero_point: zero_points[i], min, max });
            let types = Types { lhs, rhs, result };
            let sums = [Combine::Add, Combine::Sub].map(|combine| Formula::sum(&types, combine, headroom, Rounding::Double, false));
            let factor = f64::from(lhs.scale * rhs.scale / result.scale);
            let products = [Rounding::Double, Rounding::F32].map(|rounding| Formula::Product(Rescale::new(factor, rounding)));
            let [positive, negative] = [lhs.scale / result.scale, factor as f32].map(|real| Rescale::new(real.into(), Rounding::Double));
            let shortcuts = [false, true].map(|is_folded| sums[0].with_shortcut(Some(Shortcut { is_folded, block: 8 })));
            let others = [Formula::linear_sum(&types, Combine::Sub), Some(Formula::Prelu { positive, negative })];
            let run = |function: Binary| {
                let mut out = [0; 134];
                function.apply([&a, &b], &mut out);
                out
            };
            for formula in sums.into_iter().chain(shortcuts).chain(products).chain(others.into_iter().flatten()) {
                for tuned in Isa::available().into_iter().filter_map(|isa| formula.tuned(isa, types, [kind; 3])) {
                    prop_assert_eq!(run(tuned), run(formula.plain(types, [kind; 3])));
                }
            }
        }
    }
}
