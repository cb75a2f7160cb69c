//! Saving the added comments, the edits and the links of a game that is replaced.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::appender::{Appender, Successor};
use super::{ImportEvent, Problem};
use crate::go::Board;
use crate::store::build::Prepared;
use crate::store::copies::is_version_of;
use crate::store::records::{AddedComment, GameBytes};
use crate::store::segment::StoredGame;
use crate::store::{GameId, Heir, Result, State, Store};

/// The games that are new in a file, among which each of its outdated games has its *heirs*.
pub(super) struct Newcomers<'a> {
    store: &'a Store,
    by_place: HashMap<u32, GameId>,
    /// The games that were stored before and have only moved, by their new places.
    moved: HashMap<u32, GameId>,
    /// In order of their moves, so that the one that starts most like a game is next to where that game would be.
    by_moves: Vec<(GameBytes<'a>, GameId)>,
}

impl<'a> Newcomers<'a> {
    /// Takes games of `store`, each with its place in the file.
    pub fn new(
        store: &'a Store,
        games: &[(u32, GameId)],
        moved: impl Iterator<Item = &'a (u32, GameId)>,
    ) -> Result<Self> {
        let mut by_moves = Vec::new();
        for &(_, id) in games {
            by_moves.push((store.live_game(id)?.bytes()?, id));
        }
        by_moves.sort_by(|(a, _), (b, _)| a.moves().cmp(b.moves()));
        Ok(Self {
            store,
            by_place: games.iter().copied().collect(),
            moved: moved.copied().collect(),
            by_moves,
        })
    }

    /// The games that may stand for one that has been removed, the likeliest first.
    ///
    /// Those are the newcomer in its place and the two that start most like it, ranked by the moves that they share
    /// with it. An identical game in another file ranks as if it shared half: it may be the same game moved, or only
    /// a copy that was made before an edit.
    pub fn heirs_of(&self, old: StoredGame<'_>, state: &mut State) -> Result<Vec<GameId>> {
        let bytes = old.bytes()?;
        let mut heirs = Vec::new();
        let prepared = Prepared::new(&old.decode(false)?);
        if let Some(identical) = state.twin_of(&prepared, old.log()?.as_ref(), self.store.info().next_game)? {
            heirs.push((old.row.main_line().len().div_ceil(2), identical));
        }
        if let Some(&id) = self.by_place.get(&old.row.index()) {
            heirs.push((self.store.live_game(id)?.bytes()?.common_moves(&bytes), id));
        }
        // An edit that first came in a cut-off file was stored in another place, so now it seems only to have moved.
        if let Some(&id) = self.moved.get(&old.row.index())
            && self.store.live_game(id)?.bytes()?.common_moves(&bytes) == bytes.move_records().len()
        {
            heirs.push((bytes.move_records().len(), id));
        }
        let at = self.by_moves.partition_point(|(game, _)| game.moves().lt(bytes.moves()));
        for (game, id) in self.by_moves.iter().take(at + 1).skip(at.saturating_sub(1)) {
            let common = game.common_moves(&bytes);
            // Nearly all games share their root.
            if common > 1 && heirs.iter().all(|(_, heir)| heir != id) {
                heirs.push((common, *id));
            }
        }
        heirs.sort_by_key(|&(common, _)| Reverse(common));
        Ok(heirs.into_iter().map(|(_, id)| id).collect())
    }
}

/// Those of some games of `before` that have added comments, edits or links, which an heir should get. If there are any,
/// the view is brought up to date, so that it has the heirs.
pub(super) fn corrected_among<'a>(
    state: &mut State,
    before: &Store,
    games: impl IntoIterator<Item = &'a GameId>,
) -> Result<BTreeSet<GameId>> {
    let mut corrected = BTreeSet::new();
    for &id in games {
        if before.live_game(id)?.log()?.is_some()
            || !before.added_to(id)?.is_empty()
            || before.part_of(id)?.is_some()
        {
            corrected.insert(id);
        }
    }
    if !corrected.is_empty() {
        state.finish_segment()?;
    }
    Ok(corrected)
}

/// Removes games of `before`. Their added comments stay, on their positions, until [`hand_over`] finds them nodes.
pub(super) fn retire(state: &mut State, before: &Store, games: &BTreeSet<GameId>) -> Result<()> {
    for &id in games {
        for added in before.added_to(id)? {
            state.revise_comment(&AddedComment { place: None, ..added })?;
        }
        state.remove(id)?;
    }
    Ok(())
}

/// Moves each added comment of a game of `before` to the first heir that has its board, and gives the game's edits
/// and links to the first heir that is a record of the same game. The view must have the heirs.
pub(super) fn hand_over(
    appender: &mut Appender<'_>,
    before: &Store,
    id: GameId,
    heirs: &[GameId],
) -> Result<()> {
    let state = &mut *appender.state;
    let old = before.live_game(id)?;
    let after = state.view.clone();
    let comments = before.added_to(id)?;
    let takers = heirs.iter().filter(|_| !comments.is_empty()).map(|&heir| Heir::new(&after, heir));
    let takers = takers.collect::<Result<Vec<_>>>()?;
    let mut on_nodes = 0;
    for added in &comments {
        let offset = added.place.map_or(Ok(0), |(_, node)| old.offset_of(node))?;
        // A turned board will not do, since the points that a comment names would then lie elsewhere.
        let as_written = |(_, board): &(_, Board)| board.same_stones(&added.board);
        let found = takers.iter().find_map(|heir| heir.nodes_with(&added.board, offset).find(as_written));
        if let Some((place, board)) = found {
            let history = added.history();
            let versions = history.versions();
            state.revise_comment(&AddedComment { place: Some(place), board, versions, ..*added })?;
            on_nodes += 1;
        }
    }
    let is_gone = !state.is_live(id)?;
    if is_gone && !comments.is_empty() {
        let on_positions = comments.len() as u64 - on_nodes;
        (appender.observer)(ImportEvent::CommentsKept { game: id, on_nodes, on_positions });
    }
    let mut records = before.records_of(id)?;
    for &heir in heirs {
        if records.contains(&heir) || is_version_of(after.live_game(heir)?, old)? {
            if let Some(part) = before.part_of(id)?.filter(|_| heir >= appender.first_new) {
                records.retain(|&record| after.current_game(record).is_ok_and(|record| record.is_some()));
                records.insert(0, heir);
                appender.successors.push(Successor { records, splits: part.game.row.splits.clone() });
            }
            // What the heir has edited itself stays.
            return appender.state.carry_edits(old, heir, |_, own, _| own.versions().is_empty()).map(drop);
        }
    }
    if let Some(log) = old.log()?.filter(|_| is_gone) {
        let names = log.properties.into_keys().collect::<Vec<_>>().join(", ");
        let cause = format!("game {id} has no successor, so its edits go with it: {names}");
        let path = old.origin()?.file.unwrap_or_default().to_owned();
        appender.tell(Problem::warning(path, cause));
    }
    Ok(())
}

/// The records in `after` of the game of one that has gone: those that it was linked to, and any that it is like.
pub(super) fn other_records(before: &Store, after: &Store, id: GameId) -> Result<Vec<GameId>> {
    let splits = before.splits_of(id)?;
    let mut candidates = before.records_of(id)?;
    for lead in after.games_with(&before.game(id)?)? {
        if !after.splits_of(lead)?.iter().any(|split| splits.contains(split)) {
            candidates.extend(after.records_of(lead)?);
        }
    }
    let mut records = Vec::new();
    for id in candidates {
        if after.current_game(id)?.is_some() && !records.contains(&id) {
            records.push(id);
        }
    }
    Ok(records)
}
