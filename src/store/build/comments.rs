//! Writing a segment's added comments and revisions, with their three indexes.

use std::collections::HashSet;

use super::Settings;
use crate::engine::{ContainerWriter, Result, Sorter, Spool};
use crate::store::CommentId;
use crate::store::records::{AddedComment, CommentIds, sections};

#[derive(Debug)]
pub(crate) struct CommentsWriter {
    first: CommentId,
    /// The id for the next new comment.
    pub end: CommentId,
    revised: HashSet<CommentId>,
    rows: Spool,
    by_key: Sorter,
    by_game: Sorter,
    by_id: Sorter,
}

impl CommentsWriter {
    pub(super) fn new(first: CommentId, settings: &Settings) -> Self {
        Self {
            first,
            end: first,
            revised: HashSet::new(),
            rows: settings.spool(),
            by_key: settings.sorter(256),
            by_game: settings.sorter(256),
            by_id: settings.sorter(256),
        }
    }

    /// The bytes that the rows take, which must stay below 2^32.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has a row for a comment already. It must not get a second.
    pub fn has(&self, id: CommentId) -> bool {
        (self.first..self.end).contains(&id) || self.revised.contains(&id)
    }

    pub fn revisions(&self) -> usize {
        self.revised.len()
    }

    /// Adds a comment whose id is above all so far, or a revision of one in an earlier segment.
    pub fn add(&mut self, added: &AddedComment<'_>) -> Result<()> {
        let offset = self.rows.len() as u32;
        if added.id < self.first {
            // A revision keeps the comment's position, so the first row serves to find it by that.
            self.revised.insert(added.id);
        } else {
            self.end = CommentId(added.id.0 + 1);
            self.by_key.push(added.board.key(), offset)?;
        }
        if let Some(key) = added.owner_key() {
            self.by_game.push(key, offset)?;
        }
        self.by_id.push(AddedComment::id_key(added.id), offset)?;
        self.rows.write(&added.encode())
    }

    pub(super) fn finish(self, out: &mut ContainerWriter, threads: usize) -> Result<CommentIds> {
        let len = self.rows.len() as u64;
        self.rows.finish(out, sections::ADDED)?;
        self.by_key.finish(out, sections::ADDED_BY_KEY, len, threads)?;
        self.by_game.finish(out, sections::ADDED_BY_GAME, len, threads)?;
        self.by_id.finish(out, sections::ADDED_BY_ID, len, threads)?;
        Ok(CommentIds { first: self.first, end: self.end, revisions: self.revised.len() as u32 })
    }
}
