//! Cholesky factors and triangular systems, over batches of row-major matrices.

use num_complex::{Complex, Complex64};
use num_traits::{AsPrimitive, Float};

use crate::elementwise::complex;
use crate::float::{Field, NAN_F64};
use crate::reused::Reused;

/// The numbers that a system is solved in.
pub trait Coefficient: Field {
    fn conjugate(self) -> Self {
        self
    }

    fn divide(self, divisor: Self) -> Self {
        self / divisor
    }
}

impl Coefficient for f32 {}

impl Coefficient for f64 {}

impl<T: Coefficient + Float + Into<f64>> Coefficient for Complex<T>
where
    f64: AsPrimitive<T>,
{
    fn conjugate(self) -> Self {
        self.conj()
    }

    /// As `stablehlo.divide`.
    fn divide(self, divisor: Self) -> Self {
        let wide = |z: Self| Complex64::new(z.re.into(), z.im.into());
        let quotient = complex::divide(wide(self), wide(divisor));
        Complex::new(quotient.re.as_(), quotient.im.as_())
    }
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
    pub fn solve<T: Coefficient>(&self, a: &[T], x: &mut [T]) {
        let n = self.order;
        let m = self.right_sides;
        // `x op(a) = b` is `op(a)ᵀ xᵀ = bᵀ`.
        let flipped = self.transpose == self.left_side;
        let unknown = |step: usize| if self.lower != flipped { step } else { n - 1 - step };
        let place = |i: usize, k: usize| if self.left_side { i * m + k } else { k * n + i };
        let mut solved = Reused::filled(T::zeroed(), n * m);
        for (a, x) in a.chunks_exact(n * n).zip(x.chunks_exact_mut(n * m)) {
            let coefficient = |i: usize, j: usize| {
                let entry = if flipped { a[j * n + i] } else { a[i * n + j] };
                if self.conjugate { entry.conjugate() } else { entry }
            };
            for step in 0..n {
                let i = unknown(step);
                let (known, rest) = solved.split_at_mut(step * m);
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
