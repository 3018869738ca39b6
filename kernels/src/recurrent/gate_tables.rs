//! The activations of an integer LSTM's gates, from 16 bits to a Q0.15, looked up in tables that the process keeps.

use std::sync::OnceLock;

use crate::litert::gemmlowp::Word16;
use crate::litert::table::Sigmoid16;

/// The most integer bits of a cell state.
const MOST_INTEGER_BITS: usize = 12;

/// The integer bits of a gate's sum.
pub(super) const GATE_BITS: u32 = 3;

/// How the activations and the products of gates are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// LiteRT's "8x8_16": gemmlowp's functions, and products that are shifted.
    FixedPoint,
    /// LiteRT's "8x8_8": float functions that are truncated.
    Float,
    /// Micro: the table of the 16-bit `logistic` op, and products that are scaled by multipliers.
    Table,
}

/// The result for each operand, by its bits. It is built when it is first used.
struct Table(OnceLock<Box<[i16; 1 << 16]>>);

impl Table {
    const fn new() -> Table {
        Table(OnceLock::new())
    }

    fn apply(&self, values: &mut [i16], function: &dyn Fn(i16) -> i16) {
        let table = self.0.get_or_init(|| {
            let mut table = bytemuck::zeroed_box::<[i16; 1 << 16]>();
            for (bits, result) in table.iter_mut().enumerate() {
                *result = function(bits as i16);
            }
            table
        });
        for x in values {
            *x = table[usize::from(*x as u16)];
        }
    }
}

impl Arithmetic {
    pub(super) fn logistic(self, values: &mut [i16]) {
        static TABLES: [Table; 3] = [const { Table::new() }; 3];
        TABLES[self as usize].apply(values, &|x| match self {
            Arithmetic::FixedPoint => Word16::logistic(x.into(), GATE_BITS) as i16,
            Arithmetic::Float => truncated(x, GATE_BITS, |x| 1.0 / (1.0 + libm::exp((-x).into()) as f32)),
            Arithmetic::Table => Sigmoid16::new(scale(GATE_BITS)).logistic(x.into()) as i16,
        });
    }

    pub(super) fn tanh(self, values: &mut [i16], integer_bits: u32) {
        static TABLES: [[Table; MOST_INTEGER_BITS + 1]; 3] = [const { [const { Table::new() }; _] }; 3];
        TABLES[self as usize][integer_bits as usize].apply(values, &|x| match self {
            Arithmetic::FixedPoint => Word16::tanh(x.into(), integer_bits) as i16,
            Arithmetic::Float => truncated(x, integer_bits, |x| libm::tanh(x.into()) as f32),
            Arithmetic::Table => Sigmoid16::new(scale(integer_bits)).tanh(x.into()) as i16,
        });
    }
}

fn scale(integer_bits: u32) -> f32 {
    1.0 / (1 << (15 - integer_bits)) as f32
}

fn truncated(x: i16, integer_bits: u32, function: fn(f32) -> f32) -> i16 {
    (function(f32::from(x) * scale(integer_bits)) * 32768.0) as i16
}

#[cfg(test)]
mod tests {
    use super::{Arithmetic, GATE_BITS};

    #[test]
    fn each_table_is_close_to_its_function_on_every_code() {
        let codes: Vec<i16> = (i16::MIN..=i16::MAX).collect();
        for arithmetic in [Arithmetic::FixedPoint, Arithmetic::Float, Arithmetic::Table] {
            let mut logistic = codes.clone();
            let mut tanh = codes.clone();
            arithmetic.logistic(&mut logistic);
            arithmetic.tanh(&mut tanh, GATE_BITS);
            for ((&code, logistic), tanh) in codes.iter().zip(logistic).zip(tanh) {
                let x = f64::from(code) / 4096.0;
                assert!((f64::from(logistic) - 32768.0 / (1.0 + libm::exp(-x))).abs() < 8.0, "{arithmetic:?} {code}");
                assert!((f64::from(tanh) - 32768.0 * libm::tanh(x)).abs() < 16.0, "{arithmetic:?} {code}");
            }
        }
    }
}
