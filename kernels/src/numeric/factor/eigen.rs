//! The eigenvalues and eigenvectors of a Hermitian matrix: reflectors make it tridiagonal, and the QL iteration with
//! Wilkinson's shift makes that diagonal.

use super::householder::{make_reflector, reflect};
use super::matrix::{Matrix, Number, inner, rotate, subtract_multiple};
use crate::float::NAN_F64;
use crate::reused::Reused;

/// An eigenvalue takes two or three.
const MAX_ITERATIONS: usize = 100;

/// Each value belongs to the column at its position.
pub struct Eigen<T: 'static> {
    pub values: Reused<f64>,
    pub vectors: Matrix<T>,
}

impl<T: Number> Eigen<T> {
    /// From the least value to the greatest.
    pub fn sort(&mut self) {
        let mut order: Reused<usize> = (0..self.values.len()).collect();
        order.sort_unstable_by(|&a, &b| self.values[a].total_cmp(&self.values[b]).then(a.cmp(&b)));
        self.values = order.iter().map(|&position| self.values[position]).collect();
        self.vectors = self.vectors.with_columns(&order);
    }
}

/// Reads one triangle. All is NaN if that is not finite.
///
/// The values of a block on the diagonal stay in that block's positions. JAX relies on this when it pads a matrix.
pub fn eigh<T: Number>(a: Matrix<T>, lower: bool) -> Eigen<T> {
    let order = a.rows;
    let mut a = Matrix::from_fn(order, order, |row, column| match row == column {
        true => a[(row, row)].real().into(),
        false if (row > column) == lower => a[(row, column)],
        false => a[(column, row)].conjugate(),
    });
    let solved = a.normalize().and_then(|scale| {
        let mut vectors = tridiagonalize(&mut a);
        let mut diagonal: Reused<f64> = (0..order).map(|at| a[(at, at)].real()).collect();
        let mut beside: Reused<f64> = (1..order).map(|at| a[(at, at - 1)].real()).chain([0.0]).collect();
        diagonalize(&mut diagonal, &mut beside, &mut vectors)?;
        Some(Eigen { values: diagonal.into_iter().map(|value| value * scale).collect(), vectors })
    });
    solved.unwrap_or_else(|| Eigen { values: Reused::filled(NAN_F64, order), vectors: Matrix::nan(order, order) })
}

/// Leaves the real tridiagonal `Qᴴ a Q` on and below the diagonal, and gives Q.
fn tridiagonalize<T: Number>(a: &mut Matrix<T>) -> Matrix<T> {
    let order = a.rows;
    let mut scales = Reused::new();
    for first in 1..order {
        let scale = make_reflector(&mut a.column_mut(first - 1)[first..]);
        scales.push(scale);
        let mut v = Reused::from(&a.column(first - 1)[first..]);
        v[0] = T::one();
        // The rest of the matrix becomes `a - v wᴴ - w vᴴ`.
        let mut w: Reused<T> = (first..order).map(|column| scale * inner(&a.column(column)[first..], &v)).collect();
        let correction = scale * inner(&w, &v) * 0.5;
        subtract_multiple(&mut w, correction, &v);
        for column in first..order {
            let target = &mut a.column_mut(column)[first..];
            subtract_multiple(target, w[column - first].conjugate(), &v);
            subtract_multiple(target, v[column - first].conjugate(), &w);
        }
    }
    let mut q = Matrix::identity(order, order);
    for (step, &scale) in scales.iter().enumerate().rev() {
        for column in step + 1..order {
            reflect(&mut q.column_mut(column)[step + 1..], &a.column(step)[step + 2..], scale);
        }
    }
    q
}

/// `beside[i]` joins `diagonal[i]` and the next, and the last is 0. Nothing, if the iteration does not converge.
fn diagonalize<T: Number>(diagonal: &mut [f64], beside: &mut [f64], vectors: &mut Matrix<T>) -> Option<()> {
    let order = diagonal.len();
    for first in 0..order {
        for iteration in 0.. {
            // The matrix is scaled to about 1, so the second term ends the work on blocks of mere rounding errors.
            let is_negligible = |&at: &usize| {
                beside[at].abs() <= f64::EPSILON * (diagonal[at].abs() + diagonal[at + 1].abs() + f64::EPSILON)
            };
            let last = (first..order - 1).find(is_negligible).unwrap_or(order - 1);
            if last == first {
                break;
            }
            if iteration == MAX_ITERATIONS {
                return None;
            }
            shifted_step(&mut diagonal[first..=last], &mut beside[first..=last], |at, cosine, sine| {
                rotate(vectors.two_columns(first + at, first + at + 1), cosine, sine.into());
            });
        }
    }
    Some(())
}

/// One implicit QL step on a block that does not split. `rotated` hears of each rotation of `at` and the next.
fn shifted_step(diagonal: &mut [f64], beside: &mut [f64], mut rotated: impl FnMut(usize, f64, f64)) {
    let last = diagonal.len() - 1;
    let ratio = (diagonal[1] - diagonal[0]) / (2.0 * beside[0]);
    let shift = diagonal[0] - beside[0] / (ratio + libm::hypot(ratio, 1.0).copysign(ratio));
    let mut pivot = diagonal[last] - shift;
    let mut sine = 1.0;
    let mut cosine = 1.0;
    let mut moved = 0.0;
    for at in (0..last).rev() {
        let bulge = sine * beside[at];
        let kept = cosine * beside[at];
        let length = libm::hypot(bulge, pivot);
        beside[at + 1] = length;
        (sine, cosine) = if length == 0.0 { (0.0, 1.0) } else { (bulge / length, pivot / length) };
        let below = diagonal[at + 1] - moved;
        let mixed = (diagonal[at] - below) * sine + 2.0 * cosine * kept;
        moved = sine * mixed;
        diagonal[at + 1] = below + moved;
        pivot = cosine * mixed - kept;
        rotated(at, cosine, sine);
    }
    diagonal[0] -= moved;
    beside[0] = pivot;
    beside[last] = 0.0;
}
