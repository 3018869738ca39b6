//! Column-major matrices, and the vector operations that the factorizations are made of.

use std::ops::{Div, Index, IndexMut, Mul, Neg};

use num_complex::Complex64;

use crate::float::{NAN_F64, power_of_two};
use crate::numeric::linear::Coefficient;
use crate::reused::Reused;

/// f64 and its complex numbers.
pub trait Number:
    Coefficient + From<f64> + Neg<Output = Self> + Mul<f64, Output = Self> + Div<f64, Output = Self>
{
    fn from_complex(value: Complex64) -> Self;

    fn to_complex(self) -> Complex64;

    fn real(self) -> f64 {
        self.to_complex().re
    }

    fn magnitude(self) -> f64 {
        let value = self.to_complex();
        if value.im == 0.0 { value.re.abs() } else { libm::hypot(value.re, value.im) }
    }
}

impl Number for f64 {
    fn from_complex(value: Complex64) -> f64 {
        value.re
    }

    fn to_complex(self) -> Complex64 {
        self.into()
    }
}

impl Number for Complex64 {
    fn from_complex(value: Complex64) -> Complex64 {
        value
    }

    fn to_complex(self) -> Complex64 {
        self
    }
}

/// A matrix, indexed by row and column.
#[derive(Clone)]
pub struct Matrix<T: 'static> {
    pub rows: usize,
    pub columns: usize,
    elements: Reused<T>,
}

impl<T: Number> Matrix<T> {
    pub(super) fn from_fn(rows: usize, columns: usize, element: impl Fn(usize, usize) -> T) -> Self {
        let elements = (0..rows * columns).map(|position| element(position % rows, position / rows)).collect();
        Matrix { rows, columns, elements }
    }

    pub fn from_rows(rows: usize, columns: usize, elements: &[T]) -> Self {
        Matrix::from_fn(rows, columns, |row, column| elements[row * columns + column])
    }

    pub(super) fn identity(rows: usize, columns: usize) -> Self {
        Matrix::from_fn(rows, columns, |row, column| if row == column { T::one() } else { T::zero() })
    }

    pub(super) fn nan(rows: usize, columns: usize) -> Self {
        Matrix::from_fn(rows, columns, |_, _| T::from_complex(Complex64::new(NAN_F64, NAN_F64)))
    }

    pub fn to_rows(&self) -> Reused<T> {
        Matrix::from_fn(self.columns, self.rows, |column, row| self[(row, column)]).elements
    }

    pub fn adjoint(&self) -> Self {
        Matrix::from_fn(self.columns, self.rows, |column, row| self[(row, column)].conjugate())
    }

    pub(super) fn with_columns(&self, order: &[usize]) -> Self {
        Matrix::from_fn(self.rows, order.len(), |row, column| self[(row, order[column])])
    }

    pub(super) fn column(&self, column: usize) -> &[T] {
        &self.elements[column * self.rows..][..self.rows]
    }

    pub(super) fn column_mut(&mut self, column: usize) -> &mut [T] {
        &mut self.elements[column * self.rows..][..self.rows]
    }

    /// Two columns, of which `first` is further left.
    pub(super) fn two_columns(&mut self, first: usize, second: usize) -> (&mut [T], &mut [T]) {
        let (left, right) = self.elements.split_at_mut(second * self.rows);
        (&mut left[first * self.rows..][..self.rows], &mut right[..self.rows])
    }

    /// Divides by a power of two that brings the largest element near 1, so that squares neither overflow nor
    /// vanish. Gives that power, or nothing if an element is not finite.
    pub(super) fn normalize(&mut self) -> Option<f64> {
        if !self.elements.iter().all(|element| element.to_complex().is_finite()) {
            return None;
        }
        let scale = scale_of(&self.elements);
        for element in self.elements.iter_mut() {
            *element = *element / scale;
        }
        Some(scale)
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.elements[column * self.rows + row]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.elements[column * self.rows + row]
    }
}

fn scale_of<T: Number>(values: &[T]) -> f64 {
    let parts = values.iter().map(|value| value.to_complex());
    let largest = parts.fold(0.0f64, |largest, value| largest.max(value.re.abs()).max(value.im.abs()));
    power_of_two(libm::ilogb(largest).clamp(-1022, 1023))
}

/// The Euclidean length, at any scale.
pub(super) fn norm<T: Number>(values: &[T]) -> f64 {
    let scale = scale_of(values);
    values.iter().fold(0.0, |sum, &value| sum + (value / scale).to_complex().norm_sqr()).sqrt() * scale
}

/// `aᴴ b`, in four interleaved sums, which a CPU can overlap.
pub(super) fn inner<T: Number>(a: &[T], b: &[T]) -> T {
    let (a_groups, a_rest) = a.as_chunks::<4>();
    let (b_groups, b_rest) = b.as_chunks::<4>();
    let mut sums = [T::zero(); 4];
    for (a, b) in a_groups.iter().zip(b_groups) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane].conjugate() * b[lane]);
    }
    let whole = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    a_rest.iter().zip(b_rest).fold(whole, |sum, (&a, &b)| sum + a.conjugate() * b)
}

/// `target -= factor * source`
pub(super) fn subtract_multiple<T: Number>(target: &mut [T], factor: T, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target = *target - factor * source;
    }
}

/// A plane rotation of two columns: `a c - b s̄` and `a s + b c`.
pub(super) fn rotate<T: Number>((a, b): (&mut [T], &mut [T]), cosine: f64, sine: T) {
    for (a, b) in a.iter_mut().zip(b) {
        (*a, *b) = (*a * cosine - *b * sine.conjugate(), *a * sine + *b * cosine);
    }
}
