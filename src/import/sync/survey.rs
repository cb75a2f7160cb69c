//! What a folder has now, and what a store has from it.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::share_out;
use crate::formats::{FileParts, Records};
use crate::import::found::{Contents, Found, hash_file, regular_length};
use crate::import::names::{FileName, folder_label, without_compression};
use crate::import::open;
use crate::import::request::{Input, Rules};
use crate::import::stored_file::{FileIndex, StoredFile};
use crate::import::walk::{OpenedArchive, Visit, walk};
use crate::store::build::Prepared;
use crate::store::records::FileRecord;
use crate::store::{Error, ErrorKind, Filter, GameId, Result, Store, SyncRefusal};

/// How many files go to a thread at once, to be hashed.
const BATCH: usize = 256;

pub(in crate::import) struct Survey {
    /// The folder as it was given.
    pub(super) path: PathBuf,
    pub(super) folder: Arc<str>,
    /// Where it has moved from, with the keys of the records that the store has under that name.
    pub(super) moved_from: Option<(Arc<str>, Vec<u64>)>,
    /// All that is in the folder, in order, each with the hash of its bytes if it is a file that can be read.
    pub(super) visits: Vec<(Visit, Option<u64>)>,
    /// By the key of the file's path.
    pub(super) holdings: HashMap<u64, Holding>,
    /// On a folder's first sync, the games whose folder is not known and whose name no file here has.
    pub(super) strays: usize,
    /// The source of the games that have come from the folder so far.
    pub source: Option<String>,
}

/// What a store has from one file.
#[derive(Default)]
pub(super) struct Holding {
    pub record: Option<FileRecord>,
    /// The games that came from it.
    pub games: Vec<GameId>,
    /// How many of those its record counts as borrowed, since they have no folder.
    pub adopted: usize,
}

impl Survey {
    pub fn new(store: &Store, inputs: &[Input<'_>], rules: &Rules, threads: usize) -> Result<Self> {
        let [Input::Path(path)] = inputs else {
            return Err(Error::invalid(ErrorKind::Conflict, "give either one folder, or no sync"));
        };
        let unreadable = |error| Error::Sync(SyncRefusal::Unreadable(path.clone(), error));
        let visits = match fs::read_dir(path) {
            Ok(_) => visit_all(path, rules)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound && rules.allow_empty => Vec::new(),
            Err(error) => return Err(unreadable(error)),
        };
        let folder = folder_label(path).ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?;
        let mut survey = Self {
            path: path.clone(),
            folder,
            moved_from: None,
            visits,
            holdings: HashMap::new(),
            strays: 0,
            source: None,
        };
        let others = survey.gather_holdings(store, rules)?;
        if survey.holdings.is_empty() {
            if !others.is_empty() {
                return Err(Error::Sync(SyncRefusal::OtherFolder(survey.path, others)));
            }
            survey.adopt(store, rules)?;
        } else if rules.encoding.is_some() {
            // The same bytes may now be other text, so no file counts as unchanged.
            survey.visits.iter_mut().for_each(|(_, hash)| *hash = None);
        } else {
            survey.hash_files(threads);
        }
        let games: usize = survey.holdings.values().map(|holding| holding.games.len()).sum();
        if games > 0
            && survey.visits.iter().all(|(visit, _)| visit.game_file().is_none())
            && !rules.allow_empty
        {
            return Err(Error::Sync(SyncRefusal::Empty(survey.path, games as u64)));
        }
        if let Some(&last) = survey.holdings.values().flat_map(|holding| &holding.games).max() {
            survey.source = store.live_game(last)?.origin()?.source.map(str::to_owned);
        }
        Ok(survey)
    }

    /// Whether this is the folder's name, or the one that it had.
    pub(super) fn is_its(&self, folder: &str) -> bool {
        *self.folder == *folder || self.moved_from.as_ref().is_some_and(|(old, _)| **old == *folder)
    }

    /// Finds the folder's records and games, and gives the other folders that the store knows.
    fn gather_holdings(&mut self, store: &Store, rules: &Rules) -> Result<Vec<String>> {
        let old_name = rules.moved_from.as_deref().and_then(folder_label).filter(|old| *old != self.folder);
        let names: Vec<Arc<str>> = [Arc::clone(&self.folder)].into_iter().chain(old_name.clone()).collect();
        let mut records = store.file_records(|_| true)?;
        let mut known: BTreeSet<&str> = records.keys().copied().collect();
        for game in store.kept_records(&Filter::new()) {
            let game = game?;
            let origin = game.origin()?;
            let Some((folder, file)) = origin.folder.zip(origin.file) else { continue };
            known.insert(folder);
            if names.iter().any(|name| **name == *folder) {
                self.holdings.entry(FileRecord::key_of(file)).or_default().games.push(game.id());
            }
        }
        if let Some(old) = old_name {
            // The same command, run again, finds the folder under its new name.
            if !known.contains(&*old) && !known.contains(&*self.folder) {
                return Err(Error::Sync(SyncRefusal::UnknownFolder(PathBuf::from(&*old))));
            }
            let keys = records.get(&*old).into_iter().flat_map(|records| records.keys().copied()).collect();
            self.moved_from = Some((old, keys));
        }
        for (key, record) in names.iter().filter_map(|name| records.remove(&**name)).flatten() {
            self.holdings.entry(key).or_default().record = Some(record);
        }
        for holding in self.holdings.values_mut() {
            holding.add_adopted(store)?;
        }
        Ok(known.into_iter().map(str::to_owned).collect())
    }

    /// On a folder's first sync, takes the games whose folder is not known for those of the files with their names.
    /// If the store has such games, some file must still have one of them.
    fn adopt(&mut self, store: &Store, rules: &Rules) -> Result<()> {
        let source = rules.source.as_deref();
        let index = FileIndex::new(store, |origin| source.is_none() || origin.source == source)?;
        let mut is_recognised = index.len() == 0;
        let mut holdings = HashMap::new();
        let mut strays = index.len();
        for (visit, _) in &self.visits {
            let Some(label) = visit.game_file() else { continue };
            let games: Vec<_> = index.games(store, label)?.into_iter().map(|(id, _)| id).collect();
            if games.is_empty() {
                continue;
            }
            strays -= games.len();
            let stored = StoredFile::new(store, games.iter().copied())?;
            is_recognised = is_recognised || has_one_of(visit, &stored, rules)?;
            if stored.namesakes() == 1 {
                holdings.insert(FileRecord::key_of(label), Holding { record: None, games, adopted: 0 });
            }
        }
        if !is_recognised {
            return Err(Error::Sync(SyncRefusal::OtherFolder(self.path.clone(), Vec::new())));
        }
        self.holdings = holdings;
        self.strays = strays;
        Ok(())
    }

    fn hash_files(&mut self, threads: usize) {
        let batches: Vec<_> = self.visits.chunks(BATCH).enumerate().collect();
        let hashes = share_out(threads, &batches, |batches| {
            let visits = batches.flat_map(|&(batch, visits)| (batch * BATCH..).zip(visits));
            let hash = |(at, (visit, _)): (usize, &(Visit, _))| match visit {
                Visit::GameFile { path, .. } => Some((at, hash_on_disk(path).ok()?)),
                _ => None,
            };
            visits.filter_map(hash).collect::<Vec<_>>()
        });
        for (at, hash) in hashes.into_iter().flatten() {
            self.visits[at].1 = Some(hash);
        }
    }
}

impl Holding {
    /// Adds the borrowed games that have the file's name and no folder: they were stored before folders were
    /// recorded, and an import has since found them here.
    fn add_adopted(&mut self, store: &Store) -> Result<()> {
        let Some(record) = &self.record else { return Ok(()) };
        let mut adopted = BTreeSet::new();
        for borrowed in &record.borrowed {
            let origin = store.current_game(borrowed.game)?.map(|game| game.origin()).transpose()?;
            if origin.is_some_and(|origin| origin.folder.is_none() && origin.file == Some(&record.path)) {
                adopted.insert(borrowed.game);
            }
        }
        self.adopted = adopted.len();
        self.games.extend(adopted);
        Ok(())
    }
}

/// All that is in a folder, with the files of its archives and their hashes in the place of each archive.
fn visit_all(folder: &Path, rules: &Rules) -> Result<Vec<(Visit, Option<u64>)>> {
    let mut visits = Vec::new();
    for visit in walk(folder) {
        rules.require_wanted()?;
        let Visit::Archive { path, label } = visit else {
            visits.push((visit, None));
            continue;
        };
        let archive = Arc::new(OpenedArchive { path, label });
        // The files of games stay together, so that the archive is read once for all that are chosen.
        let mut others = Vec::new();
        open::file_in_folder(name_of(&archive.label), &archive.path, rules, &mut |found| {
            match found {
                Found::File(FileName { label, .. }, contents) => {
                    visits.push((Visit::Member { archive: Arc::clone(&archive), label }, contents.hash()));
                }
                Found::PassedOver(FileName { label, .. }) => others.push(Visit::OtherFile { label }),
                Found::Unreadable(FileName { label, .. }, error) => {
                    others.push(Visit::Unreadable { label, error })
                }
                Found::Listed(_) => {}
            }
            rules.require_wanted()
        })?;
        visits.extend(others.into_iter().map(|visit| (visit, None)));
    }
    Ok(visits)
}

fn name_of(label: &str) -> FileName {
    FileName { label: label.to_owned(), within: "".into(), folder: None }
}

/// Why a file cannot be read is told later, when it is to be parsed.
fn hash_on_disk(path: &Path) -> io::Result<u64> {
    regular_length(path)?;
    hash_file(&File::open(path)?)
}

fn has_one_of(visit: &Visit, stored: &StoredFile, rules: &Rules) -> Result<bool> {
    let (path, label) = match visit {
        Visit::GameFile { path, label } => (path, label),
        Visit::Member { archive, .. } => (&archive.path, &archive.label),
        _ => return Ok(false),
    };
    let mut has_one = false;
    open::file_in_folder(name_of(label), path, rules, &mut |found| {
        let Found::File(name, contents) = found else { return Ok(()) };
        if visit.game_file() != Some(&name.label) {
            return Ok(());
        }
        let (head, rest): (_, &mut dyn Read) = match contents {
            Contents::Small(_, read) => {
                (read().map(|whole| whole.bytes).unwrap_or_default(), &mut io::empty())
            }
            Contents::Large { head, rest, .. } => (head, rest),
        };
        let parts = FileParts::new(without_compression(&name.label), head, rest, rules.encoding);
        for record in parts.into_iter().flat_map(Records::of).flatten() {
            if stored.identical(&Prepared::new(&record.game).bytes, None)?.is_some() {
                has_one = true;
                break;
            }
        }
        Ok(())
    })?;
    Ok(has_one)
}
