//! Four cards in 16 bits, and whether their order matters.

use std::fmt;
use std::str::FromStr;

use super::error::{Error, Result};

/// Four cards of 0 to 15 in a `u16`, the first in the lowest 4 bits. Hands compare by this code.
///
/// ```
/// use okonomi::cards::Hand;
///
/// assert_eq!(Hand::new([8, 1, 3, 1])?.code(), 0x8311);
/// assert_eq!(Hand::ordered([8, 1, 3, 1])?.code(), 0x1318);
/// assert_eq!(Hand::from_code(0x8311).cards(), [1, 1, 3, 8]);
/// assert_eq!("K 10 A 2".parse::<Hand>()?.to_string(), "13 10 1 2");
/// # Ok::<(), okonomi::cards::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hand(u16);

impl Hand {
    /// The highest card.
    pub const MAX_CARD: u8 = 15;

    /// The cards in ascending order, so that equal hands have equal codes.
    ///
    /// With fewer than four cards the unused high nibbles are 0, and read back as cards of 0: `[3, 1]` gives
    /// the code `0x0031`. A fifth card or a card over 15 is an error.
    #[inline]
    pub fn new(cards: impl AsRef<[u8]>) -> Result<Self> {
        let cards = cards.as_ref();
        // Sorting moves the padding to the low nibbles.
        let code = u32::from(Self::ordered(cards)?.sorted().0) >> (4 * (4 - cards.len()));
        Ok(Self(code as u16))
    }

    /// Like [`Hand::new`], but the cards keep their order.
    #[inline]
    pub fn ordered(cards: impl AsRef<[u8]>) -> Result<Self> {
        let cards = cards.as_ref();
        if cards.len() > 4 {
            return Err(Error::CardCount(cards.len()));
        }
        match cards.iter().find(|&&card| card > Self::MAX_CARD) {
            Some(&card) => Err(Error::CardTooHigh(card)),
            None => Ok(Self::pack(cards)),
        }
    }

    /// The hand with this code. Every `u16` is one.
    #[inline]
    pub const fn from_code(code: u16) -> Self {
        Self(code)
    }

    /// The 16 bits.
    #[inline]
    pub const fn code(self) -> u16 {
        self.0
    }

    /// The cards, first to last.
    #[inline]
    pub const fn cards(self) -> [u8; 4] {
        let [low, high] = self.0.to_le_bytes();
        [low & 15, low >> 4, high & 15, high >> 4]
    }

    /// The same cards in ascending order.
    #[inline]
    #[must_use]
    pub fn sorted(self) -> Self {
        let mut cards = self.cards();
        for (i, j) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (cards[i], cards[j]) = (cards[i].min(cards[j]), cards[i].max(cards[j]));
        }
        Self::pack(&cards)
    }

    /// The 24 orders of the cards, this one first. Equal cards give repeats.
    pub(super) fn orders(self) -> impl Iterator<Item = Self> {
        (0..24).map(move |number| {
            let mut cards = self.cards();
            cards.swap(0, number / 6);
            cards.swap(1, 1 + number / 2 % 3);
            cards.swap(2, 2 + number % 2);
            Self::pack(&cards)
        })
    }

    #[inline]
    fn pack(cards: &[u8]) -> Self {
        Self(cards.iter().rfold(0, |code, &card| code << 4 | u16::from(card)))
    }
}

/// The card that a number or one of the letters A, J, Q and K stands for.
pub(super) fn card_named(name: &str) -> Option<u8> {
    match name {
        "A" | "a" => Some(1),
        "J" | "j" => Some(11),
        "Q" | "q" => Some(12),
        "K" | "k" => Some(13),
        _ => name.parse().ok().filter(|&card| card <= Hand::MAX_CARD),
    }
}

/// Reads exactly four cards, separated by spaces or commas, and keeps their order. A card is 0 to 15, or A
/// (1), J (11), Q (12) or K (13) in either case.
impl FromStr for Hand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty());
        let count = names.clone().count();
        if count != 4 {
            return Err(Error::CardCount(count));
        }
        let mut cards = [0; 4];
        for (card, name) in cards.iter_mut().zip(names) {
            *card = card_named(name).ok_or_else(|| Error::parse(name, "a card (0 to 15, A, J, Q or K)"))?;
        }
        Ok(Self::pack(&cards))
    }
}

/// The cards as numbers: `1 1 3 8`.
impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d] = self.cards();
        f.pad(&format!("{a} {b} {c} {d}"))
    }
}

impl fmt::Debug for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hand({self})")
    }
}

/// Whether a deck tells apart the orders of the same four cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// They are one hand, stored with its cards ascending.
    #[default]
    Sorted = 0,
    /// Each is a hand of its own.
    Kept = 1,
}

impl Order {
    /// By the numbers that decks have for them.
    pub(super) const ALL: [Self; 2] = [Self::Sorted, Self::Kept];

    /// The hand as a deck stores it.
    #[inline]
    pub(super) fn apply(self, hand: Hand) -> Hand {
        match self {
            Self::Sorted => hand.sorted(),
            Self::Kept => hand,
        }
    }
}
