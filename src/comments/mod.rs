//! What was said about nodes and positions, in a game's record or later.

mod added;
mod check;
mod comment;
mod list;
mod record;
mod spoken;
mod write;

pub use comment::{Comment, CommentBody, CommentKind, CommentPlace};
pub use list::{CommentSearch, FoundComment};

pub(crate) use self::{added::*, check::*, list::*, record::*, spoken::*};
