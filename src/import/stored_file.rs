//! The games that a store holds under one file's name.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use crate::go::{GameNode, Property};
use crate::store::records::GameBytes;
use crate::store::{Filter, GameId, Result, Store};

/// Finds a store's games by the name of their file, among those that have one source.
pub(super) struct FileIndex {
    /// Sorted by a hash of the name.
    games: Vec<(u64, GameId)>,
    hasher: RandomState,
}

impl FileIndex {
    pub fn new(store: &Store, source: Option<&str>) -> Result<Self> {
        let hasher = RandomState::new();
        let mut games = Vec::new();
        for game in store.kept_games(&Filter::new()) {
            let game = game?;
            let origin = game.origin()?;
            if let Some(name) = origin.file
                && origin.source == source
            {
                games.push((hasher.hash_one(name), game.id()));
            }
        }
        games.sort_unstable();
        Ok(Self { games, hasher })
    }

    pub fn file(&self, store: &Store, name: &str) -> Result<StoredFile> {
        let hash = self.hasher.hash_one(name);
        let from_first = &self.games[self.games.partition_point(|entry| entry.0 < hash)..];
        let mut file = StoredFile { store: store.clone(), games: BTreeSet::new(), places: BTreeMap::new() };
        for &(_, id) in from_first.iter().take_while(|entry| entry.0 == hash) {
            let game = store.any_game(id)?;
            let origin = game.origin()?;
            if origin.file == Some(name) {
                let fingerprint = game.bytes()?.fingerprint();
                file.games.insert((fingerprint, origin.index, id));
                file.places.entry(origin.index).or_default().insert(fingerprint, id);
            }
        }
        Ok(file)
    }
}

pub(super) struct StoredFile {
    store: Store,
    /// Each game's fingerprint, its place in the file, and its id.
    games: BTreeSet<(u64, u32, GameId)>,
    /// The different games in each place, by fingerprint.
    places: BTreeMap<u32, BTreeMap<u64, GameId>>,
}

impl StoredFile {
    pub fn games(&self) -> impl Iterator<Item = GameId> {
        self.games.iter().map(|&(.., id)| id)
    }

    pub fn has_place(&self, place: u32) -> bool {
        self.places.contains_key(&place)
    }

    /// The place after the last one, or 0 if there is no game.
    pub fn end(&self) -> u32 {
        self.places.last_key_value().map_or(0, |(last, _)| last.saturating_add(1))
    }

    /// How many files must have had this name: a file has one game in a place.
    pub fn namesakes(&self) -> usize {
        self.places.values().map(BTreeMap::len).max().unwrap_or(0)
    }

    /// The first game that is identical to this one, in one place or in any.
    pub fn identical(&self, game: &GameBytes<'_>, place: Option<u32>) -> Result<Option<GameId>> {
        if self.games.is_empty() {
            return Ok(None);
        }
        let fingerprint = game.fingerprint();
        let first = (fingerprint, place.unwrap_or(0), GameId(0));
        let last = (fingerprint, place.unwrap_or(u32::MAX), GameId(u64::MAX));
        for &(.., id) in self.games.range(first..=last) {
            if self.store.any_game(id)?.bytes()? == *game {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Whether this game, which is cut off, is the start of one in this place.
    pub fn continues(&self, game: &GameBytes<'_>, place: u32) -> Result<bool> {
        let Some(start) = game.decode(false) else { return Ok(false) };
        for &id in self.places.get(&place).into_iter().flat_map(BTreeMap::values) {
            let stored = self.store.any_game(id)?;
            if stored.bytes()?.common_moves(game) == game.move_records().len()
                && start
                    .nodes()
                    .zip(stored.decode(false)?.nodes())
                    .all(|(cut, whole)| adds_nothing(cut, whole))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether a node has no setup or text beyond another's. A value may have lost its end.
fn adds_nothing(cut: GameNode<'_>, whole: GameNode<'_>) -> bool {
    let is_start =
        |property: &Property| whole.values(property.name()).concat().starts_with(&property.values().concat());
    let setup: Vec<_> = whole.setup().collect();
    cut.properties().iter().all(is_start) && cut.setup().all(|stone| setup.contains(&stone))
}
