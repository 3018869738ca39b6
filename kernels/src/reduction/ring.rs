//! The sum and product of each element type, on the Rust type that stores it.

use std::marker::PhantomData;

use bytemuck::Pod;
use num_complex::Complex;
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul};

use crate::elementwise::Kind;
use crate::float::{Field, Format};

/// A sum and a product that round or wrap in the element type.
pub(super) trait Ring: Copy + Send + Sync + 'static {
    type Item: Pod;

    fn add(self, a: Self::Item, b: Self::Item) -> Self::Item;
    fn multiply(self, a: Self::Item, b: Self::Item) -> Self::Item;

    /// What a chain of operations can leave for its end: the one NaN, or the wrapping of a narrow integer.
    #[inline(always)]
    fn finish(self, x: Self::Item) -> Self::Item {
        x
    }
}

#[derive(Clone, Copy)]
pub(super) struct Logic;

impl Ring for Logic {
    type Item = u8;

    #[inline(always)]
    fn add(self, a: u8, b: u8) -> u8 {
        a | b
    }

    #[inline(always)]
    fn multiply(self, a: u8, b: u8) -> u8 {
        a & b
    }
}

/// Integers of either sign, of which the low `bits` count.
#[derive(Clone, Copy)]
pub(super) struct Wrapping<T> {
    mask: T,
    sign: T,
}

impl<T: Copy + 'static> Wrapping<T>
where
    u64: AsPrimitive<T>,
{
    pub fn new(bits: u32, signed: bool) -> Self {
        Wrapping { mask: (u64::MAX >> (64 - bits)).as_(), sign: (u64::from(signed) << (bits - 1)).as_() }
    }
}

impl<T> Ring for Wrapping<T>
where
    T: Pod + Send + Sync + num_traits::PrimInt + WrappingAdd + WrappingMul + num_traits::WrappingSub,
{
    type Item = T;

    #[inline(always)]
    fn add(self, a: T, b: T) -> T {
        a.wrapping_add(&b)
    }

    #[inline(always)]
    fn multiply(self, a: T, b: T) -> T {
        a.wrapping_mul(&b)
    }

    #[inline(always)]
    fn finish(self, x: T) -> T {
        ((x & self.mask) ^ self.sign).wrapping_sub(&self.sign)
    }
}

/// The codes of a float of 16 bits or fewer.
#[derive(Clone, Copy)]
pub(super) struct Coded<T>(pub Format, pub PhantomData<T>);

impl<T: Copy + Into<u16> + 'static> Coded<T>
where
    u16: AsPrimitive<T>,
{
    /// An f64 has more than twice the digits of these formats, so rounding its result again is harmless.
    #[inline(always)]
    pub fn apply(self, operation: impl Fn(f64, f64) -> f64, a: T, b: T) -> T {
        self.0.encode(operation(self.0.decode(a.into()), self.0.decode(b.into()))).as_()
    }
}

impl<T: Pod + Send + Sync + Into<u16>> Ring for Coded<T>
where
    u16: AsPrimitive<T>,
{
    type Item = T;

    fn add(self, a: T, b: T) -> T {
        self.apply(|a, b| a + b, a, b)
    }

    fn multiply(self, a: T, b: T) -> T {
        self.apply(|a, b| a * b, a, b)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Native<T>(pub PhantomData<T>);

impl<T: Field> Ring for Native<T> {
    type Item = T;

    #[inline(always)]
    fn add(self, a: T, b: T) -> T {
        a + b
    }

    #[inline(always)]
    fn multiply(self, a: T, b: T) -> T {
        a * b
    }

    #[inline(always)]
    fn finish(self, x: T) -> T {
        x.canonical()
    }
}

/// Work that is generic over the ring.
pub(super) trait RingJob {
    type Output;

    fn run<R: Ring>(self, ring: R) -> Self::Output;
}

impl Kind {
    pub(super) fn with_ring<J: RingJob>(self, job: J) -> J::Output {
        let signed = matches!(self, Kind::Signed(_));
        match self {
            Kind::Bool => job.run(Logic),
            Kind::Signed(bits) | Kind::Unsigned(bits) => match self.width() {
                1 => job.run(Wrapping::<u8>::new(bits, signed)),
                2 => job.run(Wrapping::<u16>::new(bits, signed)),
                4 => job.run(Wrapping::<u32>::new(bits, signed)),
                _ => job.run(Wrapping::<u64>::new(bits, signed)),
            },
            Kind::Small(format) if self.width() == 1 => job.run(Coded::<u8>(format, PhantomData)),
            Kind::Small(format) => job.run(Coded::<u16>(format, PhantomData)),
            Kind::F32 => job.run(Native::<f32>(PhantomData)),
            Kind::F64 => job.run(Native::<f64>(PhantomData)),
            Kind::C64 => job.run(Native::<Complex<f32>>(PhantomData)),
            Kind::C128 => job.run(Native::<Complex<f64>>(PhantomData)),
        }
    }
}

/// Evaluates `$body` with `$item` as the Rust type that stores an integer `$kind`. Anything else counts as unsigned.
macro_rules! with_integer {
    ($kind:expr, $item:ident => $body:expr) => {
        with_integer!(@ $kind, $item, $body, (true, 1) i8, (true, 2) i16, (true, 4) i32, (true, _) i64,
            (false, 1) u8, (false, 2) u16, (false, 4) u32, (false, _) u64)
    };
    (@ $kind:expr, $item:ident, $body:expr, $($pattern:tt $rust:ty),+) => {
        match (matches!($kind, $crate::elementwise::Kind::Signed(_)), $kind.width()) {
            $($pattern => {
                type $item = $rust;
                $body
            })+
        }
    };
}

pub(super) use with_integer;
