//! The types that elements are stored in.

use std::fmt;

use kernels::float::{self, Format};

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Bool,
    Signed,
    Unsigned,
    Float(Option<Format>),
    Complex,
    String,
}

macro_rules! dtypes {
    ($($variant:ident $name:literal $bits:literal $class:expr;)+) => {
        /// The type of a stored element. Types narrower than a byte take a byte each, integers by value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum DType { $(#[doc = concat!("`", $name, "`")] $variant,)+ }

        const TABLE: &[(DType, &str, u32, Class)] = &[$((DType::$variant, $name, $bits, $class),)+];
    };
}

dtypes! {
    Bool "i1" 1 Class::Bool;
    I2 "i2" 2 Class::Signed;
    I4 "i4" 4 Class::Signed;
    I8 "i8" 8 Class::Signed;
    I16 "i16" 16 Class::Signed;
    I32 "i32" 32 Class::Signed;
    I64 "i64" 64 Class::Signed;
    U2 "ui2" 2 Class::Unsigned;
    U4 "ui4" 4 Class::Unsigned;
    U8 "ui8" 8 Class::Unsigned;
    U16 "ui16" 16 Class::Unsigned;
    U32 "ui32" 32 Class::Unsigned;
    U64 "ui64" 64 Class::Unsigned;
    F32 "f32" 32 Class::Float(None);
    F64 "f64" 64 Class::Float(None);
    F16 "f16" 16 Class::Float(Some(float::F16));
    BF16 "bf16" 16 Class::Float(Some(float::BF16));
    F4E2M1FN "f4E2M1FN" 4 Class::Float(Some(float::F4E2M1FN));
    F6E2M3FN "f6E2M3FN" 6 Class::Float(Some(float::F6E2M3FN));
    F6E3M2FN "f6E3M2FN" 6 Class::Float(Some(float::F6E3M2FN));
    F8E3M4 "f8E3M4" 8 Class::Float(Some(float::F8E3M4));
    F8E4M3 "f8E4M3" 8 Class::Float(Some(float::F8E4M3));
    F8E4M3FN "f8E4M3FN" 8 Class::Float(Some(float::F8E4M3FN));
    F8E4M3FNUZ "f8E4M3FNUZ" 8 Class::Float(Some(float::F8E4M3FNUZ));
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8 Class::Float(Some(float::F8E4M3B11FNUZ));
    F8E5M2 "f8E5M2" 8 Class::Float(Some(float::F8E5M2));
    F8E5M2FNUZ "f8E5M2FNUZ" 8 Class::Float(Some(float::F8E5M2FNUZ));
    F8E8M0FNU "f8E8M0FNU" 8 Class::Float(Some(float::F8E8M0FNU));
    C64 "complex<f32>" 64 Class::Complex;
    C128 "complex<f64>" 128 Class::Complex;
    String "!tf_type.string" 64 Class::String;
}

impl DType {
    /// The spelling in MLIR.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<DType> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The narrowest integer type that has `bits` bits or more.
    pub(crate) fn integer(bits: u32, signed: bool) -> Option<DType> {
        let class = if signed { Class::Signed } else { Class::Unsigned };
        TABLE.iter().find(|row| row.3 == class && row.2 >= bits).map(|row| row.0)
    }

    pub(crate) fn bits(self) -> u32 {
        TABLE[self as usize].2
    }

    /// The bytes that one element takes.
    pub fn width(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    fn class(self) -> Class {
        TABLE[self as usize].3
    }

    pub(crate) fn is_signed(self) -> bool {
        self.class() == Class::Signed
    }

    pub(crate) fn is_unsigned(self) -> bool {
        self.class() == Class::Unsigned
    }

    /// Signed or unsigned; `i1` is not counted.
    pub(crate) fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.class(), Class::Float(_))
    }

    pub(crate) fn is_complex(self) -> bool {
        self.class() == Class::Complex
    }

    /// The format of a float of 16 bits or fewer.
    pub(crate) fn small_float(self) -> Option<Format> {
        if let Class::Float(format) = self.class() { format } else { None }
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
