//! A real folder that changes at random, and that the store is made to follow.

use std::collections::BTreeMap;
use std::fs;
use std::rc::Rc;

use okonomi::{Error, GameId, Import, Store, SyncRefusal, sgf};
use tempfile::TempDir;

use super::contents::{Changes, Entry, Provenance, Record};
use super::run::{Links, Run, SKIPS};
use crate::common::Rng;

/// No other operation gives a game one of these names, though a merge may copy them.
const NAMES: [&str; 4] = ["w.sgf", "x.sgf", "y.sgf", "below/x.sgf"];

#[derive(Default)]
pub struct Folder {
    /// Made when it is first needed.
    path: Option<TempDir>,
    files: BTreeMap<&'static str, Vec<Rc<Record>>>,
    /// The games that have come from it.
    games: Vec<usize>,
    /// The games that a sync has removed.
    gone: Vec<usize>,
}

impl Folder {
    fn write(&mut self) {
        let folder = self.path.get_or_insert_with(|| tempfile::tempdir().unwrap());
        fs::create_dir_all(folder.path().join("below")).unwrap();
        for name in NAMES {
            let path = folder.path().join(name);
            match self.files.get(name) {
                Some(games) => {
                    fs::write(path, games.iter().map(|it| sgf::to_string(&it.game)).collect::<String>())
                }
                None if path.exists() => fs::remove_file(path),
                None => Ok(()),
            }
            .unwrap();
        }
    }
}

impl Entry {
    fn has_ever_been(&self, record: &Record) -> bool {
        self.earlier.iter().chain([&self.record]).any(|it| it.game == record.game)
    }

    pub fn is_synced(&self) -> bool {
        self.from.file.is_some_and(|name| NAMES.contains(&name))
    }
}

impl Run {
    pub(super) fn sync(&mut self, rng: &mut Rng) {
        (0..rng.between(1, 6)).for_each(|_| self.change_folder(rng));
        let import = || Import::new().path(self.synced.path.as_ref().unwrap());
        let skip = rng.pick(&SKIPS);
        let report = match self.writer().import_with(import().skip(skip).sync(true).allow_empty(true)) {
            // A store that has games from elsewhere takes a new folder only by an import.
            Err(Error::Sync(SyncRefusal::OtherFolder(..))) => {
                assert!(self.synced.games.iter().all(|&id| self.working.0.games[id].removed));
                self.writer().import_with(import().skip(skip))
            }
            report => report,
        };
        let report = report.unwrap();
        self.reached.renamed += report.renamed;
        self.reached.unchanged += report.unchanged;
        let links = Links { first: self.working.0.games.len(), skip, copies: report.copies };
        self.commit_and_follow(rng, false, Some(links), |run, store| {
            let old_games = run.follow_old_games(store);
            let gone = old_games.iter().filter(|&&id| run.working.0.games[id].removed).count();
            let added = run.follow_new_games(store);
            assert_eq!((report.games, report.removed + report.replaced), (added.games, gone as u64));
            run.check_folder_is_stored(&old_games);
            old_games
        });
    }

    /// Games and files come, go, move and are copied.
    fn change_folder(&mut self, rng: &mut Rng) {
        let new = self.random_record(rng);
        let files = &mut self.synced.files;
        let name = rng.pick(&NAMES);
        let mut games = files.remove(name).unwrap_or_default();
        let at = rng.below(games.len() + 1);
        match (rng.below(10), at < games.len()) {
            (0, _) => games.clear(),
            (1, _) => drop(files.insert(rng.pick(&NAMES), std::mem::take(&mut games))),
            (2, _) => drop(files.insert(rng.pick(&NAMES), games.clone())),
            (3, true) => files.entry(rng.pick(&NAMES)).or_default().push(games.remove(at)),
            (4 | 5, true) => games[at] = games[at].reworded(rng),
            (6, true) => games[at] = new,
            _ => games.insert(at, new),
        }
        files.entry(name).or_default().extend(games);
        files.retain(|_, games| !games.is_empty());
        self.synced.write();
    }

    /// Notes which games have gone or have a new place, and gives all that may have had heirs.
    fn follow_old_games(&mut self, store: &Store) -> Vec<usize> {
        let contents = &mut self.working.0;
        let old_games: Vec<_> =
            contents.live().filter(|(_, entry)| entry.is_synced()).map(|(id, _)| id).collect();
        for &id in &old_games {
            let entry = &mut contents.games[id];
            let Ok(found) = store.entry(GameId(id as u64)) else {
                entry.removed = true;
                continue;
            };
            entry.from.file = NAMES.into_iter().find(|&name| found.file.as_deref() == Some(name));
            entry.from.index = found.index;
            if self.synced.games.contains(&id) {
                let record = &self.synced.files[entry.from.file.unwrap()][found.index as usize];
                assert!(entry.has_ever_been(record), "game {id} is not in its file");
            }
        }
        old_games
    }

    fn follow_new_games(&mut self, store: &Store) -> Changes {
        let mut changes = Changes::default();
        for id in self.working.0.games.len() as u64..store.info().next_game.0 {
            let found = store.entry(GameId(id)).unwrap();
            let (&name, games) = self.synced.files.get_key_value(found.file.unwrap().as_str()).unwrap();
            let from = Provenance { file: Some(name), index: found.index, source: None };
            let id = self.working.0.add(&games[found.index as usize], from, &mut changes);
            self.synced.games.push(id);
        }
        changes
    }

    /// Each game of the folder is stored, unless the game that stood for it was taken out by other means.
    fn check_folder_is_stored(&mut self, old_games: &[usize]) {
        let games = &self.working.0.games;
        self.synced.gone.extend(old_games.iter().filter(|&&id| games[id].removed));
        for record in self.synced.files.values().flatten() {
            let stands_for_it =
                |(id, entry): (usize, &Entry)| entry.has_ever_been(record) && !self.synced.gone.contains(&id);
            assert!(games.iter().enumerate().any(stands_for_it), "a game of the folder is lost");
        }
    }
}
