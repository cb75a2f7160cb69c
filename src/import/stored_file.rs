//! The games that a store holds from one file, or under one file's name.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use crate::go::{GameNode, Property};
use crate::store::records::GameBytes;
use crate::store::{Filter, GameId, Origin, Result, Store};

/// Finds some of a store's games by the name of their file.
pub(super) struct FileIndex {
    /// Sorted by a hash of the name.
    games: Vec<(u64, GameId)>,
    hasher: RandomState,
}

impl FileIndex {
    pub fn new(store: &Store, is_wanted: impl Fn(&Origin<'_>) -> bool) -> Result<Self> {
        let hasher = RandomState::new();
        let mut games = Vec::new();
        for game in store.kept_records(&Filter::new()) {
            let game = game?;
            let origin = game.origin()?;
            if let Some(name) = origin.file.filter(|_| is_wanted(&origin)) {
                games.push((hasher.hash_one(name), game.id()));
            }
        }
        games.sort_unstable();
        Ok(Self { games, hasher })
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// The games under a name, each with its folder.
    pub fn games<'a>(&self, store: &'a Store, name: &str) -> Result<Vec<(GameId, Option<&'a str>)>> {
        let hash = self.hasher.hash_one(name);
        let from_first = &self.games[self.games.partition_point(|entry| entry.0 < hash)..];
        let mut games = Vec::new();
        for &(_, id) in from_first.iter().take_while(|entry| entry.0 == hash) {
            let origin = store.live_game(id)?.origin()?;
            if origin.file == Some(name) {
                games.push((id, origin.folder));
            }
        }
        Ok(games)
    }
}

pub(super) struct StoredFile {
    store: Store,
    /// Each game's fingerprint before any edit, its place in the file, and its id.
    games: BTreeSet<(u64, u32, GameId)>,
    /// The different games in each place, by that fingerprint.
    places: BTreeMap<u32, BTreeMap<u64, GameId>>,
    /// For each game that has been edited, its fingerprint now and the one before. The file may have been edited
    /// in the same way.
    originals: BTreeMap<u64, u64>,
}

impl StoredFile {
    pub fn new(store: &Store, games: impl IntoIterator<Item = GameId>) -> Result<Self> {
        let (games_by_fingerprint, places, originals) = Default::default();
        let mut file = Self { store: store.clone(), games: games_by_fingerprint, places, originals };
        for id in games {
            let game = store.live_game(id)?;
            let log = game.log_or_new()?;
            if !log.properties.is_empty() {
                file.originals.insert(game.bytes()?.fingerprint(), log.original);
            }
            file.games.insert((log.original, game.row.index(), id));
            file.places.entry(game.row.index()).or_default().insert(log.original, id);
        }
        Ok(file)
    }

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

    /// The first game that is identical to this one, or was before an edit, in one place or in any.
    pub fn identical(&self, game: &GameBytes<'_>, place: Option<u32>) -> Result<Option<GameId>> {
        Ok(self.entry_like(game, place)?.map(|(.., id)| id))
    }

    /// Takes such a game out, one in this place if there is one.
    pub fn take_identical(&mut self, game: &GameBytes<'_>, place: u32) -> Result<Option<GameId>> {
        let entry = match self.entry_like(game, Some(place))? {
            None => self.entry_like(game, None)?,
            in_place => in_place,
        };
        Ok(entry.and_then(|entry| self.games.take(&entry)).map(|(.., id)| id))
    }

    fn entry_like(&self, game: &GameBytes<'_>, place: Option<u32>) -> Result<Option<(u64, u32, GameId)>> {
        if self.games.is_empty() {
            return Ok(None);
        }
        let fingerprint = game.fingerprint();
        for fingerprint in [fingerprint].into_iter().chain(self.originals.get(&fingerprint).copied()) {
            let first = (fingerprint, place.unwrap_or(0), GameId(0));
            let last = (fingerprint, place.unwrap_or(u32::MAX), GameId(u64::MAX));
            for &entry in self.games.range(first..=last) {
                if self.store.live_game(entry.2)?.is_or_was(game)? {
                    return Ok(Some(entry));
                }
            }
        }
        Ok(None)
    }

    /// Whether this game, which is cut off, is the start of one in this place.
    pub fn continues(&self, game: &GameBytes<'_>, place: u32) -> Result<bool> {
        let Some(start) = game.decode(false) else { return Ok(false) };
        for &id in self.places.get(&place).into_iter().flat_map(BTreeMap::values) {
            let stored = self.store.live_game(id)?;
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
