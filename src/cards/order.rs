//! Whether the order of the cards matters to a deck.

use super::Hand;

/// Whether a deck tells apart the orders of the same four cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// They are one hand, stored with its cards ascending.
    #[default]
    Sorted,
    /// Each is a hand of its own.
    Kept,
}

impl Order {
    /// The hand as a deck stores it.
    #[inline]
    pub(super) fn apply(self, hand: Hand) -> Hand {
        match self {
            Self::Sorted => hand.sorted(),
            Self::Kept => hand,
        }
    }
}
