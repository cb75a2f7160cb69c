//! One thing that two stores have both changed.

use std::fmt;

use crate::store::{CommentId, GameId};

/// Two changes that were made without knowledge of each other. The later one wins, in every store.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Conflict {
    /// What was changed.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub what: Disputed,
    /// The value that holds; `None` if that is a deletion.
    pub kept: Option<String>,
    /// The value that lost; `None` if that is a deletion.
    pub lost: Option<String>,
}

/// The subject of a [`Conflict`], by its ids in the store that was merged into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Disputed {
    /// A property of a game.
    Property {
        /// The record.
        game: GameId,
        /// The property's name, such as `RE`.
        name: String,
    },
    /// An added comment. The value of a data comment is its tag and its bytes, escaped.
    Comment {
        /// Its id.
        comment: CommentId,
    },
    /// An alias, whose value is the name of its player.
    Alias {
        /// The alias.
        name: String,
    },
}

impl Conflict {
    /// Two changes that came to the same are no conflict.
    pub(super) fn between(what: Disputed, kept: Option<String>, lost: Option<String>) -> Option<Self> {
        (kept != lost).then_some(Self { what, kept, lost })
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            Disputed::Property { game, name } => write!(f, "{name} of game {game}")?,
            Disputed::Comment { comment } => write!(f, "comment {comment}")?,
            Disputed::Alias { name } => write!(f, "the alias {name:?}")?,
        }
        let [kept, lost] = [&self.kept, &self.lost].map(|value| {
            value.as_ref().map_or_else(|| "its deletion".to_owned(), |value| format!("{value:?}"))
        });
        write!(f, ": {kept} wins over {lost}")
    }
}
