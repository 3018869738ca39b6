//! The matrix product of the types that have no tuned one.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::ring::{Ring, RingJob};
use crate::elementwise::Kind;

struct Product<'a> {
    columns: usize,
    lhs: &'a [u8],
    rhs: &'a [u8],
    out: &'a mut [u8],
}

/// `out = lhs · rhs`, all row-major. Each sum starts from +0, and each product and partial sum is in `kind`.
pub fn multiply_matrices(kind: Kind, columns: usize, lhs: &[u8], rhs: &[u8], out: &mut [u8]) {
    if columns > 0 {
        kind.with_ring(Product { columns, lhs, rhs, out });
    }
}

impl RingJob for Product<'_> {
    type Output = ();

    fn run<R: Ring>(self, ring: R) {
        let (lhs, rhs): (&[R::Item], &[R::Item]) = (cast_slice(self.lhs), cast_slice(self.rhs));
        let depth = rhs.len() / self.columns;
        for (row, sums) in cast_slice_mut(self.out).chunks_exact_mut(self.columns).enumerate() {
            sums.fill(R::Item::zeroed());
            for (&a, factors) in lhs[row * depth..].iter().zip(rhs.chunks_exact(self.columns)) {
                sums.iter_mut().zip(factors).for_each(|(sum, &b)| *sum = ring.add(*sum, ring.multiply(a, b)));
            }
            sums.iter_mut().for_each(|sum| *sum = ring.finish(*sum));
        }
    }
}
