//! Float convolutions: grouped, depthwise and transposed ones included.

use super::engine::{Call, Engine};
use super::{Direction, Epilogue, Geometry, Layout};
use crate::simd::Isa;

/// What a float convolution does with taps outside the input. It matters only if a weight is infinite or NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    /// They have no term, as in tfl.
    Skip,
    /// They multiply a zero, as in StableHLO.
    Multiply,
}

/// A float convolution with its filter packed.
#[derive(Clone, Debug)]
pub struct ConvF32(Engine<f32>);

impl ConvF32 {
    /// `layout` has the depth [`Geometry::depth`], and a column for each output channel.
    pub fn new(geometry: Geometry, filter: &[f32], layout: Layout, padding: Padding) -> ConvF32 {
        match padding {
            Padding::Skip => ConvF32::skipping(geometry, Direction::Forward, filter, layout),
            Padding::Multiply => ConvF32(Engine::new(geometry, Direction::Forward, filter, layout, false)),
        }
    }

    /// [`ConvF32::new`] with [`Padding::Skip`], in either direction.
    pub fn skipping(geometry: Geometry, direction: Direction, filter: &[f32], layout: Layout) -> ConvF32 {
        let finite = filter.iter().fold(true, |finite, weight| finite & weight.is_finite());
        ConvF32(Engine::new(geometry, direction, filter, layout, !finite))
    }

    /// Sums always start from +0: `epilogue.accumulate` must not be set.
    pub fn run(&self, input: &[f32], epilogue: Epilogue, out: &mut [f32]) {
        self.run_on(Isa::active(), input, epilogue, out);
    }

    /// [`ConvF32::run`] for the lines of output from `first` on, counted through planes and images. Unless the direction
    /// is forward, that is all of them.
    pub fn run_lines(&self, input: &[f32], epilogue: Epilogue, first: usize, out: &mut [f32]) {
        let call = Call { isa: Isa::active(), input: &input, epilogue, convert: None };
        self.0.run_lines(&call, first, bytemuck::cast_slice_mut(out));
    }

    pub(super) fn run_on(&self, isa: Isa, input: &[f32], epilogue: Epilogue, out: &mut [f32]) {
        self.0.run(&Call { isa, input: &input, epilogue, convert: None }, bytemuck::cast_slice_mut(out));
    }
}
