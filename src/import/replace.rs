//! Letting a changed file's games take the place of those that are stored under its name.
//!
//! A game is decided on as soon as that is safe. One that is unchanged is known at once. The others wait for the
//! end of their file, which shows whether it was read whole. One that is then left out as a duplicate of a stored
//! game waits for the end of the import, since a later file may yet take that game away.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use super::appender::Appender;
use super::heirs::{Newcomers, corrected_among, hand_over, retire};
use super::names::FileName;
use super::stored_file::{FileIndex, StoredFile};
use super::waiting::{WaitingGame, WaitingGames};
use super::{ImportEvent, Problem};
use crate::sgf::Extent;
use crate::store::build::Prepared;
use crate::store::{GameId, Result, Store};

pub(super) struct Replacing {
    /// The store as it was before the import.
    before: Store,
    index: FileIndex,
    /// The file being read.
    reading: Option<Reading>,
    /// The names that have been read and under which some stored game has not been found unchanged.
    names: BTreeMap<NameKey, Name>,
    /// Stored games that some file has, unchanged and in the same place.
    unchanged: BTreeSet<GameId>,
    waiting: WaitingGames,
    duplicates: Vec<Duplicate>,
}

/// A file's name, and its folder where that is needed to tell its stored games from those of other files.
type NameKey = (String, Option<Arc<str>>);

/// All that is known of the files that have one name.
struct Name {
    key: NameKey,
    stored: StoredFile,
    /// How many of the stored games have not been found unchanged.
    missing: usize,
    /// A hash of the games of each file that was read whole. A file that is read twice must count once.
    whole_files: BTreeSet<u64>,
    /// A file of this name that was not read whole.
    partial_file: Option<Arc<FileName>>,
    /// The games that stand for those that are new in these files, each with its place.
    newcomers: Vec<(u32, GameId)>,
    /// The new place and id of each stored game that has only moved within these files.
    moved: BTreeMap<GameId, (u32, GameId)>,
}

struct Reading {
    file: Arc<FileName>,
    name: Name,
    is_whole: bool,
    games_hash: DefaultHasher,
    /// Its games that are not unchanged, each with its place.
    changed: Vec<(u32, WaitingGame)>,
    /// The place after that of its last game.
    end: u32,
}

/// A game that is left out for the sake of a stored one, unless that one goes.
struct Duplicate {
    file: Arc<FileName>,
    key: NameKey,
    place: u32,
    game: WaitingGame,
    of: GameId,
}

impl Replacing {
    pub fn new(appender: &Appender<'_>) -> Result<Self> {
        let before = appender.state.view.clone();
        Ok(Self {
            index: FileIndex::new(&before, |origin| origin.source == appender.rules.source.as_deref())?,
            before,
            reading: None,
            names: BTreeMap::new(),
            unchanged: BTreeSet::new(),
            waiting: WaitingGames(appender.state.settings.spool()),
            duplicates: Vec::new(),
        })
    }

    pub fn take_game(
        &mut self,
        appender: &mut Appender<'_>,
        file: &Arc<FileName>,
        place: u32,
        game: &Prepared,
        extent: Extent,
    ) -> Result<()> {
        let mut reading = self.resume(file)?;
        reading.is_whole &= extent == Extent::Whole;
        reading.end = place + 1;
        reading.games_hash.write_u64(game.bytes.fingerprint());
        let stored = &reading.name.stored;
        if let Some(id) = stored.identical(&game.bytes, Some(place))? {
            reading.name.missing -= usize::from(self.unchanged.insert(id));
            appender.skip(file, place, id)?;
        } else if extent == Extent::CutOff && stored.continues(&game.bytes, place)? {
            appender.report.duplicates += 1;
        } else if stored.end() == 0 {
            let duplicate = appender.duplicate_of(game)?;
            self.add_unless(duplicate, appender, &reading, place, game)?;
        } else {
            reading.changed.push((place, self.waiting.put(&game.bytes)?));
        }
        self.reading = Some(reading);
        Ok(())
    }

    pub fn take_rejection(&mut self, file: &Arc<FileName>) -> Result<()> {
        self.reading = Some(Reading { is_whole: false, ..self.resume(file)? });
        Ok(())
    }

    pub fn end_file(&mut self, appender: &mut Appender<'_>) -> Result<()> {
        let Some(mut reading) = self.reading.take() else { return Ok(()) };
        if reading.is_whole {
            self.add_from_whole_file(appender, &mut reading)?;
            reading.name.whole_files.insert(reading.games_hash.finish());
        } else {
            self.add_from_partial_file(appender, &reading)?;
            reading.name.partial_file = Some(Arc::clone(&reading.file));
        }
        if reading.name.missing > 0 {
            self.names.insert(reading.name.key.clone(), reading.name);
        }
        Ok(())
    }

    /// Removes the games that their files no longer have, and hands their added comments on.
    pub fn finish(mut self, appender: &mut Appender<'_>) -> Result<()> {
        let mut outdated = BTreeMap::new();
        for (key, name) in &self.names {
            let missing = name.stored.games().filter(|id| !self.unchanged.contains(id));
            let missing: BTreeSet<_> = missing.collect();
            match name.reason_to_keep(&missing) {
                Some(warning) => appender.tell(warning),
                None => outdated.extend(missing.into_iter().map(|id| (id, key.clone()))),
            }
        }
        let going = outdated.keys().copied().collect();
        retire(appender.state, &self.before, &going)?;
        appender.recorder.reopen_borrowers(appender.state, &going)?;
        for Duplicate { file, key, place, game, of } in std::mem::take(&mut self.duplicates) {
            if outdated.contains_key(&of) {
                appender.add_unless_duplicate(&file, place, &self.waiting.get(game)?)?;
                continue;
            }
            appender.skip(&file, place, of)?;
            if let Some(name) = self.names.get_mut(&key) {
                name.newcomers.push((place, of));
            }
        }
        self.hand_over_corrections(appender, &outdated)
    }

    /// Takes each outdated game with the name of its file.
    fn hand_over_corrections(
        &self,
        appender: &mut Appender<'_>,
        outdated: &BTreeMap<GameId, NameKey>,
    ) -> Result<()> {
        let corrected = corrected_among(appender.state, &self.before, outdated.keys())?;
        let after = appender.state.view.clone();
        let mut newcomers = BTreeMap::new();
        for (&id, key) in outdated {
            let entry = self.before.entry(id)?;
            appender.report.replaced += 1;
            (appender.observer)(ImportEvent::Replaced(&entry));
            if !corrected.contains(&id) {
                continue;
            }
            let name = &self.names[key];
            if !newcomers.contains_key(key) {
                newcomers.insert(key, Newcomers::new(&after, &name.newcomers, name.moved.values())?);
            }
            let heirs = match name.moved.get(&id) {
                Some(&(_, moved)) => vec![moved],
                None => newcomers[key].heirs_of(self.before.live_game(id)?, appender.state)?,
            };
            hand_over(appender, &self.before, id, &heirs)?;
        }
        Ok(())
    }

    /// The file being read, which starts here if it has given nothing yet.
    fn resume(&mut self, file: &Arc<FileName>) -> Result<Reading> {
        if let Some(reading) = self.reading.take() {
            return Ok(reading);
        }
        let name = match self.names.remove(&(file.label.clone(), file.folder.clone())) {
            Some(name) => name,
            None => {
                let name = self.stored_name(file)?;
                self.names.remove(&name.key).unwrap_or(name)
            }
        };
        Ok(Reading {
            file: Arc::clone(file),
            name,
            is_whole: true,
            games_hash: DefaultHasher::new(),
            changed: Vec::new(),
            end: 0,
        })
    }

    /// What is stored under a file's name. If that is several versions or files, and the store knows the folder
    /// of each, it is only what came from this file.
    fn stored_name(&self, file: &FileName) -> Result<Name> {
        let games = self.index.games(&self.before, &file.label)?;
        let mut stored = StoredFile::new(&self.before, games.iter().map(|&(id, _)| id))?;
        let own: Vec<_> = games.iter().filter(|(_, folder)| *folder == file.folder.as_deref()).collect();
        let mut key = (file.label.clone(), None);
        if stored.namesakes() > 1 && !own.is_empty() && games.iter().all(|(_, folder)| folder.is_some()) {
            stored = StoredFile::new(&self.before, own.into_iter().map(|&(id, _)| id))?;
            key.1 = file.folder.clone();
        }
        Ok(Name {
            key,
            missing: stored.games().filter(|id| !self.unchanged.contains(id)).count(),
            stored,
            whole_files: BTreeSet::new(),
            partial_file: None,
            newcomers: Vec::new(),
            moved: BTreeMap::new(),
        })
    }

    fn add_from_whole_file(&mut self, appender: &mut Appender<'_>, reading: &mut Reading) -> Result<()> {
        let name = &reading.name;
        let mut going = BTreeSet::new();
        if !reading.changed.is_empty() && name.whole_files.is_empty() && name.files() == 1 {
            going.extend(name.stored.games().filter(|id| !self.unchanged.contains(id)));
        }
        for (place, game) in std::mem::take(&mut reading.changed) {
            let game = self.waiting.get(game)?;
            // A game is no duplicate of its own old version, but a second one like it is.
            let duplicate = appender.duplicate_of(&game)?;
            let duplicate = duplicate.filter(|id| !going.remove(id));
            let added = self.add_unless(duplicate, appender, reading, place, &game)?;
            let name = &mut reading.name;
            match (added, name.stored.identical(&game.bytes, None)?) {
                (Some(id), Some(old)) => drop(name.moved.insert(old, (place, id))),
                (Some(id), None) => name.newcomers.push((place, id)),
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// All the stored games stay, so a new one must not take the place of any: two games in one place would pass
    /// for two files of one name.
    fn add_from_partial_file(&mut self, appender: &mut Appender<'_>, reading: &Reading) -> Result<()> {
        let stored = &reading.name.stored;
        let mut free_places = stored.end().max(reading.end)..=u32::MAX;
        for &(place, game) in &reading.changed {
            let game = self.waiting.get(game)?;
            if stored.identical(&game.bytes, None)?.is_some() {
                appender.report.duplicates += 1;
                continue;
            }
            let place = if stored.has_place(place) { free_places.next().unwrap_or(place) } else { place };
            let duplicate = appender.duplicate_of(&game)?;
            self.add_unless(duplicate, appender, reading, place, &game)?;
        }
        Ok(())
    }

    /// Adds a game and gives its id, or sets it aside as a duplicate.
    fn add_unless(
        &mut self,
        duplicate: Option<GameId>,
        appender: &mut Appender<'_>,
        reading: &Reading,
        place: u32,
        game: &Prepared,
    ) -> Result<Option<GameId>> {
        let file = &reading.file;
        let Some(of) = duplicate else { return appender.add(file, place, game).map(Some) };
        let game = self.waiting.put(&game.bytes)?;
        self.duplicates.push(Duplicate {
            file: Arc::clone(file),
            key: reading.name.key.clone(),
            place,
            game,
            of,
        });
        Ok(None)
    }
}

impl Name {
    /// How many files its stored games must have come from.
    fn files(&self) -> usize {
        if self.key.1.is_some() { 1 } else { self.stored.namesakes() }
    }

    /// A warning, if the stored games that are `missing` from the files that were read may not be outdated.
    fn reason_to_keep(&self, missing: &BTreeSet<GameId>) -> Option<Problem> {
        let (path, cause) = if let Some(file) = &self.partial_file {
            (file.shown(), "the file was not read whole, so none of its stored games is replaced".to_owned())
        } else if self.whole_files.len() < self.files() {
            let ids = missing.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
            let cause = format!(
                "several files were stored under this name, so these games are not replaced: {ids}; remove any \
                 that are outdated, but note that their added comments go with them"
            );
            (self.key.0.clone(), cause)
        } else {
            return None;
        };
        Some(Problem::warning(path, cause))
    }
}
