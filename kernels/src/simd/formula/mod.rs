//! Runs the steps of a formula on a block of elements at a time, with the latest value in registers.

#![cfg_attr(not(target_arch = "x86_64"), allow(unused))]

mod program;

pub(crate) use self::program::Program;
use self::program::{Address, FIRST_OPERAND, FIRST_RESULT, SLICES, TEMPORARIES, WORDS, code};
use super::Isa;
use super::isa::Level;
use super::vector::Vector;
use crate::elementwise::formula::{Operation, WORD};
use crate::scratch::Scratch;

/// The operations on 32-bit lanes. See [`Vector`] for what they need. A test gives all ones or all zeros.
pub(super) trait Lanewise: Vector {
    /// A NaN that it makes may be any.
    unsafe fn combine(self, operation: Operation, other: Self) -> Self;
    unsafe fn sqrt(self) -> Self;
    unsafe fn canonical(self) -> Self;
    unsafe fn select(mask: Self, on_true: Self, on_false: Self) -> Self;
    unsafe fn load_booleans(from: *const u8) -> Self;
    unsafe fn store_booleans(self, to: *mut u8);
}

/// How many elements `isa` takes at a time, if it can run formulas.
pub(crate) fn block_len(isa: Isa) -> Option<usize> {
    match isa.0 {
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => Some(8 * AVX2_REGISTERS),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => Some(16 * AVX512_REGISTERS),
        _ => None,
    }
}

const AVX2_REGISTERS: usize = 12;
const AVX512_REGISTERS: usize = 16;

impl Program {
    /// Fills `len` elements of each result, which are at least a block.
    pub fn run(&self, len: usize, operands: &[&[u8]], results: &mut [&mut [u8]]) {
        assert!(len >= self.block());
        let temporaries = &mut *Scratch::<u8>::new(self.temporary_bytes());
        let mut slices = [std::ptr::null_mut(); SLICES];
        slices[TEMPORARIES] = temporaries.as_mut_ptr();
        slices[WORDS] = self.words.as_ptr().cast_mut().cast();
        for (slice, bytes) in self.needs(len) {
            slices[slice] = match slice.checked_sub(FIRST_RESULT) {
                Some(result) => results[result][..bytes].as_mut_ptr(),
                None => operands[slice - FIRST_OPERAND][..bytes].as_ptr().cast_mut(),
            };
        }
        let run = Run { program: self, len, slices };
        match self.isa.0 {
            // SAFETY: the value of `isa` proves the CPU's features, and the block was taken from it.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { run.in_registers::<super::avx2::Register, AVX2_REGISTERS>() },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { run.in_registers::<super::avx512::Register, AVX512_REGISTERS>() },
            _ => unreachable!("no formula is made for this instruction set"),
        }
    }
}

/// Each of the slices has the bytes that the program needs for `len` elements. It writes only to temporaries and results.
struct Run<'p> {
    program: &'p Program,
    len: usize,
    slices: [*mut u8; SLICES],
}

impl Run<'_> {
    /// # Safety
    /// The CPU has the features of `V`, and the program's block is `COUNT` of them.
    unsafe fn in_registers<V: Lanewise, const COUNT: usize>(&self) {
        let block = V::LANES * COUNT;
        // SAFETY: the caller's promise.
        unsafe {
            V::with_features(
                #[inline(always)]
                move || {
                    // The last block moves back to overlap the one before it.
                    for start in (0..self.len).step_by(block) {
                        self.run_block::<V, COUNT>(start.min(self.len - block));
                    }
                },
            );
        }
    }

    #[inline(always)]
    unsafe fn run_block<V: Lanewise, const COUNT: usize>(&self, start: usize) {
        let vector = V::LANES * WORD;
        let resolve = |Address { slice, width, offset }| {
            self.slices[usize::from(slice) % SLICES].wrapping_add(offset as usize + start * usize::from(width))
        };
        // SAFETY: the caller's promise, and see the type.
        unsafe {
            let mut latest = [V::splat(0); COUNT];
            // Written out, since the registers are only kept if the compiler sees no loop over them.
            macro_rules! each {
                (|$index:ident, $register:ident| $body:expr) => {
                    each!(|$index, $register| $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
                };
                (|$index:ident, $register:ident| $body:expr; $($number:literal)+) => {{$(
                    if let Some($register) = latest.get_mut($number) {
                        let $index: usize = $number;
                        $body;
                    }
                )+}};
            }
            for instruction in &self.program.instructions {
                let first = resolve(instruction.first);
                let second = || resolve(instruction.second);
                // Does the instruction if it has this code, with a block or with one word as the other value.
                macro_rules! with_other {
                    ($code:expr, |$index:ident, $own:ident, $other:ident| $value:expr) => {
                        if instruction.code == const { $code } {
                            each!(|$index, $own| {
                                let $other = V::load(first.add($index * vector));
                                *$own = $value
                            });
                            continue;
                        }
                        if instruction.code == const { $code + 1 } {
                            let $other = V::broadcast(first);
                            each!(|$index, $own| *$own = $value);
                            continue;
                        }
                    };
                }
                macro_rules! operations {
                    ($($name:ident)+) => {$(
                        with_other!(code::combine(Operation::$name), |_index, own, other| own.combine(Operation::$name, other));
                    )+};
                }
                // The compiler makes one table of jumps from all these comparisons.
                operations!(Add Subtract SubtractFrom Multiply Divide DivideInto Maximum Minimum);
                operations!(Equal NotEqual Less LessOrEqual Greater GreaterOrEqual);
                operations!(WrappingAdd WrappingSubtract And Or Xor ShiftLeft ShiftRight);
                with_other!(code::LOAD, |_index, own, other| other);
                with_other!(code::TAKE_IF, |index, own, other| V::select(
                    V::load(second().add(index * vector)),
                    other,
                    *own
                ));
                with_other!(code::TAKE_UNLESS, |index, own, other| V::select(
                    V::load(second().add(index * vector)),
                    *own,
                    other
                ));
                match instruction.code {
                    code::OR_OF_SHIFTS => {
                        let left = V::broadcast(first);
                        let right = V::broadcast(second());
                        each!(|_index, own| {
                            let high = own.combine(Operation::ShiftLeft, left);
                            *own = own.combine(Operation::ShiftRight, right).combine(Operation::Or, high)
                        })
                    }
                    code::SQRT => each!(|_index, own| *own = own.sqrt()),
                    code::CANONICAL => each!(|_index, own| *own = own.canonical()),
                    code::LOAD_BOOLEANS => each!(|index, own| *own = V::load_booleans(first.add(index * V::LANES))),
                    code::STORE => each!(|index, own| own.store(first.add(index * vector))),
                    code::STORE_BOOLEANS => each!(|index, own| own.store_booleans(first.add(index * V::LANES))),
                    _ => unreachable!("every code has its arm"),
                }
            }
        }
    }
}
