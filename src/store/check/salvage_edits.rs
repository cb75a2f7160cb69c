//! Finding the edits that can still be read in a damaged store.

use std::collections::HashMap;

use super::readable::records;
use super::{Lost, SalvageReport};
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

    /// A game with the newest row of its edits that can be read, which has its origin.
    pub fn relabelled<'g>(&self, game: StoredGame<'g>, report: &mut SalvageReport) -> StoredGame<'g>
    where
        'a: 'g,
    {
        let edits = self.edits.get(&game.id()).into_iter().flatten().rev();
        let mut edited = edits.map(|&(home, number)| game.edited_by(home, number));
        edited.find_map(|edited| edited.map_err(|fault| report.lose(Lost::Edits, fault)).ok()).unwrap_or(game)
    }

    /// The newest log of a game that can be read. One of version 2 needs the game.
    pub fn log_of(
        &self,
        id: GameId,
        game: Option<StoredGame<'_>>,
        report: &mut SalvageReport,
    ) -> Option<EditLog> {
        self.logs.get(&id)?.iter().rev().find_map(|(home, log)| {
            if !log.lacks_values {
                return Some(log.clone());
            }
            let mut edits = self.edits.get(&id).into_iter().flatten();
            let game = match edits.find(|(segment, _)| std::ptr::eq(*segment, *home)) {
                Some(&(_, number)) => game?.edited_by(home, number),
                None => Ok(game.filter(|game| std::ptr::eq(game.segment, *home))?),
            };
            let log = game.and_then(|game| game.with_values(log.clone()));
            log.map_err(|fault| report.lose(Lost::Edits, fault)).ok()
        })
    }

    /// The games that have logs.
    pub fn logged(&self) -> impl Iterator<Item = GameId> {
        self.logs.keys().copied()
    }
}
