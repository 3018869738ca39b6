//! The factorizations that XLA expands by itself, and that JAX exports for a TPU.

use kernels::numeric::factor::{self, Matrix, Number};
use kernels::reused::Reused;

use super::matrices::{Batch, Factorization, Item};
use crate::error::{ensure, invalid};
use crate::eval::op::{Numerics, OpDef, Prepare, Step};
use crate::{DType, Result};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("custom_call.Eigh", eigh).numerics(Numerics::Summed),
    OpDef::new("custom_call.LuDecomposition", lu).numerics(Numerics::Summed),
    OpDef::new("custom_call.ProductOfElementaryHouseholderReflectors", householder_product).numerics(Numerics::Summed),
    OpDef::new("custom_call.Qr", qr).numerics(Numerics::Summed),
];

struct Lu;

/// The factors, the pivots from 0, and the permutation of the rows.
fn lu(op: &mut Prepare) -> Result<Step> {
    let batch = Batch::of(op)?;
    batch.result_alike(op)?;
    batch.result(op, &[batch.diagonal()], DType::I32)?;
    batch.result(op, &[batch.rows], DType::I32)?;
    Ok(batch.step(Lu))
}

impl Factorization for Lu {
    fn run<T: Number>(&self, mut matrix: Matrix<T>, item: &mut Item) {
        let pivots = factor::lu(&mut matrix);
        let mut permutation: Reused<usize> = (0..matrix.rows).collect();
        for (row, &pivot) in pivots.iter().enumerate() {
            permutation.swap(row, pivot);
        }
        item.write(0, &matrix.to_rows());
        item.write_integers(1, pivots);
        item.write_integers(2, permutation);
    }
}

struct Qr;

/// R with the reflectors below it, and their scales, as LAPACK's `geqrf` gives them.
pub(super) fn qr(op: &mut Prepare) -> Result<Step> {
    let batch = Batch::of(op)?;
    batch.result_alike(op)?;
    batch.result(op, &[batch.diagonal()], batch.spec.dtype())?;
    Ok(batch.step(Qr))
}

impl Factorization for Qr {
    fn run<T: Number>(&self, mut matrix: Matrix<T>, item: &mut Item) {
        let scales = factor::qr(&mut matrix);
        item.write(0, &matrix.to_rows());
        item.write(1, &scales);
    }
}

struct HouseholderProduct;

pub(super) fn householder_product(op: &mut Prepare) -> Result<Step> {
    let batch = Batch::of(op)?;
    let scales = op.operand(1)?;
    ensure!(batch.rows >= batch.columns, "expected at least as many rows as columns, found {}", batch.spec);
    let fits = |(&count, sizes): (&usize, &[usize])| sizes == batch.sizes() && count <= batch.columns;
    ensure!(
        scales.dtype() == batch.spec.dtype() && scales.shape().split_last().is_some_and(fits),
        "expected at most one scale for each column of {}, found {scales}",
        batch.spec
    );
    batch.result_alike(op)?;
    Ok(batch.step(HouseholderProduct))
}

impl Factorization for HouseholderProduct {
    fn run<T: Number>(&self, matrix: Matrix<T>, item: &mut Item) {
        let product = factor::householder_product(&matrix, &item.read(1), matrix.columns);
        item.write(0, &product.to_rows());
    }
}

/// Gives the vectors, the values and, for LAPACK, whether it failed.
pub(super) struct Eigh {
    pub lower: bool,
    pub sorts: bool,
    pub has_status: bool,
}

/// The configuration is `lower,sort,iterations,tolerance`. The last two only bound XLA's own error.
fn eigh(op: &mut Prepare) -> Result<Step> {
    let config: &str = op.ir().attributes.required("backend_config")?;
    let &[lower @ ("0" | "1"), sorts @ ("0" | "1"), _, _] = config.split(',').collect::<Vec<_>>().as_slice() else {
        return Err(invalid!("expected a backend_config such as \"1,1,100,1e-6\", found {config:?}"));
    };
    Eigh { lower: lower == "1", sorts: sorts == "1", has_status: false }.prepare(op)
}

impl Eigh {
    pub fn prepare(self, op: &mut Prepare) -> Result<Step> {
        let batch = Batch::square(op)?;
        batch.result_alike(op)?;
        batch.result(op, &[batch.rows], batch.spec.dtype().part())?;
        if self.has_status {
            batch.result(op, &[], DType::I32)?;
        }
        Ok(batch.step(self))
    }
}

impl Factorization for Eigh {
    fn run<T: Number>(&self, matrix: Matrix<T>, item: &mut Item) {
        let mut eigen = factor::eigh(matrix, self.lower);
        if self.sorts {
            eigen.sort();
        }
        item.write(0, &eigen.vectors.to_rows());
        item.write(1, &eigen.values);
        if self.has_status {
            item.write_integers(2, [usize::from(eigen.values.iter().any(|value| value.is_nan()))]);
        }
    }
}
