//! Sparse and external constants. A sparse one is made dense once, when it is prepared.

use crate::error::{ensure, invalid, unsupported};
use crate::import::mlir::parse_attribute;
use crate::ir::{Attribute, Attributes};
use crate::limits::check_rank;
use crate::ops::common::movement::shape::unchanged;
use crate::ops::{OpDef, Prepare, Role, Step, check_axes};
use crate::tensor::check_memory;
use crate::{Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.densify", unchanged),
    OpDef::new("tfl.external_const", |_| Err(unsupported!("the file does not hold the elements of this constant"))),
    OpDef::new("tfl.pseudo_sparse_const", sparse_constant).role(Role::Constant),
    OpDef::new("tfl.pseudo_sparse_qconst", sparse_constant).role(Role::Constant),
];

/// One level of the tree that the stored values are the leaves of (LiteRT's `sparsity_format_converter.cc`).
struct Level {
    size: usize,
    /// How far a step along it moves in the dense tensor.
    stride: usize,
    /// For a compressed level: where the children of each node above start, and the children's indices.
    compressed: Option<(Vec<usize>, Vec<usize>)>,
}

fn sparse_constant(op: &mut Prepare) -> Result<Step> {
    let ([], declared) = (op.operands()?, op.result_spec(0)?);
    let (spec, values): (_, Tensor) = (op.result(declared.shape())?, op.attr("compressed_data")?);
    let is_stored =
        spec.quant().is_some() && values.dtype().is_integer() && values.dtype().bits() == spec.dtype().bits();
    ensure!(
        is_stored || values.dtype() == spec.dtype(),
        "`compressed_data` is {}, but the result {spec}",
        values.spec()
    );

    // The offset in the dense tensor of each node of the current level.
    let mut offsets = vec![0];
    for level in levels(op.attr("s_param")?, spec.shape())? {
        offsets = level.children(&offsets, spec.len())?;
    }
    ensure!(offsets.len() == values.len(), "`s_param` places {} values, found {}", offsets.len(), values.len());
    let (width, mut dense) = (spec.dtype().width(), Tensor::zeros(spec)?);
    let bytes = dense.bytes_mut();
    for (position, offset) in offsets.into_iter().enumerate() {
        bytes[offset * width..][..width].copy_from_slice(values.item(position));
    }
    dense.normalize();
    Ok(Step::constant(dense))
}

impl Level {
    fn children(&self, parents: &[usize], limit: usize) -> Result<Vec<usize>> {
        let Some((segments, indices)) = &self.compressed else {
            let count = parents.len().saturating_mul(self.size);
            ensure!(count <= limit.max(1), "`s_param` places more values than the tensor has");
            check_memory(count.saturating_mul(size_of::<usize>()), "a sparse constant")?;
            return Ok(parents
                .iter()
                .flat_map(|parent| (0..self.size).map(move |at| parent + at * self.stride))
                .collect());
        };
        let is_ordered = segments.len() == parents.len() + 1 && segments.is_sorted();
        let fits = is_ordered && segments[0] == 0 && segments[parents.len()] == indices.len();
        ensure!(
            fits,
            "the `segments` of `s_param` do not divide its {} indices among {} rows",
            indices.len(),
            parents.len()
        );
        ensure!(indices.iter().all(|&index| index < self.size), "`s_param` has an index past the size {}", self.size);
        let rows = parents.iter().zip(segments.windows(2));
        Ok(rows
            .flat_map(|(parent, ends)| indices[ends[0]..ends[1]].iter().map(move |at| parent + at * self.stride))
            .collect())
    }
}

/// The levels in the order of traversal. Axes past the rank are the insides of the blocks that `block_map` lists.
fn levels(parameter: &Attribute, shape: &[usize]) -> Result<Vec<Level>> {
    let (fields, dimensions) = records(parameter)?;
    let (order, blocked): (Vec<usize>, Vec<usize>) =
        (fields.required("traversal_order")?, fields.or("block_map", Vec::new())?);
    check_axes("`block_map`", &blocked, shape.len())?;
    let count = shape.len() + blocked.len();
    ensure!(order.len() == count && dimensions.len() == count, "expected {count} dimensions in `s_param`");
    check_axes("`traversal_order`", &order, count)?;

    let mut axes: Vec<(usize, usize)> =
        (0..shape.len()).map(|axis| (shape[axis], shape[axis + 1..].iter().product())).collect();
    for (block, &axis) in blocked.iter().enumerate() {
        let level = order.iter().position(|&inner| inner == shape.len() + block).unwrap_or(0);
        let (size, (whole, stride)): (usize, _) = (dimensions[level].required("dense_size")?, axes[axis]);
        ensure!(size <= whole && whole.checked_rem(size) == Some(0), "blocks of {size} do not tile an axis of {whole}");
        axes[axis] = (whole / size, stride * size);
        axes.push((size, stride));
    }
    let level = |(&axis, fields): (&usize, &Attributes)| {
        let (size, stride) = axes[axis];
        let compressed = if fields.required::<&str>("format")? == "DENSE" {
            let written: usize = fields.required("dense_size")?;
            ensure!(written == size, "`s_param` has a `dense_size` of {written} for a dimension of {size}");
            None
        } else {
            Some((fields.required("segments")?, fields.required("indices")?))
        };
        Ok(Level { size, stride, compressed })
    };
    order.iter().zip(&dimensions).map(level).collect()
}

/// Reads `#tfl.sparsity_parameter<traversal_order = …, block_map = …, dim_metadata = <…>, <…>>`.
fn records(parameter: &Attribute) -> Result<(Attributes, Vec<Attributes>)> {
    let malformed = || invalid!("expected attribute `s_param` to be a #tfl.sparsity_parameter");
    let Attribute::Opaque(text) = parameter else { return Err(malformed()) };
    let record = |fields: &str| {
        let fields = fields.split('>').next().unwrap_or_default();
        let parsed = parse_attribute("s_param", &format!("#tfl.fields<{fields}>")).ok();
        parsed.as_ref().and_then(Attribute::as_dict).cloned().ok_or_else(malformed)
    };
    let mut groups = text.split('<').skip(1);
    let own = groups.next().and_then(|own| own.split_once("dim_metadata")).ok_or_else(malformed)?.0;
    check_rank(groups.clone().count() / 2)?;
    Ok((record(own)?, groups.map(record).collect::<Result<_>>()?))
}
