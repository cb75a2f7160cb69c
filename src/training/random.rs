//! The random numbers behind a draw, and the order of an epoch. They never change: a seed means the same in every release.

use crate::go::{Size, Symmetry, mix};

/// The step of SplitMix64.
const GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// The random word of one draw. It depends on the seed and the draw's number alone, so draws can be made in
/// batches of any length, and from any place on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RandomWord(pub u64);

impl RandomWord {
    pub fn new(seed: u64, draw: u64) -> Self {
        Self(mix(mix(seed).wrapping_add(draw.wrapping_add(1).wrapping_mul(GAMMA))))
    }

    /// An exactly uniform number under `bound`, which is not 0: the high half of a product, tried again in
    /// the few cases that would favour some results.
    pub fn below(mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.0) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
            self.0 = mix(self.0.wrapping_add(GAMMA));
        }
    }

    /// One of the four or eight symmetries of a board.
    pub fn symmetry(self, size: Size) -> Symmetry {
        let symmetries = size.symmetries();
        symmetries[mix(!self.0) as usize & (symmetries.len() - 1)]
    }
}

/// How often each half of a number is changed.
const ROUNDS: usize = 3;

/// A Feistel network. A number is split into its low bits and the rest, and each half in turn is shifted by a hash of
/// the other. Each step can be undone, so no two numbers come out alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shuffle {
    len: u64,
    low_bits: u32,
    /// The bound of the high half.
    highs: u64,
    keys: [[u64; 2]; ROUNDS],
}

impl Shuffle {
    /// For a `len` that is not 0.
    pub fn new(len: u64, key: u64) -> Self {
        let low_bits = len.ilog2().div_ceil(2);
        let keys =
            std::array::from_fn(|round| [0, 1].map(|half| RandomWord::new(key, 2 * round as u64 + half).0));
        Self { len, low_bits, highs: len.div_ceil(1 << low_bits), keys }
    }

    /// The number at a place below `len`.
    #[inline]
    pub fn at(&self, place: u64) -> u64 {
        // The network permutes a few numbers more than there are. From those, its cycle leads back below the bound.
        let mut number = self.permute(place);
        while number >= self.len {
            number = self.permute(number);
        }
        number
    }

    #[inline]
    fn permute(&self, number: u64) -> u64 {
        let low_mask = (1 << self.low_bits) - 1;
        let mut low = number & low_mask;
        let mut high = number >> self.low_bits;
        for [high_key, low_key] in self.keys {
            high += ((u128::from(hash(low, high_key)) * u128::from(self.highs)) >> 64) as u64;
            high = high.min(high.wrapping_sub(self.highs));
            low = low.wrapping_add(hash(high, low_key) >> 32) & low_mask;
        }
        high << self.low_bits | low
    }
}

/// The square of a keyed multiple, with its halves folded together. Without the square, neighbours would get hashes
/// at even steps.
#[inline]
fn hash(half: u64, key: u64) -> u64 {
    let spread = u128::from(half.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ key);
    let square = spread * spread;
    square as u64 ^ (square >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_bound_favours_no_result() {
        // Without the second tries, multiples of 3 would come up half of the time.
        let multiples = (0..30_000).filter(|&draw| RandomWord::new(1, draw).below(3 << 62).is_multiple_of(3));
        assert!((9_700..10_300).contains(&multiples.count()));
    }

    #[test]
    fn every_number_comes_once() {
        for len in (1..300).chain([4095, 4096, 4097, 100_003]) {
            let shuffle = Shuffle::new(len, len);
            let mut numbers: Vec<u64> = (0..len).map(|place| shuffle.at(place)).collect();
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..len), "{len}");
        }
    }

    /// Pearson's statistic for counts that should be equal, in standard deviations above its mean.
    fn unevenness(cells: usize, outcomes: impl Iterator<Item = u64>) -> f64 {
        let mut counts = vec![0.0; cells];
        outcomes.for_each(|outcome| counts[outcome as usize] += 1.0);
        let expected = counts.iter().sum::<f64>() / cells as f64;
        let statistic: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        (statistic - cells as f64) / (2.0 * cells as f64).sqrt()
    }

    #[test]
    fn a_number_says_nothing_of_its_place_or_of_the_next() {
        let len = 250_007;
        let coarse = |number: u64| number * 32 / len;
        for key in 0..3 {
            let shuffle = Shuffle::new(len, key);
            let with_place = (0..len).map(|place| 32 * coarse(place) + coarse(shuffle.at(place)));
            assert!(unevenness(1024, with_place) < 4.0);
            for step in [1, 2, 512] {
                let pairs = || (0..len - step).map(|place| (shuffle.at(place), shuffle.at(place + step)));
                assert!(unevenness(1024, pairs().map(|(a, b)| 32 * coarse(a) + coarse(b))) < 4.0);
                assert!(unevenness(1024, pairs().map(|(a, b)| 32 * (a % 32) + b % 32)) < 4.0);
            }
        }
    }

    #[test]
    fn any_number_of_a_few_may_come_first() {
        for len in [2, 3, 5, 17, 100] {
            let firsts = (0..20_000).map(|key| Shuffle::new(len, key).at(0));
            assert!(unevenness(len as usize, firsts) < 4.0, "{len}");
        }
    }
}
