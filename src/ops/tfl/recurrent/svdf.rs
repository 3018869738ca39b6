//! SVDF, in its float, hybrid and integer forms (LiteRT's `svdf.cc`).

use kernels::dense::{Ints, Requantizer, Target};
use kernels::recurrent::svdf::{FloatSvdf, IntegerSvdf};
use kernels::recurrent::{Activation, IntegerProduct, Segment};
use kernels::requantize::{Precision, Rescale, Rounding};

use super::direction::{Walk, declare_output, depth};
use super::weights::{
    Scale, activation, check_f32, check_shape, integer_bias, linear, matrix, narrowed, reals, reals_or_zeros,
};
use crate::error::{ensure, unsupported};
use crate::eval::Builtin::Micro;
use crate::eval::op::{OpDef, Prepare, Step};
use crate::eval::{Rule, choices};
use crate::ops::common::rounding::{SCALES, rescaling};
use crate::{DType, Result, Tensor};

const REQUANTIZE: Rule<Rounding> =
    rescaling("svdf.requantize", "How an integer SVDF rounds its new state and its result.");

choices! {
    enum BiasPlace {
        Last = "last",
        First = "first",
    }
}

const BIAS_PLACE: Rule<BiasPlace> = Rule {
    name: "svdf.bias",
    about: "Where the bias stands in the sum of a float SVDF's filters.",
    reference: BiasPlace::Last,
    except: &[(Micro, BiasPlace::First)],
};

const FEATURE: usize = 1;
const TIME: usize = 2;
const BIAS: usize = 3;
const STATE: usize = 4;

pub(super) const OPS: &[OpDef] = &[OpDef::new("tfl.svdf", svdf)
    .state(&[STATE])
    .bias(STATE, TIME, BIAS)
    .rules(&[&REQUANTIZE, &BIAS_PLACE, &SCALES])
    .reads(&["asymmetric_quantize_inputs", "fused_activation_function", "rank"])];

fn svdf(op: &mut Prepare) -> Result<Step> {
    op.check_operand_count(5)?;
    let (batches, rank): (_, usize) = (Walk::of_step(op)?.batches, op.attr("rank")?);
    let [filters, inputs] = matrix(op, FEATURE)?;
    let [_, memory] = matrix(op, TIME)?;
    ensure!(filters.checked_rem(rank) == Some(0), "`rank` is {rank}, which does not divide the {filters} filters");
    let units = filters / rank;
    check_shape(op, FEATURE, &[filters, depth(op, 0)?])?;
    check_shape(op, TIME, &[filters, memory])?;
    check_shape(op, BIAS, &[units])?;
    // Converter tests declare a larger state than the kernel uses.
    let state = op.operand(STATE)?;
    let used = batches.saturating_mul(filters * memory);
    ensure!(state.len() >= used, "expected a state of {batches}x{} elements, found {state}", filters * memory);
    declare_output(op, units)?;
    op.report_macs(batches.saturating_mul(filters * (inputs + memory)));

    let mut activation = activation(op)?;
    if op.written_element(0).is_some_and(|input| input.quant.is_some()) {
        // The integer kernel demands RELU and never applies it. The other modes model that kernel.
        if ![Activation::Identity, Activation::Clamp(0.0, f32::INFINITY)].contains(&activation) {
            return Err(unsupported!("an integer SVDF has no fused_activation_function but RELU and NONE"));
        }
        activation = Activation::Identity;
    }
    let used = used * state.dtype().width();
    if op.operand(0)?.dtype().is_integer() {
        let svdf = integer(op, units)?;
        return Ok(step(used, move |input, old, new, out| svdf.run(input.as_slice(), old, new, out.bytes_mut())));
    }
    check_f32(&op.operand(0)?, "the input")?;
    check_f32(&state, "the state")?;
    let feature = linear(op, &[FEATURE])?;
    let time = reals(op, TIME)?;
    let bias = reals_or_zeros(op, BIAS, units)?;
    let is_bias_first = op.rule(&BIAS_PLACE) == BiasPlace::First;
    let svdf = FloatSvdf { feature, time, bias, is_bias_first, activation };
    Ok(step(used, move |input, old, new, out| {
        svdf.run(input.as_slice(), bytemuck::cast_slice(old), bytemuck::cast_slice_mut(new), out.as_mut_slice());
    }))
}

/// Gives `run` the input, the first `used` bytes of the old and of the new state, and the result.
fn step(used: usize, run: impl Fn(&Tensor, &[u8], &mut [u8], &mut Tensor) + Send + Sync + 'static) -> Step {
    Step::kernel(move |inputs, outputs| {
        let (out, state) = outputs.split_at_mut(1);
        let old = inputs[STATE].bytes().split_at(used);
        let new = state[0].bytes_mut().split_at_mut(used);
        new.1.copy_from_slice(old.1);
        if used > 0 {
            run(&inputs[0], old.0, new.0, &mut out[0]);
        }
        Ok(())
    })
}

fn integer(op: &Prepare, units: usize) -> Result<IntegerSvdf> {
    let scale = |position, dtype, what| Scale::of(op.operand(position)?.element(), dtype, what);
    let stored = if op.operand(STATE)?.dtype() == DType::I8 { DType::I8 } else { DType::I16 };
    let input = scale(0, DType::I8, "the input")?;
    let feature = scale(FEATURE, DType::I8, "the feature weights")?;
    let state = scale(STATE, stored, "the state")?;
    let time = scale(TIME, stored, "the time weights")?;
    let output = Scale::of(&op.result_element(0)?, DType::I8, "the result")?;
    // Only Micro has a state of i8.
    let precision = if stored == DType::I8 { Precision::F64 } else { op.rule(&SCALES) };
    let rescale = |real: f64| Rescale::new(real, op.rule(&REQUANTIZE));
    let to_state = rescale(precision.factor(input.scale, feature.scale, state.scale));
    let (least, most) = stored.range();
    let segments = vec![Segment { range: (least as i32, most as i32), ..Segment::new(to_state) }];
    let weights = op.value(FEATURE)?;
    let [filters, depth] = matrix(op, FEATURE)?;
    let to_result = rescale(precision.factor(state.scale, time.scale, output.scale));
    let channels = narrowed(integer_bias(op, BIAS, units)?).into_iter().map(|bias| (bias, to_result)).collect();
    let target = Target { width: 1, zero_point: output.zero_point, min: i8::MIN.into(), max: i8::MAX.into() };
    Ok(IntegerSvdf {
        feature: IntegerProduct::new(
            Ints::I8(weights.as_slice()),
            [input.zero_point, 0],
            depth,
            vec![0; filters],
            segments,
        ),
        time: op.int_values(TIME)?.into_iter().map(|weight| weight as i16).collect(),
        units,
        narrow_state: (stored == DType::I8).then_some(state.zero_point),
        requantizer: Requantizer::new(channels, target, 1),
    })
}
