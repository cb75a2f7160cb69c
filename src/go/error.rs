//! Why a board, a point or a game could not be made.

use std::fmt;

use super::{Game, Move, Point, Size};

/// Text that does not describe what was asked for: a point, a size, a diagram, a date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl ParseError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// `text` is not `expected`. The text is quoted, with control characters escaped, and cut short.
    pub(crate) fn expected(expected: &str, text: &str) -> Self {
        let shown: String = text.chars().take(40).collect();
        Self(format!("{shown:?} is not {expected}"))
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

/// A rule of Go that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Violation {
    /// The point is not on the board.
    OffBoard,
    /// A stone already stands on the point.
    Occupied,
    /// The move takes the last liberty of its own stones and captures nothing.
    Suicide,
    /// The move retakes a ko at once.
    Ko,
    /// It is the other player's turn.
    OutOfTurn,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OffBoard => "the point is off the board",
            Self::Occupied => "the point is occupied",
            Self::Suicide => "it is suicide",
            Self::Ko => "it retakes a ko at once",
            Self::OutOfTurn => "it is the other player's turn",
        })
    }
}

/// A move that [`Position::play`](super::Position::play) refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move.
    pub played: Move,
    /// The size of the board.
    pub size: Size,
    /// The rule that it breaks.
    pub violation: Violation,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} is illegal: {}", self.played.color, self.played.name(self.size), self.violation)
    }
}

impl std::error::Error for IllegalMove {}

/// A change that a [`Board`](super::Board) or a [`Game`] cannot hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The point lies outside a board of this size.
    OffBoard(Point, Size),
    /// The node belongs to another game, or has been removed.
    UnknownNode,
    /// The game already has [`Game::MAX_NODES`] nodes.
    TooManyNodes,
    /// The name is not 1 to 64 capital letters, or is one that [`Game::add_property`] does not take.
    PropertyName(String),
    /// The root cannot be removed.
    Root,
    /// This many bytes are more than [`Game::MAX_DATA`].
    TooMuchData(usize),
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard(point, size) => write!(f, "the point {point} is off the {size} board"),
            Self::UnknownNode => f.write_str("the node is not in this game"),
            Self::TooManyNodes => write!(f, "the game has more than {} nodes", Game::MAX_NODES),
            Self::PropertyName(name) => write!(f, "{name:?} cannot be the name of a property"),
            Self::Root => f.write_str("the root cannot be removed"),
            Self::TooMuchData(len) => {
                write!(f, "the node's data has {len} bytes, over the limit of {}", Game::MAX_DATA)
            }
        }
    }
}

impl std::error::Error for EditError {}
