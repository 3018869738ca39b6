//! How elements are stored, and their way to and from the compute types.

use num_complex::Complex64;

use crate::float::{Format, canonical_f32, canonical_f64};

/// The type of a stored element. Types narrower than a byte take a byte each, integers by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    /// Of this many bits.
    Signed(u32),
    /// Of this many bits.
    Unsigned(u32),
    /// A float of 16 bits or fewer.
    Small(Format),
    F32,
    F64,
    C64,
    C128,
}

impl Kind {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Kind::Bool => 1,
            Kind::Signed(bits) | Kind::Unsigned(bits) => bits,
            Kind::Small(format) => format.bits(),
            Kind::F32 => 32,
            Kind::F64 | Kind::C64 => 64,
            Kind::C128 => 128,
        }
    }

    /// The bytes that one element takes.
    #[inline]
    pub fn width(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Signed(_) | Kind::Unsigned(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Kind::Small(_) | Kind::F32 | Kind::F64)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Kind::C64 | Kind::C128)
    }

    /// The type of each part of a complex number; any other type itself.
    #[inline]
    pub fn part(self) -> Kind {
        match self {
            Kind::C64 => Kind::F32,
            Kind::C128 => Kind::F64,
            other => other,
        }
    }

    /// The largest finite value of a float type.
    pub fn largest(self) -> f64 {
        match self {
            Kind::Small(format) => format.decode(format.largest()),
            Kind::F32 => f32::MAX.into(),
            _ => f64::MAX,
        }
    }

    /// The bits of a float's fraction.
    pub fn mantissa_bits(self) -> u32 {
        match self {
            Kind::Small(format) => format.mantissa_bits,
            Kind::F32 => f32::MANTISSA_DIGITS - 1,
            _ => f64::MANTISSA_DIGITS - 1,
        }
    }

    /// The nearest value of this float type, or of its parts. For `+ - * /` and square roots of such values,
    /// rounding in f64 first changes nothing: f64 has more than twice their digits.
    #[inline]
    pub fn round(self, x: f64) -> f64 {
        match self.part() {
            Kind::F32 => f64::from(x as f32),
            Kind::Small(format) => format.round(x),
            _ => x,
        }
    }

    /// The low bits of `x`, as many as this type has.
    #[inline]
    pub(super) fn low_bits(self, x: i128) -> i128 {
        x & ((1 << self.bits()) - 1)
    }

    /// The value of an integer, or the bits of a float.
    #[inline]
    pub fn read_integer(self, item: &[u8]) -> i128 {
        let word = match *item {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytemuck::pod_read_unaligned(item),
        };
        self.wrap(word)
    }

    /// The low bits of `word` as a value of this integer type.
    #[inline]
    pub(crate) fn wrap(self, word: u64) -> i128 {
        let unused = 64 - self.bits();
        match self {
            Kind::Signed(_) => (((word << unused) as i64) >> unused).into(),
            _ => (word << unused >> unused).into(),
        }
    }

    /// Wraps into an integer type, or stores the bits of a float.
    #[inline]
    pub fn write_integer(self, x: i128, item: &mut [u8]) {
        let word = self.wrap(x as u64) as u64;
        match item {
            [only] => *only = word as u8,
            [_, _] => item.copy_from_slice(&(word as u16).to_le_bytes()),
            [_, _, _, _] => item.copy_from_slice(&(word as u32).to_le_bytes()),
            _ => item.copy_from_slice(&word.to_le_bytes()),
        }
    }

    /// The value of a float.
    #[inline]
    pub fn read_real(self, item: &[u8]) -> f64 {
        match self {
            Kind::Small(format) => format.decode(self.read_integer(item) as u16),
            Kind::F32 => bytemuck::pod_read_unaligned::<f32>(item).into(),
            _ => bytemuck::pod_read_unaligned(item),
        }
    }

    /// Rounds once into a float or complex type. Into an integer type it truncates and saturates, with NaN giving 0.
    #[inline]
    pub fn write_real(self, x: f64, item: &mut [u8]) {
        match self {
            Kind::F32 => item.copy_from_slice(&canonical_f32(x as f32).to_le_bytes()),
            Kind::F64 => item.copy_from_slice(&canonical_f64(x).to_le_bytes()),
            Kind::Small(format) => self.write_integer(format.encode(x).into(), item),
            Kind::Bool => item[0] = u8::from(x != 0.0),
            Kind::Signed(bits) => {
                let greatest = i64::MAX >> (64 - bits);
                self.write_integer((x as i64).clamp(!greatest, greatest).into(), item);
            }
            Kind::Unsigned(bits) => self.write_integer((x as u64).min(u64::MAX >> (64 - bits)).into(), item),
            Kind::C64 | Kind::C128 => self.write_complex(Complex64::new(x, 0.0), item),
        }
    }

    #[inline]
    pub fn read_complex(self, item: &[u8]) -> Complex64 {
        let (real, imaginary) = item.split_at(item.len() / 2);
        Complex64::new(self.part().read_real(real), self.part().read_real(imaginary))
    }

    /// A type that is not complex takes the real part.
    pub fn write_complex(self, z: Complex64, item: &mut [u8]) {
        if !self.is_complex() {
            return self.write_real(z.re, item);
        }
        let (real, imaginary) = item.split_at_mut(item.len() / 2);
        self.part().write_real(z.re, real);
        self.part().write_real(z.im, imaginary);
    }
}
