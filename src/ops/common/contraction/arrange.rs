//! From the layout that a tensor has to the one that a kernel takes, and back.

use std::cmp::Reverse;

use kernels::movement::View;
use kernels::strided::strides;

use crate::eval::op::Prepare;
use crate::ops::common::elementwise::report_plain;
use crate::ops::common::narrowing::Widening;
use crate::tensor::{Spec, with_spare_bytes};
use crate::{DType, Result};

/// The size of an axis, and its stride in a tensor.
pub(in crate::ops) type Strided = (usize, usize);

/// Whether the axes are those of a row-major tensor.
pub(super) fn is_contiguous(axes: &[Strided]) -> bool {
    let mut next = 1usize;
    axes.iter().rev().all(|&(size, stride)| {
        let expected = next;
        next = next.saturating_mul(size);
        size == 1 || stride == expected
    })
}

/// The copy of a strided view into row-major order, unless it is in that order.
fn relayout(axes: &[Strided]) -> Option<View> {
    let (shape, steps): (Vec<_>, Vec<_>) = axes.iter().map(|&(size, stride)| (size, stride as isize)).unzip();
    (!is_contiguous(axes)).then(|| View::new(&shape, 0, &steps))
}

/// The number of elements along all of `axes`.
pub(super) fn len_of(axes: &[Strided]) -> usize {
    axes.iter().fold(1, |len, axis| len.saturating_mul(axis.0))
}

/// Reads the stored values of an operand as another type, along given axes.
pub(in crate::ops) struct Reader {
    width: usize,
    start: usize,
    len: usize,
    relayout: Option<View>,
    widening: Widening,
}

impl Reader {
    /// The first element is the one at position `start`.
    pub fn new(op: &Prepare, [stored, wanted]: [DType; 2], start: usize, axes: &[Strided]) -> Result<Reader> {
        let len = len_of(axes);
        Spec::new([len], wanted).check()?;
        let widening = Widening::new(stored, wanted)?;
        if let Some(function) = widening.function() {
            report_plain(op, function);
        }
        Ok(Reader { width: stored.width(), start, len, relayout: relayout(axes), widening })
    }

    /// Reads an operand of the op, which may be a view, as it is stored and with its axes in `order`.
    pub fn of_operand(op: &Prepare, position: usize, order: impl IntoIterator<Item = usize>) -> Result<Reader> {
        let operand = op.operand(position)?;
        let strides = op.strides(position);
        let axes: Vec<Strided> = order.into_iter().map(|axis| (operand.shape()[axis], strides[axis])).collect();
        Reader::new(op, [operand.dtype(); 2], op.start(position), &axes)
    }

    pub fn read<R>(&self, operand: &[u8], body: impl FnOnce(&[u8]) -> Result<R>) -> Result<R> {
        let source = &operand[self.start * self.width..];
        let len = self.len * self.width;
        let Some(view) = &self.relayout else { return self.widening.read(&source[..len], body) };
        with_spare_bytes(len, |arranged| {
            view.copy(self.width, source, arranged);
            self.widening.read(arranged, body)
        })
    }
}

/// Stores what a kernel writes in row-major order along given axes of the result.
pub(super) struct Writer {
    width: usize,
    relayout: Option<View>,
}

impl Writer {
    /// The axes are a permutation of the result's.
    pub fn new(dtype: DType, axes: &[Strided]) -> Writer {
        let written = strides(&axes.iter().map(|axis| axis.0).collect::<Vec<_>>());
        let mut order: Vec<usize> = (0..axes.len()).collect();
        order.sort_by_key(|&axis| Reverse(axes[axis].1));
        let axes: Vec<_> = order.into_iter().map(|axis| (axes[axis].0, written[axis])).collect();
        Writer { width: dtype.width(), relayout: relayout(&axes) }
    }

    /// Whether the kernel's order is the result's, so that it may write any part by itself.
    pub fn is_direct(&self) -> bool {
        self.relayout.is_none()
    }

    pub fn write(&self, out: &mut [u8], body: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<()> {
        let Some(view) = &self.relayout else { return body(out) };
        with_spare_bytes(out.len(), |written| {
            body(written)?;
            view.copy(self.width, written, out);
            Ok(())
        })
    }
}
