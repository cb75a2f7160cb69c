//! A comment that was added to the store, and so is no part of a game's record.

use super::{History, Version};
use crate::engine::{Fields, Put};
use crate::go::{Board, Size, mix};
use crate::store::{CommentId, GameId, NodeId};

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
