//! What steps say of themselves, so that a pass over the plan can fuse them, move them and reuse their buffers.

use std::sync::Arc;

use kernels::elementwise::formula::Primitive;
use kernels::elementwise::{Function, OnWords};
use kernels::strided::{Walk, broadcast_shape, broadcast_strides, signed_strides};

use super::OperandBytes;
use crate::Result;
use crate::eval::Callee;

/// Fills a run of results from the same run of each operand, as bytes. Of several operands, any may be one element
/// that serves for the whole run.
pub(crate) type ElementFunction = dyn Fn(&[&[u8]], &mut [u8]) + Send + Sync;
type Fill = dyn Fn(&dyn OperandBytes, &mut [u8]) + Send + Sync;

/// Each element of the only result is a function of the elements of the operands at its index.
pub(crate) struct Map {
    pub function: Arc<ElementFunction>,
    /// The same, quicker for a single element.
    pub on_words: Option<Arc<OnWords>>,
    /// The same as a line of a formula.
    pub primitive: Option<Primitive>,
    pub shape: Vec<usize>,
    /// The shape in which each operand arrives. It broadcasts to `shape` by NumPy's rule.
    pub operands: Vec<Vec<usize>>,
    /// Applies the function row by row, if an operand is broadcast.
    broadcasting: Option<Box<Fill>>,
}

impl Map {
    pub const MOST_OPERANDS: usize = 3;

    pub fn new<const N: usize>(function: Function<N>, shape: &[usize], operands: &[Vec<usize>; N]) -> Map {
        const { assert!(N <= Map::MOST_OPERANDS) };
        let broadcasting = operands.iter().any(|operand| operand != shape).then(|| {
            let function = function.clone();
            let walk = Walk::broadcast(shape, operands.each_ref().map(Vec::as_slice));
            Box::new(move |operands: &dyn OperandBytes, out: &mut [u8]| {
                function.apply_broadcast(&walk, std::array::from_fn(|position| operands.bytes(position)), out);
            }) as Box<Fill>
        });
        Map {
            on_words: function.on_words(),
            primitive: function.primitive(),
            function: Arc::new(move |runs, out| function.apply(std::array::from_fn(|position| runs[position]), out)),
            shape: shape.to_vec(),
            operands: operands.to_vec(),
            broadcasting,
        }
    }

    /// A map of the first operand, which has the `shape` of the result.
    pub fn unary(shape: &[usize], function: impl Fn(&[u8], &mut [u8]) + Send + Sync + 'static) -> Map {
        Map {
            function: Arc::new(move |runs, out| function(runs[0], out)),
            on_words: None,
            primitive: None,
            shape: shape.to_vec(),
            operands: vec![shape.to_vec()],
            broadcasting: None,
        }
    }

    pub(super) fn fill(&self, operands: &dyn OperandBytes, out: &mut [u8]) {
        if let Some(broadcasting) = &self.broadcasting {
            return broadcasting(operands, out);
        }
        let mut runs = [&[][..]; Map::MOST_OPERANDS];
        let runs = &mut runs[..self.operands.len()];
        for (position, run) in runs.iter_mut().enumerate() {
            *run = operands.bytes(position);
        }
        (self.function)(runs, out);
    }

    pub(super) fn fits(&self, result: &[usize]) -> bool {
        let broadcasts = |operand: &Vec<usize>| broadcast_shape(operand, result).is_some_and(|both| both == result);
        self.shape == result && self.operands.iter().all(broadcasts)
    }
}

/// The only result is the elements of the first operand at `start + Σ index · strides`, for each index of `shape` in
/// row-major order. The result may have another shape of as many elements.
pub(crate) struct View {
    pub shape: Vec<usize>,
    pub start: usize,
    pub strides: Vec<isize>,
    copier: kernels::movement::View,
}

impl View {
    pub fn new(shape: &[usize], start: usize, strides: &[isize]) -> View {
        let copier = kernels::movement::View::new(shape, start, strides);
        View { shape: shape.to_vec(), start, strides: strides.to_vec(), copier }
    }

    /// Axis `i` of the view is axis `permutation[i]` of a row-major `shape`.
    pub fn transposed(shape: &[usize], permutation: &[usize]) -> View {
        let own = signed_strides(shape);
        let sizes: Vec<usize> = permutation.iter().map(|&axis| shape[axis]).collect();
        let strides: Vec<isize> = permutation.iter().map(|&axis| own[axis]).collect();
        View::new(&sizes, 0, &strides)
    }

    /// Whether the view is the start of its source, in order.
    pub fn is_prefix(&self) -> bool {
        self.copier.is_prefix()
    }

    /// Copies the view's elements, of `width` bytes each, from `source` to `out`.
    pub fn copy(&self, width: usize, source: &[u8], out: &mut [u8]) {
        self.copier.copy(width, source, out);
    }

    /// If the view only repeats a source of `len` elements: the source's shape, from which NumPy's rule gives the view.
    pub fn broadcast_from(&self, len: usize) -> Option<Vec<usize>> {
        let axes = || self.shape.iter().zip(&self.strides);
        let source: Vec<usize> = axes().map(|(&size, &stride)| if stride == 0 { 1 } else { size }).collect();
        let expected = broadcast_strides(&source, source.len());
        let is_in_order = axes().zip(expected).all(|((&size, &stride), expected)| size == 1 || stride == expected);
        (self.start == 0 && is_in_order && source.iter().product::<usize>() == len).then_some(source)
    }
}

type Start = dyn Fn(&dyn OperandBytes) -> usize + Send + Sync;

/// The only result is consecutive elements of the first operand, from a position that the others give.
pub(crate) struct Excerpt {
    pub start: Arc<Start>,
    /// Whether the result may share the operand's bytes, and so keep them from being updated in place.
    pub shares: bool,
}

/// Changes some elements of a tensor. It does not read the operand that the tensor stands for.
pub(crate) type Change = dyn Fn(&dyn OperandBytes, &mut [u8]) -> Result<()> + Send + Sync;

/// The only result is an operand with some elements changed, so it may take over that operand's buffer.
pub(crate) struct Update {
    /// The position of the operand.
    pub overwritten: usize,
    pub change: Box<Change>,
    /// Whether `change` can return an error, and so leave the tensor half changed.
    pub may_fail: bool,
}

/// The first operand, and any that go with it, are folded along whole axes.
pub(crate) struct Reduction {
    pub axes: Vec<usize>,
    /// If there is one result, and the axes are the last ones: the step for any run of results.
    pub by_rows: Option<Arc<FoldRows>>,
}

/// Fills some results from the bytes of their rows of terms, and from all those of the second operand.
pub(crate) type FoldRows = dyn Fn([&[u8]; 2], &mut [u8]) -> Result<()> + Send + Sync;

/// A matrix product or a convolution.
pub(crate) struct Product {
    /// The position of the factor that is streamed.
    pub input: usize,
    /// The position of the factor that is packed: once if it is constant, and otherwise in each call.
    pub weights: usize,
    /// Whether the step has its own copy of the weights, and no longer looks at that operand.
    pub keeps_weights: bool,
    /// A step that has these looks only at the bytes of its operands.
    pub parts: Option<Parts>,
}

/// The result of a product as equal parts, any run of which can be computed by itself.
#[derive(Clone)]
pub(crate) struct Parts {
    pub count: usize,
    /// Fewer at a time would spend too long on fetching the weights.
    pub fewest: usize,
    pub begin: Arc<Begin>,
}

impl Parts {
    /// How many rows are worth multiplying at a time by so many weights. More than fit the second cache have to be
    /// fetched, and perhaps packed, for each run of rows.
    pub fn fewest_rows(weights: usize) -> usize {
        if weights <= 1 << 16 { 96 } else { 384 }
    }
}

/// Arranges the operands, and lends the way to compute parts from them.
type Begin = dyn Fn(&dyn OperandBytes, WithParts) -> Result<()> + Send + Sync;
pub(crate) type WithParts<'a> = &'a mut dyn FnMut(&FillParts) -> Result<()>;

/// Fills the bytes of some parts, given the number of the first.
pub(crate) type FillParts<'a> = dyn Fn(usize, &mut [u8]) -> Result<()> + Sync + 'a;

/// What a control step runs.
#[derive(Clone)]
pub(crate) enum Target {
    /// One of the op's regions.
    Region(usize),
    Function(Callee),
}

pub(crate) enum Control {
    /// Runs its body once, on all the operands.
    Call(Target),
    /// The first operand chooses a body, which runs on the others.
    Branch(Vec<Target>),
    /// Runs `body` on the operands, and again on its results, for as long as `condition` holds.
    Loop { condition: Target, body: Target },
    /// A loop that a pass has made one step, with what its regions read as more operands.
    FusedLoop,
}

impl Control {
    pub fn targets(&self) -> Vec<&Target> {
        match self {
            Control::Call(body) => vec![body],
            Control::Branch(bodies) => bodies.iter().collect(),
            Control::Loop { condition, body } => vec![condition, body],
            Control::FusedLoop => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::View;

    #[test]
    fn only_repetition_in_order_is_a_broadcast() {
        assert_eq!(View::new(&[2, 5, 3], 0, &[3, 0, 1]).broadcast_from(6), Some(vec![2, 1, 3]));
        assert_eq!(View::new(&[4, 4], 0, &[0, 0]).broadcast_from(1), Some(vec![1, 1]));
        assert_eq!(View::new(&[3, 5, 2], 0, &[1, 0, 3]).broadcast_from(6), None, "it also transposes");
        assert_eq!(View::new(&[5, 3], 0, &[0, 1]).broadcast_from(6), None, "it also slices");
        assert_eq!(View::new(&[3], 2, &[-1]).broadcast_from(3), None, "it reverses");
    }
}
