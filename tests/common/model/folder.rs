//! A real folder that changes at random, and that the store is made to follow.

use std::collections::BTreeMap;
use std::fs;
use std::rc::Rc;

use okonomi::{Import, sgf};
use tempfile::TempDir;

use super::contents::Record;
use super::run::{Run, SKIPS};
use crate::common::Rng;

/// No other operation gives a game one of these names, though a merge may copy them.
pub const NAMES: [&str; 4] = ["w.sgf", "x.sgf", "y.sgf", "below/x.sgf"];

#[derive(Default)]
pub struct Folder {
    /// Made when it is first needed.
    path: Option<TempDir>,
    files: BTreeMap<&'static str, Vec<Rc<Record>>>,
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

impl Run {
    pub(super) fn sync(&mut self, rng: &mut Rng) {
        (0..rng.between(1, 6)).for_each(|_| self.change_folder(rng));
        let import = || Import::new().path(self.synced.path.as_ref().unwrap());
        let skip = rng.pick(&SKIPS);
        let report = self.writer().import_with(import().skip(skip).sync(true).allow_empty(true)).unwrap();
        self.reached.renamed += report.renamed;
        self.reached.unchanged += report.unchanged;
        let followed = self.follow_import(&report, skip);
        let contents = &self.working.0;
        assert!(followed.gone.iter().all(|&id| NAMES.contains(&contents.games[id].from.file.unwrap())));
        assert!(
            self.synced.files.values().flatten().all(|record| contents.accounts_for(record)),
            "a game is lost"
        );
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
}
