//! The tensor itself.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use kernels::movement::Indices;
use kernels::reused::Reused;
use ndarray::{ArrayViewD, IxDyn};
use num_complex::Complex64;

use super::buffer::{Buffer, Bytes, Contents};
use super::strings::Held;
use super::{DType, Element, Native, Quantization, Scalar, Spec, strings};
use crate::Result;
use crate::error::{ensure, invalid};

/// A shape, an element type and row-major bytes. Clones share the bytes.
#[derive(Clone)]
pub struct Tensor {
    pub(super) spec: Spec,
    pub(super) buffer: Arc<Buffer>,
}

impl Tensor {
    /// A tensor from its elements in row-major order.
    pub fn from_slice<T: Native>(shape: &[usize], values: &[T]) -> Result<Tensor> {
        Tensor::from_bytes(shape, T::DTYPE, bytemuck::cast_slice(values))
    }

    /// A tensor from little-endian bytes, [`DType::width`] of them for each element.
    pub fn from_bytes(shape: &[usize], dtype: DType, bytes: &[u8]) -> Result<Tensor> {
        ensure!(dtype != DType::String, "strings have no raw form");
        Tensor::from_raw(Spec::new(shape, dtype), bytes)
    }

    /// [`Tensor::from_bytes`] without the copy: the tensor keeps `owner`, whose bytes it never writes and which must
    /// not change. They are copied after all if they are not aligned, or if the type is narrower than a byte.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// use goldbit::{DType, Tensor};
    ///
    /// let owner = Arc::new(vec![1u8, 2, 3]);
    /// let tensor = Tensor::from_shared(&[3], DType::U8, owner.clone())?;
    /// assert_eq!(tensor.bytes().as_ptr(), owner.as_ptr());
    /// # Ok::<(), goldbit::Error>(())
    /// ```
    pub fn from_shared(shape: &[usize], dtype: DType, owner: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Result<Tensor> {
        let spec = Spec::new(shape, dtype);
        let bytes = (*owner).as_ref();
        let is_plain = dtype != DType::String && dtype.bits() >= 8;
        let is_aligned = bytes.as_ptr().addr().is_multiple_of(dtype.width());
        if is_plain && is_aligned && bytes.len() == spec.byte_len() {
            return Ok(Tensor { spec, buffer: Arc::new(Buffer::uncounted(Contents::Shared(owner))) });
        }
        Tensor::from_bytes(shape, dtype, bytes)
    }

    /// A tensor of byte strings.
    pub fn from_strings(shape: &[usize], values: &[impl AsRef<[u8]>]) -> Result<Tensor> {
        let strings: Vec<Held> = values.iter().map(|value| Held::new(value.as_ref())).collect();
        let handles: Vec<u64> = strings.iter().map(Held::handle).collect();
        Tensor::from_raw(Spec::new(shape, DType::String), bytemuck::cast_slice(&handles))
    }

    /// Copies `bytes`. Bits that a narrow type does not use are put in order: cleared, or copies of the sign.
    pub(crate) fn from_raw(spec: Spec, bytes: &[u8]) -> Result<Tensor> {
        ensure!(bytes.len() == spec.byte_len(), "{spec} takes {} bytes, found {}", spec.byte_len(), bytes.len());
        let mut tensor = Tensor::zeros(spec)?;
        tensor.bytes_mut().copy_from_slice(bytes);
        tensor.normalize();
        tensor.hold_strings();
        Ok(tensor)
    }

    /// As [`Tensor::from_raw`], for integers narrower than a byte that are packed from the low bits up.
    pub(crate) fn from_packed(spec: Spec, bytes: &[u8]) -> Result<Tensor> {
        let bits = spec.dtype().bits() as usize;
        let mut tensor = Tensor::zeros(spec)?;
        for (elements, byte) in tensor.bytes_mut().chunks_mut(8 / bits).zip(bytes) {
            for (position, element) in elements.iter_mut().enumerate() {
                *element = byte >> (position * bits);
            }
        }
        tensor.normalize();
        Ok(tensor)
    }

    /// Makes a tensor of strings an owner of those that it has handles to, until it is written again.
    ///
    /// Handles are copied as bytes, so call this while the tensors that they came from still live. Becoming a
    /// [`Value`](crate::Value) does so, which covers the results of every step.
    #[inline]
    pub(crate) fn hold_strings(&self) {
        if self.dtype() == DType::String {
            self.buffer.hold_strings(self.as_slice());
        }
    }

    /// See [`Tensor::from_raw`].
    pub(crate) fn normalize(&mut self) {
        let dtype = self.dtype();
        let Some(unused @ 1..) = 8u32.checked_sub(dtype.bits()) else { return };
        for byte in self.bytes_mut() {
            *byte = match dtype {
                DType::Bool => u8::from(*byte != 0),
                _ if dtype.is_signed() => ((*byte << unused) as i8 >> unused) as u8,
                _ => *byte << unused >> unused,
            };
        }
    }

    /// All bits zero. Fails past the memory limit.
    pub(crate) fn zeros(spec: Spec) -> Result<Tensor> {
        Ok(Tensor { buffer: Arc::new(Buffer::zeroed(spec.byte_len(), &spec)?), spec })
    }

    /// Converts each value as [`Scalar::write`] does. Elements past the last value are zero.
    pub(crate) fn from_values(spec: Spec, values: impl IntoIterator<Item = impl Into<Scalar>>) -> Result<Tensor> {
        let mut tensor = Tensor::zeros(spec)?;
        tensor.assign(values);
        Ok(tensor)
    }

    /// A tensor of rank 0.
    pub(crate) fn scalar(element: impl Into<Element>, value: impl Into<Scalar>) -> Tensor {
        let spec = Spec::new([], element);
        let mut tensor = Tensor { buffer: Arc::new(Buffer::copy_of(&[0; 16])), spec };
        tensor.set(0, value);
        tensor
    }

    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        self.spec.shape()
    }

    /// The stored type: that of the integers, if the tensor is quantized.
    pub fn dtype(&self) -> DType {
        self.spec.dtype()
    }

    /// The scales and zero points, if the tensor is quantized.
    pub fn quantization(&self) -> Option<&Quantization> {
        self.spec.quant()
    }

    /// The little-endian elements in row-major order. For strings use [`Tensor::to_strings`].
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer.bytes()[..self.spec.byte_len()]
    }

    /// [`Tensor::bytes`] to keep and to write. They are copied if another tensor shares them.
    pub fn into_bytes(self) -> Bytes {
        self.buffer.into_bytes(self.spec.byte_len())
    }

    /// An `ndarray` view of the elements. Fails if they are not of type `T`.
    pub fn view<T: Native>(&self) -> Result<ArrayViewD<'_, T>> {
        ensure!(T::DTYPE == self.dtype(), "cannot view {} as {}", self.spec, T::DTYPE);
        ArrayViewD::from_shape(IxDyn(self.shape()), self.as_slice()).map_err(|error| invalid!("{error}"))
    }

    /// The elements of a tensor of strings.
    pub fn to_strings(&self) -> Result<Vec<Vec<u8>>> {
        ensure!(self.dtype() == DType::String, "expected strings, found {}", self.spec);
        Ok(self.as_slice::<u64>().iter().map(|&handle| strings::resolve(handle).to_vec()).collect())
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.spec
    }

    pub(crate) fn len(&self) -> usize {
        self.spec.len()
    }

    /// The bytes as items of type `T`, which the caller has matched to the element type.
    pub(crate) fn as_slice<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(self.bytes())
    }

    /// Copies the bytes first if another tensor shares them.
    pub(crate) fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.bytes_mut())
    }

    /// The elements of a tensor of integers of any type.
    pub(crate) fn as_indices(&self) -> Indices<'_> {
        self.dtype().indices(self.bytes())
    }

    /// See [`Tensor::as_mut_slice`].
    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut Arc::make_mut(&mut self.buffer).bytes_mut()[..self.spec.byte_len()]
    }

    pub(crate) fn shares_bytes_with(&self, other: &Tensor) -> bool {
        Arc::ptr_eq(&self.buffer, &other.buffer)
    }

    /// Whether there are elements to change, and no other tensor would see that once `dropped` is gone.
    /// Strings are never changed in place, since a write lets go of them.
    pub(crate) fn is_writable_after(&self, dropped: Option<&Tensor>) -> bool {
        let holders = 1 + usize::from(dropped.is_some_and(|dropped| dropped.shares_bytes_with(self)));
        Arc::strong_count(&self.buffer) == holders && !self.spec.is_empty() && self.dtype() != DType::String
    }

    /// The same bytes under another shape or element type of the same size.
    pub(crate) fn reinterpret(&self, spec: Spec) -> Tensor {
        debug_assert_eq!(spec.byte_len(), self.spec.byte_len(), "{} as {spec}", self.spec);
        Tensor { spec, buffer: self.buffer.clone() }
    }

    /// The same bytes without their quantization.
    pub(crate) fn stored(&self) -> Tensor {
        self.reinterpret(self.spec.with_element(self.dtype()))
    }

    /// The bytes of the element at a row-major position.
    pub(crate) fn item(&self, position: usize) -> &[u8] {
        let width = self.dtype().width();
        &self.bytes()[position * width..][..width]
    }

    /// Sets the bytes of the element at a row-major position.
    pub(crate) fn put(&mut self, position: usize, item: &[u8]) {
        self.bytes_mut()[position * item.len()..][..item.len()].copy_from_slice(item);
    }

    /// Sets every element to the bytes `item`.
    pub(crate) fn fill(&mut self, item: &[u8]) {
        kernels::strided::fill(item, self.bytes_mut());
    }

    pub(crate) fn get(&self, position: usize) -> Scalar {
        Scalar::read(self.dtype(), self.item(position))
    }

    pub(crate) fn set(&mut self, position: usize, value: impl Into<Scalar>) {
        let dtype = self.dtype();
        value.into().write(dtype, &mut self.bytes_mut()[position * dtype.width()..][..dtype.width()]);
    }

    /// Overwrites the elements in order, converting each value as [`Scalar::write`] does.
    pub(crate) fn assign(&mut self, values: impl IntoIterator<Item = impl Into<Scalar>>) {
        let dtype = self.dtype();
        for (item, value) in self.bytes_mut().chunks_exact_mut(dtype.width()).zip(values) {
            value.into().write(dtype, item);
        }
    }

    /// The stored values in row-major order.
    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = Scalar> + Clone + '_ {
        let dtype = self.dtype();
        self.bytes().chunks_exact(dtype.width()).map(move |item| Scalar::read(dtype, item))
    }

    pub(crate) fn to_i64s(&self) -> Vec<i64> {
        self.values().map(Scalar::to_i64).collect()
    }

    /// The stored values, without dequantizing.
    pub(crate) fn to_f64s(&self) -> Reused<f64> {
        self.values().map(Scalar::to_f64).collect()
    }

    pub(crate) fn to_complexes(&self) -> Reused<Complex64> {
        self.values().map(Scalar::to_complex).collect()
    }

    /// The numbers that the elements stand for: dequantized as kernels do it, and complex ones as two parts.
    pub(crate) fn reals(&self) -> Vec<f64> {
        match self.quantization() {
            Some(quant) if self.dtype().is_signed() && self.dtype().width() == 1 && !self.spec.is_empty() => {
                let mut reals = Vec::with_capacity(self.len());
                for run in self.as_slice::<i8>().chunks(quant.run_length(self.shape())) {
                    let affine = quant.affine_at(self.shape(), reals.len());
                    reals.extend(run.iter().map(|&stored| f64::from(affine.dequantize(stored.into()))));
                }
                reals
            }
            Some(quant) => {
                let real = |(position, stored): (usize, Scalar)| {
                    f64::from(quant.affine_at(self.shape(), position).dequantize(stored.to_i64()))
                };
                self.values().enumerate().map(real).collect()
            }
            None if self.dtype() == DType::F32 => self.as_slice::<f32>().iter().map(|&x| x.into()).collect(),
            None if self.dtype().is_complex() => {
                self.values().flat_map(|value| <[f64; 2]>::from(value.parts())).collect()
            }
            None => self.values().map(Scalar::to_f64).collect(),
        }
    }
}

/// Equal types and equal bits.
impl PartialEq for Tensor {
    fn eq(&self, other: &Tensor) -> bool {
        self.spec == other.spec && self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.values().take(16).map(|value| value.show(self.dtype())).collect();
        write!(f, "[{}{}] : {}", shown.join(", "), if self.len() > 16 { ", …" } else { "" }, self.spec)
    }
}
