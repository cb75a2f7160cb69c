//! Added comments as their newest rows have them.

use super::AddedComment;
use crate::engine::{Index, require_wanted};
use crate::filter::{Filter, NodeFilter, Scope};
use crate::store::{CommentId, Error, GameId, NodeId, Result, Segment, Store};

/// A comment as it is now, with where its first row lies: a segment's place in the store, and an offset.
pub(crate) type Placed<'a> = ((usize, usize), AddedComment<'a>);

impl Store {
    /// The id that the next added comment will get.
    pub(crate) fn next_comment(&self) -> CommentId {
        self.first_comment(self.segments().len())
    }

    /// The first id of a segment's own added comments.
    pub(crate) fn first_comment(&self, segment: usize) -> CommentId {
        self.0.comment_starts[segment]
    }

    /// The row at an offset of a segment, with its id.
    pub(crate) fn comment_row(&self, number: usize, offset: usize) -> Result<AddedComment<'_>> {
        let (row, _) = self.segments()[number].added_comment(offset)?;
        self.with_id(number, offset, row)
    }

    /// Every row of a segment with its offset, revisions included.
    pub(crate) fn comment_rows(
        &self,
        number: usize,
    ) -> impl Iterator<Item = Result<(usize, AddedComment<'_>)>> {
        self.segments()[number].added_comments().map(move |row| {
            let (offset, row) = row?;
            Ok((offset, self.with_id(number, offset, row)?))
        })
    }

    /// The newest revision of a comment in the segments after this one, if there is any.
    pub(crate) fn revision_after(&self, number: usize, id: CommentId) -> Result<Option<AddedComment<'_>>> {
        for later in self.segments()[number + 1..].iter().rev().filter(|later| later.has_revisions()) {
            if let Some(revision) = row_with_id(later, id)? {
                return Ok(Some(revision));
            }
        }
        Ok(None)
    }

    /// A comment of which a segment has this row, as it is now. It may be deleted, or on a removed game.
    fn newest<'a>(&'a self, number: usize, row: AddedComment<'a>) -> Result<AddedComment<'a>> {
        Ok(self.revision_after(number, row.id)?.unwrap_or(row))
    }

    /// The first row of a comment with its segment's place, unless it has gone with its game.
    pub(crate) fn first_row(&self, id: CommentId) -> Result<Option<(usize, AddedComment<'_>)>> {
        let number = self.0.comment_starts.partition_point(|&first| first <= id) - 1;
        let Some(segment) = self.segments().get(number) else { return Ok(None) };
        let row =
            if segment.has_comment_ids { row_with_id(segment, id)? } else { self.row_in_order(number, id)? };
        Ok(row.map(|row| (number, row)))
    }

    /// A comment as it is now, even if it is deleted.
    pub(crate) fn added(&self, id: CommentId) -> Result<AddedComment<'_>> {
        let (number, row) = self.first_row(id)?.ok_or(Error::UnknownComment(id))?;
        self.newest(number, row)
    }

    /// The place of a comment on the node that has this many before it in a record.
    pub(crate) fn place_in(&self, id: GameId, offset: u32) -> Result<(GameId, NodeId)> {
        Ok((id, NodeId(self.live_game(id)?.root_id().0 + u64::from(offset))))
    }

    /// Whether a comment is on a position, or on a game that is still there.
    pub(crate) fn has_its_game(&self, added: &AddedComment<'_>) -> Result<bool> {
        added.place.map_or(Ok(true), |(game, _)| Ok(self.current_game(game)?.is_some()))
    }

    /// A comment that is still there.
    pub(crate) fn live_comment(&self, id: CommentId) -> Result<AddedComment<'_>> {
        let added = self.added(id)?;
        if self.keeps_added(&Filter::new(), &added)? { Ok(added) } else { Err(Error::UnknownComment(id)) }
    }

    /// Every comment as it is now, in order of id. Those that are deleted or on removed games are among them.
    pub(crate) fn all_added(&self) -> impl Iterator<Item = Result<Placed<'_>>> {
        (0..self.segments().len()).flat_map(move |number| {
            let is_revision = move |row: &AddedComment<'_>| row.id < self.first_comment(number);
            let rows = self.comment_rows(number);
            rows.filter(move |row| !row.as_ref().is_ok_and(|(_, row)| is_revision(row))).map(move |row| {
                let (offset, row) = row?;
                Ok(((number, offset), self.newest(number, row)?))
            })
        })
    }

    /// Those of [`Store::all_added`] whose boards may have a key.
    pub(crate) fn added_with_key(&self, key: u64) -> impl Iterator<Item = Result<Placed<'_>>> {
        self.nominated(|segment| &segment.added_by_key, key)
    }

    /// The added comments on a game's nodes in order of id, deleted ones included.
    pub(crate) fn all_added_to(&self, game: GameId) -> Result<Vec<AddedComment<'_>>> {
        self.with_owner_key(AddedComment::game_key(game))
    }

    /// The same for those that wait for a record.
    pub(crate) fn waiting_comments(&self) -> Result<Vec<AddedComment<'_>>> {
        self.with_owner_key(AddedComment::waiting_key())
    }

    fn with_owner_key(&self, key: u64) -> Result<Vec<AddedComment<'_>>> {
        let mut comments = Vec::new();
        for placed in self.nominated(|segment| &segment.added_by_game, key) {
            comments.extend(Some(placed?.1).filter(|added| added.owner_key() == Some(key)));
        }
        // A revised comment is nominated by each of its rows.
        comments.sort_by_key(|added| added.id);
        comments.dedup_by_key(|added| added.id);
        Ok(comments)
    }

    /// The added comments on a game's nodes, oldest first.
    pub(crate) fn added_to(&self, game: GameId) -> Result<Vec<AddedComment<'_>>> {
        let mut comments = self.all_added_to(game)?;
        comments.retain(|added| !added.is_deleted());
        Ok(comments)
    }

    fn nominated(&self, index: fn(&Segment) -> &Index, key: u64) -> impl Iterator<Item = Result<Placed<'_>>> {
        let segments =
            self.segments().iter().enumerate().filter(move |(_, segment)| !index(segment).is_empty());
        segments.flat_map(move |(number, segment)| {
            index(segment).nominees(&segment.file, key).map(move |offset| {
                let offset = offset? as usize;
                Ok(((number, offset), self.newest(number, self.comment_row(number, offset)?)?))
            })
        })
    }

    pub(crate) fn keeps_added(&self, filter: &Filter, added: &AddedComment<'_>) -> Result<bool> {
        AddedFilter::new(filter).keeps(self, added)
    }

    /// The added comments that a filter keeps, oldest first.
    pub(crate) fn kept_added<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<Placed<'a>>> + use<'a> {
        let mut filter = AddedFilter::new(filter);
        let mut keep = move |placed: Placed<'a>| Ok(filter.keeps(self, &placed.1)?.then_some(placed));
        self.all_added().filter_map(move |placed| placed.and_then(&mut keep).transpose())
    }
}

fn row_with_id(segment: &Segment, id: CommentId) -> Result<Option<AddedComment<'_>>> {
    for offset in segment.added_by_id.nominees(&segment.file, AddedComment::id_key(id)) {
        let (row, _) = segment.added_comment(offset? as usize)?;
        if row.id == id {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

/// A filter as it applies to added comments: the source is the comment's own, and all else is about its game.
pub(crate) struct AddedFilter<'a> {
    sources: Vec<String>,
    games: NodeFilter<'a>,
}

impl<'a> AddedFilter<'a> {
    pub fn new(filter: &Filter) -> Self {
        let (sources, games) = filter.split_sources();
        Self { sources, games: NodeFilter::new(&games, Scope::Records) }
    }

    pub fn keeps(&mut self, store: &'a Store, added: &AddedComment<'_>) -> Result<bool> {
        require_wanted()?;
        if added.is_deleted() || self.sources.iter().any(|source| source != added.source) {
            return Ok(false);
        }
        match added.place {
            Some(place) => self.games.keeps(store, place),
            None => Ok(self.games.filter.keeps_positions_of(added.board.size())),
        }
    }
}
