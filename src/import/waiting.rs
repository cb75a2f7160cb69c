//! Games that have been read, and wait within the memory budget for a decision.

use std::borrow::Cow;

use crate::engine::Spool;
use crate::go::Size;
use crate::store::Result;
use crate::store::build::Prepared;
use crate::store::records::{GameBytes, GameData};

pub(super) struct WaitingGames(pub Spool);

/// Where a game lies among the [`WaitingGames`].
#[derive(Clone, Copy)]
pub(super) struct WaitingGame {
    size: Size,
    offset: usize,
    moves_len: usize,
    tree_len: usize,
}

impl WaitingGames {
    /// Takes a game from a file, whose nodes have no data.
    pub fn put(&mut self, game: &GameBytes<'_>) -> Result<WaitingGame> {
        let offset = self.0.len();
        self.0.write(&game.move_records)?;
        self.0.write(&game.tree)?;
        Ok(WaitingGame {
            size: game.size,
            offset,
            moves_len: game.move_records.len(),
            tree_len: game.tree.len(),
        })
    }

    pub fn get(&mut self, game: WaitingGame) -> Result<Prepared> {
        let move_records = Cow::Owned(self.0.read(game.offset, game.moves_len)?);
        let tree = Cow::Owned(self.0.read(game.offset + game.moves_len, game.tree_len)?);
        let decoded =
            GameBytes { size: game.size, move_records, tree, data: GameData::default() }.decode(false);
        Ok(Prepared::new(&decoded.ok_or_else(|| self.0.garbled(game.offset))?))
    }
}
