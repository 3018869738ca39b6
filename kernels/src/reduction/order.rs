//! Sorting and ranking, on keys that put any real type in the order of unsigned integers.

use bytemuck::cast_slice;

use super::ring::with_integer;
use crate::elementwise::Kind;

/// Where NaN goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nan {
    /// To either end by its sign, in IEEE 754's total order. Only here do -0 and +0 differ.
    BySign,
    /// Its key is 0.
    First,
    /// Its key is `u64::MAX`.
    Last,
}

#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// Not complex.
    pub kind: Kind,
    pub descending: bool,
    pub nan: Nan,
}

const MIDDLE: u64 = 1 << 63;

impl Order {
    /// Writes a key for each element. Elements that come first have the lesser keys.
    pub fn keys(&self, input: &[u8], keys: &mut [u64]) {
        fn each<T: bytemuck::Pod>(input: &[u8], keys: &mut [u64], key: impl Fn(T) -> u64) {
            keys.iter_mut().zip(cast_slice(input)).for_each(|(out, &item)| *out = key(item));
        }
        match self.kind {
            Kind::F32 => each(input, keys, |x: f32| self.float_key(x.to_bits().into(), 1 << 31, x.is_nan())),
            Kind::F64 => each(input, keys, |x: f64| self.float_key(x.to_bits(), MIDDLE, x.is_nan())),
            Kind::Small(format) => {
                let key =
                    |code: u16| self.float_key(code.into(), format.sign_bit().into(), format.decode(code).is_nan());
                if self.kind.width() == 1 {
                    each(input, keys, |code: u8| key(code.into()))
                } else {
                    each(input, keys, key)
                }
            }
            kind => with_integer!(kind, T => {
                each(input, keys, |x: T| self.directed((i128::from(x) - i128::from(T::MIN)) as u64))
            }),
        }
    }

    /// Whether `key` is that of a NaN that was put at one end.
    pub fn is_nan(&self, key: u64) -> bool {
        matches!(self.kind, Kind::Small(_) | Kind::F32 | Kind::F64)
            && matches!((self.nan, key), (Nan::First, 0) | (Nan::Last, u64::MAX))
    }

    fn directed(&self, key: u64) -> u64 {
        if self.descending { !key } else { key }
    }

    fn float_key(&self, bits: u64, sign: u64, is_nan: bool) -> u64 {
        let magnitude = bits & (sign - 1);
        match self.nan {
            Nan::First if is_nan => 0,
            Nan::Last if is_nan => u64::MAX,
            _ if bits & sign == 0 => self.directed(MIDDLE + magnitude),
            nan => self.directed(MIDDLE - magnitude - u64::from(nan == Nan::BySign)),
        }
    }
}

/// The position of the first least key; 0 if there is none.
pub fn first_least(keys: impl Iterator<Item = u64>) -> usize {
    keys.enumerate().min_by_key(|&(_, key)| key).map_or(0, |(position, _)| position)
}

/// Leaves in `ranked` the `count` least keys with their positions, in order. Of equal keys the earlier comes first.
pub fn least_positions(keys: impl Iterator<Item = u64>, count: usize, ranked: &mut Vec<(u64, usize)>) {
    ranked.clear();
    ranked.extend(keys.zip(0..));
    if count < ranked.len() {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    ranked.sort_unstable();
}

/// A stable sort whose result is fixed even if `before` is no order, for which the library's sorts promise nothing.
pub fn merge_sort<E>(
    items: &mut [usize],
    spare: &mut Vec<usize>,
    before: &mut impl FnMut(usize, usize) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut items[..middle], spare, before)?;
    merge_sort(&mut items[middle..], spare, before)?;
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let next = left + right - middle;
        if right < items.len() && before(items[right], spare[left])? {
            items[next] = items[right];
            right += 1;
        } else {
            items[next] = spare[left];
            left += 1;
        }
    }
    Ok(())
}
