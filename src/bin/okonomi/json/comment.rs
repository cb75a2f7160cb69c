//! A comment and its marks.

use okonomi::{Comment, CommentBody, Mark, Point};
use serde::{Deserialize, Serialize};

use crate::shared::text::{Hex, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommentLine {
    #[serde(flatten)]
    pub body: Body,
    pub source: Option<String>,
    pub game: Option<u64>,
    pub node: Option<u64>,
    pub symmetry: u8,
    pub marks: Vec<MarkLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Body {
    Text {
        text: String,
    },
    Data {
        /// Always null, so that every comment has the key.
        text: (),
        tag: String,
        bytes: Text<Hex>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkLine {
    #[serde(rename = "type")]
    pub kind: String,
    pub point: Text<Point>,
    /// The other end of an arrow or a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Text<Point>>,
    /// What a label says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl From<Comment> for CommentLine {
    fn from(comment: Comment) -> Self {
        Self {
            body: match comment.body {
                CommentBody::Text(text) => Body::Text { text },
                CommentBody::Data { tag, bytes } => Body::Data { text: (), tag, bytes: Text(Hex(bytes)) },
            },
            source: comment.source,
            game: comment.game.map(|game| game.0),
            node: comment.node.map(|node| node.0),
            symmetry: comment.symmetry.number(),
            marks: comment.marks.into_iter().filter_map(MarkLine::of).collect(),
        }
    }
}

impl MarkLine {
    fn of(mark: Mark) -> Option<Self> {
        let (kind, point, to, text) = match mark {
            Mark::Circle(point) => ("circle", point, None, None),
            Mark::Square(point) => ("square", point, None, None),
            Mark::Triangle(point) => ("triangle", point, None, None),
            Mark::Cross(point) => ("cross", point, None, None),
            Mark::Selected(point) => ("selected", point, None, None),
            Mark::Label(point, text) => ("label", point, None, Some(text)),
            Mark::Arrow(from, to) => ("arrow", from, Some(to), None),
            Mark::Line(from, to) => ("line", from, Some(to), None),
            _ => return None,
        };
        Some(Self { kind: kind.to_owned(), point: Text(point), to: to.map(Text), text })
    }
}
