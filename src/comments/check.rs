//! Checking added comments, and copying those that can still be read in a damaged store.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{AddedComment, Place};
use crate::engine;
use crate::games::game_in;
use crate::store::{
    CommentId, Error, GameId, IndexKind, IndexSums, Lost, Result, SalvageReport, Segment, State, Store,
    Version,
};

/// Whether an added comment's node is in its game and has its position. A game that has been dropped has no boards.
pub(super) fn is_in_place(store: &Store, added: &AddedComment<'_>) -> engine::Result<bool> {
    let Some((id, node)) = added.place else { return Ok(true) };
    let Some(game) = game_in(store, id)? else { return Ok(id < store.info().next_game) };
    let Ok(node) = game.node_number(node) else { return Ok(false) };
    Ok(game.is_dropped() || game.segment.board(node)?.symmetry_to(&added.board).is_some())
}

pub(crate) fn check_added(store: &Store, number: usize, sums: &mut IndexSums<'_>) -> engine::Result<()> {
    let segment = &store.segments()[number];
    let own_ids = store.first_comment(number)..store.first_comment(number + 1);
    let mut last_own = None;
    let mut revised = HashSet::new();
    for added in segment.added_comments() {
        let (offset, added) = added?;
        let require = |holds: bool, cause: &str| {
            if holds { Ok(()) } else { Err(segment.file.damaged(segment.added_comments, offset, cause)) }
        };
        require(is_in_place(store, &added)?, "a comment's board is not that of its node")?;
        if let Some(key) = added.owner_key() {
            sums.expect(IndexKind::AddedByGame, key, offset as u64);
        }
        if !segment.has_comment_ids {
            require(segment.meta.comments.is_none() && !added.is_deleted(), "a comment makes no sense")?;
            sums.expect(IndexKind::AddedByKey, added.board.key(), offset as u64);
            continue;
        }
        sums.expect(IndexKind::AddedById, AddedComment::id_key(added.id), offset as u64);
        if added.id < own_ids.start {
            require(revised.insert(added.id), "a comment is revised twice in one segment")?;
            require(can_revise(store, &added)?, "a comment's revision is for another position, or for none")?;
        } else {
            let is_next = last_own.replace(added.id) < Some(added.id) && added.id < own_ids.end;
            require(is_next, "a comment's id is out of order")?;
            sums.expect(IndexKind::AddedByKey, added.board.key(), offset as u64);
        }
    }
    let revisions = segment.meta.comments.map(|ids| ids.revisions as usize);
    let has_rows_with_ids = segment.has_comment_ids && segment.added_len() > 0;
    if revisions.map_or(has_rows_with_ids, |revisions| revisions != revised.len()) {
        return Err(segment.damaged("the count of revised comments does not agree with the comments"));
    }
    Ok(())
}

/// Whether a revision has a first row, and that row's position, by which it is found.
fn can_revise(store: &Store, revision: &AddedComment<'_>) -> engine::Result<bool> {
    match store.first_row(revision.id) {
        Ok(first) => Ok(first.is_some_and(|(_, first)| first.board.symmetry_to(&revision.board).is_some())),
        Err(Error::Storage(fault)) => Err(fault),
        Err(_) => Ok(false),
    }
}

pub(crate) fn copy_comments(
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
            let Some((offset, row)) = report.keep(Lost::Comments, row) else { continue };
            newest.insert(row.id, (segment, offset));
            if has_version_1 {
                revised.entry((row.place, row.versions[0])).or_default().insert(row.id);
            }
        }
    }
    for row in segments.iter().filter(|segment| !segment.has_comment_ids).flat_map(readable_rows) {
        let Some((_, row)) = report.keep(Lost::Comments, row) else { continue };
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
    let indexes = [&segment.added_by_key, &segment.added_by_game, &segment.added_by_id];
    segment.end_to_end(segment.added_comments, indexes, |offset| segment.added_comment(offset))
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
