//! Dot products and convolutions: what the dialects share.
//!
//! An op describes itself as a [`Contraction`]: loops with a stride in each operand. The operands are then arranged
//! as matrices, and copied only if their layout demands it.

pub(in crate::ops) mod arrange;
pub(in crate::ops) mod convolution;
pub(in crate::ops) mod dot;
pub(in crate::ops) mod einsum;
mod in_place;
mod matrices;
mod repacking;
mod underflow;

use std::ops::Range;
use std::sync::Arc;

use kernels::reduction::multiply_matrices;
use kernels::reused::Reused;

use super::narrowing::Narrowing;
use super::subnormal::Subnormals;
use crate::eval::op::{Inputs, OperandBytes, Parts, Prepare, Product, Step, Trace, WithParts};
use crate::tensor::{Scalar, Spec};
use crate::{DType, Result, Tensor};

/// Writes the sums of products of the stored values of two tensors.
pub(in crate::ops) type Kernel = Box<dyn Fn(&Tensor, &Tensor, &mut Tensor) -> Result<()> + Send + Sync>;

/// A [`Kernel`] whose result is so many equal parts. See [`Parts`].
pub(in crate::ops) struct Sums {
    parts: usize,
    fewest: usize,
    /// Whether it has its own copy of the right-hand side, and takes any tensor in its place.
    keeps_weights: bool,
    begin: Box<Begin>,
}

type Begin = dyn Fn([Factor; 2], WithParts) -> Result<()> + Send + Sync;

/// One side of a product.
#[derive(Clone, Copy)]
struct Factor<'a> {
    bytes: &'a [u8],
    /// What has the bytes, unless that is working space. By it a step knows weights again.
    tensor: Option<&'a Tensor>,
}

/// The types of a contraction.
pub(in crate::ops) struct Factors {
    pub lhs: Spec,
    pub rhs: Spec,
    /// The right-hand side, if it is the same in every call.
    pub weights: Option<Tensor>,
    /// Both sides are converted to this type, and every product and partial sum is rounded to it.
    pub sum: DType,
    /// Each finished sum is converted to this type.
    pub result: DType,
    /// The left-hand factor that stands for padding.
    pub padding: i64,
}

impl Factors {
    pub fn of(op: &Prepare, [lhs, rhs]: [usize; 2], sum: DType) -> Result<Factors> {
        Ok(Factors {
            lhs: op.operand(lhs)?,
            rhs: op.operand(rhs)?,
            weights: op.constant(rhs),
            sum,
            result: sum,
            padding: 0,
        })
    }
}

pub(in crate::ops) trait Contraction: Send + Sync {
    /// The shape of the result.
    fn shape(&self) -> Vec<usize>;

    /// The number of terms in a sum.
    fn depth(&self) -> usize;

    /// The terms of one element of the result in order, as positions in the two operands. Padding has none on the left.
    fn terms(&self, index: &[usize]) -> Reused<(Option<usize>, usize)>;

    /// Writes sums of the type `factors.sum`. Called only if the result has elements, and they have terms.
    fn plan(&self, op: &Prepare, factors: Factors) -> Result<Sums>;

    /// [`Contraction::plan`] for any shapes, with sums of the type `factors.result`.
    fn sums(&self, op: &mut Prepare, factors: Factors) -> Result<Sums> {
        factors.sum.kind()?;
        let macs = self.shape().into_iter().fold(self.depth(), usize::saturating_mul);
        op.report_macs(macs);
        if macs == 0 {
            let zeros = |_, out: &mut [u8]| {
                out.fill(0);
                Ok(())
            };
            return Ok(Sums {
                parts: 1,
                fewest: 1,
                keeps_weights: false,
                begin: Box::new(move |_, visit| visit(&zeros)),
            });
        }
        if factors.sum == factors.result {
            return self.plan(op, factors);
        }
        let narrowing = Narrowing::new(factors.sum, factors.result)?;
        let sums = self.plan(op, factors)?;
        let wide = sums.begin;
        let begin: Box<Begin> = Box::new(move |operands, visit| {
            wide(operands, &mut |fill| visit(&|first, out| narrowing.write(out, |out| fill(first, out))))
        });
        Ok(Sums { begin, ..sums })
    }

    fn kernel(&self, op: &mut Prepare, factors: Factors) -> Result<Kernel> {
        let begin = self.sums(op, factors)?.begin;
        Ok(Box::new(move |lhs, rhs, out| {
            let factors = [lhs, rhs].map(|tensor| Factor { bytes: tensor.bytes(), tensor: Some(tensor) });
            begin(factors, &mut |fill| fill(0, out.bytes_mut()))
        }))
    }
}

/// Declares the op's result as the contraction of the operands at `positions`, summed in the result's type.
pub(in crate::ops) fn contract(
    op: &mut Prepare,
    contraction: impl Contraction + 'static,
    positions: [usize; 2],
) -> Result<Step> {
    contract_in(op, contraction, positions, op.result_element(0)?.dtype)
}

/// [`contract`] with sums that are kept in `sum`, and then rounded to the result's type.
pub(in crate::ops) fn contract_in(
    op: &mut Prepare,
    contraction: impl Contraction + 'static,
    [lhs, rhs]: [usize; 2],
    sum: DType,
) -> Result<Step> {
    let result = op.result(contraction.shape())?.dtype();
    let factors = Factors { result, ..Factors::of(op, [lhs, rhs], sum)? };
    let contraction = Arc::new(contraction);
    let product = Product { input: lhs, weights: rhs, keeps_weights: false, parts: None };
    let step = match Subnormals::of(op) {
        Subnormals::Kept => step_in_parts(contraction.sums(op, factors)?, product),
        Subnormals::Flushed => {
            let kernel = underflow::kernel(op, contraction.clone(), factors)?;
            Step::kernel(move |inputs, outputs| kernel(&inputs[lhs], &inputs[rhs], &mut outputs[0]))
                .multiplying(product)
        }
    };
    op.explain(|| {
        move |inputs: &Inputs, index: &[usize], trace: &mut Trace| {
            let terms = Terms::of(&*contraction, [&inputs[lhs], &inputs[rhs]], index, 0);
            let total = terms.sum(sum, trace)?;
            trace.note("sum", total.show(sum));
            if sum != result {
                trace.note(
                    format_args!("rounded from {sum} to {result}"),
                    Tensor::scalar(result, total).get(0).show(result),
                );
            }
            Ok(())
        }
    });
    Ok(step)
}

fn step_in_parts(Sums { parts: count, fewest, keeps_weights, begin }: Sums, product: Product) -> Step {
    // Weights that are kept are no longer among the operands.
    let positions = [product.input, if keeps_weights { product.input } else { product.weights }];
    let begin = Arc::new(move |operands: &dyn OperandBytes, visit: WithParts| {
        begin(positions.map(|at| Factor { bytes: operands.bytes(at), tensor: operands.tensor(at) }), visit)
    });
    Step::in_parts(Product { keeps_weights, ..product }, Parts { count, fewest, begin })
}

/// The factors of one element, for `explain`.
pub(in crate::ops) struct Terms(pub [Vec<Scalar>; 2]);

impl Terms {
    pub fn of(contraction: &dyn Contraction, [lhs, rhs]: [&Tensor; 2], index: &[usize], padding: i64) -> Terms {
        let factors =
            |(left, right): (Option<usize>, usize)| (left.map_or(padding.into(), |at| lhs.get(at)), rhs.get(right));
        Terms(contraction.terms(index).into_iter().map(factors).unzip::<_, _, Vec<_>, Vec<_>>().into())
    }

    /// The sum of the products in `dtype`. Notes the first terms, each with the rounded sum so far.
    pub fn sum(&self, dtype: DType, trace: &mut Trace) -> Result<Scalar> {
        const SHOWN: usize = 32;
        let kind = dtype.kind()?;
        let depth = self.0[0].len();
        let convert = |values: &[Scalar]| Tensor::from_values(Spec::new([depth], dtype), values.iter().copied());
        let lhs = convert(&self.0[0])?;
        let rhs = convert(&self.0[1])?;
        let sum = |terms: Range<usize>| {
            let bytes = terms.start * kind.width()..terms.end * kind.width();
            let mut sum = Tensor::scalar(dtype, 0);
            multiply_matrices(kind, 1, &lhs.bytes()[bytes.clone()], &rhs.bytes()[bytes], sum.bytes_mut());
            sum.get(0)
        };
        for k in 0..depth.min(SHOWN) {
            let [a, b, product, so_far] = [lhs.get(k), rhs.get(k), sum(k..k + 1), sum(0..k + 1)].map(|x| x.show(dtype));
            trace.note(format_args!("term {k}"), format_args!("{a} × {b} = {product}, sum {so_far}"));
        }
        if depth > SHOWN {
            trace.note("further terms", depth - SHOWN);
        }
        Ok(sum(0..depth))
    }
}
