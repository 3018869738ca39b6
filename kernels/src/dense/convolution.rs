//! Convolutions, grouped and depthwise ones included.

use super::{Epilogue, Geometry, Layout};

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
pub struct ConvF32 {
    geometry: Geometry,
    filter: Vec<f32>,
    layout: Layout,
    padding: Padding,
}

impl ConvF32 {
    /// `layout` has the depth [`Geometry::depth`], and a column for each output channel.
    pub fn new(geometry: Geometry, filter: &[f32], layout: Layout, padding: Padding) -> ConvF32 {
        ConvF32 { geometry, filter: filter.to_vec(), layout, padding }
    }

    /// Sums always start from +0: `epilogue.accumulate` must not be set.
    pub fn run(&self, input: &[f32], epilogue: Epilogue, out: &mut [f32]) {
        for (position, out) in out.iter_mut().enumerate() {
            let channel = position % self.geometry.output_channels;
            let terms =
                self.geometry.terms(position).filter(|term| term.1.is_some() || self.padding == Padding::Multiply);
            let product = |(k, at): (usize, Option<usize>)| {
                at.map_or(0.0, |at| input[at]) * self.filter[self.layout.position(k, channel)]
            };
            *out = epilogue.finish(terms.map(product).fold(0.0, |sum, term| sum + term), channel);
        }
    }
}
