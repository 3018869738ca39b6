//! A run of simple ops on 32-bit elements as steps of a machine that keeps the latest value in registers.
//!
//! Each op is still rounded by itself. A NaN is made canonical only where its bits can be seen.

mod rotations;

use self::rotations::merge_rotations;
use super::{BinaryOp, Direction, Kind};
use crate::scratch::Scratch;
use crate::simd::Isa;
use crate::simd::formula::{Program, block_len};

pub(crate) const WORD: usize = size_of::<u32>();

/// A function of the latest value and another, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    Maximum,
    Minimum,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    WrappingAdd,
    WrappingSubtract,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Operation {
    pub(super) fn of(op: BinaryOp, kind: Kind) -> Option<Operation> {
        Some(match (op, kind) {
            (BinaryOp::Add, Kind::F32) => Operation::Add,
            (BinaryOp::Subtract, Kind::F32) => Operation::Subtract,
            (BinaryOp::Multiply, Kind::F32) => Operation::Multiply,
            (BinaryOp::Divide, Kind::F32) => Operation::Divide,
            (BinaryOp::Maximum, Kind::F32) => Operation::Maximum,
            (BinaryOp::Minimum, Kind::F32) => Operation::Minimum,
            (BinaryOp::Compare(direction), Kind::F32) => match direction {
                Direction::Eq => Operation::Equal,
                Direction::Ne => Operation::NotEqual,
                Direction::Lt => Operation::Less,
                Direction::Le => Operation::LessOrEqual,
                Direction::Gt => Operation::Greater,
                Direction::Ge => Operation::GreaterOrEqual,
            },
            (_, Kind::Signed(32) | Kind::Unsigned(32)) => match op {
                BinaryOp::Add => Operation::WrappingAdd,
                BinaryOp::Subtract => Operation::WrappingSubtract,
                BinaryOp::And => Operation::And,
                BinaryOp::Or => Operation::Or,
                BinaryOp::Xor => Operation::Xor,
                BinaryOp::ShiftLeft => Operation::ShiftLeft,
                BinaryOp::ShiftRightLogical => Operation::ShiftRight,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The one that gives the same from the operands in the other order.
    fn reversed(self) -> Option<Operation> {
        use Operation as O;
        Some(match self {
            O::Subtract => O::SubtractFrom,
            O::Divide => O::DivideInto,
            O::Less => O::Greater,
            O::LessOrEqual => O::GreaterOrEqual,
            O::Greater => O::Less,
            O::GreaterOrEqual => O::LessOrEqual,
            O::SubtractFrom | O::DivideInto | O::WrappingSubtract | O::ShiftLeft | O::ShiftRight => return None,
            O::Add | O::Multiply | O::Maximum | O::Minimum | O::Equal | O::NotEqual => self,
            O::WrappingAdd | O::And | O::Or | O::Xor => self,
        })
    }

    fn is_float_arithmetic(self) -> bool {
        use Operation as O;
        let is_sum = matches!(self, O::Add | O::Subtract | O::SubtractFrom);
        is_sum || matches!(self, O::Multiply | O::Divide | O::DivideInto | O::Maximum | O::Minimum)
    }

    fn is_test(self) -> bool {
        use Operation as O;
        matches!(self, O::Equal | O::NotEqual | O::Less | O::LessOrEqual | O::Greater | O::GreaterOrEqual)
    }
}

/// What a [`Function`](super::Function) is, if a formula can have it as a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Binary(Operation),
    /// Of its only operand, and these bits.
    WithWord(Operation, u32),
    Square,
    Sqrt,
    /// Its first operand is booleans, and never a single one.
    Select,
    /// Of the first operand, shifted left by the second and right by the third. Those are never blocks.
    OrOfShifts,
}

impl Primitive {
    fn may_make_nans(self) -> bool {
        match self {
            Primitive::Binary(operation) | Primitive::WithWord(operation, _) => operation.is_float_arithmetic(),
            Primitive::Square | Primitive::Sqrt => true,
            Primitive::Select | Primitive::OrOfShifts => false,
        }
    }

    fn is_test(self) -> bool {
        matches!(self, Primitive::Binary(operation) if operation.is_test())
    }
}

/// An operand of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Word(u32),
    /// An operand of the formula that is one element.
    Single(usize),
    Operand(usize),
    /// The value of an earlier line.
    Line(usize),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub primitive: Primitive,
    pub terms: Vec<Term>,
    pub is_result: bool,
}

impl Line {
    /// The position of the term that can stay in the registers, if the line before it is `previous`.
    fn continues(&self, previous: Term) -> Option<usize> {
        let positions: &[usize] = match self.primitive {
            Primitive::Binary(operation) if operation.reversed().is_some() => &[0, 1],
            Primitive::Select => &[2, 1],
            _ => &[0],
        };
        positions.iter().copied().find(|&position| self.terms[position] == previous)
    }

    /// How often it needs `value` from memory, if the line before it is `previous`.
    fn reads(&self, value: Term, previous: Option<Term>) -> usize {
        let uses = self.terms.iter().filter(|&&term| term == value).count();
        let uses = if self.primitive == Primitive::Square { 2 * uses } else { uses };
        uses - usize::from(previous == Some(value) && self.continues(value).is_some())
    }
}

/// Where one word is, or a block of them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Word(u32),
    Single(usize),
    Operand(usize),
    Temporary(usize),
}

/// What becomes of the latest value and another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Load,
    Combine(Operation),
    /// Takes the other where the test in this temporary holds.
    TakeIf(usize),
    TakeUnless(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    With(Action, Place),
    OrOfShifts {
        left: Place,
        right: Place,
    },
    Sqrt,
    Canonical,
    LoadBooleans(usize),
    /// Stores into a temporary.
    Keep(usize),
    Store(usize),
    StoreBooleans(usize),
}

pub struct Formula {
    program: Program,
}

/// A formula that is being put together.
#[derive(Default)]
struct Compiler {
    steps: Vec<Step>,
    /// The term that each temporary holds, if it is still to be read.
    temporaries: Vec<Option<Term>>,
}

impl Compiler {
    fn keep(&mut self, term: Term) {
        let free = self.temporaries.iter().position(Option::is_none).unwrap_or(self.temporaries.len());
        self.temporaries.resize(self.temporaries.len().max(free + 1), None);
        self.temporaries[free] = Some(term);
        self.steps.push(Step::Keep(free));
    }

    fn temporary(&self, term: Term) -> usize {
        self.temporaries.iter().position(|&held| held == Some(term)).expect("what is read later has been kept")
    }

    fn place(&self, term: Term) -> Place {
        match term {
            Term::Word(word) => Place::Word(word),
            Term::Single(operand) => Place::Single(operand),
            Term::Operand(operand) => Place::Operand(operand),
            Term::Line(_) => Place::Temporary(self.temporary(term)),
        }
    }

    fn act(&mut self, action: Action, other: Term) {
        self.steps.push(Step::With(action, self.place(other)));
    }

    /// Leaves the value of `line` in the registers, which hold that of `previous`.
    fn compute(&mut self, line: &Line, previous: Option<Term>) {
        let terms = &line.terms;
        let held = previous.and_then(|previous| line.continues(previous)).unwrap_or_else(|| {
            let first = if line.primitive == Primitive::Select { 2 } else { 0 };
            self.act(Action::Load, terms[first]);
            first
        });
        match (line.primitive, held) {
            (Primitive::Binary(operation), 0) => self.act(Action::Combine(operation), terms[1]),
            (Primitive::Binary(operation), _) => {
                self.act(Action::Combine(operation.reversed().expect("only such a line continues so")), terms[0]);
            }
            (Primitive::WithWord(operation, word), _) => self.act(Action::Combine(operation), Term::Word(word)),
            (Primitive::Square, _) => self.act(Action::Combine(Operation::Multiply), terms[0]),
            (Primitive::OrOfShifts, _) => {
                self.steps.push(Step::OrOfShifts { left: self.place(terms[1]), right: self.place(terms[2]) });
            }
            (Primitive::Sqrt, _) => self.steps.push(Step::Sqrt),
            (Primitive::Select, 2) => self.act(Action::TakeIf(self.temporary(terms[0])), terms[1]),
            (Primitive::Select, _) => self.act(Action::TakeUnless(self.temporary(terms[0])), terms[2]),
        }
    }
}

impl Formula {
    pub const MOST_OPERANDS: usize = 16;
    pub const MOST_RESULTS: usize = 6;

    /// Runs of fewer elements are not worth a formula. Nothing if this machine has no kernel for any.
    pub fn shortest_run() -> Option<usize> {
        block_len(Isa::active())
    }

    /// Its results are those of the lines that say so, in order. See [`Formula::shortest_run`] for when there is none.
    pub fn new(lines: &[Line]) -> Option<Formula> {
        Formula::on(Isa::active(), lines)
    }

    pub(super) fn on(isa: Isa, lines: &[Line]) -> Option<Formula> {
        let lines = &merge_rotations(lines);
        let mut compiler = Compiler::default();
        for line in lines.iter().filter(|line| line.primitive == Primitive::Select) {
            if let test @ Term::Operand(operand) = line.terms[0]
                && !compiler.temporaries.contains(&Some(test))
            {
                compiler.steps.push(Step::LoadBooleans(operand));
                compiler.keep(test);
            }
        }
        let before = |number: usize| number.checked_sub(1).map(Term::Line);
        let mut results = 0..;
        for (number, line) in lines.iter().enumerate() {
            let value = Term::Line(number);
            let later = || (number + 1..lines.len()).map(|number| (&lines[number], before(number)));
            let is_read = |term: Term| later().any(|(reader, previous)| reader.reads(term, previous) > 0);
            compiler.compute(line, before(number));
            for held in &mut compiler.temporaries {
                held.take_if(|&mut term| line.terms.contains(&term) && !is_read(term));
            }
            let shows_bits = |reader: &Line| !reader.primitive.may_make_nans() && !reader.primitive.is_test();
            let is_seen =
                line.is_result || later().any(|(reader, _)| reader.terms.contains(&value) && shows_bits(reader));
            if line.primitive.may_make_nans() && is_seen {
                compiler.steps.push(Step::Canonical);
            }
            if is_read(value) {
                compiler.keep(value);
            }
            if line.is_result {
                let store = if line.primitive.is_test() { Step::StoreBooleans } else { Step::Store };
                compiler.steps.extend(results.next().map(store));
            }
        }
        Some(Formula { program: Program::new(isa, &compiler.steps)? })
    }

    /// Fills `len` elements of each result.
    pub fn apply(&self, len: usize, operands: &[&[u8]], results: &mut [&mut [u8]]) {
        if len < self.program.block() {
            return self.apply_padded(operands, results);
        }
        self.program.run(len, operands, results);
    }

    /// Runs one block on copies.
    fn apply_padded(&self, operands: &[&[u8]], results: &mut [&mut [u8]]) {
        let block = self.program.block();
        let bytes = block * WORD;
        let space = &mut *Scratch::<u8>::new((operands.len() + results.len()) * bytes);
        let (inputs, outputs) = space.split_at_mut(operands.len() * bytes);
        let mut padded_operands = [&[][..]; Formula::MOST_OPERANDS];
        for ((padded, copy), operand) in padded_operands.iter_mut().zip(inputs.chunks_exact_mut(bytes)).zip(operands) {
            copy[..operand.len()].copy_from_slice(operand);
            copy[operand.len()..].fill(0);
            *padded = copy;
        }
        let mut copies = outputs.chunks_exact_mut(bytes);
        let mut padded: [&mut [u8]; Formula::MOST_RESULTS] = std::array::from_fn(|_| copies.next().unwrap_or_default());
        self.apply(block, &padded_operands, &mut padded);
        for (result, padded) in results.iter_mut().zip(padded) {
            result.copy_from_slice(&padded[..result.len()]);
        }
    }
}
