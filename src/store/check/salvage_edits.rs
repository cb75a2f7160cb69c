//! Finding the edits that can still be read in a damaged store.

use std::collections::HashMap;

use super::readable::records;
use super::{Lost, SalvageReport};
use crate::engine::Result;
use crate::store::GameId;
use crate::store::records::EditLog;
use crate::store::segment::{Segment, StoredGame};

pub(super) struct Edits<'a> {
    /// Each game's edits, oldest first, as a segment and a number there.
    edits: HashMap<GameId, Vec<(&'a Segment, usize)>>,
    /// Each game's logs, with the segments that have them.
    logs: HashMap<GameId, Vec<(&'a Segment, EditLog)>>,
}

impl<'a> Edits<'a> {
    pub fn read(segments: &'a [Segment], report: &mut SalvageReport) -> Self {
        let mut found = Self { edits: HashMap::new(), logs: HashMap::new() };
        for segment in segments {
            for number in 0..segment.edit_count() {
                match segment.edit(number) {
                    Ok(edit) => found.edits.entry(edit.game).or_default().push((segment, number)),
                    Err(fault) => report.lose(Lost::Edits, fault),
                }
            }
            let read = |offset| segment.log_at(offset);
            for log in records(segment, segment.logs_len(), [&segment.logs_by_game], read) {
                match log {
                    Ok((_, log)) if log.properties.is_empty() => {}
                    Ok((game, log)) => found.logs.entry(game).or_default().push((segment, log)),
                    Err(fault) => report.lose(Lost::Edits, fault),
                }
            }
        }
        found
    }

    /// A game as the newest of its edits that can be read has it.
    pub fn newest<'g>(&self, game: StoredGame<'g>, report: &mut SalvageReport) -> StoredGame<'g>
    where
        'a: 'g,
    {
        for &(home, number) in self.edits.get(&game.id()).into_iter().flatten().rev() {
            let readable =
                |edited: StoredGame<'g>| -> Result<_> { edited.decode_without_data(false).map(|_| edited) };
            match game.edited_by(home, number).and_then(readable) {
                Ok(edited) => return edited,
                // The fault may be in the moves, and is then the game's own.
                Err(fault) if fault.path() == game.segment.file.path() => break,
                Err(fault) => report.lose(Lost::Edits, fault),
            }
        }
        game
    }

    /// The log that goes with this version of a game.
    pub fn log_of(&self, game: StoredGame<'_>) -> Option<&EditLog> {
        let logs = self.logs.get(&game.id())?;
        logs.iter().find(|(home, _)| std::ptr::eq(*home, game.home)).map(|(_, log)| log)
    }
}
