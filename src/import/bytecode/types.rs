//! The encodings of types.

use std::sync::Arc;

use super::Decoder;
use super::cursor::Cursor;
use super::tables::Entry;
use crate::error::{ensure, invalid};
use crate::import::mlir::parse_type;
use crate::ir::{Attribute, ElementType, TensorType, Type};
use crate::limits::check_rank;
use crate::{DType, Result};

/// The types without parameters, by code.
#[rustfmt::skip]
const BUILTIN_WORDS: &[(u64, &str)] = &[
    (1, "index"), (3, "bf16"), (4, "f16"), (5, "f32"), (6, "f64"), (7, "f80"), (8, "f128"), (12, "none"),
    (22, "f8E5M2"), (23, "f8E4M3"), (24, "f8E4M3FN"), (25, "f8E5M2FNUZ"), (26, "f8E4M3FNUZ"), (27, "f8E4M3B11FNUZ"),
    (28, "f8E3M4"), (29, "f4E2M1FN"), (30, "f6E2M3FN"), (31, "f6E3M2FN"), (32, "f8E8M0FNU"),
];

#[rustfmt::skip]
const VHLO_WORDS: &[(u64, &str)] = &[
    (0, "i1"), (2, "bf16"), (3, "f16"), (4, "f32"), (5, "f64"), (6, "f8E4M3FN"), (7, "f8E5M2"), (9, "index"),
    (10, "i4"), (11, "i8"), (12, "i16"), (13, "i32"), (14, "i64"),
    (15, "ui4"), (16, "ui8"), (17, "ui16"), (18, "ui32"), (19, "ui64"),
    (22, "!stablehlo.token"), (26, "!shape.witness"), (27, "f8E4M3FNUZ"), (28, "f8E5M2FNUZ"), (29, "f8E4M3B11FNUZ"),
    (31, "i2"), (32, "ui2"), (33, "none"), (34, "tf32"), (35, "f8E4M3"), (36, "f8E3M4"),
    (37, "f4E2M1FN"), (38, "f6E2M3FN"), (39, "f6E3M2FN"), (40, "f8E8M0FNU"),
];

/// The size that stands for `?`.
const DYNAMIC: i64 = i64::MIN;

fn parse(text: &str) -> Result<Type> {
    parse_type("a type in bytecode", text)
}

/// How scales are laid out.
#[derive(Clone, Copy)]
enum Scales {
    One,
    PerAxis,
    PerBlock,
}

impl Decoder<'_> {
    pub(super) fn decode_type(&self, Entry { dialect, is_binary, data: mut at }: Entry) -> Result<Type> {
        let at = &mut at;
        if !is_binary {
            self.allowance.spend(at.rest().len())?;
            return parse(at.text()?);
        }
        let unknown = |code| Type::Opaque(format!("!{dialect}<type {code}>").into());
        let code = at.unsigned()?;
        let word = |words: &[(u64, &str)]| {
            words.iter().find(|word| word.0 == code).map_or(Ok(unknown(code)), |word| parse(word.1))
        };
        Ok(match (dialect, code) {
            ("builtin", 0) => {
                let packed = at.unsigned()?;
                parse(&format!("{}{}", ["i", "si", "ui", "i"][packed as usize & 3], packed >> 2))?
            }
            ("builtin", 2) | ("vhlo", 8) => Type::Function(self.type_list(at)?, self.type_list(at)?),
            ("builtin", 9) | ("vhlo", 1) => parse(&format!("complex<{}>", self.element(at)?))?,
            ("builtin", 13) | ("vhlo", 20) => self.ranked(at, None)?,
            ("builtin", 14) | ("vhlo", 21) => {
                let encoding = encoding(&self.attribute(at)?);
                self.ranked(at, Some(encoding))?
            }
            ("builtin", 15) | ("vhlo", 23) => Type::Tuple(self.type_list(at)?),
            ("builtin", 18) | ("vhlo", 25) => Type::unranked(self.element(at)?),
            ("quant", 3) => {
                let expressed = self.element(at)?;
                let min = at.double()?;
                let max = at.double()?;
                let spelling = format!("!quant.calibrated<{expressed}<{min:?}:{max:?}>>");
                Type::Scalar(ElementType::Spelled(spelling.into(), expressed.data()?.dtype))
            }
            ("quant", 4) | ("vhlo", 24) => self.quantized(at, Scales::One)?,
            ("quant", 5) | ("vhlo", 30) => self.quantized(at, Scales::PerAxis)?,
            ("quant", 6) => self.quantized(at, Scales::PerBlock)?,
            ("stablehlo", 0) => Type::Token,
            ("stablehlo", 1) | ("vhlo", 42) => {
                let types: Vec<_> = self.type_list(at)?.iter().map(Type::to_string).collect();
                self.allowance.spend(types.iter().map(String::len).sum())?;
                Type::Opaque(format!("!stablehlo.future<{}>", types.join(", ")).into())
            }
            ("builtin", _) => word(BUILTIN_WORDS)?,
            ("vhlo", _) => word(VHLO_WORDS)?,
            _ => unknown(code),
        })
    }

    fn element(&self, at: &mut Cursor) -> Result<ElementType> {
        match self.ty(at)? {
            Type::Scalar(element) => Ok(element),
            Type::Opaque(text) => Ok(ElementType::Opaque(text)),
            other => Err(invalid!("{other} cannot be the type of an element")),
        }
    }

    fn ranked(&self, at: &mut Cursor, encoding: Option<Arc<str>>) -> Result<Type> {
        let sizes = at.list(Cursor::signed)?;
        check_rank(sizes.len())?;
        ensure!(sizes.iter().all(|&size| size >= 0 || size == DYNAMIC), "a tensor has the negative sizes {sizes:?}");
        let dims = Some(sizes.into_iter().map(|size| size.try_into().ok()).collect());
        Ok(Type::Tensor(Arc::new(TensorType { dims, element: self.element(at)?, encoding })))
    }

    /// Spells the type out, so that the parser's checks hold for it too.
    fn quantized(&self, at: &mut Cursor, layout: Scales) -> Result<Type> {
        let is_signed = at.unsigned()? & 1 == 1;
        let storage = self.element(at)?.to_string();
        let expressed = self.element(at)?;
        let storage = format!("{}{}", if is_signed { "i" } else { "u" }, storage.trim_start_matches(['s', 'u', 'i']));
        let (axes, range, shape, scales, zero_points) = match layout {
            Scales::One => {
                let scale = at.double()?;
                let zero_point = at.signed()?;
                (String::new(), [at.signed()?, at.signed()?], vec![], vec![scale], vec![zero_point])
            }
            Scales::PerAxis => {
                let axis = at.unsigned()?;
                let range = [at.signed()?, at.signed()?];
                let scales = at.list(Cursor::double)?;
                (format!(":{axis}"), range, vec![scales.len()], scales, at.list(Cursor::signed)?)
            }
            Scales::PerBlock => {
                let range = [at.signed()?, at.signed()?];
                let axes = at.list(Cursor::signed)?;
                let sizes = at.list(Cursor::signed)?;
                let blocks: Vec<_> = axes.iter().zip(sizes).map(|(axis, size)| format!("{axis}:{size}")).collect();
                let mut tensor =
                    || self.attribute(at)?.to_tensor().ok_or_else(|| invalid!("expected dense parameters"))?;
                let scales = tensor()?;
                let zero_points = tensor()?;
                self.allowance.spend(scales.len().max(zero_points.len()) / 64)?;
                let unsigned = DType::integer(zero_points.dtype().bits(), false).filter(|_| !is_signed);
                let mask = unsigned.map_or(-1, |dtype| dtype.range().1 as i64);
                let zero_points = zero_points.values().map(|value| value.to_i64() & mask).collect();
                (
                    format!(":{{{}}}", blocks.join(", ")),
                    range,
                    scales.shape().to_vec(),
                    scales.to_f64s().to_vec(),
                    zero_points,
                )
            }
        };
        ensure!(scales.len() == zero_points.len() && !scales.is_empty(), "expected scales, each with a zero point");
        let mut items: Vec<_> =
            scales.iter().zip(zero_points).map(|(scale, zero)| format!("{:#018X}:{zero}", scale.to_bits())).collect();
        for &size in shape.iter().rev() {
            items = items.chunks(size).map(|row| format!("{{{}}}", row.join(", "))).collect();
        }
        parse(&format!("!quant.uniform<{storage}<{}:{}>:{expressed}{axes}, {}>", range[0], range[1], items.concat()))
    }
}

/// The encoding of a tensor type, as text.
fn encoding(attribute: &Attribute) -> Arc<str> {
    let bounds = attribute.as_dict().and_then(|fields| fields.get("bounds")?.to_ints());
    let Some(bounds) = bounds.filter(|bounds| check_rank(bounds.len()).is_ok()) else {
        return if let Attribute::Opaque(text) = attribute { text.clone() } else { "#unknown.encoding".into() };
    };
    let bounds: Vec<_> =
        bounds.iter().map(|&bound| if bound == DYNAMIC { "?".into() } else { bound.to_string() }).collect();
    format!("#stablehlo.bounds<{}>", bounds.join(", ")).into()
}
