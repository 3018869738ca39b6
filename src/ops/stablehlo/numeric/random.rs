//! Random numbers. The specification leaves the bits open, so they are those of XLA's `prng.cc`.

use kernels::numeric::random::{Philox, threefry};

use crate::error::{ensure, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ops::common::numeric::random::{Distribution, Seeds, fill_integers};
use crate::{DType, Result, Tensor};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("stablehlo.rng", rng).reads(&["rng_distribution"]),
    OpDef::new("stablehlo.rng_bit_generator", |op| {
        let [_] = op.operands()?;
        bit_generator(op, op.result_spec(1)?.shape())
    })
    .reads(&["rng_algorithm"]),
    OpDef::new("custom_call.stablehlo.dynamic_rng_bit_generator", |op| {
        let [_, _] = op.operands()?;
        bit_generator(op, &op.shape_operand(1, "the shape")?)
    })
    .reads(&["rng_algorithm"]),
];

fn rng(op: &mut Prepare) -> Result<Step> {
    let [a, b, _] = op.operands()?;
    ensure!(a.rank() == 0 && a == b, "expected two scalars of one type, found {a} and {b}");
    let cases = [("UNIFORM", Distribution::Uniform), ("NORMAL", Distribution::Normal)];
    let distribution = op.attr_case("rng_distribution", None, &cases)?;
    let dtype = a.dtype();
    let is_discrete = a.quant().is_none() && (dtype.is_integer() || dtype == DType::Bool);
    let is_uniform = distribution == Distribution::Uniform;
    ensure!(dtype.is_float() || (is_discrete && is_uniform), "this distribution cannot give {}", a.element());
    let spec = op.result_like(&a.with_shape(op.shape_operand(2, "the shape")?))?;
    Ok(Step::general(move |context, operands| {
        let a = operands[0].tensor()?;
        let b = operands[1].tensor()?;
        let mut result = context.tensor(&spec)?;
        let generator = Seeds::default().generator(context);
        if is_discrete {
            fill_integers(generator, a, b, &mut result)?;
            return Ok([result.into()]);
        }
        let a = a.get(0).to_f64();
        let b = b.get(0).to_f64();
        if is_uniform {
            // Rounding must not reach the open end of the interval.
            let inside = |x: f64| if dtype.stored_kind().round(x) < b { x } else { a };
            distribution.fill_mapped(generator, &mut result, |u| inside(a * (1.0 - u) + b * u));
        } else {
            distribution.fill_mapped(generator, &mut result, |z| a + b * z);
        }
        Ok([result.into()])
    }))
}

fn bit_generator(op: &mut Prepare, shape: &[usize]) -> Result<Step> {
    let state = op.operand(0)?;
    let is_threefry =
        op.attr_case("rng_algorithm", None, &[("DEFAULT", false), ("PHILOX", false), ("THREE_FRY", true)])?;
    if !matches!(state.dtype(), DType::U64 | DType::I64) {
        return Err(unsupported!("a state of type {state} is not supported, only ui64"));
    }
    let (fits, expected) = if is_threefry { (state.len() == 2, "2") } else { (matches!(state.len(), 2 | 3), "2 or 3") };
    ensure!(fits && state.rank() == 1, "expected a state of {expected} integers, found {state}");
    op.result_like(&state)?;
    let output = op.result(shape)?;
    ensure!(output.dtype().is_integer() || output.dtype().is_float(), "expected integers or floats, found {output}");
    // LiteRT's kernel fills the tensor in order, whatever its shape.
    let pairs = if op.module().is_flatbuffer { Pairs::of(&[output.len()]) } else { Pairs::of(shape) };
    Ok(Step::kernel(move |inputs, outputs| {
        let [next, output] = outputs else { return Ok(()) };
        let state: &mut [u64] = next.as_mut_slice();
        state.copy_from_slice(inputs[0].as_slice());
        if is_threefry {
            fill_threefry(state, pairs, output)
        } else {
            fill_philox(state, output)
        }
        Ok(())
    }))
}

/// Gives each element the low bits of the next number.
fn fill_bits(output: &mut Tensor, numbers: impl Iterator<Item = u64>) {
    let width = output.dtype().width();
    for (item, number) in output.bytes_mut().chunks_exact_mut(width).zip(numbers) {
        item.copy_from_slice(&number.to_le_bytes()[..width]);
    }
    output.normalize();
}

fn fill_philox(state: &mut [u64], output: &mut Tensor) {
    // Without a third number, the key is also the high half of the counter.
    let high = *state.get(2).unwrap_or(&state[0]);
    let mut generator = Philox { key: state[0], counter: u128::from(high) << 64 | u128::from(state[1]) };
    if output.dtype().bits() == 64 {
        fill_bits(output, generator.double_words());
    } else {
        fill_bits(output, generator.words().map(u64::from));
    }
    state[1] = generator.counter as u64;
    if let Some(high) = state.get_mut(2) {
        *high = (generator.counter >> 64) as u64;
    }
}

/// The axis along which neighbours share the two words of a counter: the first of even size, or else the longest.
#[derive(Clone, Copy)]
struct Pairs {
    size: usize,
    /// The product of the sizes after it.
    inner: usize,
}

impl Pairs {
    fn of(shape: &[usize]) -> Pairs {
        let longest = || (0..shape.len()).rev().max_by_key(|&axis| shape[axis]);
        let axis = shape.iter().position(|size| size % 2 == 0).or_else(longest);
        axis.map_or(Pairs { size: 1, inner: 1 }, |axis| Pairs {
            size: shape[axis],
            inner: shape[axis + 1..].iter().product(),
        })
    }
}

fn fill_threefry(state: &mut [u64], Pairs { size, inner }: Pairs, output: &mut Tensor) {
    let len = output.len();
    let half = size.div_ceil(2);
    let number = |index: usize| threefry(state[0], state[1].wrapping_add(index as u64));
    let used = if output.dtype().bits() == 64 || len == 0 {
        fill_bits(output, (0..len).map(number));
        len
    } else {
        let word = |position: usize| {
            let outer = position / inner / size;
            let along = position / inner % size;
            number((outer * half + along / 2) * inner + position % inner) >> (along % 2 * 32)
        };
        fill_bits(output, (0..len).map(word));
        len / size * half
    };
    state[1] = state[1].wrapping_add(used as u64);
}
