//! A comment that was added to the store, and so is no part of a game's record.

use crate::engine::{Fields, Put};
use crate::go::{Board, Size, mix};
use crate::store::{GameId, NodeId};

const NOWHERE: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AddedComment<'a> {
    /// `None` for an added comment on a position.
    pub place: Option<(GameId, NodeId)>,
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

    /// The record, with its length in front.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4];
        bytes.put_u64(self.place.map_or(NOWHERE, |(game, _)| game.0));
        bytes.put_u64(self.place.map_or(NOWHERE, |(_, node)| node.0));
        bytes.extend([self.board.size().columns(), self.board.size().rows()]);
        bytes.extend(self.board.packed());
        bytes.put_counted(self.tag.as_bytes());
        bytes.put_counted(self.source.as_bytes());
        bytes.extend(self.body);
        let len = (bytes.len() - 4) as u32;
        bytes[..4].copy_from_slice(&len.to_le_bytes());
        bytes
    }

    /// From what follows the length.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let game = fields.u64()?;
        let node = fields.u64()?;
        let size = Size::new(fields.u8()?, fields.u8()?)?;
        let board = Board::unpack(size, fields.take(size.packed_len())?).ok()?;
        let place = (game != NOWHERE).then_some((GameId(game), NodeId(node)));
        let tag = fields.text()?;
        let source = fields.text()?;
        (!tag.is_empty() || str::from_utf8(fields.0).is_ok()).then_some(Self {
            place,
            board,
            tag,
            source,
            body: fields.0,
        })
    }
}
