//! Holding links to the records that they name, and saving those of a damaged store.

use std::collections::HashSet;

use super::{Plan, have_other_players, members};
use crate::games::GameEntry;
use crate::store::{GameId, Lost, Result, SalvageReport, Segment, State, Store};

/// Checks that each row holds whole or not at all, that the own nodes in those that hold are right, and the count.
pub(crate) fn check_links(store: &Store) -> Result<()> {
    let mut copies = 0;
    for (home, segment) in store.segments().iter().enumerate() {
        let mut named = HashSet::new();
        for row in segment.link_rows() {
            let (offset, row) = row?;
            let damaged = |cause: &str| Err(segment.damaged_link(offset, cause).into());
            if !row.ids().all(|id| named.insert(id)) {
                return damaged("a record is linked twice in one segment");
            }
            let mut records = Vec::new();
            for id in row.ids() {
                if store.part_of(id)?.is_some_and(|part| part.game.home == home) {
                    records.push(store.live_game(id)?);
                }
            }
            let Some(lead) = records.first() else { continue };
            if records.iter().any(|record| record.row.size() != lead.row.size()) {
                return damaged("the records of one game have boards of different sizes");
            }
            if members(&records)? != row.members {
                return damaged("a link does not agree with its records");
            }
            let facts = GameEntry::of(*lead)?.info;
            if !row.has_other_players
                && lead.log()?.is_none()
                && have_other_players(&store.witnesses(row.ids().skip(1))?, &facts)
            {
                return damaged("a link hides the players of a copy");
            }
            copies += records.len() as u64 - 1;
        }
    }
    let counts = store.link_counts();
    match store.segments().last() {
        Some(last) if counts.copies != copies || counts.unlinked_end > last.meta.end_game() => {
            Err(last.damaged("the count of copies does not agree with the links").into())
        }
        _ => Ok(()),
    }
}

/// Links the records that have been copied as they were linked in these segments.
pub(crate) fn salvage_links(
    state: &mut State,
    segments: &[Segment],
    report: &mut SalvageReport,
) -> Result<()> {
    state.finish_builder()?;
    let store = state.view.clone();
    let mut plan = Plan::new(&store);
    let mut named = HashSet::new();
    for segment in segments.iter().rev() {
        for row in segment.link_rows() {
            let Some((_, row)) = report.keep(Lost::Links, row) else { continue };
            let records = row.ids().filter(|&id| named.insert(id));
            let records: Vec<_> = records.filter_map(|id| report.copied.game(id)).collect();
            plan.bind(&records, &row.splits)?;
        }
    }
    let old_end = segments.last().map_or(GameId(0), |last| last.meta.link_counts().unlinked_end);
    let unlinked =
        report.copied.moved.iter().map(|run| old_end.0.saturating_sub(run.from_game.0).min(run.games));
    state.set_unlinked_end(GameId(unlinked.sum()))?;
    state.link(plan)?;
    report.copied.copies = state.view.link_counts().copies;
    Ok(())
}
