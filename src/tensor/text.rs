//! Tensors as text, with enough digits to round-trip.

use std::fmt;

use super::{DType, Scalar, Tensor};

/// How an element is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    Decimal,
    /// The bits.
    Hex,
    /// As in a `dense<…>` attribute: decimal, but floats that are not finite as their bits.
    Mlir,
}

pub(crate) fn element(dtype: DType, item: &[u8], notation: Notation) -> String {
    let value = Scalar::read(dtype, item);
    match (value, notation) {
        (Scalar::Complex(..), _) => {
            let (real, imaginary) = item.split_at(item.len() / 2);
            format!("({}, {})", element(dtype.part(), real, notation), element(dtype.part(), imaginary, notation))
        }
        (_, Notation::Hex) if dtype != DType::String => format!("0x{}", hex_digits(item)),
        (Scalar::Float(float), Notation::Mlir) if !float.is_finite() => format!("0x{}", hex_digits(item)),
        _ => value.show(dtype),
    }
}

/// The digits of a little-endian item, the most significant first.
pub(crate) fn hex_digits(item: &[u8]) -> String {
    hex::encode_upper(item.iter().rev().copied().collect::<Vec<_>>())
}

/// The elements in nested brackets. The alternate form `{:#}` puts each innermost list on a line of its own.
pub(crate) struct Nested<'a>(pub &'a Tensor, pub Notation);

impl fmt::Display for Nested<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Nested(tensor, notation) = *self;
        if tensor.spec().is_empty() {
            return f.write_str("[]");
        }
        let rank = tensor.shape().len();
        let blocks: Vec<usize> = (0..rank).map(|axis| tensor.shape()[axis..].iter().product()).collect();
        for position in 0..tensor.len() {
            let opened = blocks.iter().filter(|&&block| position % block == 0).count();
            match position {
                0 => {}
                _ if opened > 0 && f.alternate() => write!(f, ",\n{}", " ".repeat(rank - opened))?,
                _ => f.write_str(", ")?,
            }
            let closed = blocks.iter().filter(|&&block| (position + 1) % block == 0).count();
            write!(
                f,
                "{}{}{}",
                "[".repeat(opened),
                element(tensor.dtype(), tensor.item(position), notation),
                "]".repeat(closed)
            )?;
        }
        Ok(())
    }
}
