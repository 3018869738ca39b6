//! The integer LSTMs of LiteRT and of TensorFlow Lite Micro (the `lstm_eval.cc` of each).
//!
//! The sum of a gate is a Q3.12, and its activation a Q0.15.

use bytemuck::{cast_slice, cast_slice_mut};

use super::codes::{Code, rescale_all, saturate};
pub use super::gate_tables::Arithmetic;
use super::gate_tables::GATE_BITS;
use super::{IntegerProduct, LayerNorm, Sequence};
use crate::fixed_point::rounding_shift;
use crate::requantize::{Rescale, Rounding};
use crate::scratch::Scratch;
use crate::simd::vectorized;

/// What happens to a gate's sum before its activation.
pub struct Gate {
    pub peephole: Option<(Vec<i16>, Rescale)>,
    pub norm: Option<LayerNorm>,
}

pub struct Projection {
    pub product: IntegerProduct,
    pub zero_point: i32,
    /// 0 for none.
    pub clip: i32,
}

/// The gates are stacked as output, forget, input and cell. With coupled gates (CIFG) there is no input gate.
pub struct IntegerLstm {
    pub arithmetic: Arithmetic,
    pub rounding: Rounding,
    /// Activations are i16 instead of i8.
    pub is_wide: bool,
    pub input: IntegerProduct,
    pub recurrent: IntegerProduct,
    pub gates: Vec<Gate>,
    /// The integer bits of the cell state, at most 12.
    pub cell_bits: u32,
    /// 0 for none.
    pub cell_clip: i32,
    /// From the Q0.30 product of the output gate and the cell's tanh to the hidden value, and what is then added.
    pub hidden: (Rescale, i32),
    pub projection: Option<Projection>,
}

impl IntegerLstm {
    /// Updates the output state and the cell state, which are not empty.
    pub fn run(&self, sequence: &Sequence, input: &[u8], state: &mut [u8], cell: &mut [i16], out: &mut [u8]) {
        if self.is_wide {
            self.run_on::<i16>(sequence, cast_slice(input), (cast_slice_mut(state), cell), cast_slice_mut(out));
        } else {
            self.run_on::<i8>(sequence, cast_slice(input), (cast_slice_mut(state), cell), cast_slice_mut(out));
        }
    }

    fn run_on<T: Code>(&self, sequence: &Sequence, input: &[T], (state, cell): (&mut [T], &mut [i16]), out: &mut [T]) {
        let width = self.input.outputs();
        let cells = width / self.gates.len();
        let mut fed = Scratch::new(sequence.rows() * width);
        let mut sums = Scratch::new(sequence.batches * width);
        let mut gates = Scratch::<i16>::new(width);
        let mut hidden = Scratch::<i32>::new(cell.len());
        self.input.apply(T::ints(input), &mut fed);
        for step in 0..sequence.steps {
            self.recurrent.apply(T::ints(state), &mut sums);
            let rows = sums.chunks_exact(width).zip(cell.chunks_exact_mut(cells)).zip(hidden.chunks_exact_mut(cells));
            for (batch, ((sums, cell), hidden)) in rows.enumerate() {
                let terms = fed[sequence.row(step, batch) * width..].iter().zip(sums);
                vectorized(
                    #[inline(always)]
                    || {
                        for (gate, (fed, &sum)) in gates.iter_mut().zip(terms) {
                            *gate = saturate(fed.saturating_add(sum));
                        }
                        self.advance(&mut gates, cell, hidden);
                    },
                );
            }
            match &self.projection {
                None => self.hidden_codes(&mut hidden, state),
                Some(projection) if self.arithmetic == Arithmetic::Float => {
                    let mut codes = Scratch::<i16>::new(hidden.len());
                    codes.iter_mut().zip(hidden.iter()).for_each(|(code, &x)| *code = rounding_shift(x, 15) as i16);
                    projection.apply(&codes, state);
                }
                Some(projection) => {
                    let mut codes = Scratch::<T>::new(hidden.len());
                    self.hidden_codes(&mut hidden, &mut codes);
                    projection.apply(&codes, state);
                }
            }
            sequence.emit(step, state, out);
        }
    }

    fn hidden_codes<T: Code>(&self, hidden: &mut [i32], codes: &mut [T]) {
        let (rescale, offset) = &self.hidden;
        rescale_all(rescale, hidden);
        codes.iter_mut().zip(hidden).for_each(|(code, x)| *code = saturate(x.saturating_add(*offset)));
    }

    /// One step of one batch, from the sums of its gates.
    #[inline(always)]
    fn advance(&self, gates: &mut [i16], cell: &mut [i16], hidden: &mut [i32]) {
        let cells = cell.len();
        let (output, rest) = gates.split_at_mut(cells);
        for (gate, sums) in self.gates[1..].iter().zip(rest.chunks_exact_mut(cells)) {
            self.finish(gate, sums, cell);
        }
        let (logistic, candidate) = rest.split_at_mut(rest.len() - cells);
        self.arithmetic.logistic(logistic);
        self.arithmetic.tanh(candidate, GATE_BITS);
        self.update_cell(logistic, candidate, cell);

        // The output gate's peephole sees the new cell state.
        self.finish(&self.gates[0], output, cell);
        self.arithmetic.logistic(output);
        candidate.copy_from_slice(cell);
        self.arithmetic.tanh(candidate, self.cell_bits);
        hidden.iter_mut().zip(output).zip(candidate).for_each(|((h, o), c)| *h = i32::from(*o) * i32::from(*c));
    }

    fn finish(&self, gate: &Gate, sums: &mut [i16], cell: &[i16]) {
        if let Some((weights, rescale)) = &gate.peephole {
            for ((sum, &weight), &c) in sums.iter_mut().zip(weights).zip(cell) {
                *sum = saturate(rescale.apply(i32::from(weight) * i32::from(c)).saturating_add((*sum).into()));
            }
        }
        match &gate.norm {
            Some(norm) if self.arithmetic == Arithmetic::Float => norm.in_float(sums),
            Some(norm) => norm.in_fixed_point(sums, self.rounding),
            None => {}
        }
    }

    /// `logistic` holds the forget gate, and then the input gate if there is one.
    #[inline(always)]
    fn update_cell(&self, logistic: &[i16], candidate: &[i16], cell: &mut [i16]) {
        let forget = &logistic[..cell.len()];
        let input = &logistic[logistic.len() - cell.len()..];
        let is_coupled = logistic.len() == cell.len();
        let (low, high) = if self.cell_clip > 0 { (-self.cell_clip, self.cell_clip) } else { (-32768, 32767) };
        // A multiplier for a power of two halves first, with ties up, and then shifts.
        let halvings = u32::from(self.arithmetic == Arithmetic::Table);
        let product = |a: i32, b: i16, shift: u32| {
            let halved = (a * i32::from(b) + halvings as i32) >> halvings;
            i32::from(rounding_shift(halved, shift - halvings) as i16)
        };
        for (((c, &f), &i), &g) in cell.iter_mut().zip(forget).zip(input).zip(candidate) {
            let i = if is_coupled { 32767 - i32::from(i) } else { i.into() };
            *c = (product(f.into(), *c, 15) + product(i, g, 15 + self.cell_bits)).max(low).min(high) as i16;
        }
    }
}

impl Projection {
    fn apply<H: Code, T: Code>(&self, hidden: &[H], state: &mut [T]) {
        let mut sums = Scratch::new(state.len());
        self.product.apply(H::ints(hidden), &mut sums);
        // The clip is about the code 0, whatever the zero point.
        let bound = if self.clip > 0 { self.clip } else { i32::MAX };
        state
            .iter_mut()
            .zip(sums.iter())
            .for_each(|(y, sum)| *y = saturate((sum + self.zero_point).clamp(-bound, bound)));
    }
}
