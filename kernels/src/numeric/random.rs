//! Counter-based generators (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"),
//! and the distributions that TensorFlow and LiteRT draw from them (`tsl/random_distributions.h`).

use std::f64::consts::TAU;

use crate::reused::Reused;

/// The smallest number whose logarithm the Box-Muller transform takes.
const EPSILON: f64 = 1e-7;
/// A truncated normal number is less than this far from 0.
const TRUNCATION: f64 = 2.0;
/// How many 32-bit words TensorFlow sets aside for each number whose cost varies.
pub const RESERVED_WORDS: u128 = 256;

/// Threefry-2x32 with 20 rounds. The low half of each number is its first word.
pub fn threefry(key: u64, counter: u64) -> u64 {
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let low = key as u32;
    let high = (key >> 32) as u32;
    let keys = [low, high, low ^ high ^ 0x1BD1_1BDA];
    let mut a = (counter as u32).wrapping_add(low);
    let mut b = ((counter >> 32) as u32).wrapping_add(high);
    for group in 1..=5 {
        for rotation in ROTATIONS[(group - 1) % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(keys[group % 3]);
        b = b.wrapping_add(keys[(group + 1) % 3]).wrapping_add(group as u32);
    }
    join(a, b)
}

fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Philox-4x32 with 10 rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Philox {
    pub key: u64,
    pub counter: u128,
}

impl Philox {
    /// The generator of an op with the attributes `seed` and `seed2`.
    pub fn seeded(seed: u64, seed2: u64) -> Philox {
        Philox { key: seed, counter: u128::from(seed2) << 64 }
    }

    /// The generator of a stateless op, whose seeds are scrambled first (`stateless_random_ops.cc`).
    pub fn scrambled(seed: u64, seed2: u64) -> Philox {
        let [a, b, c, d] =
            Philox { key: 0x0246_1E29_3EC8_F720, counter: u128::from(seed2) << 64 | u128::from(seed) }.block();
        Philox::seeded(join(a, b), join(c, d))
    }

    /// The next four words.
    pub fn block(&mut self) -> [u32; 4] {
        let mut words = [0, 32, 64, 96].map(|shift| (self.counter >> shift) as u32);
        let mut low = self.key as u32;
        let mut high = (self.key >> 32) as u32;
        for _ in 0..10 {
            let first = 0xD251_1F53 * u64::from(words[0]);
            let second = 0xCD9E_8D57 * u64::from(words[2]);
            words = [
                (second >> 32) as u32 ^ words[1] ^ low,
                second as u32,
                (first >> 32) as u32 ^ words[3] ^ high,
                first as u32,
            ];
            (low, high) = (low.wrapping_add(0x9E37_79B9), high.wrapping_add(0xBB67_AE85));
        }
        self.skip(1);
        words
    }

    pub fn skip(&mut self, blocks: u128) {
        self.counter = self.counter.wrapping_add(blocks);
    }

    /// Words without end. The generator moves past each block that is begun.
    pub fn words(&mut self) -> impl Iterator<Item = u32> + '_ {
        std::iter::repeat_with(|| self.block()).flatten()
    }

    /// Pairs of words, the first as the low half.
    pub fn double_words(&mut self) -> impl Iterator<Item = u64> + '_ {
        std::iter::repeat_with(|| self.block()).flat_map(|[a, b, c, d]| [join(a, b), join(c, d)])
    }

    /// Numbers in [0, 1) with `bits` bits after the point, at most 32, from a word each.
    pub fn uniform(&mut self, bits: u32) -> impl Iterator<Item = f64> + '_ {
        self.words().map(move |word| fraction(word.into(), bits))
    }

    /// Numbers in [0, 1) from two words each.
    pub fn uniform_f64(&mut self) -> impl Iterator<Item = f64> + '_ {
        self.double_words().map(|bits| fraction(bits.rotate_left(32), 52))
    }

    /// Standard normal numbers from a word each.
    pub fn normal_f32(&mut self) -> impl Iterator<Item = f32> + '_ {
        let pair = |first: u32, second: u32| {
            let radius = fraction(first.into(), 23).max((EPSILON as f32).into());
            let radius = (-2.0 * libm::log(radius) as f32).sqrt();
            let (sin, cos) = libm::sincos(((TAU * fraction(second.into(), 23)) as f32).into());
            [sin as f32 * radius, cos as f32 * radius]
        };
        std::iter::repeat_with(|| self.block()).flat_map(move |[a, b, c, d]| [pair(a, b), pair(c, d)]).flatten()
    }

    /// Standard normal numbers from two words each.
    pub fn normal_f64(&mut self) -> impl Iterator<Item = f64> + '_ {
        std::iter::repeat_with(|| self.block()).flat_map(|[a, b, c, d]| {
            let radius = (-2.0 * libm::log(fraction(join(b, a), 52).max(EPSILON))).sqrt();
            let (sin, cos) = libm::sincos(TAU * fraction(join(d, c), 52));
            [sin * radius, cos * radius]
        })
    }

    /// Normal numbers within two deviations, as f64 if `wide` and else as f32.
    /// Each block's worth of them starts at its own place in the stream.
    pub fn truncated_normal(self, wide: bool) -> impl Iterator<Item = f64> {
        let group = if wide { 2 } else { 4 };
        (0..).flat_map(move |index: u128| {
            let mut stream = self;
            stream.skip(index * group as u128 * RESERVED_WORDS / 4);
            let is_kept = |number: &f64| number.abs() < TRUNCATION;
            if wide {
                stream.normal_f64().filter(is_kept).take(group).collect::<Reused<_>>()
            } else {
                stream.normal_f32().map(f64::from).filter(is_kept).take(group).collect()
            }
        })
    }

    /// Draws `samples` classes for each row of `classes` logits. A logit that is not finite is never drawn.
    pub fn multinomial(&mut self, logits: &[f64], classes: usize, samples: usize) -> Reused<usize> {
        let mut stream = *self;
        let mut drawn = Reused::new();
        self.skip((logits.len() / classes * samples.next_multiple_of(4)) as u128 * 2 * RESERVED_WORDS);
        let mut uniform = stream.uniform_f64();
        for row in logits.chunks_exact(classes) {
            let largest = row.iter().copied().filter(|logit| logit.is_finite()).fold(f64::MIN, f64::max);
            let mut total = 0.0;
            let accumulate = |&logit: &f64| {
                total += if logit.is_finite() { libm::exp(logit - largest) } else { 0.0 };
                total
            };
            let cumulative: Reused<f64> = row.iter().map(accumulate).collect();
            drawn.extend(uniform.by_ref().take(samples).map(|u| cumulative.partition_point(|&sum| sum <= u * total)));
        }
        drawn
    }
}

/// The low `bits` bits, after a binary point.
fn fraction(word: u64, bits: u32) -> f64 {
    (word & ((1 << bits) - 1)) as f64 / (1u64 << bits) as f64
}

#[cfg(test)]
mod tests {
    use super::{Philox, threefry};

    #[test]
    fn generators_give_the_known_answers_for_zeros() {
        assert_eq!(threefry(0, 0), 0x99BA_4EFE_6B20_0159);
        assert_eq!(Philox::default().block(), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
    }
}
