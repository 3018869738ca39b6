//! What `prepare` can ask about its operands.

use kernels::strided::strides;

use super::Prepare;
use crate::error::{ensure, invalid};
use crate::eval::Value;
use crate::eval::op::{sizes, wrap_axis};
use crate::ir::{Type, ValueId};
use crate::tensor::{Element, Spec};
use crate::{Error, Result, Tensor};

/// What is known of an operand when its op is prepared.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    /// Nothing, until run time.
    Unknown,
    /// `none`
    Absent,
    /// A value that is no tensor.
    Other,
    Tensor(Spec),
    Constant(Tensor),
    /// The value of this call, which the next need not have.
    Current(Tensor),
    /// A tensor of type `spec` that arrives as `stored`, with the same rank and some sizes 1.
    Broadcast {
        spec: Spec,
        stored: Spec,
    },
    /// A tensor of type `spec` that arrives within another: from element `start` on, these many apart along each axis.
    Viewed {
        spec: Spec,
        /// The shape of that other.
        stored: Vec<usize>,
        start: usize,
        strides: Vec<usize>,
    },
}

/// Which of an op's first operands the program itself gives as constants, whatever the passes find out.
#[derive(Clone, Copy)]
pub(crate) struct Literals(u64);

impl Literals {
    pub const ALL: Literals = Literals(u64::MAX);

    pub fn of(flags: impl IntoIterator<Item = bool>) -> Literals {
        Literals((0..u64::BITS).zip(flags).map(|(position, flag)| u64::from(flag) << position).sum())
    }

    pub fn contains(self, position: usize) -> bool {
        position < u64::BITS as usize && self.0 >> position & 1 == 1
    }
}

impl Operand {
    pub fn current(value: &Value) -> Operand {
        match value {
            Value::None => Operand::Absent,
            Value::Tensor(tensor) => Operand::Current(tensor.clone()),
            _ => Operand::Other,
        }
    }

    pub fn spec(&self) -> Option<&Spec> {
        match self {
            Operand::Tensor(spec) | Operand::Broadcast { spec, .. } | Operand::Viewed { spec, .. } => Some(spec),
            Operand::Constant(tensor) | Operand::Current(tensor) => Some(tensor.spec()),
            _ => None,
        }
    }

    /// The same operand under another element type.
    pub fn retyped(&self, spec: Spec) -> Operand {
        match self {
            Operand::Constant(tensor) => Operand::Constant(tensor.reinterpret(spec)),
            Operand::Current(tensor) => Operand::Current(tensor.reinterpret(spec)),
            Operand::Broadcast { stored, .. } => {
                Operand::Broadcast { stored: stored.with_element(spec.element().clone()), spec }
            }
            Operand::Viewed { stored, start, strides, .. } => {
                Operand::Viewed { spec, stored: stored.clone(), start: *start, strides: strides.clone() }
            }
            _ => Operand::Tensor(spec),
        }
    }
}

impl From<&Spec> for Operand {
    fn from(spec: &Spec) -> Operand {
        Operand::Tensor(spec.clone())
    }
}

impl Prepare<'_> {
    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    /// Checks the number of operands, of whatever kind.
    pub fn check_operand_count(&self, count: usize) -> Result<()> {
        ensure!(self.operands.len() == count, "expected {count} operands, found {}", self.operands.len());
        Ok(())
    }

    /// Checks the numbers of operands and results, of whatever kind.
    pub fn check_arity(&self, operands: usize, results: usize) -> Result<()> {
        self.check_operand_count(operands)?;
        ensure!(self.result_count() == results, "expected {results} results, found {}", self.result_count());
        Ok(())
    }

    /// Whether any operand or result is quantized.
    pub fn is_quantized(&self) -> bool {
        self.operands.iter().filter_map(Operand::spec).any(|spec| spec.quant().is_some())
            || self.declared.iter().any(Type::is_quantized)
    }

    /// Exactly `N` tensors.
    pub fn operands<const N: usize>(&self) -> Result<[Spec; N]> {
        self.check_operand_count(N)?;
        self.all_operands()?.try_into().map_err(|_| invalid!("expected {N} operands"))
    }

    /// Any number of tensors.
    pub fn all_operands(&self) -> Result<Vec<Spec>> {
        (0..self.operands.len()).map(|position| self.operand(position)).collect()
    }

    pub fn operand(&self, position: usize) -> Result<Spec> {
        self.optional(position)?.ok_or_else(|| invalid!("operand {position} is missing"))
    }

    /// A tensor that may be `none`, or left off the end.
    pub fn optional(&self, position: usize) -> Result<Option<Spec>> {
        match self.operands.get(position) {
            Some(Operand::Unknown) => Err(Error::not_yet_known(position)),
            Some(Operand::Other) => Err(invalid!("operand {position} is not a tensor of data")),
            operand => Ok(operand.and_then(Operand::spec).cloned()),
        }
    }

    /// The shape in which an operand arrives. It differs from the operand's own only for a `strided` or `viewing` op.
    pub fn stored_shape(&self, position: usize) -> &[usize] {
        match self.operands.get(position) {
            Some(Operand::Broadcast { stored, .. }) => stored.shape(),
            Some(Operand::Viewed { stored, .. }) => stored,
            operand => operand.and_then(Operand::spec).map_or(&[], Spec::shape),
        }
    }

    /// The strides of an operand, in elements. They are row-major unless the op is `viewing`.
    pub fn strides(&self, position: usize) -> Vec<usize> {
        match self.operands.get(position) {
            Some(Operand::Viewed { strides, .. }) => strides.clone(),
            _ => strides(self.stored_shape(position)),
        }
    }

    pub fn is_view(&self, position: usize) -> bool {
        matches!(self.operands.get(position), Some(Operand::Viewed { .. }))
    }

    /// Where the first element of an operand lies in the tensor that arrives. It is 0 unless the op is `viewing`.
    pub fn start(&self, position: usize) -> usize {
        if let Some(Operand::Viewed { start, .. }) = self.operands.get(position) { *start } else { 0 }
    }

    /// A constant as a runtime sees one: stored in the program, and not computed from others or passed in.
    pub fn literal(&self, position: usize) -> Option<Tensor> {
        self.constant(position).filter(|_| self.literals.contains(position))
    }

    /// An operand that is the same in every call, such as weights to pack. The passes find more of these than a plan
    /// without them has, so what changes a result must ask for a [`Prepare::literal`].
    pub fn constant(&self, position: usize) -> Option<Tensor> {
        if let Some(Operand::Constant(tensor)) = self.operands.get(position) { Some(tensor.clone()) } else { None }
    }

    /// The value of an operand that decides shapes, such as axes or sizes.
    /// Unless it is constant, the op is prepared at run time, and again whenever the value changes.
    pub fn value(&self, position: usize) -> Result<Tensor> {
        self.operand(position)?;
        match &self.operands[position] {
            Operand::Constant(tensor) => Ok(tensor.clone()),
            Operand::Current(tensor) => {
                self.notes.read.borrow_mut().push(position);
                Ok(tensor.clone())
            }
            _ => Err(Error::not_yet_known(position)),
        }
    }

    /// [`Prepare::value`] for integers.
    pub fn int_values(&self, position: usize) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.dtype().is_integer(), "expected integers as operand {position}, found {spec}");
        Ok(self.value(position)?.to_i64s())
    }

    /// [`Prepare::value`] for one integer, of any rank.
    pub fn int_value(&self, position: usize) -> Result<i64> {
        let spec = self.operand(position)?;
        ensure!(spec.len() == 1, "expected one integer as operand {position}, found {spec}");
        Ok(self.int_values(position)?[0])
    }

    pub fn require_known_operands(&self) -> Result<()> {
        self.operands.iter().enumerate().try_for_each(|(position, operand)| match operand {
            Operand::Unknown => Err(Error::not_yet_known(position)),
            _ => operand.spec().map_or(Ok(()), Spec::check),
        })
    }

    /// The declared type of a value, such as an operand or the argument of a region, in the plan's mode.
    pub fn type_of(&self, value: ValueId) -> Type {
        self.mode().typed(&self.scope.function.value(value).ty)
    }

    /// An operand's element type as the file has it, whatever the mode.
    pub fn written_element(&self, position: usize) -> Option<Element> {
        self.scope.function.value(*self.op.operands.get(position)?).ty.element()
    }

    /// The values of an operand of rank 1.
    pub fn int_vector(&self, position: usize, name: &str) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.rank() == 1, "expected {name} to have rank 1, found {spec}");
        self.int_values(position)
    }

    /// The values of an operand that has one for each of `rank` axes.
    pub fn ints_per_axis(&self, position: usize, name: &str, rank: usize) -> Result<Vec<i64>> {
        let spec = self.operand(position)?;
        ensure!(spec.shape() == [rank], "expected {name} to have a value for each of {rank} axes, found {spec}");
        self.int_values(position)
    }

    /// The values of an operand that is a shape.
    pub fn shape_operand(&self, position: usize, name: &str) -> Result<Vec<usize>> {
        sizes(name, &self.int_vector(position, name)?)
    }

    /// The value of an operand that is an axis, which counts from the end if it is negative.
    pub fn axis_operand(&self, position: usize, rank: usize) -> Result<usize> {
        wrap_axis(self.int_value(position)?, rank)
    }

    /// The declared types of the operands, in the plan's mode.
    pub fn operand_types(&self) -> Vec<Type> {
        self.ir().operands.iter().map(|&operand| self.type_of(operand)).collect()
    }
}
