//! The shapes of a convolution with channels last.

/// How a window slides along one spatial axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub input: usize,
    pub output: usize,
    pub window: usize,
    pub stride: usize,
    pub dilation: usize,
    /// The padding before the input; if negative, it crops. That after the input follows from `output`.
    pub before: isize,
}

impl Axis {
    /// An axis that is not there.
    pub const UNIT: Axis = Axis { input: 1, output: 1, window: 1, stride: 1, dilation: 1, before: 0 };

    /// The input coordinate that tap `tap` of output `output` reads, unless it is padding.
    #[inline(always)]
    pub fn source(&self, output: usize, tap: usize) -> Option<usize> {
        (output * self.stride + tap * self.dilation).checked_add_signed(-self.before).filter(|&at| at < self.input)
    }
}

/// The input is `[batch, depth, height, width, input_channels]`, and the output likewise.
///
/// The filter is a matrix with a column for each output channel, whose depth runs over the taps in row-major order,
/// and within each over the input channels of a group. Float sums take their terms in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub batch: usize,
    /// In two dimensions the first is [`Axis::UNIT`].
    pub axes: [Axis; 3],
    pub input_channels: usize,
    pub output_channels: usize,
    /// At least 1, and a divisor of both numbers of channels.
    pub groups: usize,
}

impl Geometry {
    pub fn taps(&self) -> usize {
        self.axes.iter().map(|axis| axis.window).product()
    }

    /// The number of terms in a sum, padding included.
    pub fn depth(&self) -> usize {
        self.taps() * (self.input_channels / self.groups)
    }

    /// The terms of the output at row-major `position`: for each its depth in the filter, and its position in the
    /// input unless it is padding.
    pub fn terms(&self, position: usize) -> impl Iterator<Item = (usize, Option<usize>)> + '_ {
        let [d, h, w] = &self.axes;
        let (pixel, channel) = (position / self.output_channels, position % self.output_channels);
        let (x, y) = (pixel % w.output, pixel / w.output % h.output);
        let (z, image) = (pixel / (w.output * h.output) % d.output, pixel / (w.output * h.output * d.output));
        let run = self.input_channels / self.groups;
        let first = channel / (self.output_channels / self.groups) * run;
        let source = move |tap: usize| {
            let plane = image * d.input + d.source(z, tap / (w.window * h.window))?;
            let row = plane * h.input + h.source(y, tap / w.window % h.window)?;
            Some((row * w.input + w.source(x, tap % w.window)?) * self.input_channels + first)
        };
        (0..self.taps()).flat_map(move |tap| {
            let start = source(tap);
            (0..run).map(move |k| (tap * run + k, start.map(|start| start + k)))
        })
    }
}
