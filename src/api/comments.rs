//! Listing comments, and finding them by their words.

use serde::{Deserialize, Serialize};

use super::forms::flag;
use super::{CommentLine, GameFilters, Given, Names, Page, Pager, names};
use crate::comments::{CommentSearch, FoundComment};
use crate::go::Board;
use crate::store::{Result, Store};

/// The request of [`comments`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct CommentsRequest {
    /// Only the comments that were added to the store, which have ids
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub added: bool,
    /// Only those that have these words, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub contains: Option<String>,
    /// The part of them to give.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub page: Page,
    /// The games to look in.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub filters: GameFilters,
}

impl CommentsRequest {
    /// The same search, for the store's own calls.
    pub fn to_search(&self) -> CommentSearch {
        let search = CommentSearch::new().filter(self.filters.to_filter()).added_only(self.added);
        search.given(self.contains.as_deref(), CommentSearch::containing)
    }
}

/// The reply of [`comments`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CommentsReply {
    /// A page of the comments, added ones first.
    pub comments: Vec<FoundCommentLine>,
    /// Whether another page follows.
    pub more: bool,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
}

/// A [`FoundComment`], whose fields these are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct FoundCommentLine {
    #[serde(flatten)]
    pub comment: CommentLine,
    #[serde(rename = "move")]
    pub move_number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Board>,
}

impl From<FoundComment> for FoundCommentLine {
    fn from(found: FoundComment) -> Self {
        Self { comment: found.comment.into(), move_number: found.move_number, board: found.board }
    }
}

/// Lists a page of the comments that a request asks for.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::CommentsRequest::default();
/// request.contains = Some("star".to_owned());
/// let reply = api::comments(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.comments[0].move_number, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn comments(store: &Store, request: &CommentsRequest) -> Result<CommentsReply> {
    let mut pager = Pager::new(request.page);
    let search = request.to_search();
    let (comments, more) = pager.take_and_peek(store.find_comments(&search), |found| Ok(found.into()))?;
    Ok(CommentsReply {
        comments,
        more,
        next_offset: pager.next_offset,
        names: names(store, &request.filters.filters)?,
    })
}
