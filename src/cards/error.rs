//! Why a hand or a deck could not be made or read, and why an answer is wrong.

use std::fmt;

use crate::engine::StorageError;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// A fault in a hand, a puzzle or a deck. A player's wrong answer is a [`Mistake`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// This card is over [`Hand::MAX_CARD`](super::Hand::MAX_CARD).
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
            Self::CardTooHigh(card) => write!(f, "{card} is not a card: the highest is 15"),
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

/// What is wrong with an answer. It prints as an explanation for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    kind: MistakeKind,
    column: Option<usize>,
    explanation: String,
}

/// The kinds of [`Mistake`]. They print as `syntax`, `too-long`, `wrong-cards` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MistakeKind {
    /// The text is not an expression.
    Syntax,
    /// The text ends where an expression cannot, such as after an operator or within brackets.
    Unfinished,
    /// The text has over 1,000 characters, or brackets over 32 deep.
    TooLong,
    /// The answer does not use each card of the hand exactly once.
    WrongCards,
    /// The cards are not in the order in which they lie, under [`Rules::LeftToRight`](super::Rules::LeftToRight).
    WrongOrder,
    /// A step divides by zero.
    DivisionByZero,
    /// A division leaves a remainder, under rules that forbid it.
    InexactDivision,
    /// A step gives less than zero, under [`Rules::LeftToRight`](super::Rules::LeftToRight).
    NegativeStep,
    /// The answer does not make the target.
    WrongValue,
}

impl Mistake {
    /// What kind of mistake it is.
    pub fn kind(&self) -> MistakeKind {
        self.kind
    }

    /// Where in the text the mistake lies, in characters from 1, if it lies at one place.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    pub(super) fn new(kind: MistakeKind, explanation: impl Into<String>) -> Self {
        Self { kind, column: None, explanation: explanation.into() }
    }

    pub(super) fn at(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(column) = self.column {
            write!(f, "column {column}: ")?;
        }
        f.write_str(&self.explanation)
    }
}

impl std::error::Error for Mistake {}

impl fmt::Display for MistakeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Syntax => "syntax",
            Self::Unfinished => "unfinished",
            Self::TooLong => "too-long",
            Self::WrongCards => "wrong-cards",
            Self::WrongOrder => "wrong-order",
            Self::DivisionByZero => "division-by-zero",
            Self::InexactDivision => "inexact-division",
            Self::NegativeStep => "negative-step",
            Self::WrongValue => "wrong-value",
        })
    }
}
