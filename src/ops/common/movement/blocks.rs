//! Shuffles of blocks of an image into the depth or the batch, and back.

use kernels::movement::{Layout, Span};

use super::operands::zero_item;
use super::pad::{Edges, pairs, placement};
use super::view::{counts, read, whole};
use crate::Result;
use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{Prepare, Step, View};
use crate::tensor::{Spare, Spec};

/// The operand of a shuffle with the depth.
struct Image {
    spec: Spec,
    /// Batch, height, width and depth.
    sizes: [usize; 4],
    is_channels_first: bool,
    block: usize,
}

impl Image {
    fn of(op: &Prepare) -> Result<Image> {
        let ([spec], block): (_, usize) = (op.operands()?, op.attr("block_size")?);
        ensure!((1..1 << 31).contains(&block), "expected a positive block_size of 32 bits, found {block}");
        if op.attr_opt("data_format")? == Some("NCHW_VECT_C") {
            return Err(unsupported!("data_format NCHW_VECT_C is not supported"));
        }
        let is_channels_first = op.attr_case("data_format", Some("NHWC"), &[("NHWC", false), ("NCHW", true)])?;
        let mut sizes: [usize; 4] = spec.sizes("an input")?;
        sizes[1..].rotate_left(is_channels_first.into());
        Ok(Image { spec, sizes, is_channels_first, block })
    }

    /// Declares a result with these batch, height, width and depth.
    fn result(&self, op: &mut Prepare, mut sizes: [usize; 4]) -> Result<Spec> {
        sizes[1..].rotate_right(self.is_channels_first.into());
        op.result_from(&self.spec, sizes)
    }
}

pub(crate) fn space_to_depth(op: &mut Prepare) -> Result<Step> {
    let image = Image::of(op)?;
    let [batch, height, width, depth] = image.sizes;
    let block = image.block;
    ensure!(height % block == 0 && width % block == 0, "blocks of {block} do not tile {}", image.spec);
    let rows = height / block;
    let columns = width / block;
    let result = image.result(op, [batch, rows, columns, depth.saturating_mul(block * block)])?;
    let view = if image.is_channels_first {
        View::transposed(&[batch, depth, rows, block, columns, block], &[0, 3, 5, 1, 2, 4])
    } else {
        View::transposed(&[batch, rows, block, columns, block, depth], &[0, 1, 3, 2, 4, 5])
    };
    Ok(read(&image.spec, &result, view))
}

pub(crate) fn depth_to_space(op: &mut Prepare) -> Result<Step> {
    let image = Image::of(op)?;
    let [batch, rows, columns, whole] = image.sizes;
    let block = image.block;
    ensure!(whole % (block * block) == 0, "the depth of {} does not divide into blocks of {block}", image.spec);
    let depth = whole / (block * block);
    let result = image.result(op, [batch, rows.saturating_mul(block), columns.saturating_mul(block), depth])?;
    let view = if image.is_channels_first {
        View::transposed(&[batch, block, block, depth, rows, columns], &[0, 3, 4, 1, 5, 2])
    } else {
        View::transposed(&[batch, rows, columns, block, block, depth], &[0, 1, 3, 2, 4, 5])
    };
    Ok(read(&image.spec, &result, view))
}

/// The blocks of a shuffle with the batch, and the padding or cropping of the axes that they tile.
pub(crate) struct Blocks {
    sizes: Vec<usize>,
    /// How many elements a block has.
    len: usize,
    margins: Vec<[usize; 2]>,
}

impl Blocks {
    /// The last operand has the margins.
    fn new(op: &Prepare, sizes: Vec<usize>) -> Result<Blocks> {
        let input = op.operand(0)?;
        ensure!(!sizes.contains(&0), "expected blocks of positive sizes, found {sizes:?}");
        ensure!(sizes.len() < input.rank(), "{input} has too few axes for blocks of {sizes:?}");
        let margins = pairs(op, op.operand_count() - 1, "the paddings or crops", sizes.len())?;
        Ok(Blocks { len: sizes.iter().fold(1usize, |len, &size| len.saturating_mul(size)), sizes, margins })
    }

    /// With their shape as the second operand.
    pub fn of_any_shape(op: &Prepare) -> Result<Blocks> {
        let [_, _, _] = op.operands()?;
        Blocks::new(op, op.shape_operand(1, "block_shape")?)
    }

    /// With the attribute `block_size`.
    pub fn square(op: &Prepare) -> Result<Blocks> {
        let [_, _] = op.operands()?;
        Blocks::new(op, vec![op.attr("block_size")?; 2])
    }

    /// Splits a tensor with whole blocks as `[batch, count 0, size 0, count 1, size 1, …, rest]`.
    /// Also gives the order of those axes once the blocks are in the batch.
    fn split(&self, shape: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let tiled = self.sizes.len();
        let mut split = vec![shape[0]];
        split.extend(self.sizes.iter().zip(&shape[1..]).flat_map(|(&size, whole)| [whole / size, size]));
        split.push(shape[1 + tiled..].iter().product());
        let sizes = (1..=tiled).map(|axis| 2 * axis);
        let counts = (1..=tiled).map(|axis| 2 * axis - 1);
        (split, sizes.chain([0]).chain(counts).chain([2 * tiled + 1]).collect())
    }

    pub fn space_to_batch(self, op: &mut Prepare) -> Result<Step> {
        let input = op.operand(0)?;
        let mut edges = vec![Edges::around(&[0, 0]); input.rank()];
        let mut padded = input.shape().to_vec();
        let mut shape = input.shape().to_vec();
        for (axis, (margin, &size)) in (1..).zip(self.margins.iter().zip(&self.sizes)) {
            edges[axis] = Edges::around(margin);
            padded[axis] = edges[axis].padded(padded[axis])?;
            ensure!(padded[axis] % size == 0, "blocks of {size} do not tile the padded size {}", padded[axis]);
            shape[axis] = padded[axis] / size;
        }
        shape[0] = shape[0].saturating_mul(self.len);
        let result = op.result_from(&input, shape)?;
        let padded = Spec::new(padded, input.dtype());
        padded.check()?;
        let (split, order) = self.split(padded.shape());
        let view = View::transposed(&split, &order);
        if padded.shape() == input.shape() {
            return Ok(read(&input, &result, view));
        }
        let transfer = placement(input.shape(), &edges, padded.shape());
        let zero = zero_item(&result);
        Ok(Step::kernel(move |inputs, outputs| {
            let mut whole = Spare::new(&padded)?;
            transfer.pad(inputs[0].bytes(), &zero, whole.bytes_mut());
            view.copy(zero.len(), whole.bytes(), outputs[0].bytes_mut());
            Ok(())
        }))
    }

    pub fn batch_to_space(self, op: &mut Prepare) -> Result<Step> {
        let input = op.operand(0)?;
        let mut uncropped = input.shape().to_vec();
        ensure!(uncropped[0] % self.len == 0, "the batch of {input} does not divide into blocks of {:?}", self.sizes);
        uncropped[0] /= self.len;
        let mut spans = whole(&uncropped);
        for (axis, (&[low, high], &size)) in (1..).zip(self.margins.iter().zip(&self.sizes)) {
            uncropped[axis] = uncropped[axis].saturating_mul(size);
            let left = uncropped[axis].checked_sub(low + high);
            let left = left.ok_or_else(|| invalid!("cannot crop {low} and {high} from size {}", uncropped[axis]))?;
            spans[axis] = Span::new(low, left);
        }
        let result = op.result_from(&input, counts(&spans))?;
        let uncropped = Spec::new(uncropped, input.dtype());
        uncropped.check()?;
        let (split, order) = self.split(uncropped.shape());
        let mut inverse = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &axis)| inverse[axis] = position);
        let view = View::transposed(&order.iter().map(|&axis| split[axis]).collect::<Vec<_>>(), &inverse);
        if uncropped.shape() == result.shape() {
            return Ok(read(&input, &result, view));
        }
        let kept = Layout::sliced(uncropped.shape(), &spans);
        let crop = View::new(result.shape(), kept.start, &kept.strides);
        let width = input.dtype().width();
        Ok(Step::kernel(move |inputs, outputs| {
            let mut whole = Spare::new(&uncropped)?;
            view.copy(width, inputs[0].bytes(), whole.bytes_mut());
            crop.copy(width, whole.bytes(), outputs[0].bytes_mut());
            Ok(())
        }))
    }
}
