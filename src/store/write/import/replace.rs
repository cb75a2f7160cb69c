//! Working out which stored games a changed file takes the place of.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use super::request::Rules;
use crate::store::build::Prepared;
use crate::store::records::Note;
use crate::store::write::state::State;
use crate::store::{Filter, GameId, NodeId, Result, Skip, Store};

pub(super) struct Replacing {
    /// The store as it was before the import.
    before: Store,
    skip: Skip,
    /// Its games that have the import's source, by a hash of their file.
    by_file: Vec<(u64, GameId)>,
    hasher: RandomState,
    /// The file being read, once it has been looked up.
    file: Option<OldFile>,
    /// Games of the files read so far that are no longer in them.
    outdated: BTreeSet<GameId>,
    /// Games that some file has, unchanged, in the same place.
    current: BTreeSet<GameId>,
    /// Games for whose sake a game of another file was skipped.
    relied_on: BTreeSet<GameId>,
}

#[derive(Default)]
struct OldFile {
    /// Its stored games, with their places.
    games: BTreeMap<GameId, u32>,
    /// The places whose games cannot be read now.
    unreadable: BTreeSet<u32>,
    has_games: bool,
}

impl Replacing {
    pub fn new(state: &mut State, rules: &Rules) -> Result<Self> {
        state.cut()?;
        let (before, hasher, mut by_file) = (state.view.clone(), RandomState::new(), Vec::new());
        for game in before.kept_games(&Filter::new()) {
            let game = game?;
            let origin = game.origin()?;
            let file = origin.file.filter(|_| origin.source == rules.source.as_deref());
            by_file.extend(file.map(|file| (hasher.hash_one(file), game.id())));
        }
        by_file.sort_unstable();
        let (outdated, current, relied_on) = Default::default();
        Ok(Self { before, skip: rules.skip, by_file, hasher, file: None, outdated, current, relied_on })
    }

    /// Whether a game that was just read is unchanged, or a duplicate of one that is not its own old version.
    pub fn is_duplicate(
        &mut self,
        state: &mut State,
        label: &str,
        index: u32,
        game: &Prepared,
    ) -> Result<bool> {
        let mut file = self.take_file(label)?;
        file.has_games = true;
        let old = &self.file.insert(file).games;
        if let Some(unchanged) =
            state.duplicate_of(game, Skip::Identical, |id| old.get(&id) == Some(&index))?
        {
            self.current.insert(unchanged);
            return Ok(true);
        }
        let stays = |id: GameId| {
            self.current.contains(&id) || !(old.contains_key(&id) || self.outdated.contains(&id))
        };
        let twin = state.duplicate_of(game, self.skip, stays)?;
        self.relied_on.extend(twin);
        Ok(twin.is_some())
    }

    /// Keeps the old game in a place where the file cannot be read.
    pub fn spare(&mut self, label: &str, index: u32) -> Result<()> {
        let file = self.take_file(label)?;
        self.file.insert(file).unreadable.insert(index);
        Ok(())
    }

    pub fn end_file(&mut self) {
        if let Some(file) = self.file.take().filter(|file| file.has_games) {
            let gone = file.games.into_iter().filter(|(_, index)| !file.unreadable.contains(index));
            self.outdated.extend(gone.map(|(id, _)| id).filter(|id| !self.current.contains(id)));
        }
    }

    /// Removes the outdated games, and counts them.
    pub fn finish(self, state: &mut State) -> Result<u64> {
        let outdated: BTreeSet<_> = self.outdated.difference(&self.current).copied().collect();
        let mut removed = 0;
        for &id in &outdated {
            // A game that another file still has must not leave the store with this one.
            let is_last_copy = self.relied_on.contains(&id) && {
                let game = Prepared::new(&self.before.game(id)?);
                state.duplicate_of(&game, self.skip, |twin| !outdated.contains(&twin))?.is_none()
            };
            if !is_last_copy {
                self.hand_over_notes(state, id, |twin| !outdated.contains(&twin))?;
                state.remove(id)?;
                removed += 1;
            }
        }
        Ok(removed)
    }

    /// Gives the comments that were added to a game to an identical one that stays, if there is one.
    fn hand_over_notes(&self, state: &mut State, id: GameId, stays: impl Fn(GameId) -> bool) -> Result<()> {
        let notes = self.before.notes_of(id)?;
        if notes.is_empty() {
            return Ok(());
        }
        let game = Prepared::new(&self.before.game(id)?);
        let Some(twin) = state.duplicate_of(&game, Skip::Identical, stays)? else { return Ok(()) };
        if twin >= state.view.info().next_game {
            state.cut()?;
        }
        let (from, to) = (self.before.entry(id)?.root, state.view.entry(twin)?.root);
        let moved =
            |(_, node): (GameId, NodeId)| (twin, NodeId(node.0.wrapping_sub(from.0).wrapping_add(to.0)));
        notes.into_iter().try_for_each(|note| state.add_note(&Note { place: note.place.map(moved), ..note }))
    }

    fn take_file(&mut self, label: &str) -> Result<OldFile> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let (hash, mut file) = (self.hasher.hash_one(label), OldFile::default());
        let alike = &self.by_file[self.by_file.partition_point(|entry| entry.0 < hash)..];
        for &(_, id) in alike.iter().take_while(|entry| entry.0 == hash) {
            let origin = self.before.any_game(id)?.origin()?;
            file.games.extend((origin.file == Some(label)).then_some((id, origin.index)));
        }
        Ok(file)
    }
}
