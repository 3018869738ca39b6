//! What fully_connected, batch_matmul and the convolutions have in common: sums of an input times weights.

use std::fmt::Display;
use std::sync::Arc;

use kernels::dense::{Direction, Geometry, Layout};
use kernels::movement::View;
use kernels::scratch::Scratch;
use kernels::strided::{ravel, unravel};

use crate::error::{ensure, unsupported};
use crate::eval::op::{Inputs, OperandBytes, Parts, Prepare, Product, Step, Trace, WithParts};
use crate::ir::Type;
use crate::tensor::{Spec, check_memory};
use crate::{DType, Error, Quantization, Result, Tensor};

/// Where an op keeps its operands.
#[derive(Clone, Copy)]
pub(super) struct Positions {
    pub input: usize,
    pub weights: usize,
    pub bias: usize,
}

impl Positions {
    pub const USUAL: Positions = Positions { input: 0, weights: 1, bias: 2 };

    /// The input, the weights and the bias. The bias is last, and may be left off.
    pub fn operands(self, op: &Prepare) -> Result<(Spec, Spec, Option<Spec>)> {
        let count = op.operand_count();
        ensure!(count <= self.bias + 1, "expected at most {} operands, found {count}", self.bias + 1);
        Ok((op.operand(self.input)?, op.operand(self.weights)?, op.optional(self.bias)?))
    }
}

/// The arithmetic that the types of the operands call for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Float,
    Hybrid,
    Integer,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub positions: Positions,
    pub input: Spec,
    pub weights: Spec,
    pub bias: Option<Spec>,
    pub result: Spec,
    pub geometry: Geometry,
    pub direction: Direction,
    pub layout: Layout,
    /// The axis of the weights that counts output channels.
    pub channel_axis: usize,
    /// How the weights must be reordered before `layout` describes them.
    pub reorder: Option<View>,
    /// Where the weights start in their operand, in bytes.
    pub start: usize,
}

/// The values of a layer's operands, with the weights as its layout describes them.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub input: &'a [u8],
    pub weights: &'a [u8],
    pub bias: Option<&'a Tensor>,
}

/// A layer with its weights packed. From the bytes of a whole input, it writes the parts of the result from a given one on.
pub(super) type Bound = Box<dyn Fn(&[u8], usize, &mut [u8]) + Send + Sync>;

pub(super) trait Arithmetic: Send + Sync {
    fn bind(self: Arc<Self>, layer: &Layer, weights: &[u8], bias: Option<&Tensor>) -> Bound;

    /// How many equal parts a [`Bound`] can write apart.
    fn parts(&self, _layer: &Layer) -> usize {
        1
    }

    /// Runs with weights that serve one call only.
    fn run_once(&self, layer: &Layer, values: Values, out: &mut [u8]);

    /// Works out the result at a row-major position, step by step.
    fn explain(&self, layer: &Layer, values: Values, position: usize, trace: &mut Trace);
}

impl Layer {
    /// A forward layer whose weights are `[output channel, depth…]`. Declares the result.
    pub fn new(op: &mut Prepare, positions: Positions, geometry: Geometry, shape: Vec<usize>) -> Result<Layer> {
        let (input, weights, bias) = positions.operands(op)?;
        let channels = geometry.output_channels;
        if let Some(bias) = &bias {
            ensure!(bias.len() == channels, "expected a bias for each of {channels} output channels, found {bias}");
        }
        let result = op.result(shape)?;
        check_memory(geometry.packed_bytes(), "the packed weights")?;
        op.report_macs(result.len().saturating_mul(geometry.depth()));
        let direction = Direction::Forward;
        let layout = Layout::transposed(geometry.depth(), channels);
        Ok(Layer {
            positions,
            input,
            weights,
            bias,
            result,
            geometry,
            direction,
            layout,
            channel_axis: 0,
            reorder: None,
            start: 0,
        })
    }

    /// Reads the weights where they lie, if they are a view. These axes of theirs are the depth and the columns.
    pub fn through_view(mut self, op: &Prepare, [depth, columns]: [usize; 2]) -> Layer {
        let position = self.positions.weights;
        if op.is_view(position) {
            let strides = op.strides(position);
            self.layout = Layout { depth_stride: strides[depth], column_stride: strides[columns], ..self.layout };
            self.start = op.start(position) * self.weights.dtype().width();
        }
        self
    }

    pub fn channels(&self) -> usize {
        self.geometry.output_channels
    }

    /// The lines of the result, if the kernels can write them apart. Otherwise 1.
    pub fn lines(&self) -> usize {
        match self.direction {
            Direction::Forward => self.geometry.pixels() / self.geometry.axes[2].output,
            Direction::Transposed => 1,
        }
    }

    pub fn kind(&self) -> Result<Kind> {
        let is_f32 = |spec: &Spec| spec.dtype() == DType::F32;
        let float_ends = is_f32(&self.input) && is_f32(&self.result) && self.bias.as_ref().is_none_or(is_f32);
        let integer_bias = self.bias.as_ref().is_none_or(|bias| matches!(bias.dtype(), DType::I32 | DType::I64));
        let quantized_ends = self.input.quant().is_some() && self.result.quant().is_some() && integer_bias;
        match self.weights.quant() {
            None if float_ends && is_f32(&self.weights) => Ok(Kind::Float),
            Some(_) if float_ends => Ok(Kind::Hybrid),
            Some(_) if quantized_ends => Ok(Kind::Integer),
            _ => Err(self.unsupported_types()),
        }
    }

    pub fn unsupported_types(&self) -> Error {
        let [input, weights, result] = [&self.input, &self.weights, &self.result].map(Spec::element);
        let bias = self.bias.as_ref().map_or(String::new(), |bias| format!(", a bias of {}", bias.element()));
        unsupported!("no kernel takes an input of {input}, weights of {weights}{bias} and a result of {result}")
    }

    /// The quantization of the weights, which has one scale, or one for each output channel.
    pub fn weight_quantization(&self) -> Result<&Quantization> {
        let quant = self.weights.quant().ok_or_else(|| self.unsupported_types())?;
        if quant.scales.len() != 1 && quant.axis() != Some(self.channel_axis) {
            let axis = self.channel_axis;
            let found = self.weights.element();
            return Err(unsupported!("weights may have several scales only along axis {axis}, found {found}"));
        }
        Ok(quant)
    }

    /// The type of the bias of an int16 op, and so of its sums. `quantized_bias_type` gives it also without a bias.
    pub fn bias_type(&self, op: &Prepare) -> Result<Option<DType>> {
        let own = self.bias.as_ref().map(Spec::dtype);
        let stated: Option<&Type> = op.attr_opt("quantized_bias_type")?;
        let Some(stated) = stated.filter(|_| self.input.dtype() == DType::I16) else { return Ok(own) };
        let dtype = stated.element().map(|element| element.dtype);
        ensure!(
            matches!(dtype, Some(DType::I32 | DType::I64)),
            "expected i32 or i64 as `quantized_bias_type`, found {stated}"
        );
        if let Some(bias) = &self.bias {
            ensure!(own == dtype, "`quantized_bias_type` is {stated}, but the bias is {bias}");
        }
        Ok(dtype)
    }

    /// The hybrid weights of one output channel, in the order of the sum.
    pub fn channel_weights<'a>(&self, weights: &'a [u8], channel: usize) -> impl Iterator<Item = i8> + use<'a> {
        let layout = self.layout;
        (0..layout.depth).map(move |k| weights[layout.position(k, channel)] as i8)
    }

    /// Whether the weights and the bias are the same in every call.
    fn is_constant(&self, op: &Prepare) -> bool {
        op.constant(self.positions.weights).is_some()
            && (self.bias.is_none() || op.constant(self.positions.bias).is_some())
    }

    /// Whether the program stores the weights and the bias, as XNNPACK requires.
    pub fn is_literal(&self, op: &Prepare) -> bool {
        op.literal(self.positions.weights).is_some()
            && (self.bias.is_none() || op.literal(self.positions.bias).is_some())
    }

    fn with_weights<R>(&self, weights: &Tensor, body: impl FnOnce(&[u8]) -> R) -> R {
        let Some(view) = &self.reorder else { return body(&weights.bytes()[self.start..]) };
        let reordered = &mut *Scratch::new(weights.bytes().len());
        view.copy(weights.dtype().width(), weights.bytes(), reordered);
        body(reordered)
    }

    fn with_values(&self, inputs: &Inputs, body: impl FnOnce(Values)) {
        let input = inputs[self.positions.input].bytes();
        let bias = inputs.get(self.positions.bias);
        self.with_weights(&inputs[self.positions.weights], |weights| body(Values { input, weights, bias }));
    }

    /// Says how to explain the result, and packs the weights if they are constant.
    fn bind(self: &Arc<Self>, op: &mut Prepare, arithmetic: &Arc<dyn Arithmetic>) -> Option<Bound> {
        op.explain(|| {
            let layer = self.clone();
            let arithmetic = arithmetic.clone();
            move |inputs: &Inputs, index: &[usize], trace: &mut Trace| {
                let position = ravel(layer.result.shape(), index);
                layer.with_values(inputs, |values| arithmetic.explain(&layer, values, position, trace));
                Ok(())
            }
        });
        let weights =
            op.constant(self.positions.weights).filter(|_| self.is_constant(op) && !self.result.is_empty())?;
        let bias = op.constant(self.positions.bias);
        Some(self.with_weights(&weights, |bytes| arithmetic.clone().bind(self, bytes, bias.as_ref())))
    }

    fn run_once(&self, arithmetic: &dyn Arithmetic, inputs: &Inputs, out: &mut Tensor) {
        if !self.result.is_empty() {
            self.with_values(inputs, |values| arithmetic.run_once(self, values, out.bytes_mut()));
        }
    }

    /// The function that writes the first result, for an op that does more than that.
    pub fn kernel(self, op: &mut Prepare, arithmetic: Arc<dyn Arithmetic>) -> impl Fn(&Inputs, &mut Tensor) + use<> {
        let layer = Arc::new(self);
        let bound = layer.bind(op, &arithmetic);
        move |inputs, out| match &bound {
            Some(bound) => bound(inputs[layer.positions.input].bytes(), 0, out.bytes_mut()),
            None => layer.run_once(&*arithmetic, inputs, out),
        }
    }

    /// What a step says of itself that reads the weights only through [`Layer::kernel`].
    pub fn factors(&self, op: &Prepare) -> Product {
        let Positions { input, weights, .. } = self.positions;
        Product { input, weights, keeps_weights: self.is_constant(op), parts: None }
    }

    pub fn step(self, op: &mut Prepare, arithmetic: Arc<dyn Arithmetic>) -> Step {
        let factors = self.factors(op);
        let layer = Arc::new(self);
        let Some(bound) = layer.bind(op, &arithmetic) else {
            let step = Step::kernel(move |inputs, outputs| {
                layer.run_once(&*arithmetic, inputs, &mut outputs[0]);
                Ok(())
            });
            return step.multiplying(factors);
        };
        let input = factors.input;
        let begin = move |operands: &dyn OperandBytes, visit: WithParts| {
            visit(&|first, out| {
                bound(operands.bytes(input), first, out);
                Ok(())
            })
        };
        let count = arithmetic.parts(&layer);
        let fewest = Parts::fewest_rows(layer.weights.len()).div_ceil(layer.geometry.pixels() / count);
        Step::in_parts(factors, Parts { count, fewest, begin: Arc::new(begin) })
    }

    /// The terms of the result at `position`, in the order of the sum: a position in the input, and one in the weights.
    pub fn terms(&self, position: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let channel = position % self.channels();
        let terms = self.geometry.directed_terms(self.direction, position);
        terms.filter_map(move |(k, at)| Some((at?, self.layout.position(k, channel))))
    }

    /// Notes the first few terms, each as `show` gives it.
    pub fn note_terms<T: Display>(&self, position: usize, trace: &mut Trace, show: impl Fn(usize, usize) -> T) {
        const SHOWN: usize = 9;
        let count = self.terms(position).count();
        match self.geometry.depth() - count {
            0 => trace.note("terms", count),
            skipped => trace.note("terms", format_args!("{count}, and {skipped} skipped that meet no input")),
        }
        for (at, weight) in self.terms(position).take(SHOWN) {
            trace.note(format_args!("input{:?} · weight", unravel(self.input.shape(), at)), show(at, weight));
        }
        if count > SHOWN {
            trace.note("…", format_args!("{} more", count - SHOWN));
        }
    }
}
