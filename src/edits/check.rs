//! Checking a segment's edits, and finding those that can still be read in a damaged store.

use std::collections::{HashMap, HashSet};

use super::{EditLog, EditRow};
use crate::engine::Result;
use crate::games::{GameRow, Prepared, StoredGame, check_facts_of, game_in};
use crate::store::{GameId, IndexKind, IndexSums, Lost, SalvageReport, Segment, Store, sections};

pub(crate) fn check_edits(store: &Store, segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
    let [edits, rows] = sections::EDITS.map(|name| segment.file.section(name).len());
    if (edits, rows) != (segment.edit_count() * EditRow::LEN, segment.edit_count() * GameRow::LEN) {
        return Err(segment.damaged_edit(0, "the edits and their rows differ in number"));
    }
    let mut last = None;
    for (number, edit) in segment.edits()?.enumerate() {
        let is_next = last.replace(edit.game) < Some(edit.game) && edit.game < segment.meta.first_game;
        let Some(unedited) = game_in(store, edit.game)?.filter(|game| is_next && !game.is_dropped()) else {
            return Err(segment.damaged_edit(number, "a game is edited out of order, or before it is added"));
        };
        let edited = unedited.edited_by(segment, number)?;
        check_facts_of(edited)?;
        if !fits(edit, unedited, edited)? {
            return Err(segment.damaged_edit(number, "an edit changes more of its game than it says"));
        }
        sums.expect(IndexKind::Edited, edited.bytes()?.fingerprint(), number as u64);
    }
    check_logs(segment, sums)
}

/// Whether an edit changes only the properties in its log, and has the right flags.
fn fits(edit: EditRow, unedited: StoredGame<'_>, edited: StoredGame<'_>) -> Result<bool> {
    let log = edited.log_or_new()?;
    let adds_comment = log.properties.contains_key("C") && !unedited.has_comment(unedited.root())?;
    Ok(edit.changes_winner == (edited.row.winner() != unedited.row.winner())
        && edit.adds_comment == adds_comment
        && unedited.log_or_new()?.properties.keys().all(|name| log.properties.contains_key(name))
        && unedited.shares_original(&edited.bytes()?, &log)?
        && Prepared::new(&edited.decode(false)?).bytes == edited.bytes()?)
}

fn check_logs(segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
    let own_ids = segment.meta.first_game..segment.meta.end_game();
    let edited: HashSet<_> = segment.edits()?.map(|edit| edit.game).collect();
    let mut logged = HashSet::new();
    for log in segment.end_to_end(segment.logs, [], |offset| segment.log_at(offset)) {
        let (offset, (id, log)) = log?;
        let own = own_ids.contains(&id).then(|| segment.game_number(id)).flatten();
        if !logged.insert(id) || (own.is_none() && !edited.contains(&id)) || log.properties.is_empty() {
            return Err(segment.file.damaged(segment.logs, offset, "a log of edits belongs to no game"));
        }
        sums.expect(IndexKind::Logs, EditLog::key(id), offset as u64);
        if let Some(game) = own {
            sums.expect(IndexKind::Originals, log.original, game.into());
        }
    }
    Ok(())
}

pub(crate) struct Edits<'a> {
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
                if let Some(edit) = report.keep(Lost::Edits, segment.edit(number)) {
                    found.edits.entry(edit.game).or_default().push((segment, number));
                }
            }
            for log in
                segment.end_to_end(segment.logs, [&segment.logs_by_game], |offset| segment.log_at(offset))
            {
                if let Some((_, (game, log))) = report.keep(Lost::Edits, log)
                    && !log.properties.is_empty()
                {
                    found.logs.entry(game).or_default().push((segment, log));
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
        let mut edits = self.edits.get(&game.id()).into_iter().flatten().rev();
        edits
            .find_map(|&(home, number)| report.keep(Lost::Edits, game.edited_by(home, number)))
            .unwrap_or(game)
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
            report.keep(Lost::Edits, game.and_then(|game| game.with_values(log.clone())))
        })
    }

    /// The games that have logs.
    pub fn logged(&self) -> impl Iterator<Item = GameId> {
        self.logs.keys().copied()
    }
}
