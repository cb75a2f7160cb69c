//! The row of a comment that was added to the store, and reading and writing those of one segment.

use std::collections::HashSet;

use crate::engine::{ContainerWriter, Fields, Put, Result, Sorter, Spool};
use crate::go::{Board, Size, mix};
use crate::store::{CommentId, CommentIds, GameId, History, NodeId, Segment, Settings, Version, sections};

const NOWHERE: u64 = u64::MAX;

/// A comment's node with its game, or `None` for a comment on a position.
pub(crate) type Place = Option<(GameId, NodeId)>;

/// A node of a record, named in a way that outlives its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Owner {
    pub print: u64,
    /// How many of the record's nodes come before it.
    pub offset: u32,
}

/// A comment's row. A later row with the same id is a *revision*, and takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AddedComment<'a> {
    /// A version 1 row has no id of its own, and reads as 0 until the store has counted its place.
    pub id: CommentId,
    /// Empty in a version 1 row: see [`AddedComment::history`].
    pub versions: &'a [Version],
    pub place: Place,
    /// The node that it is on, or without a place, that it *waits* for. Earlier versions did not store this.
    pub owner: Option<Owner>,
    /// The board that it was written for, which has the position of its node.
    pub board: Board,
    /// Empty for text.
    pub tag: &'a str,
    pub source: &'a str,
    pub body: &'a [u8],
}

impl<'a> AddedComment<'a> {
    /// The key under which a game's added comments are indexed.
    pub fn game_key(game: GameId) -> u64 {
        mix(game.0)
    }

    /// The key under which the comments that wait are indexed, as if they were a game's.
    pub fn waiting_key() -> u64 {
        Self::game_key(GameId(NOWHERE))
    }

    /// Which of those two keys it has, if any.
    pub fn owner_key(&self) -> Option<u64> {
        self.place.map(|(game, _)| Self::game_key(game)).or(self.owner.map(|_| Self::waiting_key()))
    }

    /// The key under which every row of a comment is indexed.
    pub fn id_key(id: CommentId) -> u64 {
        mix(id.0)
    }

    /// Text cannot be blank, so a row without any says that the comment has been deleted.
    pub fn is_deleted(&self) -> bool {
        self.tag.is_empty() && self.body.is_empty()
    }

    /// The row that is left of a deleted comment.
    pub fn emptied(self) -> Self {
        Self { tag: "", source: "", body: &[], ..self }
    }

    /// All that makes two comments say the same in the same place.
    pub fn content(&self) -> (Place, Board, &'a str, &'a str, &'a [u8]) {
        (self.place, self.board, self.tag, self.source, self.body)
    }

    /// Its versions. That of a version 1 row comes from its content, so its copies in other stores have it too.
    pub fn history(&self) -> History {
        if !self.versions.is_empty() {
            return History::of(self.versions);
        }
        let head = u64::from(crc32fast::hash(&self.head()));
        History::of(&[(head << 32 | u64::from(crc32fast::hash(self.body))).to_le_bytes()])
    }

    /// The record, with its length in front.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4];
        bytes.put_u64(self.id.0);
        if let Some(owner) = self.owner {
            bytes.push(0);
            bytes.put_u64(owner.print);
            bytes.put_count(owner.offset as usize);
        }
        self.history().encode(&mut bytes);
        bytes.put_u64(self.place.map_or(NOWHERE, |(game, _)| game.0));
        bytes.put_u64(self.place.map_or(NOWHERE, |(_, node)| node.0));
        bytes.extend(self.head());
        bytes.extend(self.body);
        let len = (bytes.len() - 4) as u32;
        bytes[..4].copy_from_slice(&len.to_le_bytes());
        bytes
    }

    /// What lies between its place and its body.
    fn head(&self) -> Vec<u8> {
        let mut bytes = vec![self.board.size().columns(), self.board.size().rows()];
        bytes.extend(self.board.packed());
        bytes.put_counted(self.tag.as_bytes());
        bytes.put_counted(self.source.as_bytes());
        bytes
    }

    /// From what follows the length.
    pub fn decode(bytes: &'a [u8], has_id: bool) -> Option<Self> {
        let mut fields = Fields(bytes);
        let mut id = CommentId(0);
        let mut versions: &[Version] = &[];
        let mut owner = None;
        if has_id {
            id = CommentId(fields.u64()?);
            if fields.skip_zero() {
                owner = Some(Owner { print: fields.u64()?, offset: fields.count()?.try_into().ok()? });
            }
            versions = fields.rows().filter(|versions| !versions.is_empty())?;
        }
        let game = fields.u64()?;
        let node = fields.u64()?;
        let size = Size::new(fields.u8()?, fields.u8()?)?;
        let board = Board::unpack(size, fields.take(size.packed_len())?).ok()?;
        let place = (game != NOWHERE).then_some((GameId(game), NodeId(node)));
        let tag = fields.text()?;
        let source = fields.text()?;
        let body = fields.0;
        let is_readable = !tag.is_empty() || str::from_utf8(body).is_ok();
        is_readable.then_some(Self { id, versions, place, owner, board, tag, source, body })
    }
}

impl Segment {
    /// The bytes that its added comments take.
    pub fn added_len(&self) -> usize {
        self.added_comments.len()
    }

    /// Every row with its offset, revisions included. Nothing follows an error.
    pub fn added_comments(&self) -> impl Iterator<Item = Result<(usize, AddedComment<'_>)>> {
        self.end_to_end(self.added_comments, [], |offset| self.added_comment(offset))
    }

    /// The row at an offset, and where it ends.
    pub fn added_comment(&self, offset: usize) -> Result<(AddedComment<'_>, usize)> {
        let (record, end) = self.record_at(self.added_comments, offset)?;
        match AddedComment::decode(record, self.has_comment_ids) {
            Some(added) => Ok((added, end)),
            None => Err(self.file.damaged(self.added_comments, offset, "a comment makes no sense")),
        }
    }

    /// Whether it revises comments of earlier segments.
    #[inline]
    pub fn has_revisions(&self) -> bool {
        self.meta.comments.is_some_and(|comments| comments.revisions > 0)
    }
}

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
    pub(crate) fn new(first: CommentId, settings: &Settings) -> Self {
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

    pub(crate) fn finish(self, out: &mut ContainerWriter, threads: usize) -> Result<CommentIds> {
        let len = self.rows.len() as u64;
        self.rows.finish(out, sections::ADDED)?;
        self.by_key.finish(out, sections::ADDED_BY_KEY, len, threads)?;
        self.by_game.finish(out, sections::ADDED_BY_GAME, len, threads)?;
        self.by_id.finish(out, sections::ADDED_BY_ID, len, threads)?;
        Ok(CommentIds { first: self.first, end: self.end, revisions: self.revised.len() as u32 })
    }
}
