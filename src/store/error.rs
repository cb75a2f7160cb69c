//! Why a call on a store failed.

use std::fmt;

use super::{GameId, NodeId};
use crate::engine::StorageError;

/// The result of a call on a store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on a [`Store`](crate::Store) or a [`Writer`](crate::Writer) failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, is damaged, or is locked.
    Storage(StorageError),
    /// The store has never had a node with this id.
    UnknownNode(NodeId),
    /// The store has never had a game with this id.
    UnknownGame(GameId),
    /// This game, or the game of the node that was asked for, has been removed.
    Removed(GameId),
    /// An argument is out of range or past a limit. The text says which, and the limit.
    Invalid(String),
    /// The games that were chosen have no position to draw.
    NothingToSample,
    /// An earlier write failed, so this writer does no more. Drop it and open another.
    WriterFailed,
}

impl Error {
    /// Refuses `len` bytes of something that may have at most `limit`.
    pub(crate) fn limit(what: &str, len: usize, limit: usize) -> Result<()> {
        if len <= limit {
            return Ok(());
        }
        Err(Self::Invalid(format!("{what} has {len} bytes, over the limit of {limit}")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Storage(error) => error.fmt(f),
            Self::UnknownNode(node) => write!(f, "the store has no node {node}"),
            Self::UnknownGame(game) => write!(f, "the store has no game {game}"),
            Self::Removed(game) => write!(f, "game {game} has been removed"),
            Self::Invalid(cause) => f.write_str(cause),
            Self::NothingToSample => {
                f.write_str("nothing to sample: no game meets the filter and has a move")
            }
            Self::WriterFailed => f.write_str("an earlier write failed; open the store again to go on"),
        }
    }
}

impl std::error::Error for Error {}

impl From<StorageError> for Error {
    #[cold]
    fn from(error: StorageError) -> Self {
        Self::Storage(error)
    }
}
