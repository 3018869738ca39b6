//! Sorting and ranking, on keys that put any real type in the order of unsigned integers.

use std::hint::select_unpredictable;

use bytemuck::cast_slice;

use super::Lines;
use super::ring::with_integer;
use crate::elementwise::Kind;
use crate::scratch::Scratch;
use crate::simd::vectorized;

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
            vectorized(
                #[inline(always)]
                || keys.iter_mut().zip(cast_slice(input)).for_each(|(out, &item)| *out = key(item)),
            );
        }
        let order = *self;
        match self.kind {
            Kind::F32 => each(input, keys, move |x: f32| order.float_key(x.to_bits().into(), 1 << 31, x.is_nan())),
            Kind::F64 => each(input, keys, move |x: f64| order.float_key(x.to_bits(), MIDDLE, x.is_nan())),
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

    #[inline(always)]
    fn directed(&self, key: u64) -> u64 {
        if self.descending { !key } else { key }
    }

    #[inline(always)]
    fn float_key(&self, bits: u64, sign: u64, is_nan: bool) -> u64 {
        let magnitude = bits & (sign - 1);
        let below = MIDDLE - magnitude - u64::from(self.nan == Nan::BySign);
        let key = self.directed(select_unpredictable(bits & sign == 0, MIDDLE + magnitude, below));
        let end = if self.nan == Nan::First { 0 } else { u64::MAX };
        select_unpredictable(is_nan & (self.nan != Nan::BySign), end, key)
    }
}

/// The position of the first least key; 0 if there is none.
pub fn first_least(keys: impl Iterator<Item = u64>) -> usize {
    keys.enumerate().min_by_key(|&(_, key)| key).map_or(0, |(position, _)| position)
}

/// Fills `indices` with those of the least keys of a line, in order. Of equal keys the earlier comes first.
pub fn least_in_line(keys: &[u64], lines: Lines, line: usize, indices: &mut [usize]) {
    let count = indices.len();
    if count == 0 {
        return;
    }
    let keys = &keys[lines.position(line, 0)..=lines.position(line, lines.length - 1)];
    let candidate = |index: usize| u128::from(keys[index * lines.inner]) << 64 | index as u128;
    // Candidates are thinned whenever they have doubled. From then on, a key must beat the last one that was kept.
    let candidates = &mut *Scratch::new(count.saturating_mul(2).max(64).min(lines.length));
    for (index, slot) in candidates.iter_mut().enumerate() {
        *slot = candidate(index);
    }
    let mut held = candidates.len();
    let mut next = held;
    while held > count {
        let bound = (*candidates[..held].select_nth_unstable(count - 1).1 >> 64) as u64;
        held = count;
        while held < candidates.len() && next < lines.length {
            let rest = &keys[next * lines.inner..];
            let found = match lines.inner {
                1 => first_below(rest, bound),
                inner => rest.iter().step_by(inner).position(|&key| key < bound),
            };
            next = found.map_or(lines.length, |skipped| next + skipped + 1);
            if found.is_some() {
                candidates[held] = candidate(next - 1);
                held += 1;
            }
        }
    }
    candidates[..count].sort_unstable();
    for (index, &candidate) in indices.iter_mut().zip(&*candidates) {
        *index = candidate as u64 as usize;
    }
}

fn first_below(keys: &[u64], bound: u64) -> Option<usize> {
    const BLOCK: usize = 16;
    vectorized(
        #[inline(always)]
        || {
            let is_above = |block: &&[u64; BLOCK]| block.iter().fold(true, |all, &key| all & (key >= bound));
            let skipped = keys.as_chunks().0.iter().take_while(is_above).count() * BLOCK;
            keys[skipped..].iter().position(|&key| key < bound).map(|at| skipped + at)
        },
    )
}

/// A stable sort whose result is fixed even if `before` is no order, for which the library's sorts promise nothing.
pub fn merge_sort<E>(items: &mut [usize], before: &mut impl FnMut(usize, usize) -> Result<bool, E>) -> Result<(), E> {
    merge_halves(items, &mut Scratch::new(items.len() / 2), before)
}

fn merge_halves<E>(
    items: &mut [usize],
    spare: &mut [usize],
    before: &mut impl FnMut(usize, usize) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_halves(&mut items[..middle], spare, before)?;
    merge_halves(&mut items[middle..], spare, before)?;
    spare[..middle].copy_from_slice(&items[..middle]);
    let mut left = 0;
    let mut right = middle;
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

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::{prop_assert_eq, proptest};

    use super::{Lines, least_in_line};

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn the_least_are_the_start_of_a_stable_sort(keys in vec(0..90u64, 0..600), count in 0..80usize, inner in 1..3usize) {
            let lines = Lines::new(&[keys.len() / inner, inner], 0);
            let mut expected: Vec<(u64, usize)> = lines.positions(inner - 1).map(|at| keys[at]).zip(0..).collect();
            expected.sort_by_key(|&(key, _)| key);
            expected.truncate(count);
            let mut indices = vec![1; expected.len()];
            least_in_line(&keys, lines, inner - 1, &mut indices);
            prop_assert_eq!(indices, expected.iter().map(|&(_, index)| index).collect::<Vec<_>>());
        }
    }
}
