//! Transposes of matrices that lie within larger tensors.

use crate::simd::{Isa, transpose::in_blocks};

/// `out[column · out_stride + row] = source[row · stride + column]`, with strides in elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transposition {
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
    pub out_stride: usize,
}

impl Transposition {
    pub fn run<const N: usize>(&self, isa: Isa, source: &[[u8; N]], out: &mut [[u8; N]]) {
        // A few channels that move to or from the last axis fill no block of registers.
        let interleaves = N <= 4 && self.out_stride == self.rows;
        let separates = N <= 4 && self.stride == self.columns;
        match (self.rows, self.columns) {
            _ if in_blocks(isa, self, source, out) => {}
            (2, _) if interleaves => self.interleave::<N, 2>(isa, source, out),
            (3, _) if interleaves => self.interleave::<N, 3>(isa, source, out),
            (4, _) if interleaves => self.interleave::<N, 4>(isa, source, out),
            (_, 2) if separates => self.separate::<N, 2>(isa, source, out),
            (_, 3) if separates => self.separate::<N, 3>(isa, source, out),
            (_, 4) if separates => self.separate::<N, 4>(isa, source, out),
            _ => self.plain(source, out),
        }
    }

    /// Calls `visit` with the first row and column of each block of `size`, which fits in the matrix. The last block of
    /// each axis moves back to overlap the one before it. A `band` of rows is done before the next.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn for_each_block(&self, [height, width]: [usize; 2], band: usize, mut visit: impl FnMut(usize, usize)) {
        let &Transposition { rows, columns, .. } = self;
        for first in (0..rows).step_by(band) {
            for column in (0..columns).step_by(width) {
                for row in (first..rows.min(first + band)).step_by(height) {
                    visit(row.min(rows - height), column.min(columns - width));
                }
            }
        }
    }

    /// Takes a band of rows at a time, so that their cache lines last for the next column.
    fn plain<const N: usize>(&self, source: &[[u8; N]], out: &mut [[u8; N]]) {
        const BAND: usize = 64;
        for first in (0..self.rows).step_by(BAND) {
            for column in 0..self.columns {
                for row in first..self.rows.min(first + BAND) {
                    out[column * self.out_stride + row] = source[row * self.stride + column];
                }
            }
        }
    }

    fn interleave<const N: usize, const ROWS: usize>(&self, isa: Isa, source: &[[u8; N]], out: &mut [[u8; N]]) {
        isa.run(
            #[inline(always)]
            || {
                let rows: [_; ROWS] = std::array::from_fn(|row| &source[row * self.stride..][..self.columns]);
                for (column, items) in out.as_chunks_mut::<ROWS>().0[..self.columns].iter_mut().enumerate() {
                    items.iter_mut().zip(rows).for_each(|(item, row)| *item = row[column]);
                }
            },
        );
    }

    fn separate<const N: usize, const COLUMNS: usize>(&self, isa: Isa, source: &[[u8; N]], out: &mut [[u8; N]]) {
        isa.run(
            #[inline(always)]
            || {
                let rows = &source.as_chunks::<COLUMNS>().0[..self.rows];
                for column in 0..COLUMNS {
                    out[column * self.out_stride..].iter_mut().zip(rows).for_each(|(item, row)| *item = row[column]);
                }
            },
        );
    }
}
