//! LU and Cholesky factors, stored as LAPACK stores them.

use super::matrix::{Matrix, Number, subtract_multiple};
use crate::reused::Reused;

/// Leaves U, and below it L without its unit diagonal. Gives the row that each row was swapped with, in turn.
pub fn lu<T: Number>(a: &mut Matrix<T>) -> Reused<usize> {
    // BLAS measures a complex pivot so (`icamax`), and takes the first of equals.
    let size = |value: T| value.to_complex().l1_norm();
    let mut pivots = Reused::new();
    for step in 0..a.rows.min(a.columns) {
        let column = a.column(step);
        let pivot =
            (step..a.rows).fold(step, |best, row| if size(column[row]) > size(column[best]) { row } else { best });
        pivots.push(pivot);
        for column in 0..a.columns {
            a.column_mut(column).swap(step, pivot);
        }
        let divisor = a[(step, step)];
        if !divisor.is_zero() {
            for element in &mut a.column_mut(step)[step + 1..] {
                *element = element.divide(divisor);
            }
        }
        for column in step + 1..a.columns {
            let (multipliers, target) = a.two_columns(step, column);
            let factor = target[step];
            subtract_multiple(&mut target[step + 1..], factor, &multipliers[step + 1..]);
        }
    }
    pivots
}

/// Replaces the lower triangle by its factor, and leaves the rest. If the matrix is not positive definite, stops at
/// the column that shows it, and gives that.
pub fn cholesky<T: Number>(a: &mut Matrix<T>) -> Option<usize> {
    for column in 0..a.columns {
        for earlier in 0..column {
            let (source, target) = a.two_columns(earlier, column);
            subtract_multiple(&mut target[column..], source[column].conjugate(), &source[column..]);
        }
        let square = a[(column, column)].real();
        if square.is_nan() || square <= 0.0 {
            return Some(column);
        }
        let root = square.sqrt();
        a[(column, column)] = root.into();
        for element in &mut a.column_mut(column)[column + 1..] {
            *element = *element / root;
        }
    }
    None
}
