//! A transposed convolution as several plain ones: outputs that are a stride apart use the same taps.

use std::cmp::Reverse;

use bytemuck::Zeroable;

use super::engine::{Call, Engine};
use super::task::Weight;
use super::{Axis, Direction, Epilogue, Geometry, Layout};
use crate::reused::Reused;
use crate::scratch::Scratch;
use crate::strided::for_each_index;

/// The outputs `first`, `first + stride`, … of one axis.
struct AxisPhase {
    first: usize,
    /// The taps that reach them, in the order of the inputs that they read.
    taps: Reused<usize>,
    forward: Axis,
}

fn axis_phases(axis: Axis) -> Reused<AxisPhase> {
    let landing = |tap: usize| (tap * axis.dilation) as isize - axis.before;
    let first_output = |tap: usize| landing(tap).rem_euclid(axis.stride as isize) as usize;
    let mut all_taps: Reused<usize> = (0..axis.window).filter(|&tap| first_output(tap) < axis.output).collect();
    all_taps.sort_unstable_by_key(|&tap| (first_output(tap), Reverse(tap)));
    let phase = |taps: &[usize]| {
        let first = first_output(taps[0]);
        let forward = Axis {
            input: axis.input,
            output: (axis.output - first).div_ceil(axis.stride),
            window: taps.len(),
            stride: 1,
            dilation: taps.get(1).map_or(1, |second| (taps[0] - second) * axis.dilation / axis.stride),
            before: landing(taps[0]).div_euclid(axis.stride as isize),
        };
        AxisPhase { first, taps: taps.into(), forward }
    };
    all_taps.chunk_by(|&a, &b| first_output(a) == first_output(b)).map(phase).collect()
}

#[derive(Clone, Debug)]
pub(super) struct Phase<W: 'static> {
    first: [usize; 3],
    engine: Engine<W>,
}

pub(super) fn plan<W: Weight>(geometry: &Geometry, values: &[W], layout: Layout, plain: bool) -> Reused<Phase<W>> {
    let axes = geometry.axes.map(axis_phases);
    let run = geometry.input_channels / geometry.groups;
    let mut phases = Reused::new();
    for_each_index(&axes.each_ref().map(|phases| phases.len()), |index| {
        let [d, h, w] = [0, 1, 2].map(|axis| &axes[axis][index[axis]]);
        let forward = Geometry { axes: [d.forward, h.forward, w.forward], ..*geometry };
        let mut filter = Reused::with_capacity(forward.depth() * layout.columns);
        for_each_index(&[d.taps.len(), h.taps.len(), w.taps.len(), run], |at| {
            let row = d.taps[at[0]] * geometry.axes[1].window + h.taps[at[1]];
            let k = (row * geometry.axes[2].window + w.taps[at[2]]) * run + at[3];
            filter.extend((0..layout.columns).map(|column| values[layout.position(k, column)]));
        });
        let layout = Layout::row_major(forward.depth(), layout.columns);
        let engine = Engine::new(forward, Direction::Forward, &filter, layout, plain);
        phases.push(Phase { first: [d.first, h.first, w.first], engine });
    });
    phases
}

pub(super) fn run<W: Weight>(phases: &[Phase<W>], geometry: &Geometry, call: &Call<W>, sums: &mut [W::Sum]) {
    let [d, h, w] = geometry.axes;
    let channels = geometry.output_channels;
    sums.fill(W::Sum::zeroed());
    for Phase { first, engine } in phases {
        let [depth, height, width] = engine.geometry.axes.map(|axis| axis.output);
        let part = &mut *Scratch::<W::Sum>::new(engine.geometry.pixels() * channels);
        engine.run(&Call { epilogue: Epilogue::default(), convert: None, ..*call }, bytemuck::cast_slice_mut(part));
        for (line, part) in part.chunks_exact(width * channels).enumerate() {
            let plane = line / (height * depth) * d.output + first[0] + line / height % depth * d.stride;
            let start = (plane * h.output + first[1] + line % height * h.stride) * w.output + first[2];
            for (x, pixel) in part.chunks_exact(channels).enumerate() {
                sums[(start + x * w.stride) * channels..][..channels].copy_from_slice(pixel);
            }
        }
    }
    for pixel in sums.chunks_exact_mut(channels) {
        pixel.iter_mut().enumerate().for_each(|(channel, sum)| *sum = W::finish(*sum, &call.epilogue, channel));
    }
}
