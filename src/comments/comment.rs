//! What was said about a position.

use super::AddedComment;
use crate::go::{Board, Mark, Symmetry};
use crate::store::{CommentId, Error, ErrorKind, GameId, NodeId, Result};

/// The most bytes in the source of a comment.
const MAX_SOURCE: usize = 4096;

/// A comment from a game's record, or one that was added to the store later.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Comment {
    /// Its id, by which it can be edited and deleted; `None` if it is in a game's own record.
    pub id: Option<CommentId>,
    /// What it says.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub body: CommentBody,
    /// Who is credited with it.
    pub source: Option<String>,
    /// Its game; `None` if it was added to a position.
    pub game: Option<GameId>,
    /// Its node; `None` if it was added to a position.
    pub node: Option<NodeId>,
    /// Turns the board that it was written for into the one that was asked about. Unless this is the
    /// identity, any points that its words name lie elsewhere.
    pub symmetry: Symmetry,
    /// Whether it was written for a board with the colours exchanged, so that its "Black" is White here.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub swapped: bool,
    /// The marks and labels of its node, already turned.
    pub marks: Vec<Mark>,
}

impl Comment {
    pub(crate) fn of_added(added: &AddedComment<'_>, symmetry: Symmetry) -> Self {
        let body = match added.tag {
            "" => CommentBody::Text(String::from_utf8_lossy(added.body).into_owned()),
            tag => CommentBody::Data { tag: tag.to_owned(), bytes: added.body.to_vec() },
        };
        let source = (!added.source.is_empty()).then(|| added.source.to_owned());
        let (game, node) = added.place.unzip();
        Self { id: Some(added.id), body, source, game, node, symmetry, swapped: false, marks: Vec::new() }
    }
}

/// What a comment is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommentPlace<'a> {
    /// A node of a stored game. The comment stays with the game through new versions of its file, and goes when
    /// the game is [removed](crate::Writer::remove).
    Node(NodeId),
    /// A position, whether or not any game has it.
    Board(&'a Board),
}

/// What a comment says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommentBody {
    /// Words.
    Text(String),
    /// An application's own bytes, such as an engine's analysis.
    Data {
        /// Says what the bytes are.
        tag: String,
        /// Anything.
        bytes: Vec<u8>,
    },
}

impl CommentBody {
    /// The most bytes of text or data in a comment that is added to a store.
    pub const MAX_BYTES: usize = 16 << 20;
    /// The most bytes in a tag, which cannot be empty.
    pub const MAX_TAG: usize = 64;

    /// The words, if it is text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Data { .. } => None,
        }
    }

    /// Its tag and bytes, if they and a source are within the limits.
    pub(crate) fn checked(&self, source: Option<&str>) -> Result<(&str, &[u8])> {
        let (tag, body) = match self {
            Self::Text(text) if text.trim().is_empty() => {
                return Err(Error::invalid(ErrorKind::Blank, "the comment is blank"));
            }
            Self::Data { tag, .. } if tag.is_empty() => {
                return Err(Error::invalid(ErrorKind::Blank, "the comment's tag is empty"));
            }
            Self::Text(text) => ("", text.as_bytes()),
            Self::Data { tag, bytes } => (tag.as_str(), bytes.as_slice()),
        };
        Error::limit("the comment", body.len(), Self::MAX_BYTES)?;
        Error::limit("the comment's tag", tag.len(), Self::MAX_TAG)?;
        Error::limit("the comment's source", source.map_or(0, str::len), MAX_SOURCE)?;
        Ok((tag, body))
    }
}

impl From<&str> for CommentBody {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for CommentBody {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Which comments a [`Query`](crate::Query) asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommentKind {
    /// Text and data alike.
    #[default]
    All,
    /// Only text.
    Text,
    /// Only data with this tag.
    Data(String),
}

impl CommentKind {
    /// Whether it takes comments with this tag, which is empty for text.
    pub(crate) fn takes(&self, tag: &str) -> bool {
        match self {
            Self::All => true,
            Self::Text => tag.is_empty(),
            Self::Data(wanted) => !tag.is_empty() && wanted == tag,
        }
    }
}
