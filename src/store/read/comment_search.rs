//! Listing comments, and finding them by their words.

use super::Store;
use super::comments::recorded;
use crate::engine::flatten_result;
use crate::go::{Board, Symmetry, fold};
use crate::store::records::AddedComment;
use crate::store::segment::{MoveNumbers, StoredGame};
use crate::store::{Comment, Filter, Result};

/// Which comments [`Store::find_comments`] gives. By default that is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct CommentSearch {
    filter: Filter,
    added_only: bool,
    /// As [`plain`] gives them.
    phrases: Vec<String>,
}

impl CommentSearch {
    /// Every comment.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only on the games that this filter keeps. An added comment goes by its own source.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Whether the comments in the games' own records are left out.
    pub fn added_only(self, added_only: bool) -> Self {
        Self { added_only, ..self }
    }

    /// Only text that has this phrase, in any case and however its lines are broken. Each call adds a phrase.
    pub fn containing(mut self, phrase: &str) -> Self {
        self.phrases.push(plain(phrase));
        self
    }

    fn takes(&self, comment: &Comment) -> bool {
        if self.phrases.is_empty() {
            return true;
        }
        let Some(text) = comment.body.text().map(plain) else { return false };
        self.phrases.iter().all(|phrase| text.contains(phrase))
    }
}

/// Text in small letters, with one space between its words.
fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A comment that [`Store::find_comments`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundComment {
    /// The comment, with its game and node.
    pub comment: Comment,
    /// The number of moves from the root to its node; `None` if it was added to a position.
    pub move_number: Option<u32>,
    /// The board that it was written for, if it was added to a position.
    pub board: Option<Board>,
}

impl Store {
    /// The comments that a search asks for: added ones in order of id, then those in the games' records in
    /// order of node. It reads all the comments of the games that the filter keeps.
    ///
    /// ```
    /// use okonomi::{Board, CommentPlace, CommentSearch, Options, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let id = writer.add_comment(CommentPlace::Board(&Board::default()), "Corners first.", "me")?;
    /// writer.commit()?;
    ///
    /// let store = Store::open(&folder)?;
    /// let found = store.find_comments(&CommentSearch::new().containing("corners")).next().unwrap()?;
    /// assert_eq!(found.comment.id, Some(id));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_comments<'a>(
        &'a self,
        search: &'a CommentSearch,
    ) -> impl Iterator<Item = Result<FoundComment>> + 'a {
        let mut move_numbers = MoveNumbers::default();
        let added = self.kept_added(&search.filter).filter_map(move |placed| {
            placed.and_then(|(_, added)| self.found_added(search, &added, &mut move_numbers)).transpose()
        });
        let games = (!search.added_only).then(|| self.kept_records(&search.filter)).into_iter().flatten();
        added.chain(games.flat_map(|game| flatten_result(game.and_then(|game| found_in(search, game)))))
    }

    fn found_added(
        &self,
        search: &CommentSearch,
        added: &AddedComment<'_>,
        move_numbers: &mut MoveNumbers,
    ) -> Result<Option<FoundComment>> {
        let comment = self.as_placed(added)?;
        if !search.takes(&comment) {
            return Ok(None);
        }
        let Some((game, node)) = added.place else {
            return Ok(Some(FoundComment { comment, move_number: None, board: Some(added.board) }));
        };
        let game = self.live_game(game)?;
        let move_number = move_numbers.of(game, game.node_number(node)?)?;
        Ok(Some(FoundComment { comment, move_number: Some(move_number), board: None }))
    }
}

fn found_in<'a>(
    search: &'a CommentSearch,
    game: StoredGame<'a>,
) -> Result<impl Iterator<Item = Result<FoundComment>> + 'a> {
    let mut move_numbers = MoveNumbers::default();
    let mut found_at = move |node: u32| {
        let comment = recorded(game, node, Symmetry::IDENTITY)?;
        let Some(comment) = comment.filter(|comment| search.takes(comment)) else { return Ok(None) };
        Ok(Some(FoundComment { comment, move_number: Some(move_numbers.of(game, node)?), board: None }))
    };
    let is_wanted = move |node: &u32| !search.filter.main_line || game.row.main_line().contains(node);
    Ok(game.detailed_nodes()?.filter(is_wanted).filter_map(move |node| found_at(node).transpose()))
}
