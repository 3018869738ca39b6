//! Depthwise convolutions of 3 by 3, as mobile models have them. The input is read where it lies.

use super::engine::Call;
use super::panels::{Cut, Packed};
use super::task::{Form, PANEL, Weight};
use super::{Epilogue, Geometry, Layout};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::simd::depthwise;
use crate::threads::split;

/// The side of the window.
pub const SIDE: usize = 3;

/// The rows of input that two lines of output read, at a stride of 1.
pub const MOST_ROWS: usize = SIDE + 1;

/// Roughly, for a panel of results.
const CYCLES: usize = 12;

/// One line of output, or two at a stride of 1, with the rows of input that they read.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub struct Strip<'a, W: Weight> {
    /// Each has `width` pixels.
    pub rows: [&'a [W::Input]; MOST_ROWS],
    /// The bits to flip in each byte, to bring it into the range that dot products take.
    pub flip: u8,
    /// See [`Weight::add_term`].
    pub zero_point: i32,
    pub width: usize,
    /// The columns of padding on the left.
    pub before: isize,
    pub stride: usize,
    pub lines: usize,
    /// A multiple of [`PANEL`].
    pub channels: usize,
    /// A panel of floats has the taps row by row. One of bytes has a step for each column of the window, ending in a 0.
    pub panels: &'a [W],
    pub epilogue: Epilogue<'a>,
}

#[derive(Clone, Debug)]
pub(super) struct Sliding<W>(Packed<W>);

impl<W: Weight> Sliding<W> {
    /// Fails for any other convolution.
    pub fn new(geometry: &Geometry, values: &[W], layout: Layout) -> Option<Sliding<W>> {
        let [d, h, w] = geometry.axes;
        let channels = geometry.input_channels;
        let is_flat = (d.input, d.window, d.output, d.before) == (1, 1, 1, 0);
        let is_usual = [h, w].iter().all(|axis| axis.window == SIDE && axis.dilation == 1 && axis.stride == w.stride);
        let has_whole_panels = geometry.output_channels == channels && channels.is_multiple_of(PANEL);
        if !(geometry.is_depthwise() && is_flat && is_usual && w.stride <= 2 && has_whole_panels) {
            return None;
        }
        match W::FORM {
            Form::Floats => Some(Sliding(Packed::new(values, layout, Cut::whole(layout)))),
            Form::Bytes => {
                let by_columns = Layout::transposed(SIDE * SIDE, channels);
                let tap = |at: usize| layout.position(at % SIDE * SIDE + at / SIDE % SIDE, at / (SIDE * SIDE));
                let taps: Reused<W> = (0..SIDE * SIDE * channels).map(|at| values[tap(at)]).collect();
                Some(Sliding(Packed::new(&taps, by_columns, Cut { runs: SIDE, run: SIDE, ..Cut::whole(by_columns) })))
            }
            Form::Shorts | Form::WidenedBytes => None,
        }
    }

    /// `out` is whole lines, from `first_line` on. The instruction set must have a kernel.
    pub fn run(&self, geometry: &Geometry, call: &Call<W>, first_line: usize, out: &mut [u8]) {
        let [_, h, w] = geometry.axes;
        let channels = geometry.input_channels;
        let row_len = w.input * channels;
        let line_bytes = w.output * channels * call.width();
        let most_lines = if w.stride == 1 { 2 } else { 1 };
        let (input, padding, flip) = call.input.stored().expect("floats and bytes can be read in place");
        let cycles = out.len() / call.width() / PANEL * CYCLES;
        split(out, most_lines * line_bytes, cycles, &|first, mut out| {
            let outside = &mut *Scratch::new(row_len);
            outside.fill(padding);
            let mut line = first_line + first * most_lines;
            while !out.is_empty() {
                let image = line / h.output;
                let y = line % h.output;
                let lines = most_lines.min(h.output - y).min(out.len() / line_bytes);
                let row = |tap: usize| match h.unpadded(y * h.stride + tap) {
                    Some(row) => &input[(image * h.input + row) * row_len..][..row_len],
                    None => &*outside,
                };
                let strip = Strip {
                    rows: std::array::from_fn(row),
                    flip,
                    zero_point: call.input.zero_point(),
                    width: w.input,
                    before: w.before,
                    stride: w.stride,
                    lines,
                    channels,
                    panels: self.0.panels().values,
                    epilogue: call.epilogue,
                };
                let (now, later) = out.split_at_mut(lines * line_bytes);
                call.deliver(line * w.output, now, |sums| depthwise::run(call.isa, &strip, sums));
                line += lines;
                out = later;
            }
        });
    }
}
