//! Checking a segment's edits and its logs of edits.

use std::collections::HashSet;

use super::games::check_facts_of;
use super::index_sums::{IndexKind, IndexSums};
use super::side_tables::game_in;
use crate::engine::Result;
use crate::store::Store;
use crate::store::build::Prepared;
use crate::store::records::{EditLog, EditRow, GameRow, sections};
use crate::store::segment::{Segment, StoredGame};

pub(super) fn check_edits(store: &Store, segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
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
    for log in segment.logs() {
        let (offset, (id, log)) = log?;
        let own = own_ids.contains(&id).then(|| segment.game_number(id)).flatten();
        if !logged.insert(id) || (own.is_none() && !edited.contains(&id)) || log.properties.is_empty() {
            let logs = segment.file.section(sections::LOGS);
            return Err(segment.file.damaged(logs, offset, "a log of edits belongs to no game"));
        }
        sums.expect(IndexKind::Logs, EditLog::key(id), offset as u64);
        if let Some(game) = own {
            sums.expect(IndexKind::Originals, log.original, game.into());
        }
    }
    Ok(())
}
