//! Finding the op that makes a NaN, or an infinity from finite operands.

use kernels::strided::{broadcast_shape, ravel_broadcast, unravel};
use serde::Serialize;

use crate::eval::Site;
use crate::eval::op::Inputs;
use crate::eval::recording::OpRef;
use crate::ops;
use crate::tensor::Scalar;
use crate::{DType, Tensor, Value};

/// What is wrong with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NonFinite {
    /// Not a number.
    Nan,
    /// An infinity of either sign.
    Infinity,
}

/// The first op of a run that made a NaN or an infinity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stop {
    /// The op and its result.
    #[serde(flatten)]
    pub at: OpRef,
    /// The step of the run, counted from 0.
    pub step: usize,
    /// What the first such element is.
    pub made: NonFinite,
    /// That element's index.
    pub index: Vec<usize>,
    /// How many such elements the op made.
    pub count: usize,
    /// The op's result.
    pub result: Survey,
    /// Those of its operands that are tensors.
    pub operands: Vec<Survey>,
}

/// A tensor at the op where a run stopped. Numbers are text, since JSON has no NaN.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The value's path.
    pub path: String,
    /// Its type, as MLIR writes it.
    #[serde(rename = "type")]
    pub ty: String,
    /// The element at the index of the stop, where the op works element by element.
    pub element: Option<String>,
    /// The least and the greatest finite element.
    pub range: Option<[String; 2]>,
    /// How many elements are NaN.
    pub nans: usize,
    /// How many are infinite.
    pub infinities: usize,
}

fn classify(number: Scalar) -> Option<NonFinite> {
    let (real, imaginary) = number.parts();
    if real.is_nan() || imaginary.is_nan() {
        Some(NonFinite::Nan)
    } else if real.is_infinite() || imaginary.is_infinite() {
        Some(NonFinite::Infinity)
    } else {
        None
    }
}

fn is_floating(tensor: &Tensor) -> bool {
    tensor.dtype().is_float() || tensor.dtype().is_complex()
}

fn count(tensor: &Tensor, kind: NonFinite) -> usize {
    if is_floating(tensor) { tensor.values().filter(|&number| classify(number) == Some(kind)).count() } else { 0 }
}

pub(crate) fn is_finite(tensor: &Tensor) -> bool {
    match tensor.dtype() {
        DType::F32 => tensor.as_slice::<f32>().iter().all(|number| number.is_finite()),
        _ => !is_floating(tensor) || tensor.values().all(|number| classify(number).is_none()),
    }
}

/// A NaN if the tensor has any, or else an infinity if it has any.
fn worst(tensor: &Tensor) -> Option<NonFinite> {
    [NonFinite::Nan, NonFinite::Infinity].into_iter().find(|&kind| count(tensor, kind) > 0)
}

/// Looks at each op of a run.
#[derive(Default)]
pub(crate) struct Finder {
    step: usize,
    was_given_nan: bool,
    /// The address of the op whose body ran last.
    entered: usize,
}

impl Finder {
    pub fn begin_step(&mut self, step: usize, arguments: &[Value]) {
        self.step = step;
        let tensors = super::arguments::flatten("arg", arguments).unwrap_or_default();
        self.was_given_nan |= tensors.iter().any(|(_, tensor)| worst(tensor) == Some(NonFinite::Nan));
    }

    pub fn see(&mut self, site: &Site, operands: &Inputs, results: &[Value]) -> Option<Stop> {
        if !site.route.has_paths() {
            return None;
        }
        let ran_body = self.entered == std::ptr::from_ref(site.op).addr();
        self.entered = site.route.entry().map_or(0, |entry| std::ptr::from_ref(&*entry.op).addr());
        // Constants, calls, loops and variables give what was written or made elsewhere.
        let def = ops::find(&site.op.name).filter(|def| !def.general && !ran_body && site.prepared.is_some())?;
        let tensors = site.op.results.iter().zip(results).filter_map(|(&id, value)| Some((id, value.as_tensor()?)));
        tensors.filter(|(_, result)| !is_finite(result)).find_map(|(id, result)| {
            let given = site.op.operands.iter().zip(operands.values());
            let given: Vec<_> = given.filter_map(|(&id, value)| Some((id, value.as_tensor()?))).collect();
            let tensors: Vec<_> = given.iter().map(|operand| operand.1).collect();
            let by_element = is_by_element(def.strided, &tensors, result);
            let (position, made, count) = self.made(&tensors, result, by_element)?;
            let index = unravel(result.shape(), position).to_vec();
            let survey = |id, tensor: &Tensor, has_element: bool| {
                Survey::new(site.value(id).path().to_string(), tensor, has_element.then_some(&index))
            };
            let operands = given.iter().map(|&(id, tensor)| survey(id, tensor, by_element || tensor.len() == 1));
            Some(Stop {
                at: OpRef::of(&site.value(id)),
                step: self.step,
                made,
                count,
                result: survey(id, result, true),
                operands: operands.collect(),
                index,
            })
        })
    }

    /// The position and the kind of the first element that the operands do not account for, and how many there are.
    fn made(&self, operands: &[&Tensor], result: &Tensor, by_element: bool) -> Option<(usize, NonFinite, usize)> {
        let floating: Vec<_> = operands.iter().copied().filter(|operand| is_floating(operand)).collect();
        let whole: Vec<_> = floating.iter().map(|operand| worst(operand)).collect();
        let mut made = result.values().enumerate().filter_map(|(position, number)| {
            let kind = classify(number)?;
            // An op of one operand may spread a NaN, as a softmax does.
            let is_passed_on = if by_element && (floating.len() > 1 || kind == NonFinite::Infinity) {
                let index = unravel(result.shape(), position);
                let there = floating.iter().map(|operand| classify(element(operand, &index)));
                self.passes_on(kind, &there.collect::<Vec<_>>())
            } else {
                self.passes_on(kind, &whole)
            };
            (!is_passed_on).then_some((position, kind))
        });
        let (position, kind) = made.next()?;
        Some((position, kind, 1 + made.count()))
    }

    fn passes_on(&self, kind: NonFinite, operands: &[Option<NonFinite>]) -> bool {
        let nans = operands.iter().filter(|&&operand| operand == Some(NonFinite::Nan)).count();
        match kind {
            NonFinite::Infinity => operands.iter().any(Option::is_some),
            NonFinite::Nan if self.was_given_nan => nans > 0,
            // Any NaN so far is a constant's. It does harm where it meets data, as when a `select` picks it.
            NonFinite::Nan => nans > 0 && nans == operands.len(),
        }
    }
}

/// Whether each element of the result comes from the elements of the operands at its own index.
fn is_by_element(is_strided: bool, operands: &[&Tensor], result: &Tensor) -> bool {
    if let [only] = operands {
        // An op that only rearranges keeps the infinities of each sign.
        let signs = |tensor: &Tensor| {
            [f64::NEG_INFINITY, f64::INFINITY].map(|end| tensor.values().filter(|x| x.parts().0 == end).count())
        };
        return only.shape() == result.shape()
            && (!is_floating(only) || is_finite(only) || signs(only) != signs(result));
    }
    let fits = |operand: &&Tensor| broadcast_shape(operand.shape(), result.shape()).as_deref() == Some(result.shape());
    is_strided && operands.iter().all(fits)
}

fn element(tensor: &Tensor, index: &[usize]) -> Scalar {
    tensor.get(if tensor.len() == 1 { 0 } else { ravel_broadcast(tensor.shape(), index) })
}

impl Survey {
    fn new(path: String, tensor: &Tensor, index: Option<&Vec<usize>>) -> Survey {
        let dtype = tensor.dtype();
        let is_ordered = dtype.is_float() || dtype.is_integer();
        let finite = tensor.values().filter(|&number| is_ordered && classify(number).is_none());
        let order = |a: &Scalar, b: &Scalar| a.to_f64().total_cmp(&b.to_f64());
        let range = finite.clone().min_by(order).zip(finite.max_by(order));
        Survey {
            path,
            ty: tensor.spec().to_string(),
            element: index.map(|index| element(tensor, index).show(dtype)),
            range: range.map(|(least, greatest)| [least.show(dtype), greatest.show(dtype)]),
            nans: count(tensor, NonFinite::Nan),
            infinities: count(tensor, NonFinite::Infinity),
        }
    }
}
