//! Copying the newest row of each added comment that can still be read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::readable::records;
use super::side_tables::is_in_place;
use super::{Lost, SalvageReport};
use crate::engine;
use crate::store::records::{AddedComment, Place, Version};
use crate::store::segment::Segment;
use crate::store::{CommentId, GameId, Result, State};

pub(super) fn copy_comments(
    state: &mut State,
    segments: &[Segment],
    removed: &BTreeSet<GameId>,
    report: &mut SalvageReport,
) -> Result<()> {
    let mut newest = BTreeMap::new();
    // The id of a version 1 comment depends on all those before it, and some of them may be lost. So its
    // revisions are known by its place and its version instead.
    let mut revised: HashMap<(Place, Version), BTreeSet<CommentId>> = HashMap::new();
    let has_version_1 = segments.iter().any(|segment| !segment.has_comment_ids);
    for segment in segments.iter().filter(|segment| segment.has_comment_ids) {
        for row in readable_rows(segment) {
            match row {
                Ok((offset, row)) => {
                    newest.insert(row.id, (segment, offset));
                    if has_version_1 {
                        revised.entry((row.place, row.versions[0])).or_default().insert(row.id);
                    }
                }
                Err(fault) => report.lose(Lost::Comments, fault),
            }
        }
    }
    for row in segments.iter().filter(|segment| !segment.has_comment_ids).flat_map(readable_rows) {
        let row = match row {
            Ok((_, row)) => row,
            Err(fault) => {
                report.lose(Lost::Comments, fault);
                continue;
            }
        };
        let id =
            revised.get_mut(&(row.place, row.history().newest().to_le_bytes())).and_then(BTreeSet::pop_first);
        let row = match id.and_then(|id| newest.remove(&id)) {
            Some((segment, offset)) => segment.added_comment(offset)?.0,
            None => row,
        };
        copy(state, row, removed, report)?;
    }
    for (segment, offset) in newest.into_values() {
        copy(state, segment.added_comment(offset)?.0, removed, report)?;
    }
    Ok(())
}

/// A segment's rows with their offsets, and a fault for each stretch that cannot be read.
fn readable_rows(segment: &Segment) -> impl Iterator<Item = engine::Result<(usize, AddedComment<'_>)>> {
    let read = |offset| segment.added_comment(offset).map(|(row, end)| ((offset, row), end));
    let indexes = [&segment.added_by_key, &segment.added_by_game, &segment.added_by_id];
    records(segment, segment.added_len(), indexes, read)
}

fn copy(
    state: &mut State,
    mut added: AddedComment<'_>,
    removed: &BTreeSet<GameId>,
    report: &mut SalvageReport,
) -> Result<()> {
    if added.place.is_some_and(|(game, _)| removed.contains(&game)) {
        return Ok(());
    }
    let moved = &report.copied;
    added.place = added.place.and_then(|(game, node)| moved.game(game).zip(moved.node(node)));
    if added.place.is_some_and(|(game, _)| game >= state.view.info().next_game) {
        state.finish_segment()?;
    }
    if !is_in_place(&state.view, &added)? {
        added.place = None;
    }
    state.add_comment(added)?;
    report.copied.comments += u64::from(!added.is_deleted());
    Ok(())
}
