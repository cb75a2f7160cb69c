//! What a board or a game cannot hold.

use std::fmt;

use super::{Game, Point, Size};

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
    /// The name is not 1 to 64 capital letters, or is one that
    /// [`Game::add_property`] does not take.
    PropertyName(String),
    /// The root cannot be removed.
    Root,
    /// This many bytes are more than [`Game::MAX_DATA`].
    TooMuchData(usize),
    /// A policy for a board of this size has too few or too many numbers, or one that is not finite.
    Policy(Size),
}

impl Size {
    /// Refuses a point that is off the board.
    #[inline]
    pub(super) fn require(self, point: Option<Point>) -> Result<(), EditError> {
        match point {
            Some(point) if !self.contains(point) => Err(EditError::OffBoard(point, self)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard(point, size) => write!(f, "the point {point} is off the {size} board"),
            Self::UnknownNode => f.write_str("the node is not in this game"),
            Self::TooManyNodes => write!(f, "the game has more than {} nodes", Game::MAX_NODES),
            Self::PropertyName(name) => write!(f, "{name:?} cannot be the name of a property"),
            Self::Policy(size) => {
                write!(f, "a {size} policy must be {} finite numbers, the pass last", size.area() + 1)
            }
            Self::Root => f.write_str("the root cannot be removed"),
            Self::TooMuchData(len) => {
                write!(f, "the node's data has {len} bytes, over the limit of {}", Game::MAX_DATA)
            }
        }
    }
}

impl std::error::Error for EditError {}
