//! The attributes of windows, and the fold over them.

use kernels::reduction::{Fold, Slide, SlidingFold};
use kernels::strided::fill;

use crate::error::ensure;
use crate::eval::op::{Prepare, Step};
use crate::ir::Attribute;
use crate::tensor::{Spare, Spec};
use crate::{DType, Result, Tensor};

/// The lists that describe a window, with an entry for each axis. An empty list stands for its default.
#[derive(Default)]
pub(in crate::ops) struct WindowLists {
    pub strides: Vec<i64>,
    pub base_dilations: Vec<i64>,
    pub dilations: Vec<i64>,
    /// Before and after each axis in turn.
    pub padding: Vec<i64>,
    pub reversal: Vec<i64>,
}

impl WindowLists {
    /// [`WindowLists::slides`] for sizes that a program gives, which must be positive.
    pub fn positive_slides(&self, inputs: &[usize], sizes: &[i64]) -> Result<Vec<Slide>> {
        ensure!(sizes.iter().all(|&size| size > 0), "expected positive window dimensions, found {sizes:?}");
        self.slides(inputs, &sizes.iter().map(|&size| size as usize).collect::<Vec<_>>())
    }

    /// How windows of `sizes` slide over axes of `inputs`, with as many windows as fit.
    pub fn slides(&self, inputs: &[usize], sizes: &[usize]) -> Result<Vec<Slide>> {
        /// Keeps every coordinate far from overflow.
        const LARGEST: i128 = 1 << 56;
        let rank = inputs.len();
        ensure!(sizes.len() == rank, "expected {rank} window dimensions, found {}", sizes.len());
        let factors = [
            ("window strides", &self.strides),
            ("input dilations", &self.base_dilations),
            ("window dilations", &self.dilations),
        ];
        for (name, list) in factors.into_iter().chain([("window reversals", &self.reversal)]) {
            ensure!(list.is_empty() || list.len() == rank, "expected {rank} {name}, found {}", list.len());
        }
        for (name, list) in factors {
            ensure!(list.iter().all(|&factor| factor > 0), "expected positive {name}, found {list:?}");
        }
        let pads = self.padding.len();
        ensure!(pads == 0 || pads == 2 * rank, "expected padding of shape [{rank}, 2], found {pads} values");
        let slide = |axis: usize| {
            let [stride, base_dilation, dilation] =
                factors.map(|(_, list)| list.get(axis).map_or(1, |&factor| factor as usize));
            let [before, after] = [0, 1].map(|side| self.padding.get(2 * axis + side).copied().unwrap_or(0));
            let span = |size: usize, step: usize| ((size as i128 - 1) * step as i128 + 1).max(0);
            let input = inputs[axis];
            let window = sizes[axis];
            let dilated = span(input, base_dilation);
            let reach = span(window, dilation);
            let lengths = [dilated, reach, before.into(), after.into()];
            ensure!(lengths.iter().all(|length| length.abs() < LARGEST), "the window along axis {axis} is too large");
            let padded = dilated + i128::from(before + after);
            let output = if padded == 0 || reach > padded { 0 } else { (padded - reach) as usize / stride + 1 };
            let reversed = self.reversal.get(axis).is_some_and(|&flag| flag != 0);
            Ok(Slide { input, output, window, stride, dilation, base_dilation, before, reversed })
        };
        (0..rank).map(slide).collect()
    }
}

/// The pairs of a `padding` operand.
pub(in crate::ops) fn padding_pairs(padding: &Tensor) -> Result<Vec<i64>> {
    let is_pairs = padding.len() == 0 || matches!(padding.shape(), [_, 2]);
    ensure!(is_pairs && padding.dtype().is_integer(), "expected padding of shape [N, 2], found {}", padding.spec());
    Ok(padding.to_i64s())
}

/// The pairs of the `padding` attribute.
pub(in crate::ops) fn padding_attribute(op: &Prepare) -> Result<Vec<i64>> {
    let pairs = op.attr_or("padding", Vec::new())?;
    match op.attr_opt::<&Attribute>("padding")? {
        Some(Attribute::Dense(dense)) => padding_pairs(&dense.tensor()?),
        _ => Ok(pairs),
    }
}

pub(in crate::ops) fn output_shape(slides: &[Slide]) -> Vec<usize> {
    slides.iter().map(|slide| slide.output).collect()
}

/// A fold over each window of a tensor.
pub(in crate::ops) struct WindowFold {
    fold: SlidingFold,
    space: Spec,
}

impl WindowFold {
    pub fn new(slides: &[Slide], fold: Fold, dtype: DType) -> Result<WindowFold> {
        let fold = SlidingFold::new(slides, fold);
        Ok(WindowFold { space: Spec::flat([fold.space_len()], dtype)?, fold })
    }

    /// Each fold begins with the scalar `start`, which also stands for padding and holes.
    pub fn apply(&self, input: &[u8], start: &[u8], out: &mut [u8]) -> Result<()> {
        fill(start, out);
        let space = &mut *Spare::new(&self.space)?;
        self.fold.apply(input, start, space.bytes_mut(), out);
        Ok(())
    }
}

/// The [`WindowFold`] of operand 0 from the scalar in operand 1.
pub(in crate::ops) fn fold_windows(slides: &[Slide], fold: Fold, dtype: DType) -> Result<Step> {
    let fold = WindowFold::new(slides, fold, dtype)?;
    Ok(Step::kernel(move |inputs, outputs| fold.apply(inputs[0].bytes(), inputs[1].bytes(), outputs[0].bytes_mut())))
}
