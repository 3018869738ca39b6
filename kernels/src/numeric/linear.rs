//! Cholesky factors and triangular systems, over batches of row-major matrices.

use std::ops::{Mul, Sub};

use bytemuck::{bytes_of, bytes_of_mut};
use num_complex::{Complex32, Complex64};

use crate::elementwise::{BinaryOp, Kind};
use crate::float::{NAN_F64, canonical_f32, canonical_f64};

/// The numbers that a system is solved in.
pub trait Field: bytemuck::Pod + Sub<Output = Self> + Mul<Output = Self> {
    fn conjugate(self) -> Self {
        self
    }

    fn divide(self, divisor: Self) -> Self;

    fn canonical(self) -> Self;
}

macro_rules! fields {
    ($($real:ty, $complex:ty, $kind:ident, $canonical:ident;)+) => {$(
        impl Field for $real {
            fn divide(self, divisor: Self) -> Self {
                self / divisor
            }

            fn canonical(self) -> Self {
                $canonical(self)
            }
        }

        impl Field for $complex {
            fn conjugate(self) -> Self {
                self.conj()
            }

            fn divide(self, divisor: Self) -> Self {
                let (mut quotient, divide) = (self, BinaryOp::Divide.on(Kind::$kind).expect("complex numbers divide"));
                divide.apply([bytes_of(&self), bytes_of(&divisor)], bytes_of_mut(&mut quotient));
                quotient
            }

            fn canonical(self) -> Self {
                Self::new($canonical(self.re), $canonical(self.im))
            }
        }
    )+};
}

fields! {
    f32, Complex32, C64, canonical_f32;
    f64, Complex64, C128, canonical_f64;
}

/// `op(a) x = b` or `x op(a) = b`, where `op` transposes, conjugates, does both or neither.
#[derive(Clone, Copy, Debug)]
pub struct TriangularSystem {
    /// The rows and columns of `a`.
    pub order: usize,
    /// The size of the other axis of `b`.
    pub right_sides: usize,
    pub left_side: bool,
    pub lower: bool,
    pub unit_diagonal: bool,
    pub transpose: bool,
    pub conjugate: bool,
}

impl TriangularSystem {
    /// Substitutes in the order of `triangularSolveOp` in StableHLO's `reference/Ops.cpp`. `x` starts as `b`.
    pub fn solve<T: Field>(&self, a: &[T], x: &mut [T]) {
        let (n, m) = (self.order, self.right_sides);
        // `x op(a) = b` is `op(a)ᵀ xᵀ = bᵀ`.
        let flipped = self.transpose == self.left_side;
        let unknown = |step: usize| if self.lower != flipped { step } else { n - 1 - step };
        let place = |i: usize, k: usize| if self.left_side { i * m + k } else { k * n + i };
        let mut solved = vec![T::zeroed(); n * m];
        for (a, x) in a.chunks_exact(n * n).zip(x.chunks_exact_mut(n * m)) {
            let coefficient = |i: usize, j: usize| {
                let entry = if flipped { a[j * n + i] } else { a[i * n + j] };
                if self.conjugate { entry.conjugate() } else { entry }
            };
            for step in 0..n {
                let (i, (known, rest)) = (unknown(step), solved.split_at_mut(step * m));
                let row = &mut rest[..m];
                row.iter_mut().enumerate().for_each(|(k, value)| *value = x[place(i, k)]);
                for (earlier, known) in known.chunks_exact(m).enumerate() {
                    let factor = coefficient(i, unknown(earlier));
                    row.iter_mut().zip(known).for_each(|(value, &known)| *value = *value - factor * known);
                }
                for (k, value) in row.iter_mut().enumerate() {
                    *value = if self.unit_diagonal { *value } else { value.divide(coefficient(i, i)) };
                    x[place(i, k)] = value.canonical();
                }
            }
        }
    }
}

/// Replaces each matrix by its lower or upper factor, reading only that triangle and clearing the other.
/// As in XLA, a matrix that is not positive definite becomes all NaN.
pub fn cholesky(order: usize, lower: bool, matrices: &mut [Complex64]) {
    let place = |i: usize, j: usize| if lower { i * order + j } else { j * order + i };
    'matrices: for a in matrices.chunks_exact_mut(order * order) {
        for i in 0..order {
            for j in 0..=i {
                let rest = (0..j).fold(a[place(i, j)], |rest, k| rest - a[place(i, k)] * a[place(j, k)].conj());
                if j < i {
                    a[place(j, i)] = Complex64::ZERO;
                    a[place(i, j)] = rest / a[place(j, j)].re;
                } else if rest.re > 0.0 {
                    a[place(i, i)] = rest.re.sqrt().into();
                } else {
                    a.fill(NAN_F64.into());
                    continue 'matrices;
                }
            }
        }
    }
}
