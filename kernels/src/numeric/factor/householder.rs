//! Reflectors `I - scale v vᴴ`, with the signs and the storage of LAPACK's `larfg`: `v[0]` is 1, and is not stored.

use super::matrix::{Matrix, Number, inner, norm, subtract_multiple};
use crate::reused::Reused;

/// Finds the reflector whose adjoint takes `x` to a real multiple of the first axis. Leaves that multiple in `x[0]`
/// and `v` after it, and gives the scale.
pub(super) fn make_reflector<T: Number>(x: &mut [T]) -> T {
    let first = x[0];
    if x[1..].iter().all(T::is_zero) && first.to_complex().im == 0.0 {
        return T::zero();
    }
    // The sign of a NaN differs among CPUs, but then every result is NaN.
    let length = -norm(x).copysign(first.real());
    let divisor = first - length.into();
    for element in &mut x[1..] {
        *element = element.divide(divisor);
    }
    x[0] = length.into();
    -divisor / length
}

/// Applies the reflector whose `v` goes on with `tail`.
pub(super) fn reflect<T: Number>(x: &mut [T], tail: &[T], scale: T) {
    if !scale.is_zero() {
        let factor = scale * (x[0] + inner(tail, &x[1..]));
        x[0] = x[0] - factor;
        subtract_multiple(&mut x[1..], factor, tail);
    }
}

/// Leaves R, and below it the reflectors whose product is Q. Gives their scales.
pub fn qr<T: Number>(a: &mut Matrix<T>) -> Reused<T> {
    let mut scales = Reused::new();
    for step in 0..a.rows.min(a.columns) {
        let scale = make_reflector(&mut a.column_mut(step)[step..]);
        for column in step + 1..a.columns {
            let (reflector, target) = a.two_columns(step, column);
            reflect(&mut target[step..], &reflector[step + 1..], scale.conjugate());
        }
        scales.push(scale);
    }
    scales
}

/// The first `columns` columns of the Q that [`qr`] leaves as reflectors.
pub fn householder_product<T: Number>(reflectors: &Matrix<T>, scales: &[T], columns: usize) -> Matrix<T> {
    let mut q = Matrix::identity(reflectors.rows, columns);
    for (step, &scale) in scales.iter().enumerate().rev() {
        for column in step..columns {
            reflect(&mut q.column_mut(column)[step..], &reflectors.column(step)[step + 1..], scale);
        }
    }
    q
}
