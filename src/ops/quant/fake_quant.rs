//! `tfl.fake_quant`, and TensorFlow's `FakeQuantWithMinMax…` ops with their gradients.

use kernels::bounds::Bounds;
use kernels::float::canonical_f32;
use kernels::litert::fake_quant::{self, Ending, Nudged};
use kernels::reused::Reused;
use kernels::strided::ravel;

use super::convert::expect_f32;
use crate::error::ensure;
use crate::eval::op::{OpDef, Prepare, Role, Step};
use crate::ops::domains;
use crate::tensor::{Granularity, Spec};
use crate::{DType, Quantization, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("tfl.fake_quant", |op| forward(op, Form::Tfl))
        .role(Role::FakeQuant)
        .reads(RANGE)
        .domain(domains::fake_quant_grid),
    OpDef::new("tf.FakeQuantWithMinMaxArgs", |op| forward(op, Form::Args))
        .role(Role::FakeQuant)
        .reads(RANGE)
        .domain(domains::fake_quant_grid),
    OpDef::new("tf.FakeQuantWithMinMaxVars", |op| forward(op, Form::Vars))
        .role(Role::FakeQuant)
        .reads(&["narrow_range", "num_bits"])
        .harmless(&["max", "min"]),
    OpDef::new("tf.FakeQuantWithMinMaxVarsPerChannel", |op| forward(op, Form::PerChannel))
        .role(Role::FakeQuant)
        .reads(&["narrow_range", "num_bits"]),
    OpDef::new("tf.FakeQuantWithMinMaxArgsGradient", |op| gradient(op, Form::Args)).reads(RANGE),
    OpDef::new("tf.FakeQuantWithMinMaxVarsGradient", |op| gradient(op, Form::Vars))
        .reads(&["narrow_range", "num_bits"]),
    OpDef::new("tf.FakeQuantWithMinMaxVarsPerChannelGradient", |op| gradient(op, Form::PerChannel))
        .reads(&["narrow_range", "num_bits"]),
];

const RANGE: &[&str] = &["max", "min", "narrow_range", "num_bits"];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Tfl,
    Args,
    Vars,
    PerChannel,
}

impl Form {
    fn ending(self) -> Ending {
        match self {
            Form::Tfl => Ending::FromMinimum,
            Form::Vars => Ending::Divide,
            Form::Args | Form::PerChannel => Ending::Multiply,
        }
    }

    fn has_range_operands(self) -> bool {
        matches!(self, Form::Vars | Form::PerChannel)
    }
}

/// The grids of an op: one, or one for each channel of the last axis.
struct Grids {
    channels: Vec<Nudged>,
    codes: Bounds<i64>,
}

impl Grids {
    /// `input` is the last operand before the ranges, which are at `first` and the next position if they are operands.
    fn of(op: &Prepare, form: Form, input: &Spec, first: usize) -> Result<Grids> {
        let count = first + 2 * usize::from(form.has_range_operands());
        op.check_operand_count(count)?;
        op.all_operands()?.iter().try_for_each(expect_f32)?;
        let (bits, narrow): (i64, bool) = (op.attr_or("num_bits", 8)?, op.attr_or("narrow_range", false)?);
        ensure!((2..=16).contains(&bits), "attribute `num_bits` is {bits}, expected 2 to 16");
        ensure!(!narrow || form != Form::Tfl || op.module().is_flatbuffer, "attribute `narrow_range` must be false");
        let ranges = match form {
            Form::Tfl => vec![Bounds(op.attr("min")?, op.attr("max")?)],
            Form::Args => {
                let min = op.attr_or("min", -6.0)?;
                let max = op.attr_or("max", 6.0)?;
                ensure!(min < max, "expected `min` to be below `max`, found {min} and {max}");
                vec![Bounds(min, max)]
            }
            Form::Vars | Form::PerChannel => range_operands(op, form, input, first)?,
        };
        let codes = Bounds(i64::from(narrow), (1 << bits) - 1);
        let nudge = |range| Nudged::new(range, Bounds(codes.0 as f32, codes.1 as f32), form.ending());
        Ok(Grids { channels: ranges.into_iter().map(nudge).collect(), codes })
    }

    /// The same steps as a quantized type, unless a range is empty.
    fn quantization(&self, form: Form, rank: usize) -> Option<Quantization> {
        self.channels.iter().all(|grid| grid.scale > 0.0 && grid.scale.is_finite()).then(|| Quantization {
            min: self.codes.0,
            max: self.codes.1,
            scales: self.channels.iter().map(|grid| grid.scale.into()).collect(),
            zero_points: self.channels.iter().map(|grid| grid.zero_point as i64).collect(),
            granularity: if form == Form::PerChannel { Granularity::Axis(rank - 1) } else { Granularity::Tensor },
            ..Quantization::per_tensor(if self.codes.1 < 256 { DType::U8 } else { DType::U16 }, 1.0, 0)
        })
    }
}

fn range_operands(op: &Prepare, form: Form, input: &Spec, first: usize) -> Result<Vec<Bounds<f32>>> {
    ensure!(form == Form::Vars || input.rank() > 0, "expected an input of rank 1 or more, found {input}");
    let expected = if form == Form::Vars { &[] } else { &input.shape()[input.rank() - 1..] };
    for (name, position) in [("min", first), ("max", first + 1)] {
        let found = op.operand(position)?;
        ensure!(found.shape() == expected, "expected {name} of shape {expected:?}, found {found}");
    }
    let mins = op.value(first)?;
    let maxes = op.value(first + 1)?;
    Ok(mins.as_slice().iter().zip(maxes.as_slice()).map(|(&min, &max)| Bounds(min, max)).collect())
}

fn forward(op: &mut Prepare, form: Form) -> Result<Step> {
    let input = op.operand(0)?;
    let grids = Grids::of(op, form, &input, 1)?;
    let ending = form.ending();
    op.result_like(&input)?;
    if let Some(quant) = grids.quantization(form, input.rank()) {
        op.report_grid(quant);
    }
    op.explain(|| {
        let channels = grids.channels.clone();
        move |inputs, index, trace| {
            let position = ravel(inputs[0].shape(), index);
            let x = inputs[0].as_slice::<f32>()[position];
            let grid = channels[position % channels.len()];
            let [clamped, place, rounded, result] = grid.steps(x, ending);
            let (origin, ties) =
                if ending == Ending::FromMinimum { ("the minimum", "away from zero") } else { ("zero", "up") };
            trace.note("x", x);
            trace.note("step", grid.scale);
            trace.note("nudged zero point", grid.zero_point);
            trace.note(format_args!("clamped to [{}, {}]", grid.min, grid.max), clamped);
            trace.note(format_args!("steps from {origin}"), place);
            trace.note(format_args!("rounded, ties {ties}"), rounded);
            trace.note("result", result);
            Ok(())
        }
    });
    Ok(Step::unary(move |x, out| fake_quant::fake_quant(&grids.channels, ending, x.as_slice(), out.as_mut_slice())))
}

fn gradient(op: &mut Prepare, form: Form) -> Result<Step> {
    let gradients = op.operand(0)?;
    let input = op.operand(1)?;
    let channels = Grids::of(op, form, &input, 2)?.channels;
    ensure!(gradients.shape() == input.shape(), "the gradients are {gradients}, but the input is {input}");
    op.result_like(&input)?;
    for position in 2..op.operand_count() {
        op.result_like(&op.operand(position)?)?;
    }
    Ok(Step::kernel(move |inputs, outputs| {
        let operands = [inputs[0].as_slice(), inputs[1].as_slice()];
        let mut sums = Reused::filled([0.0; 2], channels.len());
        fake_quant::gradients(&channels, operands, outputs[0].as_mut_slice(), &mut sums);
        for (side, out) in outputs[1..].iter_mut().enumerate() {
            out.assign(sums.iter().map(|sums| canonical_f32(sums[side])));
        }
        Ok(())
    }))
}
