//! One element of any type, for the paths that need no speed: attributes, messages and small operands.

use std::fmt::Write;

use bytemuck::pod_read_unaligned as read;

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
        let unsigned = || bytes.iter().rev().fold(0u64, |word, &byte| word << 8 | u64::from(byte));
        match dtype {
            DType::F32 => Scalar::Float(read::<f32>(bytes).into()),
            DType::F64 => Scalar::Float(read(bytes)),
            DType::C64 => Scalar::Complex(read::<f32>(&bytes[..4]).into(), read::<f32>(&bytes[4..]).into()),
            DType::C128 => Scalar::Complex(read(&bytes[..8]), read(&bytes[8..])),
            _ if dtype.is_signed() => {
                let unused = 64 - 8 * bytes.len();
                Scalar::Int((((unsigned() << unused) as i64) >> unused).into())
            }
            _ => match dtype.small_float() {
                Some(format) => Scalar::Float(format.decode(unsigned() as u16)),
                None => Scalar::Int(unsigned().into()),
            },
        }
    }

    /// Stores the value: floats round once, integers wrap, and a float saturates into an integer type.
    #[inline]
    pub fn write(self, dtype: DType, bytes: &mut [u8]) {
        let width = bytes.len();
        let word = match dtype {
            DType::C64 | DType::C128 => {
                let (real, imaginary) = bytes.split_at_mut(width / 2);
                Scalar::Float(self.to_f64()).write(dtype.part(), real);
                return Scalar::Float(self.parts().1).write(dtype.part(), imaginary);
            }
            DType::F32 => match self {
                Scalar::Int(int) => (int as f32).to_bits().into(),
                _ => kernels::float::canonical_f32(self.to_f64() as f32).to_bits().into(),
            },
            DType::F64 => kernels::float::canonical_f64(self.to_f64()).to_bits(),
            DType::Bool => u64::from(self.parts() != (0.0, 0.0)),
            _ => match (dtype.small_float(), self) {
                (Some(format), _) => format.encode(self.to_f64()).into(),
                (None, Scalar::Int(int)) if dtype.is_signed() => {
                    ((int as i64) << (64 - dtype.bits()) >> (64 - dtype.bits())) as u64
                }
                (None, Scalar::Int(int)) => (int & dtype.range().1) as u64,
                (None, _) => (self.to_f64() as i128).clamp(dtype.range().0, dtype.range().1) as u64,
            },
        };
        bytes.copy_from_slice(&word.to_le_bytes()[..width]);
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
