//! The singular value decomposition, by Jacobi's one-sided method: columns are rotated until they are orthogonal.

use super::householder::{householder_product, qr};
use super::matrix::{Matrix, Number, inner, norm, rotate};
use crate::float::NAN_F64;
use crate::reused::Reused;

/// The method converges quadratically, and takes about ten.
const MAX_SWEEPS: usize = 100;

/// Which singular vectors are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Vectors {
    None,
    /// One for each singular value.
    Leading,
    /// Square matrices of them.
    All,
}

/// `a = left · diag(values) · rightᴴ`, with the greatest value first.
pub struct Singular<T: 'static> {
    pub values: Reused<f64>,
    pub left: Matrix<T>,
    pub right: Matrix<T>,
}

/// All is NaN if the matrix is not finite.
pub fn svd<T: Number>(mut a: Matrix<T>, vectors: Vectors) -> Singular<T> {
    let Matrix { rows, columns, .. } = a;
    if rows < columns {
        let Singular { values, left, right } = svd(a.adjoint(), vectors);
        return Singular { values, left: right, right: left };
    }
    let (left_count, right_rows) = match vectors {
        Vectors::None => (0, 0),
        Vectors::Leading => (columns, columns),
        Vectors::All => (rows, columns),
    };
    let mut right = Matrix::identity(right_rows, columns);
    let Some(scale) = a.normalize().filter(|_| orthogonalize(&mut a, &mut right)) else {
        let values = Reused::filled(NAN_F64, columns);
        return Singular { values, left: Matrix::nan(rows, left_count), right: Matrix::nan(right_rows, columns) };
    };
    let lengths: Reused<f64> = (0..columns).map(|column| norm(a.column(column))).collect();
    let mut order: Reused<usize> = (0..columns).collect();
    order.sort_unstable_by(|&a, &b| lengths[b].total_cmp(&lengths[a]).then(a.cmp(&b)));
    Singular {
        values: order.iter().map(|&column| lengths[column] * scale).collect(),
        left: if left_count == 0 { Matrix::identity(rows, 0) } else { basis(a.with_columns(&order), left_count) },
        right: right.with_columns(&order),
    }
}

/// Applies the same rotations to both matrices, and says whether they converged.
fn orthogonalize<T: Number>(a: &mut Matrix<T>, right: &mut Matrix<T>) -> bool {
    // The matrix is scaled to about 1. Below this, products of the columns lose their digits to underflow.
    const NEGLIGIBLE: f64 = 1e-280;
    let tolerance = f64::EPSILON * (a.rows as f64).sqrt().max(4.0);
    let square = |column: &[T]| inner(column, column).real();
    let mut squares: Reused<f64> = (0..a.columns).map(|column| square(a.column(column))).collect();
    for _ in 0..MAX_SWEEPS {
        let mut is_orthogonal = true;
        for first in 0..a.columns {
            for second in first + 1..a.columns {
                let product = inner(a.column(first), a.column(second));
                let size = product.magnitude();
                if size <= tolerance * squares[first].sqrt() * squares[second].sqrt()
                    || squares[first].min(squares[second]) < NEGLIGIBLE
                {
                    continue;
                }
                is_orthogonal = false;
                let ratio = (squares[second] - squares[first]) / (2.0 * size);
                let tangent = 1.0 / (ratio + libm::hypot(ratio, 1.0).copysign(ratio));
                let cosine = 1.0 / libm::hypot(tangent, 1.0);
                let sine = product / size * (cosine * tangent);
                rotate(a.two_columns(first, second), cosine, sine);
                rotate(right.two_columns(first, second), cosine, sine);
                for column in [first, second] {
                    squares[column] = square(a.column(column));
                }
            }
        }
        if is_orthogonal {
            return true;
        }
    }
    false
}

/// `count` orthonormal columns, of which the first point along the orthogonal columns of `a`. Reflectors give them,
/// since columns that are zero point nowhere.
fn basis<T: Number>(mut a: Matrix<T>, count: usize) -> Matrix<T> {
    let scales = qr(&mut a);
    let mut basis = householder_product(&a, &scales, count);
    for column in (0..a.columns).filter(|&column| a[(column, column)].real() < 0.0) {
        for element in basis.column_mut(column) {
            *element = -*element;
        }
    }
    basis
}
