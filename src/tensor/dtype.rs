//! The types that elements are stored in.

use std::fmt;

use kernels::dense::Ints;
use kernels::elementwise::Kind;
use kernels::float::{self, Format};
use kernels::movement::Indices;

use crate::Result;
use crate::error::ensure;

macro_rules! dtypes {
    ($($variant:ident $name:literal $kind:expr;)+) => {
        /// The type of a stored element. Types narrower than a byte take a byte each, integers by value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum DType { $(#[doc = concat!("`", $name, "`")] $variant,)+ }

        const TABLE: &[(DType, &str, Kind)] = &[$((DType::$variant, $name, $kind),)+];
    };
}

dtypes! {
    Bool "i1" Kind::Bool;
    I2 "i2" Kind::Signed(2);
    I4 "i4" Kind::Signed(4);
    I8 "i8" Kind::Signed(8);
    I16 "i16" Kind::Signed(16);
    I32 "i32" Kind::Signed(32);
    I64 "i64" Kind::Signed(64);
    U2 "ui2" Kind::Unsigned(2);
    U4 "ui4" Kind::Unsigned(4);
    U8 "ui8" Kind::Unsigned(8);
    U16 "ui16" Kind::Unsigned(16);
    U32 "ui32" Kind::Unsigned(32);
    U64 "ui64" Kind::Unsigned(64);
    F32 "f32" Kind::F32;
    F64 "f64" Kind::F64;
    F16 "f16" Kind::Small(float::F16);
    BF16 "bf16" Kind::Small(float::BF16);
    F4E2M1FN "f4E2M1FN" Kind::Small(float::F4E2M1FN);
    F6E2M3FN "f6E2M3FN" Kind::Small(float::F6E2M3FN);
    F6E3M2FN "f6E3M2FN" Kind::Small(float::F6E3M2FN);
    F8E3M4 "f8E3M4" Kind::Small(float::F8E3M4);
    F8E4M3 "f8E4M3" Kind::Small(float::F8E4M3);
    F8E4M3FN "f8E4M3FN" Kind::Small(float::F8E4M3FN);
    F8E4M3FNUZ "f8E4M3FNUZ" Kind::Small(float::F8E4M3FNUZ);
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" Kind::Small(float::F8E4M3B11FNUZ);
    F8E5M2 "f8E5M2" Kind::Small(float::F8E5M2);
    F8E5M2FNUZ "f8E5M2FNUZ" Kind::Small(float::F8E5M2FNUZ);
    F8E8M0FNU "f8E8M0FNU" Kind::Small(float::F8E8M0FNU);
    C64 "complex<f32>" Kind::C64;
    C128 "complex<f64>" Kind::C128;
    String "!tf_type.string" Kind::Unsigned(64);
}

impl DType {
    /// The spelling in MLIR.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// The type that [`DType::name`] calls so.
    pub fn named(name: &str) -> Option<DType> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The narrowest integer type that has `bits` bits or more.
    pub(crate) fn integer(bits: u32, signed: bool) -> Option<DType> {
        TABLE
            .iter()
            .map(|row| row.0)
            .find(|dtype| dtype.is_integer() && dtype.is_signed() == signed && dtype.bits() >= bits)
    }

    pub(crate) fn bits(self) -> u32 {
        self.stored_kind().bits()
    }

    /// The bytes that one element takes.
    #[inline]
    pub fn width(self) -> usize {
        self.stored_kind().width()
    }

    /// The type as kernels know it. Strings have no arithmetic.
    pub(crate) fn kind(self) -> Result<Kind> {
        ensure!(self != DType::String, "expected numbers, found elements {self}");
        Ok(self.stored_kind())
    }

    /// [`DType::kind`], or for strings that of their handles.
    pub(crate) fn stored_kind(self) -> Kind {
        TABLE[self as usize].2
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self.stored_kind(), Kind::Signed(_))
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self.stored_kind(), Kind::Unsigned(_)) && self != DType::String
    }

    /// Signed or unsigned; `i1` is not counted.
    pub(crate) fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub(crate) fn is_float(self) -> bool {
        self.stored_kind().is_float()
    }

    pub(crate) fn is_complex(self) -> bool {
        self.stored_kind().is_complex()
    }

    /// f16 or bf16.
    pub(crate) fn is_half(self) -> bool {
        matches!(self, DType::F16 | DType::BF16)
    }

    /// The format of a float of 16 bits or fewer.
    pub(crate) fn small_float(self) -> Option<Format> {
        if let Kind::Small(format) = self.stored_kind() { Some(format) } else { None }
    }

    /// `bytes` as stored integers of this type, which has at most 8 bits or is i16.
    pub(crate) fn ints(self, bytes: &[u8]) -> Ints<'_> {
        match (self.width(), self.is_signed()) {
            (1, true) => Ints::I8(bytemuck::cast_slice(bytes)),
            (1, false) => Ints::U8(bytes),
            _ => Ints::I16(bytemuck::cast_slice(bytes)),
        }
    }

    /// `bytes` as indices of this integer type.
    #[inline]
    pub(crate) fn indices(self, bytes: &[u8]) -> Indices<'_> {
        Indices { bytes, width: self.width(), signed: self.is_signed() }
    }

    /// The type of each part of a complex number; any other type itself.
    pub(crate) fn part(self) -> DType {
        match self {
            DType::C64 => DType::F32,
            DType::C128 => DType::F64,
            other => other,
        }
    }

    /// The least and greatest value of an integer type or `i1`.
    pub(crate) fn range(self) -> (i128, i128) {
        let bits = self.bits().min(64);
        if self.is_signed() { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A Rust type that stores the elements of a [`DType`].
pub trait Native: bytemuck::Pod + sealed::Sealed {
    /// The element type.
    const DTYPE: DType;
}

macro_rules! native {
    ($($rust:ty => $dtype:ident),+) => {$(
        impl sealed::Sealed for $rust {}
        impl Native for $rust {
            const DTYPE: DType = DType::$dtype;
        }
    )+};
}

native!(i8 => I8, i16 => I16, i32 => I32, i64 => I64, u8 => U8, u16 => U16, u32 => U32, u64 => U64);
native!(half::f16 => F16, half::bf16 => BF16, f32 => F32, f64 => F64);
native!(num_complex::Complex32 => C64, num_complex::Complex64 => C128);
