//! One element of any type, for the paths that need no speed: attributes, messages and small operands.

use std::fmt::Write;

use kernels::elementwise::Kind;
use num_complex::Complex64;

use super::{DType, strings};

/// The exact value of an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    /// Also `i1`, stored integers of quantized types, and handles of strings.
    Int(i128),
    Float(f64),
    Complex(f64, f64),
}

impl Scalar {
    /// Reads the `dtype.width()` bytes of an element.
    #[inline]
    pub fn read(dtype: DType, bytes: &[u8]) -> Scalar {
        match dtype.stored_kind() {
            kind if kind.is_float() => Scalar::Float(kind.read_real(bytes)),
            kind if kind.is_complex() => kind.read_complex(bytes).into(),
            kind => Scalar::Int(kind.read_integer(bytes)),
        }
    }

    /// Stores the value: floats round once, integers wrap, and a float saturates into an integer type.
    #[inline]
    pub fn write(self, dtype: DType, bytes: &mut [u8]) {
        match (self, dtype.stored_kind()) {
            (_, Kind::Bool) => bytes[0] = u8::from(self.parts() != (0.0, 0.0)),
            (Scalar::Int(int), kind) if kind.is_integer() => kind.write_integer(int, bytes),
            (Scalar::Int(int), Kind::F32) => Kind::F32.write_real((int as f32).into(), bytes),
            (_, kind) => kind.write_complex(self.to_complex(), bytes),
        }
    }

    /// The real and imaginary parts.
    #[inline]
    pub fn parts(self) -> (f64, f64) {
        match self {
            Scalar::Int(int) => (int as f64, 0.0),
            Scalar::Float(float) => (float, 0.0),
            Scalar::Complex(real, imaginary) => (real, imaginary),
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        self.parts().0
    }

    #[inline]
    pub fn to_complex(self) -> Complex64 {
        let (real, imaginary) = self.parts();
        Complex64::new(real, imaginary)
    }

    /// Saturates, so that a huge unsigned index stays huge.
    #[inline]
    pub fn to_i64(self) -> i64 {
        match self {
            Scalar::Int(int) => int.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            _ => self.to_f64() as i64,
        }
    }

    /// The value for people to read, with enough digits to round-trip.
    pub fn show(self, dtype: DType) -> String {
        match self {
            Scalar::Int(int) if dtype == DType::Bool => (int != 0).to_string(),
            Scalar::Int(handle) if dtype == DType::String => Scalar::quote(&strings::resolve(handle as u64)),
            Scalar::Int(int) => int.to_string(),
            Scalar::Float(float) if float.is_finite() => float_literal(float, dtype),
            Scalar::Float(float) => float.to_string().to_lowercase(),
            Scalar::Complex(real, imaginary) => {
                let [real, imaginary] = [real, imaginary].map(|part| Scalar::Float(part).show(dtype.part()));
                format!("({real}, {imaginary})")
            }
        }
    }

    /// A string literal as MLIR writes it.
    pub fn quote(bytes: &[u8]) -> String {
        let mut text = String::from('"');
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
                _ => drop(write!(text, "\\{byte:02X}")),
            }
        }
        text + "\""
    }
}

/// The shortest decimal that MLIR, which rounds to f64 first, reads back as the finite `value`.
pub(super) fn float_literal(value: f64, dtype: DType) -> String {
    let narrow = format!("{:?}", value as f32);
    let exact = dtype != DType::F64 && narrow.parse::<f64>().is_ok_and(|parsed| f64::from(parsed as f32) == value);
    let text = if exact { narrow } else { format!("{value:?}") };
    if text.contains('.') { text } else { text.replacen('e', ".0e", 1) }
}

impl From<f64> for Scalar {
    fn from(value: f64) -> Scalar {
        Scalar::Float(value)
    }
}

impl From<f32> for Scalar {
    fn from(value: f32) -> Scalar {
        Scalar::Float(value.into())
    }
}

impl From<Complex64> for Scalar {
    fn from(value: Complex64) -> Scalar {
        Scalar::Complex(value.re, value.im)
    }
}

macro_rules! from_integers {
    ($($rust:ty),+) => {$(
        impl From<$rust> for Scalar {
            fn from(value: $rust) -> Scalar {
                Scalar::Int(value as i128)
            }
        }
    )+};
}

from_integers!(bool, i32, i64, u64, usize);
