//! Shuffling. The algorithm is part of the format: FORMAT.md gives it, and it never changes.

use std::iter::FusedIterator;

use super::Hand;

/// An endless run of hands, from [`Deck::deal`](super::Deck::deal). It has its own copy of the hands.
///
/// The generator is not cryptographic.
#[derive(Clone, Debug)]
#[must_use = "a deal does nothing until hands are taken from it"]
pub struct Deal {
    /// Never empty. Those before `dealt` have been dealt since the deck was last spent.
    pub(super) hands: Vec<Hand>,
    pub(super) dealt: usize,
    pub(super) state: u64,
}

impl Deal {
    pub(super) fn new(hands: Vec<Hand>, seed: u64) -> Self {
        Self { hands, dealt: 0, state: seed }
    }

    /// Deals one hand: [`Iterator::next`] without the `Option`.
    pub fn draw(&mut self) -> Hand {
        let place = self.dealt;
        let chosen = place + self.below((self.hands.len() - place) as u64) as usize;
        self.hands.swap(place, chosen);
        self.dealt = (place + 1) % self.hands.len();
        self.hands[place]
    }

    /// A uniform number under `bound`: the low bits of a random one, tried until they are small enough.
    fn below(&mut self, bound: u64) -> u64 {
        let mask = bound.next_power_of_two() - 1;
        loop {
            let number = self.random() & mask;
            if number < bound {
                return number;
            }
        }
    }

    /// SplitMix64.
    fn random(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }
}

impl Iterator for Deal {
    type Item = Hand;

    fn next(&mut self) -> Option<Hand> {
        Some(self.draw())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl FusedIterator for Deal {}
