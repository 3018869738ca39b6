//! SVDF: a product for each filter, whose last results are filtered over time (LiteRT's `reference/svdf.h`).
//!
//! The state has `memory` values for each filter of each batch, the oldest first. A unit sums `rank` filters.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::codes::Code;
use super::{Activation, IntegerProduct, Linear};
use crate::dense::{Ints, Requantizer};
use crate::float::canonical_f32;
use crate::scratch::Scratch;
use crate::simd::vectorized;

pub struct FloatSvdf {
    pub feature: Linear,
    pub time: Vec<f32>,
    /// One for each unit.
    pub bias: Vec<f32>,
    /// A unit's sum starts from its bias. Otherwise the bias comes last.
    pub is_bias_first: bool,
    pub activation: Activation,
}

impl FloatSvdf {
    pub fn run(&self, input: &[f32], old: &[f32], state: &mut [f32], out: &mut [f32]) {
        let memory = self.time.len() / self.feature.outputs();
        let unit = self.time.len() / self.bias.len();
        let mut features = Scratch::new(state.len() / memory);
        let mut sums = Scratch::new(out.len());
        self.feature.apply(input, &mut features);
        push(old, state, memory, features.iter().map(|&x| canonical_f32(x)));
        let units = state.chunks_exact(unit).zip(self.time.chunks_exact(unit).zip(&self.bias).cycle());
        for (sum, (state, (time, bias))) in sums.iter_mut().zip(units) {
            let filters = state.chunks_exact(memory).zip(time.chunks_exact(memory));
            let filters = filters.map(|(state, time)| time.iter().zip(state).fold(0.0, |sum, (a, b)| sum + a * b));
            *sum = if self.is_bias_first {
                filters.fold(*bias, |sum, filter| sum + filter)
            } else {
                filters.fold(0.0, |sum, filter| sum + filter) + bias
            };
        }
        self.activation.apply(&sums, out);
    }
}

pub struct IntegerSvdf {
    /// Its results are within the range of the state's type.
    pub feature: IntegerProduct,
    pub time: Vec<i16>,
    pub units: usize,
    /// The zero point of a state of i8, which only TensorFlow Lite Micro has. Otherwise the state is i16.
    pub narrow_state: Option<i32>,
    /// From the sums of a batch's units, with their biases, to its results.
    pub requantizer: Requantizer,
}

impl IntegerSvdf {
    pub fn run(&self, input: &[i8], old: &[u8], state: &mut [u8], out: &mut [u8]) {
        match self.narrow_state {
            None => self.run_on::<i16>(input, (cast_slice(old), cast_slice_mut(state)), 0, out),
            Some(zero_point) => self.run_on::<i8>(input, (cast_slice(old), cast_slice_mut(state)), zero_point, out),
        }
    }

    #[inline(always)]
    fn run_on<T: Code>(&self, input: &[i8], (old, state): (&[T], &mut [T]), state_zero_point: i32, out: &mut [u8]) {
        let memory = self.time.len() / self.feature.outputs();
        let space = &mut *Scratch::new(state.len().max(2 * self.time.len()));
        let features = &mut space[..state.len() / memory];
        self.feature.apply(Ints::I8(input), features);
        // Micro adds the zero point after it saturates, so the sum may wrap.
        push(old, state, memory, features.iter().map(|&x| T::wrap(x + state_zero_point)));
        for (state, out) in state.chunks(self.time.len()).zip(out.chunks_mut(self.units)) {
            let sums = vectorized(
                #[inline(always)]
                || self.filter(state, state_zero_point, space),
            );
            self.requantizer.run(sums, out);
        }
    }

    /// For each unit of one batch, the sum of its state times the time weights. `space` is twice as long as those.
    #[inline(always)]
    fn filter<'s, T: Code>(&self, state: &[T], zero_point: i32, space: &'s mut [i32]) -> &'s [i32] {
        let (mut terms, mut spare) = space.split_at_mut(state.len());
        let mut per_unit = state.len() / self.units;
        if size_of::<T>() == 2 && per_unit.is_multiple_of(2) {
            terms = &mut terms[..state.len() / 2];
            per_unit /= 2;
            add_pairs_of_products(cast_slice(state), &self.time, terms);
        } else {
            for ((term, &weight), &code) in terms.iter_mut().zip(&self.time).zip(state) {
                *term = i32::from(weight) * (code.into() - zero_point);
            }
        }
        // Neighbours are added for as long as a unit has an even number of terms, since that fills whole vectors.
        while per_unit.is_multiple_of(2) {
            let sums = &mut spare[..terms.len() / 2];
            add_pairs(terms, sums);
            (terms, spare) = (sums, terms);
            per_unit /= 2;
        }
        if per_unit == 1 {
            return terms;
        }
        for (sum, terms) in spare.iter_mut().zip(terms.chunks_exact(per_unit)) {
            *sum = terms.iter().copied().fold(0, i32::wrapping_add);
        }
        &spare[..self.units]
    }
}

/// A pair is read as one word, which the compiler vectorizes without shuffles.
#[inline(always)]
fn add_pairs_of_products(lhs: &[i16], rhs: &[i16], sums: &mut [i32]) {
    for ((sum, &lhs), &rhs) in sums.iter_mut().zip(lhs.as_chunks::<2>().0).zip(rhs.as_chunks::<2>().0) {
        let [lhs, rhs]: [i32; 2] = [cast(lhs), cast(rhs)];
        *sum = (i32::from(lhs as i16) * i32::from(rhs as i16)).wrapping_add((lhs >> 16) * (rhs >> 16));
    }
}

#[inline(always)]
fn add_pairs(terms: &[i32], sums: &mut [i32]) {
    for (sum, &pair) in sums.iter_mut().zip(terms.as_chunks::<2>().0) {
        let pair: u64 = cast(pair);
        *sum = pair.wrapping_add(pair >> 32) as i32;
    }
}

/// Drops the oldest value of each filter, and appends its newest.
#[inline(always)]
fn push<T: Copy>(old: &[T], state: &mut [T], memory: usize, newest: impl Iterator<Item = T>) {
    let kept = state.len() - 1;
    state[..kept].copy_from_slice(&old[1..=kept]);
    let mut last = memory - 1;
    for x in newest {
        state[last] = x;
        last += memory;
    }
}
