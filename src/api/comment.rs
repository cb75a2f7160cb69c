//! A comment and its marks.

use serde::{Deserialize, Serialize};

use crate::comments::{Comment, CommentBody};
use crate::go::{Mark, Point};
use crate::store::{CommentId, GameId, NodeId};

/// A [`Comment`], whose fields these are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct CommentLine {
    #[serde(default)]
    pub id: Option<CommentId>,
    #[serde(flatten)]
    pub body: Body,
    pub source: Option<String>,
    pub game: Option<GameId>,
    pub node: Option<NodeId>,
    pub symmetry: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    pub marks: Vec<MarkLine>,
}

/// A [`CommentBody`]. Data has a null `text`, so that every comment has that key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum Body {
    Text {
        text: String,
    },
    Data {
        text: (),
        tag: String,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
    },
}

/// A [`Mark`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkLine {
    /// `circle`, `square`, `triangle`, `cross`, `selected`, `label`, `arrow` or `line`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it is, or starts.
    pub point: Point,
    /// The other end of an arrow or a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Point>,
    /// What a label says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl From<Comment> for CommentLine {
    fn from(comment: Comment) -> Self {
        Self {
            id: comment.id,
            body: match comment.body {
                CommentBody::Text(text) => Body::Text { text },
                CommentBody::Data { tag, bytes } => Body::Data { text: (), tag, bytes },
            },
            source: comment.source,
            game: comment.game,
            node: comment.node,
            symmetry: comment.symmetry.number(),
            swapped: comment.swapped,
            marks: comment.marks.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<Mark> for MarkLine {
    fn from(mark: Mark) -> Self {
        let (kind, point, to, text) = match mark {
            Mark::Circle(point) => ("circle", point, None, None),
            Mark::Square(point) => ("square", point, None, None),
            Mark::Triangle(point) => ("triangle", point, None, None),
            Mark::Cross(point) => ("cross", point, None, None),
            Mark::Selected(point) => ("selected", point, None, None),
            Mark::Label(point, text) => ("label", point, None, Some(text)),
            Mark::Arrow(from, to) => ("arrow", from, Some(to), None),
            Mark::Line(from, to) => ("line", from, Some(to), None),
        };
        Self { kind: kind.to_owned(), point, to, text }
    }
}
