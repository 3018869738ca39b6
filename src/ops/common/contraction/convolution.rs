//! Convolutions of any rank, layout and type.

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::dense::{Axis, ConvF32, ConvInt, Direction, Epilogue, Geometry, Layout, Padding};
use kernels::reduction::{Slide, Window};
use kernels::reused::Reused;
use kernels::strided::{for_each_index, ravel, strides};

use super::arrange::{Reader, Strided, Writer};
use super::matrices::{Matrices, Multiply, is_narrow};
use super::repacking::Repacking;
use super::{Contraction, Factors, Sums};
use crate::error::ensure;
use crate::eval::op::{Parts, Prepare, check_axes};
use crate::ops::common::window::WindowLists;
use crate::tensor::{Spare, Spec};
use crate::{DType, Result, Tensor};

/// Which axis of a tensor is which. In a kernel, `outer` holds the output features and `feature` the input ones.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ops) struct Axes {
    pub outer: usize,
    pub feature: usize,
    pub spatial: Vec<usize>,
}

impl Axes {
    /// From a layout such as `b01f`, where `o` is the same as `b`, and `i` as `f`.
    pub fn spelled(layout: &str) -> Axes {
        let find = |letters: [char; 2]| layout.find(letters).unwrap_or_default();
        let spatial = ('0'..='9').map_while(|digit| layout.find(digit)).collect();
        Axes { outer: find(['b', 'o']), feature: find(['f', 'i']), spatial }
    }

    pub fn spatial_sizes(&self, shape: &[usize]) -> Vec<usize> {
        self.spatial.iter().map(|&axis| shape[axis]).collect()
    }

    fn check(&self, name: &str, rank: usize) -> Result<()> {
        ensure!(
            self.spatial.len() == rank - 2,
            "expected {} {name} spatial dimensions, found {}",
            rank - 2,
            self.spatial.len()
        );
        check_axes(
            &format!("the list of {name} dimensions"),
            &[&[self.outer, self.feature], &*self.spatial].concat(),
            rank,
        )
    }

    /// The groups split `outer` if `groups_are_outer`, and otherwise `feature`.
    fn steps(&self, shape: &[usize], (start, own): Placed, groups: usize, groups_are_outer: bool) -> Steps {
        let [mut outer, mut feature] = [self.outer, self.feature].map(|axis| (shape[axis], own[axis]));
        let split = if groups_are_outer { &mut outer } else { &mut feature };
        split.0 /= groups;
        let group = (groups, split.0 * split.1);
        Steps {
            start,
            group,
            outer,
            feature,
            spatial: self.spatial.iter().map(|&axis| (shape[axis], own[axis])).collect(),
        }
    }
}

/// The position of a tensor's first element, and its strides.
type Placed = (usize, Vec<usize>);

/// The sizes and strides of one of the three tensors, with the groups as an axis of their own.
#[derive(Clone, Debug)]
struct Steps {
    start: usize,
    group: Strided,
    outer: Strided,
    feature: Strided,
    spatial: Vec<Strided>,
}

impl Steps {
    fn swapped(self) -> Steps {
        Steps { outer: self.feature, feature: self.outer, ..self }
    }

    fn channels_last(&self) -> Vec<Strided> {
        [&[self.outer], &*self.spatial, &[self.group, self.feature]].concat()
    }

    fn groups_first(&self) -> Vec<Strided> {
        [&[self.group, self.outer], &*self.spatial, &[self.feature]].concat()
    }
}

/// The dimension numbers and group counts of `stablehlo.convolution`.
pub(in crate::ops) struct ConvDimensions {
    /// Those of the input, the kernel and the output.
    pub axes: [Axes; 3],
    pub feature_groups: usize,
    pub batch_groups: usize,
}

impl ConvDimensions {
    pub fn convolution(&self, lhs: &[usize], rhs: &[usize], window: &WindowLists) -> Result<Convolution> {
        self.of_views([(0, strides(lhs)), (0, strides(rhs))], lhs, rhs, window)
    }

    /// The convolution of operands that lie within other tensors.
    pub fn of_views(
        &self,
        views: [Placed; 2],
        lhs: &[usize],
        rhs: &[usize],
        window: &WindowLists,
    ) -> Result<Convolution> {
        let [lhs_view, rhs_view] = views;
        let rank = lhs.len();
        let [input, kernel, output] = &self.axes;
        ensure!(rank == rhs.len() && rank >= 2, "expected operands of one rank, at least 2, found {lhs:?} and {rhs:?}");
        self.axes.iter().zip(["input", "kernel", "output"]).try_for_each(|(axes, name)| axes.check(name, rank))?;
        let ConvDimensions { feature_groups, batch_groups, .. } = *self;
        ensure!(
            feature_groups.min(batch_groups) == 1,
            "expected positive group counts of which one is 1, found feature_group_count {feature_groups} and \
             batch_group_count {batch_groups}"
        );
        let groups = feature_groups * batch_groups;
        let batch = lhs[input.outer];
        let features = lhs[input.feature];
        let outputs = rhs[kernel.outer];
        ensure!(batch.is_multiple_of(batch_groups), "a batch of {batch} does not split into {batch_groups} groups");
        ensure!(outputs.is_multiple_of(groups), "{outputs} output features do not split into {groups} groups");
        ensure!(
            rhs[kernel.feature].checked_mul(feature_groups) == Some(features),
            "the input has {features} features, but the kernel takes {feature_groups} groups of {}",
            rhs[kernel.feature]
        );
        let slides = window.slides(&input.spatial_sizes(lhs), &kernel.spatial_sizes(rhs))?;
        let mut shape = vec![0; rank];
        (shape[output.outer], shape[output.feature]) = (batch / batch_groups, outputs);
        output.spatial.iter().zip(&slides).for_each(|(&axis, slide)| shape[axis] = slide.output);
        Spec::new(&*shape, DType::I8).check()?;
        Ok(Convolution {
            lhs: input.steps(lhs, lhs_view, groups, batch_groups > 1),
            rhs: kernel.steps(rhs, rhs_view, groups, true),
            result: output.steps(&shape, (0, strides(&shape)), groups, false),
            slides,
            shape,
        })
    }
}

/// Each sum runs over the taps in row-major order, and within each over the input features of a group.
#[derive(Clone, Debug)]
pub(in crate::ops) struct Convolution {
    slides: Vec<Slide>,
    lhs: Steps,
    rhs: Steps,
    result: Steps,
    shape: Vec<usize>,
}

impl Convolution {
    /// From the gradient of the result and the kernel to the gradient of the input, which has `shape`.
    pub fn input_gradient(self, shape: Vec<usize>) -> Convolution {
        let transposed = |slide: &Slide| Slide {
            input: slide.output,
            output: slide.input,
            stride: 1,
            base_dilation: slide.stride,
            before: (slide.window.saturating_sub(1) * slide.dilation) as i64 - slide.before,
            reversed: true,
            ..*slide
        };
        let slides = self.slides.iter().map(transposed).collect();
        Convolution { slides, lhs: self.result, rhs: self.rhs.swapped(), result: self.lhs, shape }
    }

    /// From the input and the gradient of the result to the gradient of the kernel, which has `shape`.
    pub fn kernel_gradient(self, shape: Vec<usize>) -> Convolution {
        let exchanged = |slide: &Slide| Slide {
            output: slide.window,
            window: slide.output,
            stride: slide.dilation,
            dilation: slide.stride,
            ..*slide
        };
        let slides = self.slides.iter().map(exchanged).collect();
        Convolution { slides, lhs: self.lhs.swapped(), rhs: self.result.swapped(), result: self.rhs.swapped(), shape }
    }

    /// The shapes for the tuned kernels, if they take them.
    fn geometry(&self) -> Option<Geometry> {
        let mut axes = [Axis::UNIT; 3];
        for (axis, slide) in axes[3usize.checked_sub(self.slides.len())?..].iter_mut().zip(&self.slides) {
            let Slide { input, output, window, stride, dilation, before, .. } = *slide;
            // Those kernels may lay out the padding, so they get only a moderate amount.
            let reach = output.saturating_mul(stride).saturating_add(window.saturating_mul(dilation));
            if slide.reversed || slide.base_dilation > 1 || before < 0 || input == 0 || reach > 4 * input + 64 {
                return None;
            }
            *axis = Axis { input, output, window, stride, dilation, before: before as isize };
        }
        let groups = self.lhs.group.0;
        let [input_channels, output_channels] = [&self.lhs, &self.result].map(|steps| groups * steps.feature.0);
        Some(Geometry { batch: self.lhs.outer.0, axes, input_channels, output_channels, groups })
    }

    fn kernel_depth(&self) -> Vec<Strided> {
        [&*self.rhs.spatial, &[self.rhs.feature]].concat()
    }

    /// Runs a tuned convolution, which reads the operands as `types`. `pack` makes it of a filter.
    fn direct(&self, op: &Prepare, factors: Factors, geometry: Geometry, types: [DType; 2]) -> Result<Sums> {
        let input = Reader::new(op, [factors.lhs.dtype(), types[0]], self.lhs.start, &self.lhs.channels_last())?;
        let filter_axes = [&*self.kernel_depth(), &[self.rhs.group, self.rhs.outer]].concat();
        let filter = Reader::new(op, [factors.rhs.dtype(), types[1]], self.rhs.start, &filter_axes)?;
        let writer = Writer::new(factors.sum, &self.result.channels_last());
        let layout = Layout::row_major(geometry.depth(), geometry.output_channels);
        let pack = move |rhs: &[u8]| filter.read(rhs, |filter| Ok(Packed::new(geometry, layout, types, filter)));
        let constant = factors.weights.as_ref().map(|weights| pack(weights.bytes())).transpose()?;
        let repacking = Repacking::new(layout.depth.saturating_mul(layout.columns).saturating_mul(types[1].width()));
        // A part is a line of the output. Fewer than four would copy too many lines of the input twice.
        let line = geometry.axes[2].output;
        let has_lines = writer.is_direct() && factors.sum == DType::F32;
        Ok(Sums {
            parts: if has_lines { geometry.pixels() / line } else { 1 },
            fewest: Parts::fewest_rows(layout.depth.saturating_mul(layout.columns)).div_ceil(line).max(4),
            keeps_weights: constant.is_some(),
            begin: Box::new(move |[lhs, rhs], visit| {
                let mut convolve = |convolution: &Packed| {
                    input.read(lhs.bytes, |lhs| {
                        visit(&|first, out| {
                            writer.write(out, |out| {
                                convolution.run(lhs, first, out);
                                Ok(())
                            })
                        })
                    })
                };
                match &constant {
                    Some(convolution) => convolve(convolution),
                    None => repacking.with_packed(rhs.tensor, || pack(rhs.bytes), convolve),
                }
            }),
        })
    }

    /// Gathers the windows of some pixels at a time as the rows of a matrix.
    fn by_patches(&self, op: &Prepare, factors: Factors) -> Result<Sums> {
        const PATCH_ELEMENTS: usize = 1 << 17;
        let pixels = self.slides.iter().fold(self.lhs.outer.0, |pixels, slide| pixels * slide.output);
        let filter_axes: [&[Strided]; 3] = [&[self.rhs.group], &self.kernel_depth(), &[self.rhs.outer]];
        let matrices = Matrices::new(op, &factors, self.rhs.start, filter_axes, pixels)?;
        let input = Reader::new(op, [factors.lhs.dtype(), matrices.lhs], self.lhs.start, &self.lhs.groups_first())?;
        let writer = Writer::new(factors.sum, &self.result.groups_first());
        let window = Window::new(&[&[Slide::along(self.lhs.outer.0)], &*self.slides].concat());
        let groups = self.lhs.group.0;
        let at_a_time = (PATCH_ELEMENTS / self.depth()).clamp(1, pixels);
        let patches = Spec::flat([at_a_time, self.depth()], matrices.lhs)?;
        let padding = Tensor::scalar(matrices.lhs, factors.padding).bytes().repeat(self.lhs.feature.0);
        let patch = self.depth() * matrices.lhs.width();
        let row = self.rhs.outer.0 * factors.sum.width();
        let convolve = move |lhs: &[u8], multiply: Multiply, out: &mut [u8]| {
            let patches = &mut *Spare::new(&patches)?;
            for (group, out) in out.chunks_exact_mut(pixels * row).enumerate() {
                let images = &lhs[group * (lhs.len() / groups)..];
                for (first, out) in (0..).step_by(at_a_time).zip(out.chunks_mut(at_a_time * row)) {
                    let patches = &mut patches.bytes_mut()[..out.len() / row * patch];
                    for (pixel, patch) in (first..).zip(patches.chunks_exact_mut(patch)) {
                        window.gather(pixel, images, &padding, patch);
                    }
                    multiply(group, patches, out);
                }
            }
            Ok(())
        };
        Ok(Sums {
            parts: 1,
            fewest: 1,
            keeps_weights: matrices.keeps_weights(),
            begin: Box::new(move |[lhs, rhs], visit| {
                input.read(lhs.bytes, |lhs| {
                    matrices
                        .with(rhs, |multiply| visit(&|_, out| writer.write(out, |out| convolve(lhs, multiply, out))))
                })
            }),
        })
    }
}

impl Contraction for Convolution {
    fn shape(&self) -> Vec<usize> {
        self.shape.clone()
    }

    fn depth(&self) -> usize {
        self.rhs.spatial.iter().chain([&self.rhs.feature]).map(|axis| axis.0).product()
    }

    fn terms(&self, index: &[usize]) -> Reused<(Option<usize>, usize)> {
        let position = ravel(&self.shape, index);
        let along = |(size, stride): Strided| position / stride % size;
        let Convolution { lhs, rhs, result, .. } = self;
        let group = along(result.group);
        let image = lhs.start + along(result.outer) * lhs.outer.1;
        let filter = rhs.start + along(result.feature) * rhs.outer.1;
        let mut terms = Reused::new();
        for_each_index(&rhs.spatial.iter().map(|axis| axis.0).collect::<Reused<_>>(), |tap| {
            let source = |axis: usize| {
                Some(self.slides[axis].source(along(result.spatial[axis]), tap[axis])? * lhs.spatial[axis].1)
            };
            let pixel =
                (0..tap.len()).map(source).sum::<Option<usize>>().map(|pixel| group * lhs.group.1 + image + pixel);
            let weights = group * rhs.group.1
                + filter
                + tap.iter().zip(&rhs.spatial).map(|(at, axis)| at * axis.1).sum::<usize>();
            terms.extend(
                (0..rhs.feature.0).map(|k| (pixel.map(|at| at + k * lhs.feature.1), weights + k * rhs.feature.1)),
            );
        });
        terms
    }

    fn plan(&self, op: &Prepare, factors: Factors) -> Result<Sums> {
        let stored = [factors.lhs.dtype(), factors.rhs.dtype()];
        match (self.geometry(), factors.sum) {
            (Some(geometry), DType::F32) => self.direct(op, factors, geometry, [DType::F32; 2]),
            (Some(geometry), DType::I32) if factors.padding == 0 && stored.into_iter().all(is_narrow) => {
                self.direct(op, factors, geometry, stored)
            }
            _ => self.by_patches(op, factors),
        }
    }
}

/// A tuned convolution with its filter packed.
enum Packed {
    Floats(ConvF32),
    /// With the type of the input.
    Integers(ConvInt, DType),
}

impl Packed {
    fn new(geometry: Geometry, layout: Layout, [input, stored]: [DType; 2], filter: &[u8]) -> Packed {
        if input == DType::F32 {
            return Packed::Floats(ConvF32::new(geometry, cast_slice(filter), layout, Padding::Multiply));
        }
        let new = if input.width() == 1 { ConvInt::for_bytes } else { ConvInt::new };
        Packed::Integers(new(geometry, Direction::Forward, stored.ints(filter), layout, &[]), input)
    }

    /// Writes the sums of the lines from `first` on. Those of integers are always of all lines.
    fn run(&self, input: &[u8], first: usize, sums: &mut [u8]) {
        match self {
            Packed::Floats(convolution) => {
                convolution.run_lines(cast_slice(input), Epilogue::default(), first, cast_slice_mut(sums));
            }
            Packed::Integers(convolution, dtype) => convolution.sums(dtype.ints(input), 0, cast_slice_mut(sums)),
        }
    }
}
