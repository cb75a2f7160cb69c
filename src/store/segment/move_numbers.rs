//! Counting the moves from a game's root to its nodes.

use super::StoredGame;
use crate::engine::Result;
use crate::store::GameId;
use crate::store::records::{Link, MoveRecord};

/// Remembers the counts for the last game, so that all its nodes together cost one pass, however deep they lie.
#[derive(Debug, Default)]
pub(crate) struct MoveNumbers {
    game: Option<GameId>,
    /// For that game's first nodes, in order.
    known: Vec<u32>,
}

impl MoveNumbers {
    /// The number of moves from the root to one of a game's nodes, its own included.
    pub fn of(&mut self, game: StoredGame<'_>, node: u32) -> Result<u32> {
        let root = game.root();
        let main_line = game.row.main_line();
        let is_a_move_a_node = main_line.len() == game.row.moves() as usize + 1;
        if main_line.contains(&node) && is_a_move_a_node && !game.segment.move_record(root)?.has_move() {
            return Ok(node - root);
        }
        if !game.nodes()?.contains(&node) {
            return Err(game.damaged("a node lies outside its game"));
        }
        if self.game.replace(game.id()) != Some(game.id()) {
            self.known.clear();
        }
        let first_unknown = root + self.known.len() as u32;
        let move_records = game.segment.move_records(first_unknown..first_unknown.max(node + 1))?;
        for (move_record, at) in move_records.iter().copied().map(MoveRecord::from_bytes).zip(first_unknown..)
        {
            let before = match move_record.link() {
                Link::Follows => self.known.last().copied(),
                _ => game.parent(at)?.map(|parent| self.known[(parent - root) as usize]),
            };
            self.known.push(before.unwrap_or(0) + u32::from(move_record.has_move()));
        }
        Ok(self.known[(node - root) as usize])
    }
}
