//! Arithmetic without subnormal numbers, as TensorFlow sets the CPU up (`core/platform/denormal.h`).

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_traits::PrimInt;

use super::tuned::Unaligned;
use super::{Function, Kind};
use crate::float::BF16;
use crate::reused::Reused;

/// `function`, with subnormal operands and results replaced by zeros of their signs.
pub fn without_subnormals<const N: usize>(function: Function<N>, operand: Kind, result: Kind) -> Function<N> {
    let is_tuned = function.is_tuned();
    Function::new([operand.width(); N], result.width(), move |operands, out| {
        let copies = operands.map(|bytes| {
            let mut copy = has_subnormals(operand, bytes).then(|| Reused::from(bytes))?;
            flush_subnormals(operand, &mut copy);
            Some(copy)
        });
        function.apply(std::array::from_fn(|side| copies[side].as_deref().unwrap_or(operands[side])), out);
        if has_subnormals(result, out) {
            flush_subnormals(result, out);
        }
    })
    .tuned_if(is_tuned)
}

/// Whether [`flush_subnormals`] would change an element.
pub fn has_subnormals(kind: Kind, bytes: &[u8]) -> bool {
    fn any<T: PrimInt + Pod>(bytes: &[u8], least_normal: T) -> bool {
        let words: &[Unaligned<T>] = cast_slice(bytes);
        words.iter().fold(T::zero(), |any, word| any | lost_bits(word.0, least_normal)) != T::zero()
    }
    match kind.part() {
        Kind::Small(BF16) => any(bytes, half::bf16::MIN_POSITIVE.to_bits()),
        Kind::F32 => any(bytes, f32::MIN_POSITIVE.to_bits()),
        Kind::F64 => any(bytes, f64::MIN_POSITIVE.to_bits()),
        _ => false,
    }
}

/// Replaces subnormals by zeros of their signs. f16 is computed in f32, where its subnormals are normal.
pub fn flush_subnormals(kind: Kind, bytes: &mut [u8]) {
    fn flush<T: PrimInt + Pod>(bytes: &mut [u8], least_normal: T) {
        for word in cast_slice_mut::<u8, Unaligned<T>>(bytes) {
            let old = word.0;
            word.0 = old ^ lost_bits(old, least_normal);
        }
    }
    match kind.part() {
        Kind::Small(BF16) => flush(bytes, half::bf16::MIN_POSITIVE.to_bits()),
        Kind::F32 => flush(bytes, f32::MIN_POSITIVE.to_bits()),
        Kind::F64 => flush(bytes, f64::MIN_POSITIVE.to_bits()),
        _ => {}
    }
}

/// The magnitude of a subnormal number, and 0 for any other.
#[inline(always)]
fn lost_bits<T: PrimInt>(word: T, least_normal: T) -> T {
    let magnitude = word & (T::max_value() >> 1);
    if magnitude < least_normal { magnitude } else { T::zero() }
}
