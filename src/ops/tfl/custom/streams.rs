//! The ops of Micro's signal library that keep samples from one call to the next.
//!
//! Where Micro leaves a frame unwritten and says that it is not valid, it is 0 here.

use std::collections::HashMap;

use bytemuck::Pod;
use kernels::float::canonical_f32;
use kernels::numeric::audio::fixed::SpectralSubtraction;
use kernels::reused::Reused;

use super::signal::{rows, shift, vectors};
use crate::DType::{Bool, F32, I16, U32};
use crate::error::{ensure, invalid};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::tensor::Spec;
use crate::{Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("custom.SignalDelay", delay).reads(&["delay_length"]).assigns(),
    OpDef::new("custom.SignalFilterBankSpectralSubtraction", subtract_noise)
        .reads(&[
            "alternate_one_minus_smoothing",
            "alternate_smoothing",
            "clamping",
            "min_signal_remaining",
            "num_channels",
            "one_minus_smoothing",
            "smoothing",
            "smoothing_bits",
            "spectral_subtraction_bits",
        ])
        .assigns(),
    OpDef::new("custom.SignalFramer", framer).reads(&["frame_size", "frame_step", "prefill"]).assigns(),
    OpDef::new("custom.SignalOverlapAdd", overlap_add).reads(&["frame_step"]).assigns(),
    OpDef::new("custom.SignalStacker", stacker)
        .reads(&["num_channels", "stacker_left_context", "stacker_right_context", "stacker_step"])
        .assigns(),
];

/// The state of each stream, by the op and the shape of its input.
struct Kept<T>(HashMap<(usize, Reused<usize>), Vec<Vec<T>>>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Kept(HashMap::new())
    }
}

/// How an op's input is cut into streams, each with a state of its own.
struct Streams {
    count: usize,
    /// The zeros that a state starts as.
    initial: usize,
    results: Vec<Spec>,
}

impl Streams {
    fn declare(op: &mut Prepare, outer: &[usize], initial: usize, results: Vec<Spec>) -> Result<Streams> {
        let count = outer.iter().product();
        Spec::new([count, initial], U32).check()?;
        let results = results.iter().map(|result| op.result_like(result)).collect::<Result<_>>()?;
        ensure!(count > 0, "expected an input with elements");
        Ok(Streams { count, initial, results })
    }

    /// `advance` takes a stream's state, its input and its part of the first result, and says if that is valid.
    /// A second result is whether all are, or else the state.
    fn step<T: Pod + Send>(
        self,
        advance: impl Fn(&mut Vec<T>, &[T], &mut [T]) -> bool + Send + Sync + 'static,
    ) -> Step {
        Step::general(move |context, operands| {
            let input = operands[0].tensor()?;
            let mut results = self.results.iter().map(|spec| context.zeros(spec)).collect::<Result<Reused<_>>>()?;
            let key = (context.op_id(), input.shape().into());
            let states = context.state::<Kept<T>>().0.entry(key);
            let states = states.or_insert_with(|| vec![vec![T::zeroed(); self.initial]; self.count]);
            let given = input.len() / self.count;
            let made = results[0].len() / self.count;
            let mut is_valid = true;
            for (stream, state) in states.iter_mut().enumerate() {
                let out = &mut results[0].as_mut_slice()[stream * made..][..made];
                is_valid &= advance(state, &input.as_slice()[stream * given..][..given], out);
            }
            match results.get_mut(1) {
                Some(flag) if flag.dtype() == Bool => flag.set(0, is_valid),
                Some(state) => state.as_mut_slice().copy_from_slice(&states[0]),
                None => {}
            }
            Ok(results.into_iter().map(Value::from))
        })
    }
}

fn samples(op: &Prepare) -> Result<Spec> {
    let [input] = op.operands()?;
    ensure!(input.dtype() == I16, "expected samples of i16, found {input}");
    Ok(input)
}

/// Once the queue holds a frame, gives that and moves on by `step`.
fn take_frame(queue: &mut Vec<i16>, step: usize, frame: &mut [i16]) -> bool {
    let is_ready = queue.len() >= frame.len();
    if is_ready {
        frame.copy_from_slice(&queue[..frame.len()]);
        queue.drain(..step);
    }
    is_ready
}

fn delay(op: &mut Prepare) -> Result<Step> {
    let input = samples(op)?;
    let streams = Streams::declare(op, rows(&input)?.0, op.attr("delay_length")?, vec![input.clone()])?;
    Ok(streams.step(|queue, input, out| {
        queue.extend(input);
        take_frame(queue, input.len(), out)
    }))
}

fn framer(op: &mut Prepare) -> Result<Step> {
    let input = samples(op)?;
    let (outer, given) = rows(&input)?;
    let size: usize = op.attr("frame_size")?;
    let step: usize = op.attr("frame_step")?;
    ensure!(
        (1..=size).contains(&step) && given % step == 0,
        "a step of {step} does not fit frames of {size} in {input}"
    );
    let initial = if op.attr_or("prefill", false)? { size - step } else { 0 };
    let results = vec![input.with_shape([outer, &[given / step, size]].concat()), Spec::new([], Bool)];
    Ok(Streams::declare(op, outer, initial, results)?.step(move |queue, input, out| {
        let mut is_valid = true;
        for (samples, frame) in input.chunks_exact(step).zip(out.chunks_exact_mut(size)) {
            queue.extend(samples);
            is_valid &= take_frame(queue, step, frame);
        }
        is_valid
    }))
}

fn stacker(op: &mut Prepare) -> Result<Step> {
    let [channels] = vectors(op, [I16])?;
    ensure!(op.attr::<usize>("num_channels")? == channels && channels > 0, "expected `num_channels` to be {channels}");
    let left: usize = op.attr("stacker_left_context")?;
    let frames = left.saturating_add(op.attr("stacker_right_context")?).saturating_add(1);
    let step: usize = op.attr("stacker_step")?;
    ensure!((1..=frames).contains(&step), "expected a step of 1 to {frames}, found {step}");
    let results = vec![Spec::new([frames.saturating_mul(channels)], I16), Spec::new([], Bool)];
    // The first frame also fills the left context. After it the state has a 0 before the queue, so it is never empty.
    Ok(Streams::declare(op, &[], 0, results)?.step(move |state: &mut Vec<i16>, input, out| {
        let copies = if state.is_empty() { left + 1 } else { 1 };
        state.drain(..state.len().min(1));
        for _ in 0..copies {
            state.extend(input);
        }
        let is_valid = take_frame(state, step * channels, out);
        state.insert(0, 0);
        is_valid
    }))
}

fn overlap_add(op: &mut Prepare) -> Result<Step> {
    let [input] = op.operands()?;
    let &[ref outer @ .., frames, size] = input.shape() else { return Err(invalid!("expected frames, found {input}")) };
    let step: usize = op.attr("frame_step")?;
    ensure!((1..=size).contains(&step), "expected a step of 1 to {size}, found {step}");
    let streams = Streams::declare(op, outer, size, vec![input.with_shape([outer, &[frames * step]].concat())])?;
    match input.dtype() {
        I16 => Ok(overlapping(streams, step, i16::saturating_add)),
        F32 => Ok(overlapping(streams, step, |a: f32, b| canonical_f32(a + b))),
        _ => Err(invalid!("expected i16 or f32, found {input}")),
    }
}

fn overlapping<T: Pod + Send + Sync>(streams: Streams, step: usize, add: fn(T, T) -> T) -> Step {
    let size = streams.initial;
    streams.step(move |sums, input, out| {
        for (frame, out) in input.chunks_exact(size).zip(out.chunks_exact_mut(step)) {
            for (sum, &sample) in sums.iter_mut().zip(frame) {
                *sum = add(*sum, sample);
            }
            out.copy_from_slice(&sums[..step]);
            sums.drain(..step);
            sums.resize(size, T::zeroed());
        }
        true
    })
}

/// Odd channels have the alternate smoothing.
fn subtract_noise(op: &mut Prepare) -> Result<Step> {
    let [channels] = vectors(op, [U32])?;
    ensure!(op.attr::<usize>("num_channels")? == channels, "expected `num_channels` to be {channels}");
    let word = |name| op.attr::<i64>(name).map(|value| value as u32);
    let even = SpectralSubtraction {
        weights: [word("smoothing")?, word("one_minus_smoothing")?],
        min_signal_remaining: word("min_signal_remaining")?,
        smoothing_bits: shift(op, "smoothing_bits", 32)?,
        fraction_bits: shift(op, "spectral_subtraction_bits", 64)?,
        clamps: op.attr_or("clamping", false)?,
    };
    let odd =
        SpectralSubtraction { weights: [word("alternate_smoothing")?, word("alternate_one_minus_smoothing")?], ..even };
    let streams = Streams::declare(op, &[], channels, vec![Spec::new([channels], U32); 2])?;
    Ok(streams.step(move |noise, input, out| {
        for (channel, out) in out.iter_mut().enumerate() {
            *out = [even, odd][channel % 2].apply(input[channel], &mut noise[channel]);
        }
        true
    }))
}
