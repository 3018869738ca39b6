//! Products of a row-major `rows × depth` left-hand side and a packed `depth × columns` right-hand side.

use super::{Epilogue, Ints, Layout};

/// A float right-hand side in the order that the kernels read it.
#[derive(Clone, Debug, Default)]
pub struct PackedF32 {
    depth: usize,
    columns: usize,
    values: Vec<f32>,
}

impl PackedF32 {
    pub fn new(rhs: &[f32], layout: Layout) -> PackedF32 {
        let Layout { depth, columns, .. } = layout;
        let values = (0..depth * columns).map(|at| rhs[layout.position(at % depth, at / depth)]).collect();
        PackedF32 { depth, columns, values }
    }
}

/// An integer right-hand side, less its zero points, in the order that the kernels read it.
#[derive(Clone, Debug, Default)]
pub struct PackedInt {
    depth: usize,
    columns: usize,
    values: Vec<i32>,
}

impl PackedInt {
    /// `zero_points` has one for each column, or one for all, or none.
    pub fn new(rhs: Ints, layout: Layout, zero_points: &[i32]) -> PackedInt {
        let Layout { depth, columns, .. } = layout;
        let zero_point = |column: usize| zero_points.get(column).or(zero_points.first()).copied().unwrap_or(0);
        let value = |at: usize| rhs.get(layout.position(at % depth, at / depth)) - zero_point(at / depth);
        PackedInt { depth, columns, values: (0..depth * columns).map(value).collect() }
    }
}

/// `out[row, column] = Σ lhs[row, k] · rhs[k, column]`. The length of `out` gives the number of rows.
pub fn gemm_f32(lhs: &[f32], rhs: &PackedF32, epilogue: Epilogue, out: &mut [f32]) {
    for (at, out) in out.iter_mut().enumerate() {
        let (row, column) = (at / rhs.columns, at % rhs.columns);
        let terms = lhs[row * rhs.depth..][..rhs.depth].iter().zip(&rhs.values[column * rhs.depth..]);
        let start = if epilogue.accumulate { *out } else { 0.0 };
        *out = epilogue.finish(terms.fold(start, |sum, (a, b)| sum + a * b), column);
    }
}

/// [`gemm_f32`] for a right-hand side that changes with each call.
pub fn matmul_f32(lhs: &[f32], rhs: &[f32], layout: Layout, epilogue: Epilogue, out: &mut [f32]) {
    gemm_f32(lhs, &PackedF32::new(rhs, layout), epilogue, out);
}

/// `out[row, column] = Σ (lhs[row, k] - zero_point) · rhs[k, column]`. The length of `out` gives the number of rows.
pub fn gemm_int(lhs: Ints, zero_point: i32, rhs: &PackedInt, out: &mut [i32]) {
    for (at, out) in out.iter_mut().enumerate() {
        let (row, column) = (at / rhs.columns, at % rhs.columns);
        let term = |k: usize| (lhs.get(row * rhs.depth + k) - zero_point) * rhs.values[column * rhs.depth + k];
        *out = (0..rhs.depth).map(term).fold(0, i32::wrapping_add);
    }
}
