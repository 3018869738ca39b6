//! Indices and strides of row-major shapes, and walks over them.

use crate::reused::Reused;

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
pub fn unravel(shape: &[usize], mut position: usize) -> Reused<usize> {
    let mut index = Reused::filled(0, shape.len());
    for (coordinate, &size) in index.iter_mut().zip(shape).rev() {
        *coordinate = position % size.max(1);
        position /= size.max(1);
    }
    index
}

/// The row-major position of the element at `index`.
pub fn ravel(shape: &[usize], index: &[usize]) -> usize {
    shape.iter().zip(index).fold(0, |position, (size, at)| position * size + at)
}

/// [`ravel`] for the element that is broadcast to `index`, by NumPy's rule.
pub fn ravel_broadcast(shape: &[usize], index: &[usize]) -> usize {
    let own = shape.iter().zip(&index[index.len() - shape.len()..]);
    own.fold(0, |position, (size, at)| position * size + at % size)
}

/// Calls `visit` with every index of `shape`, in row-major order.
pub fn for_each_index(shape: &[usize], mut visit: impl FnMut(&[usize])) {
    if shape.contains(&0) {
        return;
    }
    // The usual ranks fit the stack.
    let mut few = [0; 8];
    let index = if let Some(index) = few.get_mut(..shape.len()) { index } else { &mut *Reused::filled(0, shape.len()) };
    loop {
        visit(index);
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
    pub(crate) outer: Reused<(usize, [isize; N])>,
    pub row: usize,
    pub steps: [isize; N],
}

impl<const N: usize> Walk<N> {
    pub fn new(shape: &[usize], strides: [&[isize]; N]) -> Self {
        if shape.contains(&0) {
            return Walk { outer: Reused::new(), row: 0, steps: [1; N] };
        }
        let mut outer: Reused<(usize, [isize; N])> = Reused::new();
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
        let mut position = 0;
        let mut offsets = start;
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

impl Walk<1> {
    /// Copies the view that begins at `start` to `out`, row by row.
    #[inline]
    pub(crate) fn read<const N: usize>(&self, start: usize, source: &[[u8; N]], out: &mut [[u8; N]]) {
        self.rows([start], |position, [offset]| {
            read_row(source, offset, self.steps[0], &mut out[position..position + self.row]);
        });
    }
}

/// Fills `out` with copies of one element.
pub fn fill(element: &[u8], out: &mut [u8]) {
    by_width!(element.len(), N => out.as_chunks_mut::<N>().0.fill(element.as_chunks().0[0]));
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
