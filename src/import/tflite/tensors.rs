//! The types of a flatbuffer's tensors.

use super::constants::Buffers;
use super::table::{Field, Table};
use crate::error::{ensure, invalid};
use crate::import::item;
use crate::ir::{ElementType, Type};
use crate::limits::check_rank;
use crate::tensor::{Granularity, Scalar, Spec};
use crate::{DType, Quantization, Result};

pub(super) const IS_VARIABLE: Field = (5, "is_variable");

/// The cases of `TensorType`.
pub(super) const TYPE_NAMES: &[&str] = &[
    "FLOAT32",
    "FLOAT16",
    "INT32",
    "UINT8",
    "INT64",
    "STRING",
    "BOOL",
    "INT16",
    "COMPLEX64",
    "INT8",
    "FLOAT64",
    "COMPLEX128",
    "UINT64",
    "RESOURCE",
    "VARIANT",
    "UINT32",
    "UINT16",
    "INT4",
    "BFLOAT16",
    "INT2",
    "UINT4",
    "FLOAT8_E4M3FN",
    "FLOAT8_E5M2",
];

/// The type that a position in [`TYPE_NAMES`] stands for.
pub(super) fn element_type(case: usize) -> ElementType {
    use DType::{
        BF16, Bool, C64, C128, F8E4M3FN, F8E5M2, F16, F32, F64, I2, I4, I8, I16, I32, I64, U4, U8, U16, U32, U64,
    };
    match case {
        ..13 => [F32, F16, I32, U8, I64, DType::String, Bool, I16, C64, I8, F64, C128, U64][case].into(),
        13 => ElementType::Resource(Vec::new()),
        14 => ElementType::Variant(Vec::new()),
        _ => [U32, U16, I4, BF16, I2, U4, F8E4M3FN, F8E5M2][case - 15].into(),
    }
}

/// The members of the union `QuantizationDetails`.
#[derive(Clone, Copy, PartialEq)]
enum Details {
    None,
    Custom,
    Blockwise,
    MultiAxis,
}

const DETAILS_NAMES: [&str; 4] = ["NONE", "CustomQuantization", "BlockwiseQuantization", "MultiAxisQuantization"];

/// A tensor of a subgraph.
pub(super) struct Entry<'a> {
    pub table: Table<'a>,
    pub name: String,
    /// As stored: a size that may vary is usually 1.
    pub shape: Vec<usize>,
    pub element: ElementType,
    /// With `?` where the size may vary.
    pub ty: Type,
}

impl<'a> Entry<'a> {
    /// Reads tensor `index` of `tensors`, with elements of type `stored` if that is given.
    pub fn read(tensors: &[Table<'a>], index: i64, buffers: &Buffers, stored: Option<DType>) -> Result<Entry<'a>> {
        let mut entry = Entry::unquantized(tensors, index)?;
        if let Some(stored) = stored {
            (entry.ty, entry.element) = (entry.ty.with_element(stored), stored.into());
        }
        let quantized = entry.quantized(tensors, buffers).map_err(|error| error.about(format_args!("tensor {index}")));
        if let Some(element) = quantized? {
            (entry.ty, entry.element) = (entry.ty.with_element(element.clone()), element);
        }
        Ok(entry)
    }

    pub fn unquantized(tensors: &[Table<'a>], index: i64) -> Result<Entry<'a>> {
        let table = *item(tensors, index, "tensor")?;
        let stored = table.ints((0, "shape"), DType::I32)?;
        let signature = table.ints((7, "shape_signature"), DType::I32)?;
        check_rank(stored.len().max(signature.len()))?;
        let sizes = |sizes: &[i64]| sizes.iter().map(|&size| usize::try_from(size).ok()).collect::<Vec<_>>();
        let dims = sizes(if signature.is_empty() { &stored } else { &signature });
        let is_ranked = !dims.is_empty() || table.flag((8, "has_rank"))?;
        let element = element_type(table.case((1, "type"), DType::I8, TYPE_NAMES)?);
        Ok(Entry {
            table,
            name: table.string((3, "name"))?,
            shape: sizes(&stored).into_iter().map(|size| size.unwrap_or(1)).collect(),
            ty: Type::tensor(is_ranked.then_some(dims), element.clone()),
            element,
        })
    }

    /// The stored shape with the element type, if the tensor holds data.
    pub fn spec(&self) -> Option<Spec> {
        Some(Spec::new(self.shape.clone(), self.element.data().ok()?))
    }

    fn quantized(&self, tensors: &[Table], buffers: &Buffers) -> Result<Option<ElementType>> {
        // `!quant.uniform` has no 64-bit storage. Such a tensor is a bias, whose scale follows from its op.
        let storage = self.spec().map(|spec| spec.dtype()).filter(|dtype| dtype.is_integer() && dtype.bits() <= 32);
        let (Some(storage), Some(table)) = (storage, self.table.table((4, "quantization"))?) else { return Ok(None) };
        let case = table.case((4, "details_type"), DType::U8, &DETAILS_NAMES)?;
        let kind = [Details::None, Details::Custom, Details::Blockwise, Details::MultiAxis][case];
        let (scales, zero_points, granularity) = match table.table((5, "details"))?.filter(|_| kind != Details::None) {
            None => {
                let scales: Vec<_> =
                    table.scalars((2, "scale"), DType::F32, &[])?.into_iter().map(Scalar::to_f64).collect();
                // Some converters give sizes and indices a scale of zero.
                if scales.is_empty() || (storage.bits() == 32 && scales == [0.0]) {
                    return Ok(None);
                }
                let granularity = self.granularity(scales.len(), table.int((6, "quantized_dimension"), DType::I32)?)?;
                (scales, table.ints((3, "zero_point"), DType::I64)?, granularity)
            }
            Some(details) => {
                let Some(granularity) = self.blocks(kind, &details)? else {
                    return Ok(Some(ElementType::Opaque(format!("!tfl.{}<{storage}>", DETAILS_NAMES[case]).into())));
                };
                let values = |field| match details.int(field, DType::I32)? {
                    -1 => Ok(Vec::new()),
                    index => {
                        let tensor = buffers.tensor(&Entry::unquantized(tensors, index)?)?;
                        let tensor = tensor.ok_or_else(|| invalid!("its {} are not a constant", field.1))?;
                        details.file.allowance.spend(tensor.len()).map(|()| tensor.to_f64s().to_vec())
                    }
                };
                let zero_points = values((1, "zero_points"))?.into_iter().map(|point| point as i64).collect();
                (values((0, "scales"))?, zero_points, granularity)
            }
        };
        Ok(Some(uniform(storage, scales, zero_points, granularity)?.into()))
    }

    /// Old converters left the axis of the weights on their bias, so an axis that does not fit is looked for.
    fn granularity(&self, scales: usize, written: i64) -> Result<Granularity> {
        let fitting: Vec<usize> = (0..self.shape.len()).filter(|&axis| self.shape[axis] == scales).collect();
        match fitting[..] {
            _ if scales == 1 => Ok(Granularity::Tensor),
            [only] => Ok(Granularity::Axis(only)),
            _ if fitting.contains(&(written as usize)) => Ok(Granularity::Axis(written as usize)),
            _ => Err(invalid!("found {scales} scales for axis {written} of shape {:?}", self.shape)),
        }
    }

    /// The blocks of the newer kinds of quantization, where their meaning is known.
    fn blocks(&self, kind: Details, details: &Table) -> Result<Option<Granularity>> {
        let rank = self.shape.len();
        let block_size = (2, "block_size");
        let sizes: Vec<(usize, usize)> = match kind {
            Details::Blockwise => {
                let block = details.int(block_size, DType::I32)?.max(0) as usize;
                (0..rank).map(|axis| (axis, if axis + 1 == rank { block } else { 1 })).collect()
            }
            Details::MultiAxis if details.int(block_size, DType::I32)? == 0 => {
                let axes = details.ints((3, "quantized_dimensions"), DType::I32)?;
                (0..rank).filter(|&axis| axes.contains(&(axis as i64))).map(|axis| (axis, 1)).collect()
            }
            _ => return Ok(None),
        };
        let mut counts = vec![1; rank];
        for &(axis, block) in &sizes {
            let size = self.shape[axis];
            ensure!(size > 0 && size.checked_rem(block) == Some(0), "blocks of {block} do not tile an axis of {size}");
            counts[axis] = size / block;
        }
        Ok(Some(Granularity::Blocks { sizes, counts }))
    }
}

fn uniform(
    storage: DType,
    mut scales: Vec<f64>,
    mut zero_points: Vec<i64>,
    granularity: Granularity,
) -> Result<Quantization> {
    let whole = Quantization::per_tensor(storage, 1.0, 0);
    if let Granularity::Blocks { counts, .. } = &granularity {
        let blocks = Spec::new(counts.clone(), storage).len();
        ensure!(blocks == scales.len(), "found {} scales for {blocks} blocks", scales.len());
    }
    if zero_points.len() <= 1 {
        zero_points = vec![zero_points.first().copied().unwrap_or(0); scales.len()];
    }
    ensure!(zero_points.len() == scales.len(), "found {} zero points for {} scales", zero_points.len(), scales.len());
    for (scale, zero_point) in scales.iter_mut().zip(&zero_points) {
        ensure!(scale.is_finite() && *scale >= 0.0, "expected a positive scale, found {scale}");
        ensure!((whole.min..=whole.max).contains(zero_point), "zero point {zero_point} is outside {storage}");
        // A channel of zeros may have a scale of zero, which MLIR cannot write. This one it can, and the kernels,
        // which take scales in f32, get zero from it.
        if *scale == 0.0 {
            *scale = f64::MIN_POSITIVE;
        }
    }
    Ok(Quantization { scales, zero_points, granularity, ..whole })
}
