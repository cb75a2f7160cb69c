//! Reading comments, by position and by game.

use std::ops::RangeBounds;

use super::added::AddedFilter;
use super::walk::Sought;
use super::{Matches, Store};
use crate::engine::flatten_result;
use crate::go::{Symmetry, comment_of, marks_of};
use crate::store::copies::Repeats;
use crate::store::records::AddedComment;
use crate::store::segment::StoredGame;
use crate::store::segment_filter::{Scope, SegmentFilter};
use crate::store::{Comment, CommentBody, CommentId, CommentKind, GameId, NodeId, Result};

impl Matches<'_> {
    /// The comments on the matching nodes and on the position itself: those added to the store first, oldest
    /// first, then those from the games' records in order of node. Those that were written for exchanged colours
    /// follow, in the same order. What several records of one game say alike comes once.
    ///
    /// They have their own index, so the first ones cost the same however often the position occurs.
    pub fn comments(&self) -> impl Iterator<Item = Result<Comment>> {
        let swapped =
            self.swapped.iter().filter(|_| !self.is_own_swap).flat_map(|swapped| self.comments_on(swapped));
        let swapped = swapped.map(|comment| Ok(Comment { swapped: true, ..comment? }));
        self.comments_on(&self.sought).chain(swapped)
    }

    fn comments_on<'m>(&'m self, sought: &'m Sought) -> impl Iterator<Item = Result<Comment>> {
        let store = self.store;
        let key = sought.target().key();
        let kind = &self.query.comments;
        let mut filter = AddedFilter::new(&self.query.filter);
        let kept = store.added_with_key(key).filter_map(move |placed| {
            let comment = || {
                let (_, added) = placed?;
                let Some(symmetry) = sought.symmetry_from(&added.board, &self.query) else { return Ok(None) };
                Ok((kind.takes(added.tag) && filter.keeps(store, &added)?)
                    .then(|| Comment::of_added(&added, symmetry)))
            };
            comment().transpose()
        });
        let segments = 0..if kind.takes("") { store.segments().len() } else { 0 };
        let segments = segments.filter(|&number| store.segments()[number].meta.games > 0);
        let recorded =
            segments.flat_map(move |number| flatten_result(self.recorded_comments(sought, number)));
        let mut repeats = Repeats::new(store, &self.query.filter);
        kept.chain(
            recorded.filter_map(move |comment| comment.and_then(|it| repeats.first(it, 0)).transpose()),
        )
    }

    fn recorded_comments<'m>(
        &'m self,
        sought: &'m Sought,
        number: usize,
    ) -> Result<impl Iterator<Item = Result<Comment>>> {
        let key = sought.target().key();
        let segment = &self.store.segments()[number];
        let filter = &self.query.filter;
        let mut segment_filter = SegmentFilter::new(self.store, number, filter, Scope::Records)?;
        let gained = &segment_filter.amended.amendments.newly_commented;
        let gained = gained[gained.partition_point(|&(its_key, _)| its_key < key)..].iter();
        let mut gained =
            gained.take_while(move |&&(its_key, _)| its_key == key).map(|&(_, node)| node).peekable();
        let indexed = segment.commented.nominees(&segment.file, key);
        let mut indexed =
            indexed.map(|payload| segment.indexed_node(&segment.commented, payload?)).peekable();
        // Both lists are in order of node.
        let nominees = std::iter::from_fn(move || match indexed.peek() {
            Some(&Ok(next)) => gained.next_if(|&node| node < next).map(Ok).or_else(|| indexed.next()),
            Some(Err(_)) => indexed.next(),
            None => gained.next().map(Ok),
        });
        let mut comment = move |node: u32| {
            let Some(game) = segment_filter.kept(segment.game_of(node)?)? else { return Ok(None) };
            if filter.main_line && !game.row.main_line().contains(&node) {
                return Ok(None);
            }
            sought
                .symmetry_from(&segment.board(node)?, &self.query)
                .map_or(Ok(None), |symmetry| recorded(game, node, symmetry))
        };
        Ok(nominees.filter_map(move |node| node.map_err(Into::into).and_then(&mut comment).transpose()))
    }
}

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
        self.comments_in(id, .., CommentKind::All)?.collect()
    }

    /// As [`Store::comments`], but only those of one kind on a range of the game's nodes, and one at a time.
    pub fn comments_in(
        &self,
        id: GameId,
        nodes: impl RangeBounds<NodeId>,
        kind: CommentKind,
    ) -> Result<impl Iterator<Item = Result<Comment>>> {
        self.comments_of(self.live_game(id)?, nodes, kind, &[])
    }

    /// As [`Store::comments_in`], but at each node also those that were added to its position, or to that position
    /// in another record of the game. They come last, and are given this record and its node.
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
