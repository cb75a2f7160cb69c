//! Why a hand or a deck could not be made or read.

use std::fmt;

use super::Hand;
use crate::engine::StorageError;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// A fault in a hand, a puzzle or a deck. A player's wrong answer is a [`Mistake`](super::Mistake).
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// This card is over [`Hand::MAX_CARD`].
    CardTooHigh(u8),
    /// A hand cannot be made of this many cards.
    CardCount(usize),
    /// A range of cards or targets starts above its end.
    #[non_exhaustive]
    EmptyRange {
        /// The start of the range.
        low: i32,
        /// Its end.
        high: i32,
    },
    /// Text does not describe a card, a target, a level or a set of rules.
    #[non_exhaustive]
    Parse {
        /// The text, cut to 40 characters.
        found: String,
        /// What it should have been.
        expected: &'static str,
    },
    /// There is no hand to put in a deck, or none to play.
    EmptyDeck,
    /// An index lies past the end of a deck.
    #[non_exhaustive]
    NoSuchHand {
        /// The index.
        index: usize,
        /// The number of hands in the deck.
        len: usize,
    },
    /// A deck's file cannot be read or written, is damaged, or is not a deck.
    Storage(StorageError),
    /// Bytes cannot be [restored](super::Play::restore) as a game, for this reason.
    SavedGame(&'static str),
}

impl Error {
    pub(super) fn parse(text: &str, expected: &'static str) -> Self {
        Self::Parse { found: text.chars().take(40).collect(), expected }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CardTooHigh(card) => write!(f, "{card} is not a card: the highest is {}", Hand::MAX_CARD),
            Self::CardCount(count) => write!(f, "a hand has four cards, not {count}"),
            Self::EmptyRange { low, high } => write!(f, "the range from {low} to {high} is empty"),
            Self::Parse { found, expected } => write!(f, "{found:?} is not {expected}"),
            Self::EmptyDeck => f.write_str("there is no solvable hand, and a deck cannot be empty"),
            Self::NoSuchHand { index, len } => {
                write!(f, "there is no hand {index}: the deck has hands 0 to {}", len.saturating_sub(1))
            }
            Self::Storage(error) => error.fmt(f),
            Self::SavedGame(cause) => write!(f, "cannot restore the game: {cause}"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Storage(error) = self { Some(error) } else { None }
    }
}

impl From<StorageError> for Error {
    fn from(error: StorageError) -> Self {
        Self::Storage(error)
    }
}
