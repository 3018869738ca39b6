//! Strided views, and their copy into row-major order.

use super::transpose::Transposition;
use crate::reused::Reused;
use crate::simd::Isa;
use crate::strided::{Walk, broadcast_strides, by_width, strides};
use crate::threads::split;

/// A strided view to be read out in row-major order: a transpose, slice, reversal or broadcast.
#[derive(Clone, Debug)]
pub struct View {
    start: usize,
    walk: Walk<1>,
    /// Where the view is a batch of transposes: one of them, and the walk over the batch in the source and the result.
    transposes: Option<(Transposition, Walk<2>)>,
}

impl View {
    /// So fast that only a copy of a megabyte is worth sharing among threads.
    const BYTES_PER_CYCLE: usize = 64;

    /// Element `index` of the view is at `start + Σ index · strides` in its source.
    pub fn new(shape: &[usize], start: usize, strides: &[isize]) -> View {
        let walk = Walk::new(shape, [strides]);
        View { start, transposes: walk.transposes(), walk }
    }

    /// Axis `i` of the view is axis `permutation[i]` of a row-major `shape`.
    pub fn transposed(shape: &[usize], permutation: &[usize]) -> View {
        let own = strides(shape);
        let (sizes, steps): (Vec<_>, Vec<_>) =
            permutation.iter().map(|&axis| (shape[axis], own[axis] as isize)).unzip();
        View::new(&sizes, 0, &steps)
    }

    /// A row-major `shape`, broadcast to `target` by NumPy's rule.
    pub fn broadcast(shape: &[usize], target: &[usize]) -> View {
        View::new(target, 0, &broadcast_strides(shape, target.len()))
    }

    /// Whether the view is the start of its source, in order.
    pub fn is_prefix(&self) -> bool {
        self.start == 0 && self.walk.outer.is_empty() && self.walk.steps == [1]
    }

    /// Copies elements of `width` bytes (1, 2, 4, 8 or 16) from `source` to `out`.
    pub fn copy(&self, width: usize, source: &[u8], out: &mut [u8]) {
        self.copy_from(0, width, source, out);
    }

    /// [`View::copy`] with the view moved on by `shift` elements.
    pub fn copy_from(&self, shift: usize, width: usize, source: &[u8], out: &mut [u8]) {
        let Some(&(size, [step])) = self.walk.outer.first() else {
            return self.copy_here(Isa::active(), shift, width, source, out);
        };
        let item = self.walk.outer[1..].iter().map(|axis| axis.0).product::<usize>() * self.walk.row * width;
        split(&mut out[..size * item], item, size * item / View::BYTES_PER_CYCLE, &|first, out| {
            let part = (out.len() < size * item).then(|| {
                let (mut shape, strides) = self.walk.axes();
                shape[0] = out.len() / item;
                View::new(&shape, self.start.wrapping_add_signed(first as isize * step), &strides)
            });
            part.as_ref().unwrap_or(self).copy_here(Isa::active(), shift, width, source, out);
        });
    }

    fn copy_here(&self, isa: Isa, shift: usize, width: usize, source: &[u8], out: &mut [u8]) {
        by_width!(width, N => self.copy_items::<N>(isa, self.start + shift, source.as_chunks().0, out.as_chunks_mut().0));
    }

    fn copy_items<const N: usize>(&self, isa: Isa, start: usize, source: &[[u8; N]], out: &mut [[u8; N]]) {
        let Some((matrix, batch)) = &self.transposes else { return self.walk.read(start, source, out) };
        batch.rows([start, 0], |_, offsets| {
            for i in 0..batch.row as isize {
                let [from, to] = [0, 1].map(|side| offsets[side].wrapping_add_signed(i * batch.steps[side]));
                matrix.run(isa, &source[from..], &mut out[to..]);
            }
        });
    }
}

impl Walk<1> {
    /// The sizes and strides of the merged axes.
    fn axes(&self) -> (Reused<usize>, Reused<isize>) {
        self.outer.iter().chain([&(self.row, self.steps)]).map(|&(size, [step])| (size, step)).unzip()
    }

    /// See [`View::transposes`]. It is one if the source is contiguous along an axis other than the last.
    fn transposes(&self) -> Option<(Transposition, Walk<2>)> {
        let stride = usize::try_from(self.steps[0]).ok().filter(|&stride| stride > 1)?;
        let axis = self.outer.iter().rposition(|axis| axis.1 == [1])?;
        let (mut shape, from) = self.axes();
        let to: Reused<isize> =
            (1..=shape.len()).map(|next| shape[next..].iter().product::<usize>() as isize).collect();
        let matrix = Transposition { rows: self.row, columns: shape[axis], stride, out_stride: to[axis] as usize };
        (shape[axis], shape[self.outer.len()]) = (1, 1);
        Some((matrix, Walk::new(&shape, [&from, &to])))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{Just, Strategy, prop};

    use super::{Isa, View, strides};
    use crate::strided::for_each_index;

    fn numbered(len: usize) -> Vec<u8> {
        (0..len as u32).map(|i| (i.wrapping_mul(0x9E37_79B1) >> 24) as u8).collect()
    }

    fn by_formula(shape: &[usize], permutation: &[usize], width: usize, source: &[u8]) -> Vec<u8> {
        let strides = strides(shape);
        let mut out = Vec::new();
        for_each_index(&permutation.iter().map(|&axis| shape[axis]).collect::<Vec<_>>(), |index| {
            let offset: usize = index.iter().zip(permutation).map(|(at, &axis)| at * strides[axis]).sum();
            out.extend_from_slice(&source[offset * width..][..width]);
        });
        out
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn transposes_match_the_formula(
            shape in (1..4usize, 1..6usize, 1..40usize, 1..150usize)
                .prop_flat_map(|sizes| Just(<[usize; 4]>::from(sizes)).prop_shuffle()),
            permutation in Just([0, 1, 2, 3]).prop_shuffle(),
            width in prop::sample::select(&[1usize, 2, 4, 8, 16]),
        ) {
            let source = numbered(shape.iter().product::<usize>() * width);
            let expected = by_formula(&shape, &permutation, width, &source);
            for isa in Isa::available() {
                let mut out = vec![0; source.len()];
                View::transposed(&shape, &permutation).copy_here(isa, 0, width, &source, &mut out);
                assert!(out == expected, "{}", isa.name());
            }
        }
    }

    #[test]
    fn threads_share_a_large_copy() {
        let shape = [7, 301, 131];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let source = numbered(shape.iter().product::<usize>() * 4);
        assert!(source.len() / View::BYTES_PER_CYCLE >= 2 * crate::threads::GRAIN);
        for permutation in [[0, 2, 1], [2, 0, 1], [1, 0, 2]] {
            let mut out = vec![0; source.len()];
            pool.install(|| View::transposed(&shape, &permutation).copy(4, &source, &mut out));
            assert!(out == by_formula(&shape, &permutation, 4, &source), "{permutation:?}");
        }
    }
}
