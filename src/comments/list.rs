//! Listing comments by game, and finding them by their words.

use std::ops::RangeBounds;

use super::{AddedComment, Comment, CommentBody, CommentKind};
use crate::engine::{flatten_result, require_wanted};
use crate::filter::Filter;
use crate::games::{MoveNumbers, StoredGame};
use crate::go::{Board, Symmetry, comment_of, fold, marks_of};
use crate::store::{CommentId, GameId, NodeId, Result, Store};

impl Store {
    /// An added comment, by its id.
    pub fn comment(&self, id: CommentId) -> Result<Comment> {
        self.as_placed(&self.live_comment(id)?)
    }

    /// The comments on a game's nodes, in order of node: at each the one from the record, then added ones.
    ///
    /// ```
    /// use okonomi::{GameId, NodeId, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let comments = Store::open(&folder)?.comments(GameId(0))?;
    /// assert_eq!(comments[0].node, Some(NodeId(1)));
    /// assert_eq!(comments[0].body.text(), Some("The star point."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn comments(&self, id: GameId) -> Result<Vec<Comment>> {
        self.comments_of(self.live_game(id)?, .., CommentKind::All, &[])?.collect()
    }

    /// The comments of one kind on a range of a game's nodes, one at a time. After those of [`Store::comments`] each node
    /// has those that were added to its position, or to that position in another record of the game.
    pub fn comments_along(
        &self,
        id: GameId,
        nodes: impl RangeBounds<NodeId>,
        kind: CommentKind,
    ) -> Result<impl Iterator<Item = Result<Comment>>> {
        let game = self.live_game(id)?;
        let keys = if self.next_comment() > CommentId(0) { game.position_keys()? } else { Vec::new() };
        self.comments_of(game, nodes, kind, &keys)
    }

    /// `keys` are those of the game's nodes, if the comments on their positions are wanted.
    fn comments_of<'a, R: RangeBounds<NodeId>>(
        &'a self,
        game: StoredGame<'a>,
        nodes: R,
        kind: CommentKind,
        keys: &[u64],
    ) -> Result<impl Iterator<Item = Result<Comment>> + use<'a, R>> {
        let id = game.id();
        let mut places = Vec::new();
        if kind.takes("") {
            places.extend(
                game.detailed_nodes()?.map(|node| (game.segment.node_id(node), Written::InRecord(node))),
            );
        }
        for added in self.added_to(id)?.into_iter().filter(|added| kind.takes(added.tag)) {
            if let Some((_, node)) = added.place {
                places.push((node, Written::Added(Box::new(added))));
            }
        }
        let records = self.records_of(id)?;
        for (node, &key) in game.nodes()?.zip(keys) {
            let place = (id, game.segment.node_id(node));
            for placed in nodes.contains(&place.1).then(|| self.added_with_key(key)).into_iter().flatten() {
                let (_, added) = placed?;
                if added.place.is_none_or(|(other, _)| other != id && records.contains(&other))
                    && !added.is_deleted()
                    && kind.takes(added.tag)
                    && added.board.symmetry_to(&game.segment.board(node)?).is_some()
                {
                    places.push((
                        place.1,
                        Written::Added(Box::new(AddedComment { place: Some(place), ..added })),
                    ));
                }
            }
        }
        places.retain(|(node, _)| nodes.contains(node));
        places.sort_by_key(|&(node, _)| node);
        Ok(places.into_iter().filter_map(move |(_, written)| match written {
            Written::InRecord(node) => recorded(game, node, Symmetry::IDENTITY).transpose(),
            Written::Added(added) => Some(self.as_placed(&added)),
        }))
    }

    /// An added comment, with the symmetry that turns the board that it was written for into its node's.
    pub(super) fn as_placed(&self, added: &AddedComment<'_>) -> Result<Comment> {
        let symmetry = match added.place {
            Some((_, node)) => added.board.symmetry_to(&self.board(node)?),
            None => None,
        };
        Ok(Comment::of_added(added, symmetry.unwrap_or_default()))
    }

    /// The comments that a search asks for: added ones in order of id, then those in the games' records in
    /// order of node. It reads all the comments of the games that the filter keeps.
    ///
    /// ```
    /// use okonomi::{NodeId, Store};
    /// use okonomi::comments::CommentSearch;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let store = Store::open(&folder)?;
    /// let found = store.find_comments(&CommentSearch::new().containing("star point")).next().unwrap()?;
    /// assert_eq!(found.comment.node, Some(NodeId(1)));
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
        let games = (!search.added).then(|| self.kept_records(&search.filter)).into_iter().flatten();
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
            return Ok(Some(FoundComment { board: Some(added.board), ..FoundComment::new(comment, None) }));
        };
        let game = self.live_game(game)?;
        let move_number = move_numbers.of(game, game.node_number(node)?)?;
        Ok(Some(FoundComment::new(comment, Some(move_number))))
    }
}

/// Where a comment on a node may be written.
enum Written<'a> {
    InRecord(u32),
    Added(Box<AddedComment<'a>>),
}

/// The comment in a node's record, if it has one.
pub(crate) fn recorded(game: StoredGame<'_>, node: u32, symmetry: Symmetry) -> Result<Option<Comment>> {
    let properties = game.details(node)?.properties;
    let size = game.size()?;
    let Some(text) = comment_of(&properties) else { return Ok(None) };
    Ok(Some(Comment {
        id: None,
        body: CommentBody::Text(text),
        source: game.source()?.map(str::to_owned),
        game: Some(game.id()),
        node: Some(game.segment.node_id(node)),
        symmetry,
        swapped: false,
        marks: marks_of(&properties, size).iter().map(|mark| mark.turned(symmetry, size)).collect(),
    }))
}

/// Which comments [`Store::find_comments`] gives. By default that is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Comments", about = None, long_about = None))]
#[non_exhaustive]
#[must_use]
pub struct CommentSearch {
    /// Only the comments that were added to the store, which have ids
    #[cfg_attr(feature = "cli", arg(long))]
    pub added: bool,
    /// Only those that have these words, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub contains: Option<String>,
    /// The games to look in.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub filter: Filter,
}

impl CommentSearch {
    /// Every comment.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps, and any earlier one.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// Whether the comments in the games' own records are left out.
    pub fn added_only(self, added: bool) -> Self {
        Self { added, ..self }
    }

    /// Only text that has this phrase, in any case and however its lines are broken.
    pub fn containing(self, phrase: &str) -> Self {
        Self { contains: Some(phrase.to_owned()), ..self }
    }

    fn takes(&self, comment: &Comment) -> bool {
        let has =
            |phrase: &String| comment.body.text().is_some_and(|text| plain(text).contains(&plain(phrase)));
        self.contains.as_ref().is_none_or(has)
    }
}

/// Text in small letters, with one space between its words.
fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A comment, and where a search has come upon it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FoundComment {
    /// The comment, with its game and node.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub comment: Comment,
    /// The number of moves from the root to the node that it was found on, if it was found on one.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: Option<u32>,
    /// In [`Store::find_comments`], the board that it was written for, if it was added to a position.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub board: Option<Board>,
    /// In a search for a pattern, the node of the first hit that it is at, or just after.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub hit: Option<NodeId>,
}

impl FoundComment {
    pub(crate) fn new(comment: Comment, move_number: Option<u32>) -> Self {
        Self { comment, move_number, board: None, hit: None }
    }
}

fn found_in<'a>(
    search: &'a CommentSearch,
    game: StoredGame<'a>,
) -> Result<impl Iterator<Item = Result<FoundComment>> + 'a> {
    let mut move_numbers = MoveNumbers::default();
    let mut found_at = move |node: u32| {
        require_wanted()?;
        let comment = recorded(game, node, Symmetry::IDENTITY)?;
        let Some(comment) = comment.filter(|comment| search.takes(comment)) else { return Ok(None) };
        Ok(Some(FoundComment::new(comment, Some(move_numbers.of(game, node)?))))
    };
    let is_wanted = move |node: &u32| !search.filter.main_line || game.row.main_line().contains(node);
    Ok(game.detailed_nodes()?.filter(is_wanted).filter_map(move |node| found_at(node).transpose()))
}
