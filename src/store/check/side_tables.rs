//! Checking added comments, removals and explored positions.

use super::index_sums::{IndexKind, IndexSums};
use crate::engine::Result;
use crate::go::Board;
use crate::store::records::{AddedComment, ValueEntry, sections, value_key};
use crate::store::segment::{NewestValues, Segment, StoredGame};
use crate::store::{GameId, Store, Value};

/// A game, if the store has given out its id.
fn game_in(store: &Store, id: GameId) -> Result<Option<StoredGame<'_>>> {
    let Ok(number) = store.segment_of(id) else { return Ok(None) };
    let segment = &store.segments()[number];
    segment.game((id.0 - segment.meta.first_game.0) as u32).map(Some)
}

/// Whether an added comment's node is in its game and has its board. A game that has been dropped has no boards.
pub(super) fn is_in_place(store: &Store, added: &AddedComment<'_>) -> Result<bool> {
    let Some((id, node)) = added.place else { return Ok(true) };
    let Some(game) = game_in(store, id)? else { return Ok(false) };
    let segment = game.segment;
    let nodes = game.nodes()?;
    let node = u32::try_from(node.0.wrapping_sub(segment.meta.first_node.0)).unwrap_or(u32::MAX);
    Ok(nodes.contains(&node) && (game.is_dropped() || segment.board(node)? == added.board))
}

pub(super) fn check_added(store: &Store, segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
    for added in segment.added_comments() {
        let (offset, added) = added?;
        sums.expect(IndexKind::AddedByKey, added.board.key(), offset as u64);
        let Some((game, _)) = added.place else { continue };
        sums.expect(IndexKind::AddedByGame, AddedComment::game_key(game), offset as u64);
        if game >= segment.meta.end_game() || !is_in_place(store, &added)? {
            let cause = "a comment's board is not that of its node";
            return Err(segment.file.damaged(segment.file.section(sections::ADDED), offset, cause));
        }
    }
    Ok(())
}

/// The removals of all segments, which are few enough to hold: a reader holds them too.
pub(super) fn check_removals(store: &Store) -> Result<()> {
    let mut removed = std::collections::HashSet::new();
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

/// Whether an entry is just what putting its position and value gives, its key aside.
pub(super) fn is_well_formed(entry: ValueEntry<'_>) -> bool {
    let position = entry.position();
    let mut again = Vec::with_capacity(entry.bytes.len());
    ValueEntry::encode(entry.key(), &position, entry.value(), &mut again);
    again == entry.bytes
        && entry.value().len() <= Value::MAX_BYTES
        && Board::unpack(position.board.size(), position.board.packed()).is_ok()
}

pub(super) fn check_values(segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
    let damaged = |offset, cause| segment.file.damaged(segment.file.section(sections::VALUES), offset, cause);
    let mut offset = 0;
    let mut count = 0_usize;
    while offset < segment.values_len() {
        let entry = segment.value_entry(offset)?;
        if !is_well_formed(entry) {
            return Err(damaged(offset, "an explored position makes no sense"));
        }
        let position = entry.position();
        let key = value_key(position.board.key(), position.to_play);
        // The entry has the key's leading bits, and no fewer than the index.
        let stored_bits = u64::MAX.checked_shl(entry.key().trailing_zeros()).unwrap_or(0);
        if entry.key() != key & (stored_bits | segment.values_by_key.key_mask()) {
            return Err(damaged(offset, "an explored position has the wrong key"));
        }
        sums.expect(IndexKind::Values, key, offset as u64);
        offset += entry.bytes.len();
        count += 1;
    }
    // This stream refuses entries that are out of order, and leaves out those that repeat a position.
    let mut distinct = NewestValues::new(std::iter::once(segment))?;
    if distinct.try_fold(0, |distinct, entry| entry.map(|_| distinct + 1))? != count {
        return Err(damaged(0, "an explored position is stored twice"));
    }
    Ok(())
}
