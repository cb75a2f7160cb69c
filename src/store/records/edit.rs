//! The rows that say that a game has been edited, and in which properties.

use std::collections::BTreeMap;

use super::History;
use crate::engine::{Fields, Put};
use crate::go::{Game, Property, mix};
use crate::store::GameId;

/// Names a game of an earlier segment, whose row and tree this segment has anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EditRow {
    pub game: GameId,
    /// The winner is not the one that the summaries of the game's own segment count.
    pub changes_winner: bool,
    /// The root has a comment that the index of the game's own segment lacks.
    pub adds_comment: bool,
}

impl EditRow {
    pub const LEN: usize = 9;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut row = [u8::from(self.changes_winner) | u8::from(self.adds_comment) << 1; Self::LEN];
        row[..8].copy_from_slice(&self.game.0.to_le_bytes());
        row
    }

    #[inline]
    pub fn decode(&[game @ .., flags]: &[u8; Self::LEN]) -> Self {
        let game = GameId(u64::from_le_bytes(game));
        Self { game, changes_winner: flags & 1 != 0, adds_comment: flags & 2 != 0 }
    }
}

/// What is remembered of a game's edits for good. The new values are in its tree, and the old ones nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EditLog {
    /// The fingerprint of the game before its first edit, by which an import knows its file.
    pub original: u64,
    /// The properties that have been set or unset.
    pub properties: BTreeMap<String, History>,
}

impl EditLog {
    /// The log of a game that has this fingerprint and has never been edited.
    pub fn new(original: u64) -> Self {
        Self { original, properties: BTreeMap::new() }
    }

    /// The key under which a game's log is indexed.
    pub fn key(game: GameId) -> u64 {
        mix(game.0)
    }

    /// Takes the edited properties off a game, to leave what no edit has touched.
    pub fn strip(&self, game: &mut Game) {
        for name in self.properties.keys() {
            game.set_game_property(name, &[]).expect("only a value needs a valid name");
        }
    }

    /// The record, with its length in front.
    pub fn encode(&self, game: GameId) -> Vec<u8> {
        let mut fields = Vec::new();
        fields.put_u64(game.0);
        fields.put_u64(self.original);
        for (name, history) in &self.properties {
            fields.put_counted(name.as_bytes());
            history.encode(&mut fields);
        }
        [&(fields.len() as u32).to_le_bytes()[..], &fields].concat()
    }

    /// From what follows the length.
    pub fn decode(bytes: &[u8]) -> Option<(GameId, Self)> {
        let mut fields = Fields(bytes);
        let game = GameId(fields.u64()?);
        let mut log = Self::new(fields.u64()?);
        while !fields.is_empty() {
            let name = Property::new(fields.text()?).ok()?.name().to_owned();
            log.properties.insert(name, History::of(fields.rows()?));
        }
        Some((game, log))
    }
}
