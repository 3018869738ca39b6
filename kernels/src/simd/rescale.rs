//! Vector forms of the roundings that turn a layer's sums into bytes, from tables of each lane's parameters.

use std::array::from_fn;
use std::fmt::{self, Debug};
use std::hint::black_box;
use std::sync::Arc;

use super::isa::{Isa, Level};
use super::vector::Vector;
use crate::dense::Target;
use crate::requantize::{Rescale, Rounding};

/// The arithmetic of requantization. A pair of vectors holds 64-bit numbers: for integers, those of the even lanes and
/// then of the odd ones; for floats, those of the lower half and then of the upper.
pub(super) trait Rescaling: Vector {
    /// The wrapping sum of integers.
    unsafe fn add(self, other: Self) -> Self;

    /// `self << counts`, after clamping to `!limits..=limits`.
    unsafe fn shift_left(self, counts: Self, limits: Self) -> Self;

    unsafe fn shift_right(self, counts: Self) -> Self;

    /// `(self · mantissa + nudge - away) >> 32`, where `away` is 0 or 2^31, and counts for negative lanes only.
    unsafe fn high_products(self, mantissa: [Self; 2], nudge: [Self; 2], away: Option<[Self; 2]>) -> Self;

    /// [`Rounding::F32`], for which results beyond 16 bits need only stay beyond them.
    unsafe fn scale_f32(self, factor: Self) -> Self;

    /// [`Rounding::F64`], likewise.
    unsafe fn scale_f64(self, factor: [Self; 2]) -> Self;

    /// [`Target::place`] of four vectors, as bytes.
    unsafe fn narrow(values: [Self; 4], target: Unsigned) -> Self;
}

/// Keeps a float product within what converts to an integer. Too small a one converts to the least, as it should.
#[cfg(target_arch = "x86_64")]
pub(super) const LARGEST: f32 = 1e9;

/// A [`Target`] in the range of unsigned bytes. Signed results are moved there for narrowing, and `flip` moves them back.
#[derive(Clone, Copy)]
pub(super) struct Unsigned {
    pub zero_point: i16,
    pub min: u8,
    pub max: u8,
    pub flip: u8,
}

impl Unsigned {
    fn new(Target { zero_point, min, max, .. }: Target) -> Unsigned {
        let shift = if min < 0 { 128 } else { 0 };
        let [min, max, flip] = [min + shift, max + shift, shift].map(|byte| byte as u8);
        Unsigned { zero_point: (zero_point + shift) as i16, min, max, flip }
    }
}

/// The sums that the widest registers narrow at a time.
const LARGEST_BLOCK: usize = 64;

type Channel = (i32, Rescale);

type Run = dyn Fn(&[i32], &mut [u8]) + Send + Sync;

/// The parameters of consecutive sums, until they repeat at the start of a block of four vectors.
#[derive(Clone)]
pub struct Tables(Arc<Run>);

impl Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Tables")
    }
}

impl Tables {
    /// Fails for what is left to scalar code: 16-bit results, extreme factors, and mixed kinds of rounding.
    pub fn new(isa: Isa, channels: &[Channel], target: Target, pixels: usize) -> Option<Tables> {
        let usual = channels.iter().all(|(_, rescale)| (0.0..1e6).contains(&rescale.real));
        let bytes = target.width == 1 && target.min <= target.max && target.zero_point.abs() < 256;
        if channels.is_empty() || !usual || !bytes {
            return None;
        }
        // SAFETY: the value of `isa` proves the CPU's features.
        unsafe {
            match isa.0 {
                Level::Scalar => None,
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => choose::<super::avx2::Register>(channels, target, pixels),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => choose::<super::avx512::Register>(channels, target, pixels),
                #[cfg(target_arch = "aarch64")]
                Level::Neon => choose::<super::neon::Register>(channels, target, pixels),
            }
        }
    }

    pub fn run(&self, sums: &[i32], out: &mut [u8]) {
        self.0(sums, out);
    }
}

/// # Safety
/// The CPU has the features of `V`.
unsafe fn choose<V: Rescaling>(channels: &[Channel], target: Target, pixels: usize) -> Option<Tables> {
    let all = |roundings: &[Rounding]| channels.iter().all(|(_, rescale)| roundings.contains(&rescale.rounding));
    // Where negative sums are clamped away, it does not matter how their ties fall.
    let ties_up = || target.min >= target.zero_point || all(&[Rounding::DoubleUp, Rounding::Single]);
    let tabulate = if all(&[Rounding::F32]) {
        tabulate::<V, F32<V>>
    } else if all(&[Rounding::F64]) {
        tabulate::<V, F64<V>>
    } else if !all(&[Rounding::Double, Rounding::DoubleUp, Rounding::Single]) {
        return None;
    } else if channels.iter().any(|(_, rescale)| Lane::new(rescale).left > 0) {
        tabulate::<V, Enlarging<V>>
    } else if ties_up() {
        tabulate::<V, TiesUp<V>>
    } else {
        tabulate::<V, TiesAway<V>>
    };
    // SAFETY: the caller's promise.
    Some(unsafe { tabulate(channels, Unsigned::new(target), pixels) })
}

/// # Safety
/// The CPU has the features of `V`.
unsafe fn tabulate<V: Rescaling, P: Parameters<V>>(channels: &[Channel], target: Unsigned, pixels: usize) -> Tables {
    let block = 4 * V::LANES;
    let period = block >> channels.len().trailing_zeros().min(block.ilog2());
    let count = (channels.len() * period.min(pixels.max(1))).div_ceil(block);
    let lanes: Vec<Channel> = channels.iter().copied().cycle().take(count * block).collect();
    let parameters = |lanes: &[Channel]| from_fn(|vector| P::new(&lanes[vector * V::LANES..][..V::LANES]));
    let blocks: Vec<[P; 4]> = lanes.chunks_exact(block).map(parameters).collect();
    // SAFETY: the caller's promise.
    Tables(Arc::new(move |sums, out| unsafe {
        V::with_features(
            #[inline(always)]
            || run(&blocks, target, sums, out),
        );
    }))
}

/// # Safety
/// The CPU has the features of `V`.
#[inline(always)]
unsafe fn run<V: Rescaling, P: Parameters<V>>(blocks: &[[P; 4]], target: Unsigned, sums: &[i32], out: &mut [u8]) {
    let len = 4 * V::LANES;
    let whole = sums.len() / len * len;
    let out = &mut out[..sums.len()];
    // Each block of parameters is fetched once.
    for (first, block) in blocks.iter().enumerate() {
        let copy = *block;
        let mut at = first * len;
        while at < whole {
            // Without the hint, the compiler copies a block that is larger than the registers to the stack first.
            let block = if 4 * size_of::<P>() < V::REGISTERS * size_of::<V>() { &copy } else { black_box(block) };
            // SAFETY: the caller's promise, and both slices hold the block.
            unsafe { convert(block, target, sums.as_ptr().add(at)).store(out.as_mut_ptr().add(at)) };
            at += blocks.len() * len;
        }
    }
    if whole < sums.len() {
        // SAFETY: the caller's promise.
        unsafe { convert_tail(&blocks[whole / len % blocks.len()], target, &sums[whole..], &mut out[whole..]) };
    }
}

/// [`convert`] for less than a block of sums.
///
/// # Safety
/// The CPU has the features of `V`, and `out` is as long as `sums`.
#[inline(always)]
unsafe fn convert_tail<V: Rescaling, P: Parameters<V>>(block: &[P; 4], target: Unsigned, sums: &[i32], out: &mut [u8]) {
    // SAFETY: the caller's promise, and each access covers no more than its slice.
    unsafe {
        let mut values = [V::splat(0); 4];
        for (vector, (value, parameters)) in values.iter_mut().zip(block).enumerate() {
            let Some(sums @ [_, ..]) = sums.get(vector * V::LANES..) else { break };
            let is_whole = sums.len() >= V::LANES;
            *value = parameters.rescale(if is_whole {
                V::load(sums.as_ptr())
            } else {
                V::load_first(sums.as_ptr(), sums.len())
            });
        }
        let narrowed = V::narrow(values, target);
        if out.len().is_multiple_of(4) {
            return narrowed.store_first(out.as_mut_ptr().cast(), out.len() / 4);
        }
        let mut bytes = [0; LARGEST_BLOCK];
        narrowed.store(bytes.as_mut_ptr());
        out.copy_from_slice(&bytes[..out.len()]);
    }
}

/// # Safety
/// The CPU has the features of `V`, and `sums` points at four vectors.
#[inline(always)]
unsafe fn convert<V: Rescaling, P: Parameters<V>>(block: &[P; 4], target: Unsigned, sums: *const i32) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        let mut values = [V::splat(0); 4];
        for (vector, (value, parameters)) in values.iter_mut().zip(block).enumerate() {
            *value = parameters.rescale(V::load(sums.add(vector * V::LANES)));
        }
        V::narrow(values, target)
    }
}

/// The parameters of the lanes of a vector for one kind of rounding.
trait Parameters<V: Rescaling>: Copy + Send + Sync + 'static {
    fn new(channels: &[Channel]) -> Self;

    /// [`Rescale::apply`] of the sums with their bias. Results beyond 16 bits need only stay beyond them.
    unsafe fn rescale(&self, sums: V) -> V;
}

/// A vector of as many numbers as fit.
fn vector_of<V: Vector, T: bytemuck::Pod>(number: impl Fn(usize) -> T) -> V {
    let mut numbers = [T::zeroed(); LARGEST_BLOCK / 4];
    for (index, out) in numbers[..size_of::<V>() / size_of::<T>()].iter_mut().enumerate() {
        *out = number(index);
    }
    // SAFETY: the slice above has the size of a vector, and a plain load needs no feature.
    unsafe { V::load(numbers.as_ptr()) }
}

/// Every fixed-point rounding as `((x << left) · mantissa + nudge - away) >> (32 + right)`, where `away` counts for
/// negative `x` only. Two roundings fold into one nudge, since a floor of a floor is one floor.
#[derive(Clone, Copy)]
struct Lane {
    mantissa: i64,
    nudge: i64,
    away: i64,
    left: i32,
    right: i32,
}

impl Lane {
    fn new(rescale: &Rescale) -> Lane {
        let mantissa = i64::from(rescale.multiplier.mantissa);
        let shift = if mantissa == 0 { -1 } else { rescale.multiplier.shift };
        if shift >= 0 {
            return Lane { mantissa, nudge: 1 << 31, away: 0, left: shift + 1, right: 0 };
        }
        let first = if rescale.rounding == Rounding::Single { 0 } else { 1 << 30 };
        let away = if rescale.rounding == Rounding::Double { 1 << 31 } else { 0 };
        Lane { mantissa, nudge: first + (1 << (30 - shift)), away, left: 0, right: -shift - 1 }
    }
}

fn biases<V: Vector>(channels: &[Channel]) -> V {
    vector_of(|lane| channels[lane].0)
}

fn words<V: Vector>(channels: &[Channel], field: impl Fn(Lane) -> i32) -> V {
    vector_of(|lane| field(Lane::new(&channels[lane].1)))
}

fn even_and_odd<V: Vector>(channels: &[Channel], field: impl Fn(Lane) -> i64) -> [V; 2] {
    [0, 1].map(|odd| vector_of(|pair| field(Lane::new(&channels[2 * pair + odd].1))))
}

/// Fixed point where no [`Lane`] needs `left` or `away`.
#[derive(Clone, Copy)]
struct TiesUp<V> {
    bias: V,
    mantissa: [V; 2],
    nudge: [V; 2],
    right: V,
}

impl<V: Rescaling> TiesUp<V> {
    #[inline(always)]
    unsafe fn scale(&self, x: V, away: Option<[V; 2]>) -> V {
        // SAFETY: the caller has the features.
        unsafe { x.high_products(self.mantissa, self.nudge, away).shift_right(self.right) }
    }
}

impl<V: Rescaling> Parameters<V> for TiesUp<V> {
    fn new(channels: &[Channel]) -> Self {
        TiesUp {
            bias: biases(channels),
            mantissa: even_and_odd(channels, |lane| lane.mantissa),
            nudge: even_and_odd(channels, |lane| lane.nudge),
            right: words(channels, |lane| lane.right),
        }
    }

    #[inline(always)]
    unsafe fn rescale(&self, sums: V) -> V {
        // SAFETY: the caller has the features.
        unsafe { self.scale(sums.add(self.bias), None) }
    }
}

/// Fixed point where no [`Lane`] needs `left`.
#[derive(Clone, Copy)]
struct TiesAway<V> {
    base: TiesUp<V>,
    away: [V; 2],
}

impl<V: Rescaling> Parameters<V> for TiesAway<V> {
    fn new(channels: &[Channel]) -> Self {
        TiesAway { base: TiesUp::new(channels), away: even_and_odd(channels, |lane| lane.away) }
    }

    #[inline(always)]
    unsafe fn rescale(&self, sums: V) -> V {
        // SAFETY: the caller has the features.
        unsafe { self.base.scale(sums.add(self.base.bias), Some(self.away)) }
    }
}

/// Any fixed-point rounding.
#[derive(Clone, Copy)]
struct Enlarging<V> {
    rest: TiesAway<V>,
    left: V,
    /// The largest value that the left shift does not overflow.
    limit: V,
}

impl<V: Rescaling> Parameters<V> for Enlarging<V> {
    fn new(channels: &[Channel]) -> Self {
        Enlarging {
            rest: TiesAway::new(channels),
            left: words(channels, |lane| lane.left),
            limit: words(channels, |lane| i32::MAX >> lane.left),
        }
    }

    #[inline(always)]
    unsafe fn rescale(&self, sums: V) -> V {
        let TiesAway { base, away } = &self.rest;
        // SAFETY: the caller has the features.
        unsafe { base.scale(sums.add(base.bias).shift_left(self.left, self.limit), Some(*away)) }
    }
}

#[derive(Clone, Copy)]
struct F32<V> {
    bias: V,
    factor: V,
}

impl<V: Rescaling> Parameters<V> for F32<V> {
    fn new(channels: &[Channel]) -> Self {
        F32 { bias: biases(channels), factor: vector_of(|lane| channels[lane].1.real as f32) }
    }

    #[inline(always)]
    unsafe fn rescale(&self, sums: V) -> V {
        // SAFETY: the caller has the features.
        unsafe { sums.add(self.bias).scale_f32(self.factor) }
    }
}

#[derive(Clone, Copy)]
struct F64<V> {
    bias: V,
    factor: [V; 2],
}

impl<V: Rescaling> Parameters<V> for F64<V> {
    fn new(channels: &[Channel]) -> Self {
        let factor = [0, V::LANES / 2].map(|first| vector_of(|lane| channels[first + lane].1.real));
        F64 { bias: biases(channels), factor }
    }

    #[inline(always)]
    unsafe fn rescale(&self, sums: V) -> V {
        // SAFETY: the caller has the features.
        unsafe { sums.add(self.bias).scale_f64(self.factor) }
    }
}
