//! Checking added comments and removals.

use std::collections::HashSet;

use super::index_sums::{IndexKind, IndexSums};
use crate::engine::Result;
use crate::store::records::{AddedComment, sections};
use crate::store::segment::StoredGame;
use crate::store::{Error, GameId, Store};

/// A game as its own segment has it, if the store has a row for it.
pub(super) fn game_in(store: &Store, id: GameId) -> Result<Option<StoredGame<'_>>> {
    let Ok(number) = store.segment_of(id) else { return Ok(None) };
    let segment = &store.segments()[number];
    segment.game_number(id).map(|game| segment.game(game)).transpose()
}

/// Whether an added comment's node is in its game and has its position. A game that has been dropped has no boards.
pub(super) fn is_in_place(store: &Store, added: &AddedComment<'_>) -> Result<bool> {
    let Some((id, node)) = added.place else { return Ok(true) };
    let Some(game) = game_in(store, id)? else { return Ok(id < store.info().next_game) };
    let Ok(node) = game.node_number(node) else { return Ok(false) };
    Ok(game.is_dropped() || game.segment.board(node)?.symmetry_to(&added.board).is_some())
}

pub(super) fn check_added(store: &Store, number: usize, sums: &mut IndexSums<'_>) -> Result<()> {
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
fn can_revise(store: &Store, revision: &AddedComment<'_>) -> Result<bool> {
    match store.first_row(revision.id) {
        Ok(first) => Ok(first.is_some_and(|(_, first)| first.board.symmetry_to(&revision.board).is_some())),
        Err(Error::Storage(fault)) => Err(fault),
        Err(_) => Ok(false),
    }
}

/// The removals of all segments, which are few enough to hold: a reader holds them too.
pub(super) fn check_removals(store: &Store) -> Result<()> {
    let mut removed = HashSet::new();
    for segment in store.segments() {
        let mut last = None;
        let mut nodes = 0;
        for (number, id) in segment.removals()?.enumerate() {
            let is_new = last.replace(id) < Some(id) && id < segment.meta.first_game && removed.insert(id);
            let Some(game) = game_in(store, id)?.filter(|game| is_new && !game.is_dropped()) else {
                let cause = format!("game {id} is removed out of order, twice, or before it is added");
                return Err(segment.file.damaged(
                    segment.file.section(sections::REMOVALS),
                    8 * number,
                    &cause,
                ));
            };
            nodes += game.row.nodes().len() as u64;
        }
        if nodes != segment.meta.removed_nodes {
            return Err(segment.damaged("the count of removed nodes does not agree with the removals"));
        }
    }
    Ok(())
}
