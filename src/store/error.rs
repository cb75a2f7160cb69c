//! Why a call on a store failed.

use std::path::PathBuf;
use std::{fmt, io};

use super::{CommentId, GameId, NodeId};
use crate::engine::{StorageError, StorageErrorKind};
use crate::go::EditError;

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
    /// This game, or the game of the node that was asked for, has been removed. A compaction forgets which
    /// nodes neighbouring removed games had, so after one a node gives the first of those games.
    Removed(GameId),
    /// An argument is out of range or past a limit, in the way that the kind and the text say.
    Invalid(ErrorKind, String),
    /// A request has no parameter of this name.
    UnknownParameter(String),
    /// The games that were chosen have no position to draw.
    NothingToSample,
    /// An earlier write failed, so this writer does no more. Drop it and open another.
    WriterFailed,
    /// No added comment has this id: there never was one, it has been deleted, or its game has been removed.
    UnknownComment(CommentId),
    /// A sync was refused, and has changed nothing.
    Sync(SyncRefusal),
    /// The work was stopped by a [`Cancel`](crate::Cancel).
    Cancelled,
    /// A value was written from within [`Writer::update`](crate::Writer::update), which may only read its writer.
    WriteInUpdate,
    /// The store in this folder no longer has the commit that [`Store::open_at`](crate::Store::open_at) was asked for.
    CommitGone(PathBuf),
}

/// Why a store was not made to follow a folder.
#[derive(Debug)]
#[non_exhaustive]
pub enum SyncRefusal {
    /// The folder is missing, or cannot be listed.
    Unreadable(PathBuf, io::Error),
    /// The folder is new to the store, and these folders that its games came from are missing, so it may have moved.
    OtherFolder(PathBuf, Vec<String>),
    /// The folder has no game files, though the store has this many games from it.
    Empty(PathBuf, u64),
    /// The folder is said to have moved from a place that the store does not know.
    UnknownFolder(PathBuf),
}

impl fmt::Display for SyncRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unreadable(folder, _)
        | Self::OtherFolder(folder, _)
        | Self::Empty(folder, _)
        | Self::UnknownFolder(folder)) = self;
        write!(f, "{}: ", folder.display())?;
        match self {
            Self::Unreadable(_, error) => write!(f, "cannot read the folder: {error}"),
            Self::OtherFolder(_, known) => {
                f.write_str("the store's games came from another folder, which is missing")?;
                known.first().map_or(Ok(()), |first| write!(f, ": {first}"))?;
                if known.len() > 1 { write!(f, " and {} more", known.len() - 1) } else { Ok(()) }
            }
            Self::Empty(_, games) => {
                write!(f, "the folder has no game files, but {games} stored games came from it")
            }
            Self::UnknownFolder(_) => f.write_str("nothing was imported from there"),
        }
    }
}

/// What [`Error::kind`] gives: every way to fail, as a value that a program can match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// [`Error::Storage`].
    Storage(StorageErrorKind),
    /// [`Error::UnknownNode`], [`Error::UnknownGame`] or [`Error::UnknownComment`].
    UnknownId,
    /// [`Error::Removed`].
    Removed,
    /// [`Error::NothingToSample`].
    NothingToSample,
    /// [`Error::WriterFailed`].
    WriterFailed,
    /// A value, a comment, a game or a page is larger than its limit.
    OverLimit,
    /// A name, a comment or its tag is empty.
    Blank,
    /// A share is not from 0 to 1, a game has no move of that number, a banned point is off the board, an epoch
    /// has no such shard, or a sampler has no such position.
    OutOfRange,
    /// A pattern has no place on the board.
    NoPlacement,
    /// Arrays were asked for from games of several sizes.
    MixedSizes,
    /// A move in a list cannot be read, or is illegal.
    WrongMove,
    /// A rectangle cannot be read, or leaves the board.
    WrongRectangle,
    /// A request has fields that exclude each other, or none of those that it needs one of.
    Conflict,
    /// Any other [`Error::Invalid`].
    Invalid,
    /// An edit names a property that cannot be edited, or a filter one that is unknown.
    WrongProperty,
    /// [`Error::Sync`].
    Sync,
    /// [`Error::Cancelled`].
    Cancelled,
    /// [`Error::WriteInUpdate`].
    WriteInUpdate,
    /// [`Error::CommitGone`].
    CommitGone,
    /// [`Error::UnknownParameter`].
    UnknownParameter,
    /// Another program cannot be started, has ended or does not answer.
    Engine,
}

impl Error {
    /// What kind of failure it is.
    ///
    /// ```
    /// use okonomi::{ErrorKind, Options, Position, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let refused = Writer::open(&folder, Options::new())?.put(&Position::default(), &[0; 100_000]);
    /// assert_eq!(refused.unwrap_err().kind(), ErrorKind::OverLimit);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Storage(error) => ErrorKind::Storage(error.kind()),
            Self::UnknownNode(_) | Self::UnknownGame(_) | Self::UnknownComment(_) => ErrorKind::UnknownId,
            Self::Sync(_) => ErrorKind::Sync,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::WriteInUpdate => ErrorKind::WriteInUpdate,
            Self::CommitGone(_) => ErrorKind::CommitGone,
            Self::Removed(_) => ErrorKind::Removed,
            Self::NothingToSample => ErrorKind::NothingToSample,
            Self::WriterFailed => ErrorKind::WriterFailed,
            Self::Invalid(kind, _) => *kind,
            Self::UnknownParameter(_) => ErrorKind::UnknownParameter,
        }
    }

    #[cold]
    pub(crate) fn invalid(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self::Invalid(kind, cause.to_string())
    }

    /// Refuses `len` bytes of something that may have at most `limit`.
    pub(crate) fn limit(what: &str, len: usize, limit: usize) -> Result<()> {
        if len <= limit {
            return Ok(());
        }
        Err(Self::invalid(ErrorKind::OverLimit, format!("{what} has {len} bytes, over the limit of {limit}")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Storage(error) => error.fmt(f),
            Self::UnknownNode(node) => write!(f, "the store has no node {node}"),
            Self::UnknownGame(game) => write!(f, "the store has no game {game}"),
            Self::UnknownComment(comment) => write!(f, "the store has no added comment {comment}"),
            Self::Sync(refusal) => refusal.fmt(f),
            Self::Cancelled => f.write_str("the work was cancelled"),
            Self::WriteInUpdate => {
                f.write_str("the closure of an update may read values, but not write them")
            }
            Self::CommitGone(folder) => {
                write!(
                    f,
                    "{}: the store has changed, and no longer has the commit that was asked for",
                    folder.display()
                )
            }
            Self::Removed(game) => write!(f, "game {game} has been removed"),
            Self::Invalid(_, cause) => f.write_str(cause),
            Self::UnknownParameter(name) => write!(f, "unknown parameter {name:?}"),
            Self::NothingToSample => {
                f.write_str("nothing to sample: no game meets the filter and has a move")
            }
            Self::WriterFailed => f.write_str("an earlier write failed; open the store again to go on"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Storage(error) => Some(error),
            Self::Sync(SyncRefusal::Unreadable(_, error)) => Some(error),
            _ => None,
        }
    }
}

impl From<StorageError> for Error {
    #[cold]
    fn from(error: StorageError) -> Self {
        if error.kind() == StorageErrorKind::Cancelled { Self::Cancelled } else { Self::Storage(error) }
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        Self::invalid(ErrorKind::Invalid, error)
    }
}
