//! Quantized contractions, as `transforms/StablehloLegalizeQuantToMath.cpp` lowers them for the interpreter.

use kernels::elementwise::{Kind, conversion};
use kernels::reduction::{DotRescale, Reduction, sum_stored};
use kernels::strided::{Walk, strides};

use crate::eval::op::{Inputs, Prepare, Step, Trace};
use crate::ops::common::contraction::arrange::Reader;
use crate::ops::common::contraction::{Contraction, Factors, Terms};
use crate::tensor::{Spare, Spec};
use crate::{DType, Result, Tensor};

/// For each element of the result, the sum of the factors that one operand gives it.
struct FactorSums {
    reader: Reader,
    reduction: Reduction,
    kind: Kind,
    spec: Spec,
    /// Known where the operand is constant, or where the other one's zero point of 0 makes them moot.
    known: Option<Tensor>,
    /// Their strides along the axes of the result.
    strides: Vec<isize>,
}

impl FactorSums {
    /// `destinations` pairs each axis of the operand that is not summed with its axis in the result.
    fn new(
        op: &Prepare,
        side: usize,
        mut destinations: Vec<(usize, usize)>,
        rank: usize,
        needed: bool,
    ) -> Result<Self> {
        let operand = op.operand(side)?;
        destinations.sort_unstable();
        let summed: Vec<usize> =
            (0..operand.rank()).filter(|&axis| destinations.iter().all(|pair| pair.0 != axis)).collect();
        let shape: Vec<usize> = destinations.iter().map(|pair| operand.shape()[pair.0]).collect();
        let mut steps = vec![0; rank];
        destinations.iter().zip(strides(&shape)).for_each(|(pair, stride)| steps[pair.1] = stride as isize);
        let reduction = Reduction::new(operand.shape(), &summed);
        let kind = operand.dtype().kind()?;
        let reader = Reader::of_operand(op, side, 0..operand.rank())?;
        let mut sums =
            FactorSums { reader, reduction, kind, spec: Spec::new(shape, DType::I32), known: None, strides: steps };
        sums.known = match op.constant(side) {
            _ if !needed => Some(Tensor::zeros(sums.spec.clone())?),
            constant => constant.map(|operand| sums.of(&operand).map(Spare::keep)).transpose()?,
        };
        Ok(sums)
    }

    fn of(&self, operand: &Tensor) -> Result<Spare> {
        if let Some(known) = &self.known {
            return Ok(known.clone().into());
        }
        let mut sums = Spare::zeros(&self.spec)?;
        self.reader.read(operand.bytes(), |factors| {
            sum_stored(&self.reduction, self.kind, factors, sums.as_mut_slice());
            Ok(())
        })?;
        Ok(sums)
    }
}

/// Declares the result as the contraction of the first two operands. For `destinations` see [`FactorSums::new`].
pub(super) fn contract_lowered(
    op: &mut Prepare,
    contraction: impl Contraction + 'static,
    destinations: [Vec<(usize, usize)>; 2],
) -> Result<Step> {
    let specs = [op.operand(0)?, op.operand(1)?, op.result(contraction.shape())?];
    // The first channel's scale serves all, and the zero points of a type with channels are dropped.
    let parameters = specs.each_ref().map(|spec| match spec.quant() {
        Some(quant) if quant.is_per_tensor() => (quant.scales[0], quant.zero_points[0] as i32),
        quant => (quant.and_then(|quant| quant.scales.first().copied()).unwrap_or(1.0), 0),
    });
    let scales = parameters.map(|each| each.0);
    let zero_points = parameters.map(|each| each.1);
    let rescale = DotRescale::new(scales[0] * scales[1] / scales[2], zero_points, contraction.depth());
    let [.., result] = specs;

    let factors = Factors { padding: zero_points[0].into(), ..Factors::of(op, [0, 1], DType::I32)? };
    let kernel = contraction.kernel(op, factors)?;
    let products = Spec::flat([result.len()], DType::I32)?;
    let [lhs_axes, rhs_axes] = destinations;
    let lhs_sums = FactorSums::new(op, 0, lhs_axes, result.rank(), zero_points[1] != 0)?;
    let rhs_sums = FactorSums::new(op, 1, rhs_axes, result.rank(), zero_points[0] != 0)?;
    let walk = Walk::new(result.shape(), [&lhs_sums.strides, &rhs_sums.strides]);
    let wrap = conversion(Kind::Signed(32), result.dtype().kind()?);
    op.explain(|| {
        move |inputs: &Inputs, index: &[usize], trace: &mut Trace| {
            let terms = Terms::of(&contraction, [&inputs[0], &inputs[1]], index, zero_points[0].into());
            explain(&terms, scales, &rescale, result.dtype(), trace)
        }
    });
    Ok(Step::kernel(move |inputs, outputs| {
        let products = &mut *Spare::new(&products)?;
        kernel(&inputs[0], &inputs[1], products)?;
        let sums = [lhs_sums.of(&inputs[0])?, rhs_sums.of(&inputs[1])?];
        rescale.apply_all(&walk, sums.each_ref().map(|sums| sums.as_slice()), products.as_mut_slice());
        wrap.apply([products.bytes()], outputs[0].bytes_mut());
        Ok(())
    }))
}

fn explain(terms: &Terms, scales: [f64; 3], rescale: &DotRescale, storage: DType, trace: &mut Trace) -> Result<()> {
    for ((name, scale), zero_point) in ["lhs", "rhs", "result"].into_iter().zip(scales).zip(rescale.zero_points) {
        trace.note(name, format_args!("scale {scale}, zero point {zero_point}"));
    }
    let products = terms.sum(DType::I32, trace)?.to_i64() as i32;
    let sums = terms.0.each_ref().map(|side| side.iter().fold(0i32, |sum, x| sum.wrapping_add(x.to_i64() as i32)));
    let offset = rescale.offset(sums);
    let unwrapped = rescale.apply(products, sums);
    trace.note("accumulator", products);
    trace.note("zero point offset", offset);
    match rescale.multiplier {
        Some(multiplier) => trace.note("multiplier", format_args!("{multiplier} (f32)")),
        None => trace.note("multiplier", "left out: within 0.001 of 1"),
    }
    trace.note("accumulator, scaled and truncated", rescale.scale(products));
    trace.note("offset, scaled and truncated", rescale.scale(offset));
    trace.note("difference plus zero point", unwrapped);
    trace.note(format_args!("wrapped to {storage}"), Tensor::scalar(storage, unwrapped).get(0).show(storage));
    Ok(())
}
