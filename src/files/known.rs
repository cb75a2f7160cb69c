//! What a store has from the files that an import may come upon.
//!
//! A file is known by its whole path, so it is the same file whichever folder above it was imported.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{
    Borrowed, FileName, FileRecord, FileState, Reach, Rules, as_typed, label_below, path_below, path_label,
};
use crate::filter::Filter;
use crate::go::mix;
use crate::store::{GameId, Result, Store};

/// The most files with the same bytes that a new one is taken to have been.
const MAX_TWINS: usize = 8;

/// A file: its folder's place among the known ones, and the key of its path below that.
type Key = (u32, u64);

fn in_one_word((folder, path): Key) -> u64 {
    path ^ mix(folder.into())
}

pub(crate) struct Known<'a> {
    /// The store as it was before the import.
    pub store: &'a Store,
    folders: Vec<Folder<'a>>,
    /// The places of the folders, by their paths now.
    by_path: BTreeMap<OsString, Vec<u32>>,
    /// The folders that have games, and lie neither above an input nor below one.
    pub other_folders: BTreeSet<&'a str>,
    /// In order of key.
    pub files: Vec<KnownFile>,
    /// The place of each file, by its key in one word.
    by_key: HashMap<u64, u32>,
    /// The games of each file in turn.
    games: Vec<GameId>,
    /// Each game without a folder, after the key of its file's name. In order.
    strays: Vec<(u64, GameId)>,
    /// The hash and the place of each file that was read whole, in order. Only a new name needs them.
    by_hash: OnceLock<Vec<(u64, u32)>>,
}

pub(crate) struct Folder<'a> {
    /// Its name in the store.
    pub stored: &'a str,
    /// Where it is, which is elsewhere if it has moved.
    pub now: Arc<str>,
}

/// A [`FileRecord`] in less room.
pub(crate) struct KnownFile {
    key: Key,
    state: FileState,
    own_games: u32,
    /// Where its games end among those of all files.
    games_end: u32,
    /// Its path and its borrowed games, if it has any.
    borrowed: Option<Box<(String, Vec<Borrowed>)>>,
}

/// What the store has of a file that is being read.
#[derive(Debug, Default)]
pub(crate) struct Recognised {
    /// Places among the known files. There are several only if an earlier release knew it under several folders.
    pub files: Vec<usize>,
    /// Whether that file had another name, and is no longer there.
    pub is_renamed: bool,
    /// Whether the store has it under a folder that has since moved.
    pub has_moved: bool,
    /// Whether the store has seen these very bytes there.
    pub has_same_bytes: bool,
    /// Whether it also has no game from there that the file lacks.
    pub is_up_to_date: bool,
}

impl<'a> Known<'a> {
    /// `roots` are the real paths of the inputs, and `moved_from` is where the first was before.
    pub fn new(
        store: &'a Store,
        roots: &[PathBuf],
        moved_from: Option<&Path>,
        rules: &Rules,
    ) -> Result<Self> {
        let (folders, by_path, other_folders, files, by_key, games, strays, by_hash) = Default::default();
        let mut known =
            Self { store, folders, by_path, other_folders, files, by_key, games, strays, by_hash };
        let roots: BTreeSet<_> = roots.iter().map(PathBuf::as_path).collect();
        // The path of a folder on another system can only be taken as it was given.
        let old_paths = moved_from.zip(rules.moved_from.as_deref()).map(<[&Path; 2]>::from);
        let moved = old_paths.zip(roots.first().copied());
        let mut places = BTreeMap::new();
        let mut place_of = |known: &mut Self, folder: &'a str| {
            *places.entry(folder).or_insert_with(|| known.add_folder(folder, &roots, moved))
        };
        if roots.is_empty() && rules.reach == Reach::Versions {
            return Ok(known);
        }
        let mut games = Vec::new();
        for record in store.kept_records(&Filter::new()) {
            let record = record?;
            let Some(file) = record.home.name(record.row.names().file)? else { continue };
            match record.home.folder(record.row.folder())? {
                Some(folder) => match place_of(&mut known, folder) {
                    Some(place) => games.push(((place, FileRecord::key_of(file)), record.id())),
                    None => known.other_folders.extend([folder]),
                },
                None if rules.reach > Reach::Versions => {
                    known.strays.push((FileRecord::key_of(file), record.id()))
                }
                None => {}
            }
        }
        let mut files = Vec::new();
        for record in store.file_records(store.segments()) {
            let (folder, FileRecord { key, state, own_games, borrowed, path }) = record?;
            let Some(place) = place_of(&mut known, folder) else { continue };
            let borrowed = (!borrowed.is_empty()).then(|| Box::new((path, borrowed)));
            files.push(KnownFile { key: (place, key), state, own_games, games_end: 0, borrowed });
        }
        known.strays.sort_unstable();
        known.arrange(files, games);
        Ok(known)
    }

    /// Takes the records of files, oldest first, and each game with its file. Of a file's records the newest holds.
    fn arrange(&mut self, mut files: Vec<KnownFile>, mut games: Vec<(Key, GameId)>) {
        files.reverse();
        files.sort_by_key(|file| file.key);
        files.dedup_by_key(|file| file.key);
        files.retain(|file| file.state != FileState::Gone);
        games.sort_unstable();
        // A salvage may have saved a file's games and lost its record.
        let with_games = games.chunk_by(|a, b| a.0 == b.0).map(|games| games[0].0);
        let unrecorded = with_games.filter(|key| files.binary_search_by_key(key, |file| file.key).is_err());
        let stand_in =
            |key| KnownFile { key, state: FileState::Unread, own_games: 0, games_end: 0, borrowed: None };
        files.extend(unrecorded.map(stand_in).collect::<Vec<_>>());
        files.sort_by_key(|file| file.key);
        let mut end = 0;
        for file in &mut files {
            end += games[end..].iter().take_while(|game| game.0 == file.key).count();
            file.games_end = end as u32;
        }
        self.games = games.iter().map(|&(_, id)| id).collect();
        self.by_key = files.iter().map(|file| in_one_word(file.key)).zip(0..).collect();
        self.files = files;
    }

    /// Gives the folder's place, unless it has nothing to do with the inputs.
    fn add_folder(
        &mut self,
        stored: &'a str,
        roots: &BTreeSet<&Path>,
        moved: Option<([&Path; 2], &Path)>,
    ) -> Option<u32> {
        let path = PathBuf::from(&*as_typed(stored));
        let below = |old_paths: [&Path; 2]| old_paths.iter().find_map(|old| path.strip_prefix(old).ok());
        let now: PathBuf = match moved.and_then(|(old_paths, to)| Some(to.join(below(old_paths)?))) {
            Some(now) => now.components().collect(),
            None => path,
        };
        let is_above_one = roots.range(now.as_path()..).next().is_some_and(|root| root.starts_with(&now));
        if !is_above_one && !now.ancestors().any(|above| roots.contains(above)) {
            return None;
        }
        let place = self.folders.len() as u32;
        self.folders.push(Folder { stored, now: path_label(&now).into() });
        self.by_path.entry(now.into()).or_default().push(place);
        Some(place)
    }

    fn place_of(&self, key: Key) -> Option<usize> {
        self.by_key.get(&in_one_word(key)).map(|&file| file as usize)
    }

    pub fn folder(&self, file: usize) -> &Folder<'a> {
        &self.folders[self.files[file].key.0 as usize]
    }

    pub fn record(&self, file: usize) -> FileRecord {
        let KnownFile { key: (_, key), state, own_games, ref borrowed, .. } = self.files[file];
        let (path, borrowed) = borrowed.as_deref().cloned().unwrap_or_default();
        FileRecord { key, state, own_games, borrowed, path }
    }

    /// A file's borrowed games, in order of place.
    pub fn borrowed(&self, file: usize) -> &[Borrowed] {
        self.files[file].borrowed.as_ref().map_or(&[], |borrowed| &borrowed.1)
    }

    /// The games that came from a file, in order of id.
    pub fn games_of(&self, file: usize) -> impl ExactSizeIterator<Item = GameId> {
        let start = self.files[..file].last().map_or(0, |before| before.games_end);
        self.games[start as usize..self.files[file].games_end as usize].iter().copied()
    }

    /// The games whose file has this name, and that came from a stream, by a merge, or from format version 1.
    pub fn strays(&self, label: &str) -> impl Iterator<Item = GameId> + use<'_, 'a> {
        let key = FileRecord::key_of(label);
        let from_first = &self.strays[self.strays.partition_point(|stray| stray.0 < key)..];
        from_first.iter().take_while(move |stray| stray.0 == key).map(|&(_, id)| id)
    }

    /// A file's path below its folder, if its record or one of its games tells.
    pub fn label(&self, file: usize) -> Option<&str> {
        match &self.files[file].borrowed {
            Some(borrowed) => Some(&borrowed.0),
            None => self.store.live_game(self.games_of(file).next()?).ok()?.origin().ok()?.file,
        }
    }

    pub fn path(&self, file: usize) -> Option<PathBuf> {
        Some(path_below(&self.folder(file).now, self.label(file)?))
    }

    /// The source of the last game that came from these folders.
    pub fn last_source(&self) -> Result<Option<&'a str>> {
        let last = self.games.iter().copied().max();
        last.map_or(Ok(None), |id| Ok(self.store.live_game(id)?.origin()?.source))
    }

    fn hashes(&self) -> Vec<(u64, u32)> {
        let mut hashes = Vec::new();
        for (file, place) in self.files.iter().zip(0..) {
            if let FileState::Read(hash) = file.state {
                hashes.push((hash, place));
            }
        }
        hashes.sort_unstable();
        hashes
    }

    /// How many games a file had when it was last read.
    pub fn places(&self, file: usize) -> usize {
        self.files[file].own_games as usize + self.borrowed(file).len()
    }

    /// Finds a file by its path, or else by its hash. A file that is known keeps the folder and the label that it has.
    pub fn recognise(&self, name: &mut FileName, hash: Option<u64>) -> Recognised {
        let mut found = Recognised::default();
        let Some(path) = name.path().filter(|_| !self.files.is_empty()) else { return found };
        for above in path.ancestors().skip(1) {
            for &folder in self.by_path.get(above.as_os_str()).into_iter().flatten() {
                let label = label_below(above, &path);
                if let Some(file) = self.place_of((folder, FileRecord::key_of(&label))) {
                    found.files.push(file);
                    name.stored_as(&self.folders[folder as usize].now, label);
                }
            }
        }
        if let Some(hash) = hash.filter(|_| found.files.is_empty()) {
            let by_hash = self.by_hash.get_or_init(|| self.hashes());
            let from_first = &by_hash[by_hash.partition_point(|entry| entry.0 < hash)..];
            let twins = from_first.iter().take_while(|entry| entry.0 == hash).map(|entry| entry.1 as usize);
            // Windows also says that a path is not found if it leads into an archive.
            let is_missing = |path: PathBuf| {
                path.symlink_metadata().is_err_and(|error| error.kind() == NotFound)
                    && !path.ancestors().any(Path::is_file)
            };
            let gone = twins.take(MAX_TWINS).filter(|&file| self.path(file).is_some_and(is_missing));
            found.files.extend(gone.min_by_key(|&file| self.games_of(file).len() == 0));
            found.is_renamed = !found.files.is_empty();
        }
        if let [file] = found.files[..] {
            found.has_moved = name.folder() != Some(self.folder(file).stored);
            found.has_same_bytes = hash.map(FileState::Read) == Some(self.files[file].state);
            found.is_up_to_date =
                found.has_same_bytes && self.games_of(file).len() <= self.files[file].own_games as usize;
        }
        found
    }
}
