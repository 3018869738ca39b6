//! Walks over row-major shapes and strided views.

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use crate::movement::transpose::Transposition;
use crate::simd::Isa;

/// The strides of a row-major shape, in elements.
pub fn strides(shape: &[usize]) -> Vec<usize> {
    let mut strides = vec![1usize; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis]);
    }
    strides
}

/// [`strides`], as a view takes them.
pub fn signed_strides(shape: &[usize]) -> Vec<isize> {
    strides(shape).into_iter().map(|stride| stride as isize).collect()
}

/// The coordinates of the element at row-major `position`.
pub fn unravel(shape: &[usize], mut position: usize) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (coordinate, &size) in index.iter_mut().zip(shape).rev() {
        *coordinate = position % size.max(1);
        position /= size.max(1);
    }
    index
}

/// Calls `visit` with every index of `shape`, in row-major order.
pub fn for_each_index(shape: &[usize], mut visit: impl FnMut(&[usize])) {
    if shape.contains(&0) {
        return;
    }
    let mut index = vec![0; shape.len()];
    loop {
        visit(&index);
        let Some(axis) = (0..shape.len()).rfind(|&axis| index[axis] + 1 < shape[axis]) else { return };
        index[axis] += 1;
        index[axis + 1..].fill(0);
    }
}

/// The shape that `a` and `b` broadcast to, by NumPy's rule.
pub fn broadcast_shape(a: &[usize], b: &[usize]) -> Option<Vec<usize>> {
    let rank = a.len().max(b.len());
    let size = |shape: &[usize], axis: usize| (axis + shape.len()).checked_sub(rank).map_or(1, |own| shape[own]);
    let merge = |axis| match (size(a, axis), size(b, axis)) {
        (1, other) | (other, 1) => Some(other),
        (x, y) => (x == y).then_some(x),
    };
    (0..rank).map(merge).collect()
}

/// The strides that read a row-major `shape` as if broadcast to `rank` axes: 0 along those that it lacks.
pub fn broadcast_strides(shape: &[usize], rank: usize) -> Vec<isize> {
    let own = shape.iter().zip(strides(shape)).map(|(&size, stride)| if size == 1 { 0 } else { stride as isize });
    std::iter::repeat_n(0, rank - shape.len()).chain(own).collect()
}

/// A row-major walk over one shape and `N` strided views of it, with neighbouring axes merged where they allow.
///
/// It hands out rows: runs of `row` elements, `steps[i]` apart in view `i`. Walking allocates nothing.
#[derive(Clone, Debug)]
pub struct Walk<const N: usize> {
    outer: Vec<(usize, [isize; N])>,
    pub row: usize,
    pub steps: [isize; N],
}

impl<const N: usize> Walk<N> {
    pub fn new(shape: &[usize], strides: [&[isize]; N]) -> Self {
        if shape.contains(&0) {
            return Walk { outer: Vec::new(), row: 0, steps: [1; N] };
        }
        let mut outer: Vec<(usize, [isize; N])> = Vec::new();
        for (axis, &size) in shape.iter().enumerate().filter(|(_, size)| **size != 1) {
            let steps = strides.map(|view| view[axis]);
            match outer.last_mut() {
                Some(last) if last.1 == steps.map(|step| step.wrapping_mul(size as isize)) => {
                    *last = (last.0 * size, steps);
                }
                _ => outer.push((size, steps)),
            }
        }
        let (row, steps) = outer.pop().unwrap_or((1, [1; N]));
        Walk { outer, row, steps }
    }

    /// The walk over `shape` for row-major operands that broadcast to it. Their steps are 0 or 1.
    pub fn broadcast(shape: &[usize], operands: [&[usize]; N]) -> Self {
        let strides = operands.map(|operand| broadcast_strides(operand, shape.len()));
        Walk::new(shape, std::array::from_fn(|view| strides[view].as_slice()))
    }

    /// Calls `visit(position, offsets)` for each row: where it starts in row-major order, and in each view.
    #[inline(always)]
    pub fn rows(&self, start: [usize; N], mut visit: impl FnMut(usize, [usize; N])) {
        if self.row == 0 {
            return;
        }
        if self.outer.is_empty() {
            return visit(0, start);
        }
        // Each axis that is left has a size of at least 2, so there are fewer than 64.
        let mut index = [0usize; 64];
        let (mut position, mut offsets) = (0, start);
        'rows: loop {
            visit(position, offsets);
            position += self.row;
            for (coordinate, (size, steps)) in index[..self.outer.len()].iter_mut().zip(&self.outer).rev() {
                *coordinate += 1;
                let moves = if *coordinate < *size { 1 } else { 1 - *size as isize };
                offsets = std::array::from_fn(|view| offsets[view].wrapping_add_signed(steps[view] * moves));
                if *coordinate < *size {
                    continue 'rows;
                }
                *coordinate = 0;
            }
            return;
        }
    }
}

/// A strided view to be read out in row-major order: a transpose, slice, reversal or broadcast.
#[derive(Clone, Debug)]
pub struct View {
    start: usize,
    walk: Walk<1>,
    /// Where the view is a batch of transposes: one of them, and the walk over the batch in the source and the result.
    transposes: Option<(Transposition, Walk<2>)>,
}

impl View {
    /// The bytes from which a copy is worth sharing among threads.
    const THREADED: usize = 1 << 20;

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
        let threads = if out.len() >= View::THREADED { rayon::current_num_threads() } else { 1 };
        match self.walk.outer.first() {
            Some(&(size, [step])) if threads > 1 => {
                let (share, (shape, strides)) = (size.div_ceil(threads), self.walk.axes());
                let item = shape[1..].iter().product::<usize>() * width;
                out[..size * item].par_chunks_mut(share * item).enumerate().for_each(|(part, out)| {
                    let start = self.start.wrapping_add_signed((part * share) as isize * step);
                    let view = View::new(&[&[out.len() / item], &shape[1..]].concat(), start, &strides);
                    view.copy_here(Isa::active(), shift, width, source, out);
                });
            }
            _ => self.copy_here(Isa::active(), shift, width, source, out),
        }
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
    fn axes(&self) -> (Vec<usize>, Vec<isize>) {
        self.outer.iter().chain([&(self.row, self.steps)]).map(|&(size, [step])| (size, step)).unzip()
    }

    /// See [`View::transposes`]. It is one if the source is contiguous along an axis other than the last.
    fn transposes(&self) -> Option<(Transposition, Walk<2>)> {
        let stride = usize::try_from(self.steps[0]).ok().filter(|&stride| stride > 1)?;
        let axis = self.outer.iter().rposition(|axis| axis.1 == [1])?;
        let (mut shape, from) = self.axes();
        let to = signed_strides(&shape);
        let matrix = Transposition { rows: self.row, columns: shape[axis], stride, out_stride: to[axis] as usize };
        (shape[axis], shape[self.outer.len()]) = (1, 1);
        Some((matrix, Walk::new(&shape, [&from, &to])))
    }

    /// Copies the view that begins at `start` to `out`, row by row.
    #[inline]
    pub(crate) fn read<const N: usize>(&self, start: usize, source: &[[u8; N]], out: &mut [[u8; N]]) {
        self.rows([start], |position, [offset]| {
            read_row(source, offset, self.steps[0], &mut out[position..position + self.row]);
        });
    }
}

/// Fills `row` with the elements of `source` that are `step` apart from `offset` on.
#[inline(always)]
pub(crate) fn read_row<const N: usize>(source: &[[u8; N]], offset: usize, step: isize, row: &mut [[u8; N]]) {
    match (step, row) {
        (_, [only]) => *only = source[offset],
        (0, row) => row.fill(source[offset]),
        (1, row) => row.copy_from_slice(&source[offset..offset + row.len()]),
        (_, row) => row.iter_mut().zip(0..).for_each(|(item, i)| *item = source[offset.wrapping_add_signed(i * step)]),
    }
}

/// Evaluates `$body` with the constant `$n` set to the width of an element in bytes.
macro_rules! by_width {
    ($width:expr, $n:ident => $body:expr) => {
        by_width!($width, $n => $body, 1 2 4 8 16)
    };
    ($width:expr, $n:ident => $body:expr, $($each:literal)+) => {
        match $width {
            $($each => {
                const $n: usize = $each;
                $body
            })+
            other => unreachable!("no element is {other} bytes wide"),
        }
    };
}

pub(crate) use by_width;

#[cfg(test)]
mod tests {
    use proptest::prelude::{Just, Strategy, prop};
    use proptest::test_runner::{Config, RngSeed};

    use super::{Isa, View, for_each_index, strides};

    fn numbered(len: usize) -> Vec<u8> {
        (0..len as u32).map(|i| (i.wrapping_mul(0x9E37_79B1) >> 24) as u8).collect()
    }

    fn by_formula(shape: &[usize], permutation: &[usize], width: usize, source: &[u8]) -> Vec<u8> {
        let (strides, mut out) = (strides(shape), Vec::new());
        for_each_index(&permutation.iter().map(|&axis| shape[axis]).collect::<Vec<_>>(), |index| {
            let offset: usize = index.iter().zip(permutation).map(|(at, &axis)| at * strides[axis]).sum();
            out.extend_from_slice(&source[offset * width..][..width]);
        });
        out
    }

    proptest::proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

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
        let (shape, pool) = ([7, 301, 131], rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
        let source = numbered(shape.iter().product::<usize>() * 4);
        assert!(source.len() >= View::THREADED);
        for permutation in [[0, 2, 1], [2, 0, 1], [1, 0, 2]] {
            let mut out = vec![0; source.len()];
            pool.install(|| View::transposed(&shape, &permutation).copy(4, &source, &mut out));
            assert!(out == by_formula(&shape, &permutation, 4, &source), "{permutation:?}");
        }
    }
}
