//! `select_and_scatter`.

use kernels::reduction::{Along, Fold, Window};
use kernels::scratch::Scratch;

use crate::Result;
use crate::error::ensure;
use crate::eval::Context;
use crate::eval::op::{Bridge, OpDef, Prepare, Step};
use crate::ops::common::window::{WindowLists, output_shape, padding_attribute};
use crate::ops::stablehlo::body::{Comparator, ScalarBody, common_shape, tensors};

pub(super) const OPS: &[OpDef] = &[OpDef::new("stablehlo.select_and_scatter", select_and_scatter).reads(&[
    "padding",
    "window_dimensions",
    "window_strides",
])];

fn select_and_scatter(op: &mut Prepare) -> Result<Step> {
    let [operand, source, start] = op.operands()?;
    let agree = source.element() == operand.element() && start.element() == operand.element();
    ensure!(agree, "expected operands of one element type, found {operand}, {source} and {start}");
    ensure!(start.rank() == 0, "expected a scalar as the initial value, found {start}");
    let element = ScalarBody::region(op, 1)?.expect_reducer(&[source])?.remove(0);
    if element == *operand.element() {
        return scatter_promoted(op);
    }
    Bridge::of(op).operand(1, element.clone()).operand(2, element).prepare(op, scatter_promoted)
}

/// The source and the initial value have the type of the `scatter` body.
fn scatter_promoted(op: &mut Prepare) -> Result<Step> {
    let [operand, source, _] = op.operands()?;
    let inputs = [operand];
    let shape = common_shape(&inputs)?;
    let select = Comparator::new(ScalarBody::region(op, 0)?, &inputs)?;
    let scatter = ScalarBody::region(op, 1)?;
    let strides = op.attr_or("window_strides", Vec::new())?;
    let lists = WindowLists { strides, padding: padding_attribute(op)?, ..WindowLists::default() };
    let slides = lists.positive_slides(shape, &op.attr_or("window_dimensions", Vec::new())?)?;
    let windows = output_shape(&slides);
    ensure!(source.shape() == windows, "expected a source of shape {windows:?}, found {source}");
    let result = op.result_with(shape, source.element())?;
    let window = Window::new(&slides);
    let fold = scatter.fold();
    Ok(Step::general(move |context, operands| {
        let operands = tensors(operands)?;
        let keeps = select.on(&operands[..1])?;
        let source = operands[1];
        let start = operands[2].bytes();
        let mut out = context.tensor(&result)?;
        let sum = &mut *Scratch::new(start.len());
        out.fill(start);
        for pixel in 0..source.len() {
            let mut chosen = Ok(None);
            window.covered(pixel, &mut |run| {
                for next in run {
                    chosen = match chosen {
                        Ok(None) => Ok(Some(next)),
                        Ok(Some(so_far)) => {
                            keeps(context, [so_far, next]).map(|keeps| Some(if keeps { so_far } else { next }))
                        }
                        Err(_) => return,
                    };
                }
            });
            let Some(chosen) = chosen? else { continue };
            // The reference starts from the initial value again for each source element (`reference/Ops.cpp`).
            sum.copy_from_slice(start);
            for term in [source.item(pixel), out.item(chosen)] {
                accumulate(context, &scatter, fold.as_ref(), sum, term)?;
            }
            out.put(chosen, sum);
        }
        Ok([out.into()])
    }))
}

fn accumulate(
    context: &mut Context,
    body: &ScalarBody,
    fold: Option<&Fold>,
    sum: &mut [u8],
    term: &[u8],
) -> Result<()> {
    if let Some(fold) = fold {
        fold.apply(Along::Columns, term, sum);
        return Ok(());
    }
    let so_far = &mut *Scratch::new(sum.len());
    so_far.copy_from_slice(sum);
    body.apply(context, [&*so_far, term], sum)
}
