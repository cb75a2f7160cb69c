//! The random numbers behind a draw. They never change: a seed means the same in every release.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_bound_favours_no_result() {
        // Without the second tries, multiples of 3 would come up half of the time.
        let multiples = (0..30_000).filter(|&draw| RandomWord::new(1, draw).below(3 << 62).is_multiple_of(3));
        assert!((9_700..10_300).contains(&multiples.count()));
    }
}
