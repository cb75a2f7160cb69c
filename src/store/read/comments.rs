//! Reading comments, by position and by game.

use std::ops::RangeBounds;

use super::{Matches, Store};
use crate::engine::flatten_result;
use crate::go::{Symmetry, comment_of, marks_of};
use crate::store::records::AddedComment;
use crate::store::segment::StoredGame;
use crate::store::{Comment, CommentBody, CommentKind, Filter, GameId, NodeId, Result};

impl Matches<'_> {
    /// The comments on the matching nodes and on the position itself: those added to the store first, oldest
    /// first, then those from the games' records in order of node.
    ///
    /// They have their own index, so the first ones cost the same however often the position occurs.
    pub fn comments(&self) -> impl Iterator<Item = Result<Comment>> {
        let store = self.store;
        let key = self.target().key();
        let kind = &self.query.comments;
        let filter = AddedFilter::new(&self.query.filter);
        let added_comments = store
            .segments()
            .iter()
            .flat_map(move |segment| segment.nominated_comments(&segment.added_by_key, key));
        let kept = added_comments.filter_map(move |added| {
            let comment = || {
                let added = added?;
                let Some(symmetry) = self.symmetry_from(&added.board) else { return Ok(None) };
                Ok((kind.takes(added.tag) && filter.keeps(store, &added)?)
                    .then(|| Comment::of_added(&added, symmetry)))
            };
            comment().transpose()
        });
        let segments = 0..if kind.takes("") { store.segments().len() } else { 0 };
        kept.chain(segments.flat_map(move |number| flatten_result(self.recorded_comments(number, key))))
    }

    fn recorded_comments(&self, number: usize, key: u64) -> Result<impl Iterator<Item = Result<Comment>>> {
        let segment = &self.store.segments()[number];
        let filter = &self.query.filter;
        let mut segment_filter = self.store.segment_filter(number, filter)?;
        let mut comment = move |payload: u64| {
            let node = segment.indexed_node(&segment.commented, payload)?;
            let game = segment.game_of(node)?;
            if (filter.main_line && !game.row.main_line().contains(&node)) || !segment_filter.keeps(game)? {
                return Ok(None);
            }
            self.symmetry_from(&segment.board(node)?)
                .map_or(Ok(None), |symmetry| recorded(game, node, symmetry))
        };
        let nominees = segment.commented.nominees(&segment.file, key);
        Ok(nominees.filter_map(move |payload| payload.map_err(Into::into).and_then(&mut comment).transpose()))
    }
}

impl Store {
    /// The comments on a game's nodes, in order of node: at each the one from the record, then added ones.
    pub fn comments(&self, id: GameId) -> Result<Vec<Comment>> {
        self.comments_in(id, .., CommentKind::All)?.collect()
    }

    /// As [`Store::comments`], but only those of one kind on a range of the game's nodes, and one at a time.
    pub fn comments_in(
        &self,
        id: GameId,
        nodes: impl RangeBounds<NodeId>,
        kind: CommentKind,
    ) -> Result<impl Iterator<Item = Result<Comment>>> {
        let game = self.live_game(id)?;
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
        places.retain(|(node, _)| nodes.contains(node));
        places.sort_by_key(|&(node, _)| node);
        Ok(places.into_iter().filter_map(move |(_, written)| match written {
            Written::InRecord(node) => recorded(game, node, Symmetry::IDENTITY).transpose(),
            Written::Added(added) => Some(Ok(Comment::of_added(&added, Symmetry::IDENTITY))),
        }))
    }

    /// The added comments on a game's nodes, oldest first.
    pub(crate) fn added_to(&self, id: GameId) -> Result<Vec<AddedComment<'_>>> {
        let mut added_comments = Vec::new();
        for segment in self.segments() {
            for added in segment.nominated_comments(&segment.added_by_game, AddedComment::game_key(id)) {
                let added = added?;
                if added.place.is_some_and(|(game, _)| game == id) {
                    added_comments.push(added);
                }
            }
        }
        Ok(added_comments)
    }

    pub(crate) fn keeps_added(&self, filter: &Filter, added: &AddedComment<'_>) -> Result<bool> {
        AddedFilter::new(filter).keeps(self, added)
    }

    /// The added comments that a filter keeps, oldest first.
    pub(crate) fn kept_added<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<AddedComment<'a>>> + use<'a> {
        let filter = AddedFilter::new(filter);
        let keep = move |added: AddedComment<'a>| Ok(filter.keeps(self, &added)?.then_some(added));
        let added_comments = self.segments().iter().flat_map(|segment| segment.added_comments());
        added_comments
            .filter_map(move |added| added.map_err(Into::into).and_then(|(_, added)| keep(added)).transpose())
    }
}

/// Where a comment on a node may be written.
enum Written<'a> {
    InRecord(u32),
    Added(Box<AddedComment<'a>>),
}

/// The comment in a node's record, if it has one.
fn recorded(game: StoredGame<'_>, node: u32, symmetry: Symmetry) -> Result<Option<Comment>> {
    let properties = game.details(node)?.properties;
    let size = game.size()?;
    let Some(text) = comment_of(&properties) else { return Ok(None) };
    Ok(Some(Comment {
        body: CommentBody::Text(text),
        source: game.source()?.map(str::to_owned),
        game: Some(game.id()),
        node: Some(game.segment.node_id(node)),
        symmetry,
        marks: marks_of(&properties, size).iter().map(|mark| mark.turned(symmetry, size)).collect(),
    }))
}

/// A filter as it applies to added comments: the source is the comment's own, and all else is about its game.
struct AddedFilter {
    sources: Vec<String>,
    games: Filter,
}

impl AddedFilter {
    fn new(filter: &Filter) -> Self {
        let (sources, games) = filter.split_sources();
        Self { sources, games }
    }

    fn keeps(&self, store: &Store, added: &AddedComment<'_>) -> Result<bool> {
        if self.sources.iter().any(|source| source != added.source) {
            return Ok(false);
        }
        let Some((id, node)) = added.place else { return Ok(self.games.keeps_all_games()) };
        let game = store.any_game(id)?;
        let in_line = !self.games.main_line || node < game.segment.node_id(game.row.main_line().end);
        Ok(in_line && store.segment_filter(store.segment_of(id)?, &self.games)?.keeps(game)?)
    }
}
