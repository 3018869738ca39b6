//! The steps of a formula in the form that runs: one jump chooses the work, and addresses need no check.

use super::{Isa, block_len};
use crate::elementwise::formula::{Action, Formula, Operation, Place, Step, WORD};

/// The slices of a run, by number.
pub(super) const TEMPORARIES: usize = 0;
pub(super) const WORDS: usize = 1;
pub(super) const FIRST_OPERAND: usize = 2;
pub(super) const FIRST_RESULT: usize = FIRST_OPERAND + Formula::MOST_OPERANDS;
pub(super) const SLICES: usize = (FIRST_RESULT + Formula::MOST_RESULTS).next_power_of_two();

/// What an instruction does. Nested enums would cost a jump for each level, which is as much as the work.
pub(super) mod code {
    use super::Operation;

    pub const SQRT: u8 = 0;
    pub const CANONICAL: u8 = 1;
    pub const OR_OF_SHIFTS: u8 = 2;
    pub const LOAD_BOOLEANS: u8 = 3;
    pub const STORE: u8 = 4;
    pub const STORE_BOOLEANS: u8 = 5;

    /// These take a block of words. The next code after each does the same with one word.
    pub const LOAD: u8 = 6;
    pub const TAKE_IF: u8 = 8;
    pub const TAKE_UNLESS: u8 = 10;

    pub const fn combine(operation: Operation) -> u8 {
        12 + 2 * operation as u8
    }
}

/// For the block from element `start` on, this is `offset + start · width` bytes into a slice.
#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    pub slice: u8,
    pub width: u8,
    pub offset: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub code: u8,
    pub first: Address,
    /// The test of a selection, or the count of the right shift.
    pub second: Address,
}

/// What the instructions touch of a slice: some bytes at its start, and some for each element.
#[derive(Clone, Copy, Default)]
struct Reach {
    fixed: usize,
    width: usize,
}

pub(crate) struct Program {
    pub(super) instructions: Vec<Instruction>,
    pub(super) words: Vec<u32>,
    pub(super) isa: Isa,
    block: usize,
    reaches: Vec<Reach>,
}

impl Program {
    /// Nothing, if `isa` runs no formulas.
    pub fn new(isa: Isa, steps: &[Step]) -> Option<Program> {
        let mut program = Program {
            instructions: Vec::new(),
            words: Vec::new(),
            isa,
            block: block_len(isa)?,
            reaches: vec![Reach::default(); FIRST_OPERAND],
        };
        for &step in steps {
            let instruction = program.lower(step);
            program.instructions.push(instruction);
        }
        Some(program)
    }

    /// The elements of a block.
    pub fn block(&self) -> usize {
        self.block
    }

    pub(super) fn temporary_bytes(&self) -> usize {
        self.reaches[TEMPORARIES].fixed
    }

    /// The bytes that a run of `len` elements needs in each slice that it uses, from the first operand on.
    pub(super) fn needs(&self, len: usize) -> impl Iterator<Item = (usize, usize)> {
        let needs = self.reaches.iter().map(move |reach| reach.fixed.max(reach.width.saturating_mul(len)));
        needs.enumerate().skip(FIRST_OPERAND).filter(|&(_, bytes)| bytes > 0)
    }

    fn lower(&mut self, step: Step) -> Instruction {
        let none = Address::default();
        let (code, first, second) = match step {
            Step::With(action, place) => {
                let (code, test) = match action {
                    Action::Load => (code::LOAD, none),
                    Action::Combine(operation) => (code::combine(operation), none),
                    Action::TakeIf(test) => (code::TAKE_IF, self.address(Place::Temporary(test))),
                    Action::TakeUnless(test) => (code::TAKE_UNLESS, self.address(Place::Temporary(test))),
                };
                let is_one_word = matches!(place, Place::Word(_) | Place::Single(_));
                (code + u8::from(is_one_word), self.address(place), test)
            }
            Step::OrOfShifts { left, right } => (code::OR_OF_SHIFTS, self.address(left), self.address(right)),
            Step::Sqrt => (code::SQRT, none, none),
            Step::Canonical => (code::CANONICAL, none, none),
            Step::LoadBooleans(operand) => (code::LOAD_BOOLEANS, self.elements(operand_slice(operand), 1), none),
            Step::Keep(temporary) => (code::STORE, self.address(Place::Temporary(temporary)), none),
            Step::Store(result) => (code::STORE, self.elements(result_slice(result), WORD), none),
            Step::StoreBooleans(result) => (code::STORE_BOOLEANS, self.elements(result_slice(result), 1), none),
        };
        Instruction { code, first, second }
    }

    fn address(&mut self, place: Place) -> Address {
        match place {
            Place::Word(word) => {
                self.words.push(word);
                self.item(WORDS, self.words.len() - 1, WORD)
            }
            Place::Single(operand) => self.item(operand_slice(operand), 0, WORD),
            Place::Operand(operand) => self.elements(operand_slice(operand), WORD),
            Place::Temporary(temporary) => self.item(TEMPORARIES, temporary, self.block * WORD),
        }
    }

    /// The same item of `bytes` for every block.
    fn item(&mut self, slice: usize, index: usize, bytes: usize) -> Address {
        let reach = self.reach(slice);
        reach.fixed = reach.fixed.max((index + 1) * bytes);
        let offset = u32::try_from(index * bytes).expect("no formula has millions of values at once");
        Address { slice: slice as u8, width: 0, offset }
    }

    /// Each block's own elements.
    fn elements(&mut self, slice: usize, width: usize) -> Address {
        let reach = self.reach(slice);
        reach.width = reach.width.max(width);
        Address { slice: slice as u8, width: width as u8, offset: 0 }
    }

    fn reach(&mut self, slice: usize) -> &mut Reach {
        self.reaches.resize(self.reaches.len().max(slice + 1), Reach::default());
        &mut self.reaches[slice]
    }
}

fn operand_slice(operand: usize) -> usize {
    assert!(operand < Formula::MOST_OPERANDS);
    FIRST_OPERAND + operand
}

fn result_slice(result: usize) -> usize {
    assert!(result < Formula::MOST_RESULTS);
    FIRST_RESULT + result
}
