//! Convolutions with a window. A band of the input is copied once, with its padding, and patches are read in place.

use std::ops::Range;

use super::engine::Call;
use super::panels::{Cut, Packed};
use super::task::{Form, OVERREAD, PANEL, Rows, Task, Terms, Weight};
use super::{Geometry, Layout};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::threads::split;

/// The bytes of a band, which should stay in the second cache beside the weights.
const BAND_BYTES: usize = 96 << 10;

/// The band is `[taps in depth][rows][padded width][channels]`.
#[derive(Clone, Debug)]
pub(super) struct Windowed<W> {
    packed: Packed<W>,
    depthwise: bool,
    /// Those of the band. A depthwise convolution repeats each input channel for each of its outputs.
    channels: usize,
    /// The pixels that make one row of the product.
    fold: usize,
    /// The lines of output that one band serves.
    lines: usize,
    row_len: usize,
    plane_len: usize,
    offsets: Reused<usize>,
}

impl<W: Weight> Windowed<W> {
    /// Fails where strides or dilations would make a band far larger than the input and the output.
    pub fn new(geometry: &Geometry, values: &[W], layout: Layout) -> Option<Windowed<W>> {
        let [d, h, w] = geometry.axes;
        let depthwise = geometry.is_depthwise();
        let channels = if depthwise { geometry.output_channels } else { geometry.input_channels };
        let row_len = w.span(w.output)?.checked_mul(channels)?;
        let line_bytes = row_len.checked_mul(h.stride)?.checked_mul(d.window * size_of::<W::Input>())?;
        let lines = h.output.div_ceil(h.output.div_ceil((BAND_BYTES / line_bytes).max(8)));
        let plane_len = h.span(lines)?.checked_mul(row_len)?;
        let image = h.input * w.input * geometry.input_channels + h.output * w.output * geometry.output_channels;
        if plane_len.checked_mul(d.window)? > image.saturating_mul(16 * d.window).saturating_add(1 << 20) {
            return None;
        }

        // The taps of a row are one run if nothing lies between them.
        let joined = geometry.groups == 1 && w.dilation == 1;
        let mut offsets = Reused::new();
        for row in 0..d.window * h.window {
            let start = row / h.window * plane_len + row % h.window * h.dilation * row_len;
            offsets.extend((0..if joined { 1 } else { w.window }).map(|tap| start + tap * w.dilation * channels));
        }
        let fold = if depthwise && w.stride == 1 { best_fold::<W>(w.output, channels) } else { 1 };
        let packed = if depthwise {
            if offsets.len() % W::STEP > 1 {
                offsets.resize(offsets.len().next_multiple_of(W::STEP), 0);
            }
            let folded = Layout::transposed(layout.depth, fold * channels);
            let column = |column: usize| (0..layout.depth).map(move |k| values[layout.position(k, column % channels)]);
            Packed::new(&(0..folded.columns).flat_map(column).collect::<Reused<_>>(), folded, Cut::whole(folded))
        } else {
            let runs = offsets.len();
            let groups = geometry.groups;
            Packed::new(
                values,
                layout,
                Cut { runs, run: layout.depth / runs, groups, columns: layout.columns / groups },
            )
        };
        Some(Windowed { packed, depthwise, channels, fold, lines, row_len, plane_len, offsets })
    }

    /// `out` is whole lines, from `first_line` on.
    pub fn run(&self, geometry: &Geometry, call: &Call<W>, first_line: usize, out: &mut [u8]) {
        let [d, h, w] = geometry.axes;
        let line_bytes = w.output * geometry.output_channels * call.width();
        let cycles = out.len() / line_bytes * w.output / self.fold * self.packed.panels().cycles_per_row();
        split(out, line_bytes, cycles, &|first, out| {
            let band = &mut *Scratch::new(d.window * self.plane_len + OVERREAD);
            let mut line = first_line + first;
            let mut out = out;
            while !out.is_empty() {
                let lines = self.lines.min(h.output - line % h.output).min(out.len() / line_bytes);
                let (now, later) = out.split_at_mut(lines * line_bytes);
                self.stage(geometry, call, line..line + lines, band);
                self.multiply(geometry, call, band, line * w.output, now);
                (line, out) = (line + lines, later);
            }
        });
    }

    /// Fills `band` for some lines of one plane of the output. Lines are counted across planes and images.
    fn stage(&self, geometry: &Geometry, call: &Call<W>, lines: Range<usize>, band: &mut [W::Input]) {
        let [d, h, w] = geometry.axes;
        let padding = call.input.padding();
        let plane = lines.start / h.output;
        let top = lines.start % h.output * h.stride;
        let rows = (lines.len() - 1) * h.stride + (h.window - 1) * h.dilation + 1;
        let width = self.row_len / self.channels;
        let left = (w.before.max(0) as usize).min(width);
        let cropped = w.before.min(0).unsigned_abs();
        let inside = w.input.saturating_sub(cropped).min(width - left);
        for (tap, band) in band.chunks_exact_mut(self.plane_len).take(d.window).enumerate() {
            let source_plane = d.source(plane % d.output, tap).map(|z| plane / d.output * d.input + z);
            for (y, row) in band.chunks_exact_mut(self.row_len).take(rows).enumerate() {
                let Some((source_plane, y)) = source_plane.zip(h.unpadded(top + y)).filter(|_| inside > 0) else {
                    row.fill(padding);
                    continue;
                };
                let (before, rest) = row.split_at_mut(left * self.channels);
                let (pixels, after) = rest.split_at_mut(inside * self.channels);
                let start = ((source_plane * h.input + y) * w.input + cropped) * geometry.input_channels;
                before.fill(padding);
                call.input.copy(start, &mut pixels[..inside * geometry.input_channels]);
                repeat_each(pixels, self.channels / geometry.input_channels);
                after.fill(padding);
            }
        }
    }

    fn multiply(&self, geometry: &Geometry, call: &Call<W>, band: &[W::Input], first_pixel: usize, out: &mut [u8]) {
        let [_, h, w] = geometry.axes;
        let panels = self.packed.panels();
        let offsets = &*self.offsets;
        let run = panels.cut.padded_run::<W>();
        let terms = if self.depthwise { Terms::Depthwise { offsets } } else { Terms::Shared { offsets, run } };
        let out_step = panels.columns();
        let row_bytes = panels.columns() * call.width();
        let count = out.len() / row_bytes;
        let block = call.convert.map_or(count, |_| panels.rows_per_block(count, out_step * 4));
        let pixel_step = self.fold * w.stride * self.channels;
        let line_step = h.stride * self.row_len;
        for (index, out) in out.chunks_mut(block * row_bytes).enumerate() {
            let rows = Rows {
                first: index * block,
                count: out.len() / row_bytes,
                width: w.output / self.fold,
                pixel_step,
                line_step,
            };
            let columns = panels.cut.columns;
            let epilogue = call.epilogue;
            let zero_point = call.input.zero_point();
            let task =
                Task { input: band, zero_point, rows, terms, panels: panels.values, columns, out_step, epilogue };
            let group_step = geometry.input_channels / geometry.groups;
            call.deliver(first_pixel + self.fold * rows.first, out, |sums| {
                panels.multiply(call.isa, &task, group_step, sums)
            });
        }
    }
}

/// How many pixels of a line share a row of a depthwise product, so that they fill the columns that its kernel takes at
/// a time.
fn best_fold<W: Weight>(line: usize, channels: usize) -> usize {
    let at_a_time = match W::FORM {
        // The bias would have to be repeated.
        Form::Floats => return 1,
        Form::Shorts | Form::WidenedBytes => PANEL,
        Form::Bytes => 4 * PANEL,
    };
    let folds = [1, 2, 4, 8].into_iter().filter(|&fold| line.is_multiple_of(fold));
    folds.min_by_key(|fold| line / fold * (fold * channels).div_ceil(at_a_time)).unwrap_or(1)
}

/// Spreads the leading values over all of `values`, each `times` in a row.
fn repeat_each<T: Copy>(values: &mut [T], times: usize) {
    if times > 1 {
        for index in (0..values.len() / times).rev() {
            let value = values[index];
            values[index * times..][..times].fill(value);
        }
    }
}
