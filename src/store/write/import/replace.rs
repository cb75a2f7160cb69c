//! Working out which stored games a changed file takes the place of.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use super::request::Rules;
use crate::store::build::{Fingerprint, Prepared};
use crate::store::records::Note;
use crate::store::write::state::State;
use crate::store::{Filter, GameEntry, GameId, NodeId, Result, Skip, Store};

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
    /// The names that were read and that several stored games have in one place.
    shared_names: BTreeMap<String, SharedName>,
}

/// A name under which several files may have been stored. Unless all of them are read again, nothing says whose
/// a missing game was.
struct SharedName {
    files_unread: usize,
    games: Vec<GameId>,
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
        let (file, outdated, current, relied_on, shared_names) = Default::default();
        Ok(Self {
            before,
            skip: rules.skip,
            by_file,
            hasher,
            file,
            outdated,
            current,
            relied_on,
            shared_names,
        })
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
        if !std::mem::replace(&mut file.has_games, true) {
            self.count_as_read(label, &file)?;
        }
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

    /// Keeps the games that seem outdated but may be another file's, and gives them by the name that they share.
    pub fn spare_namesakes(&mut self) -> Vec<(String, Vec<GameId>)> {
        let mut spared = Vec::new();
        for (name, SharedName { files_unread, mut games }) in std::mem::take(&mut self.shared_names) {
            games.retain(|id| files_unread > 0 && !self.current.contains(id) && self.outdated.remove(id));
            spared.extend((!games.is_empty()).then_some((name, games)));
        }
        spared
    }

    /// Removes the outdated games, and tells of each.
    pub fn finish(self, state: &mut State, mut removed: impl FnMut(&GameEntry)) -> Result<()> {
        let outdated: BTreeSet<_> = self.outdated.difference(&self.current).copied().collect();
        for &id in &outdated {
            // A game that another file still has must not leave the store with this one.
            let is_last_copy = self.relied_on.contains(&id) && {
                let game = Prepared::new(&self.before.game(id)?);
                state.duplicate_of(&game, self.skip, |twin| !outdated.contains(&twin))?.is_none()
            };
            if !is_last_copy {
                self.hand_over_notes(state, id, |twin| !outdated.contains(&twin))?;
                state.remove(id)?;
                removed(&self.before.entry(id)?);
            }
        }
        Ok(())
    }

    fn count_as_read(&mut self, label: &str, file: &OldFile) -> Result<()> {
        let places: BTreeSet<_> = file.games.values().collect();
        if places.len() < file.games.len() && !self.shared_names.contains_key(label) {
            // A file has one game in a place, so each different one there came from a file of its own.
            let mut versions = BTreeMap::<u32, BTreeSet<_>>::new();
            for (&id, &index) in &file.games {
                let game = Prepared::new(&self.before.game(id)?);
                versions.entry(index).or_default().insert(game.fingerprint(Fingerprint::Identical));
            }
            let files_unread = versions.values().map(BTreeSet::len).max().unwrap_or(0);
            let games = file.games.keys().copied().collect();
            self.shared_names.insert(label.to_owned(), SharedName { files_unread, games });
        }
        if let Some(name) = self.shared_names.get_mut(label) {
            name.files_unread = name.files_unread.saturating_sub(1);
        }
        Ok(())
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
