//! What the factorizations share: batches of matrices, each taken to f64, factored, and rounded once.

use kernels::float::canonical_f64;
use kernels::numeric::factor::{Matrix, Number};
use kernels::reused::Reused;
use num_complex::Complex64;

use crate::error::{ensure, invalid};
use crate::eval::op::{Inputs, Prepare, Step};
use crate::tensor::Spec;
use crate::{DType, Result, Tensor};

/// The type of an op's first operand.
#[derive(Clone)]
pub(super) struct Batch {
    pub spec: Spec,
    pub rows: usize,
    pub columns: usize,
}

/// One matrix's share of the operands and the results.
pub(super) struct Item<'a> {
    index: usize,
    batch_rank: usize,
    inputs: &'a Inputs<'a>,
    outputs: &'a mut [Tensor],
}

/// What an op does with each matrix.
pub(super) trait Factorization: Send + Sync + 'static {
    fn run<T: Number>(&self, matrix: Matrix<T>, item: &mut Item);
}

impl Batch {
    /// Further operands may give the shapes of the results, which follow from this one anyway.
    pub fn of(op: &Prepare) -> Result<Batch> {
        let spec = op.operand(0)?;
        ensure!(spec.dtype().part().is_float(), "expected floats or complex numbers, found {spec}");
        let &[.., rows, columns] = spec.shape() else { return Err(invalid!("expected matrices, found {spec}")) };
        Ok(Batch { spec, rows, columns })
    }

    pub fn square(op: &Prepare) -> Result<Batch> {
        let batch = Batch::of(op)?;
        ensure!(batch.rows == batch.columns, "expected square matrices, found {}", batch.spec);
        Ok(batch)
    }

    pub fn diagonal(&self) -> usize {
        self.rows.min(self.columns)
    }

    pub fn sizes(&self) -> &[usize] {
        &self.spec.shape()[..self.spec.rank() - 2]
    }

    /// Declares the next result, which has `shape` for each matrix.
    pub fn result(&self, op: &mut Prepare, shape: &[usize], dtype: DType) -> Result<()> {
        op.result_like(&Spec::new([self.sizes(), shape].concat(), dtype))?;
        Spec::new(shape, dtype).check_scratch(4 * size_of::<Complex64>())
    }

    /// Declares the next result as matrices like the operand's.
    pub fn result_alike(&self, op: &mut Prepare) -> Result<()> {
        self.result(op, &[self.rows, self.columns], self.spec.dtype())
    }

    pub fn step(self, factorization: impl Factorization) -> Step {
        Step::kernel(move |inputs, outputs| {
            for index in 0..self.sizes().iter().product() {
                let mut item = Item { index, batch_rank: self.sizes().len(), inputs, outputs };
                if self.spec.dtype().is_complex() {
                    factorization
                        .run(Matrix::from_rows(self.rows, self.columns, &item.read::<Complex64>(0)), &mut item);
                } else {
                    factorization.run(Matrix::from_rows(self.rows, self.columns, &item.read::<f64>(0)), &mut item);
                }
            }
            Ok(())
        })
    }
}

impl Item<'_> {
    fn range(&self, tensor: &Tensor) -> std::ops::Range<usize> {
        let len: usize = tensor.shape()[self.batch_rank..].iter().product();
        self.index * len..(self.index + 1) * len
    }

    pub fn read<T: Number>(&self, operand: usize) -> Reused<T> {
        let tensor = &self.inputs[operand];
        self.range(tensor).map(|position| T::from_complex(tensor.get(position).to_complex())).collect()
    }

    /// Elements past the end of `values` are 0.
    pub fn write<T: Number>(&mut self, result: usize, values: &[T]) {
        for (offset, position) in self.range(&self.outputs[result]).enumerate() {
            let value = values.get(offset).map_or(Complex64::ZERO, |value| value.to_complex());
            self.outputs[result].set(position, Complex64::new(canonical_f64(value.re), canonical_f64(value.im)));
        }
    }

    pub fn write_integers(&mut self, result: usize, values: impl IntoIterator<Item = usize>) {
        for (position, value) in self.range(&self.outputs[result]).zip(values) {
            self.outputs[result].set(position, value);
        }
    }
}
