//! A file system in memory that knows what has been synced, so that it can lose the rest.
//!
//! It promises as little as POSIX does. Until a file is synced, any part of what was appended may be missing
//! or garbled after a power cut. Until a folder is synced, each change to its names may be lost, whatever
//! happens to the others. Paths are relative to a root that always exists.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use okonomi::internals::{Map, NewFile, Vfs};

/// The unit in which unsynced bytes are lost.
const SECTOR: usize = 512;

/// A call of [`Vfs`] or [`NewFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    Create,
    Read,
    Map,
    Rename,
    Remove,
    CreateFolder,
    List,
    SyncFolder,
    Lock,
    Append,
    ReadBack,
    Sync,
}

impl Call {
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::Map | Self::List | Self::ReadBack)
    }
}

/// A call and its file. A rename has the new name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub call: Call,
    pub path: PathBuf,
}

/// What goes wrong with an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It fails and does nothing. The bytes that a failed sync should have saved are never saved.
    Error,
    /// It does its work and then reports an error.
    LateError,
    /// It fails, an append half way, and so does every later call that needs room.
    DiskFull,
    /// An append takes only half of its bytes, and says so.
    ShortWrite,
    /// An append is interrupted by a signal before it writes.
    Interrupted,
}

/// What a power cut does to all that has not been synced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    KeepAll,
    DropAll,
    /// Keeps every change of names, and no bytes.
    NamesOnly,
    /// Keeps all bytes, and of each folder's changes only this one, counted from the newest.
    OnlyChange(usize),
    /// Keeps, drops, tears and garbles as this seed says.
    Random(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    File(usize),
    Folder(usize),
}

#[derive(Clone, Debug, Default)]
struct File {
    bytes: Arc<Vec<u8>>,
    synced: usize,
    /// What a failed sync gave up on. It can still be read, but no later sync saves it.
    abandoned: Vec<Range<usize>>,
}

/// One atomic change of a folder: a name goes, a name comes, or both.
#[derive(Clone, Debug)]
struct Change {
    unlink: Option<OsString>,
    link: Option<(OsString, Entry)>,
}

type Names = BTreeMap<OsString, Entry>;

impl Change {
    fn apply(&self, names: &mut Names) {
        self.unlink.as_ref().map(|name| names.remove(name));
        names.extend(self.link.clone());
    }
}

#[derive(Clone, Debug, Default)]
struct Folder {
    visible: Names,
    durable: Names,
    unsynced: Vec<Change>,
}

/// Files and folders at one moment: both what a program sees and what is durable. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Disk {
    files: Vec<File>,
    /// The root is first.
    folders: Vec<Folder>,
}

impl Default for Disk {
    fn default() -> Self {
        Self { files: Vec::new(), folders: vec![Folder::default()] }
    }
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }
}

impl File {
    fn after(&self, cut: Cut, dice: &mut Dice) -> Self {
        let mut bytes = Arc::clone(&self.bytes);
        if self.synced < bytes.len() || !self.abandoned.is_empty() {
            let bytes = Arc::make_mut(&mut bytes);
            self.abandoned.iter().for_each(|lost| bytes[lost.clone()].fill(0));
            let unsynced = bytes.len() - self.synced;
            match (cut, dice.below(5)) {
                (Cut::KeepAll | Cut::OnlyChange(_), _) | (Cut::Random(_), 0) => {}
                (Cut::DropAll | Cut::NamesOnly, _) | (_, 1) => bytes.truncate(self.synced),
                (_, 2) => bytes.truncate(self.synced + dice.below(unsynced + 1)),
                (_, way) => {
                    for sector in bytes[self.synced..].chunks_mut(SECTOR) {
                        if dice.below(2) == 0 {
                            sector.fill_with(|| if way == 3 { 0 } else { dice.below(256) as u8 });
                        }
                    }
                }
            }
        }
        Self { synced: bytes.len(), bytes, abandoned: Vec::new() }
    }
}

impl Disk {
    /// What is found when the power comes back.
    pub fn after(&self, cut: Cut) -> Self {
        let mut disk = Self { files: Vec::new(), folders: Vec::new() };
        self.copy_folder(0, cut, &mut Dice(if let Cut::Random(seed) = cut { seed } else { 0 }), &mut disk);
        disk
    }

    fn copy_folder(&self, number: usize, cut: Cut, dice: &mut Dice, to: &mut Self) -> usize {
        let (folder, copy) = (&self.folders[number], to.folders.len());
        to.folders.push(Folder::default());
        let mut names = folder.durable.clone();
        for (age, change) in folder.unsynced.iter().rev().enumerate().rev() {
            let is_kept = match cut {
                Cut::KeepAll | Cut::NamesOnly => true,
                Cut::DropAll => false,
                Cut::OnlyChange(kept) => age == kept,
                Cut::Random(_) => dice.below(2) == 0,
            };
            if is_kept {
                change.apply(&mut names);
            }
        }
        for entry in names.values_mut() {
            *entry = match *entry {
                Entry::Folder(inner) => Entry::Folder(self.copy_folder(inner, cut, dice, to)),
                Entry::File(file) => to.new_file(self.files[file].after(cut, dice)),
            };
        }
        to.folders[copy] = Folder { visible: names.clone(), durable: names, unsynced: Vec::new() };
        copy
    }

    /// The names in a folder, in order; none if it is missing.
    pub fn names(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let names = self.folder(folder.as_ref()).into_iter().flat_map(|at| self.folders[at].visible.keys());
        names.map(|name| name.to_string_lossy().into_owned()).collect()
    }

    /// The contents of a file.
    pub fn bytes(&self, path: impl AsRef<Path>) -> io::Result<&[u8]> {
        match self.entry(path.as_ref())? {
            Entry::File(file) => Ok(&self.files[file].bytes),
            Entry::Folder(_) => Err(ErrorKind::IsADirectory.into()),
        }
    }

    /// The same disk with a file of a folder that exists durably replaced, created or, with `None`, deleted.
    #[must_use]
    pub fn with_file(&self, path: impl AsRef<Path>, bytes: Option<Vec<u8>>) -> Self {
        let mut disk = self.clone();
        let (folder, name) = disk.place(path.as_ref()).expect("the folder exists");
        let file =
            bytes.map(|bytes| File { synced: bytes.len(), bytes: bytes.into(), abandoned: Vec::new() });
        let link = file.map(|file| (name.to_owned(), disk.new_file(file)));
        let (change, folder) = (Change { unlink: Some(name.to_owned()), link }, &mut disk.folders[folder]);
        change.apply(&mut folder.visible);
        change.apply(&mut folder.durable);
        disk
    }

    fn new_file(&mut self, file: File) -> Entry {
        self.files.push(file);
        Entry::File(self.files.len() - 1)
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        path.components().try_fold(Entry::Folder(0), |entry, part| match (entry, part) {
            (Entry::File(_), _) => Err(ErrorKind::NotADirectory.into()),
            (Entry::Folder(at), Component::Normal(name)) => {
                self.folders[at].visible.get(name).copied().ok_or_else(|| ErrorKind::NotFound.into())
            }
            _ => Ok(entry),
        })
    }

    fn folder(&self, path: &Path) -> io::Result<usize> {
        match self.entry(path)? {
            Entry::Folder(folder) => Ok(folder),
            Entry::File(_) => Err(ErrorKind::NotADirectory.into()),
        }
    }

    /// The folder that holds a path, and its name there.
    fn place<'a>(&self, path: &'a Path) -> io::Result<(usize, &'a OsStr)> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::AlreadyExists)?;
        Ok((self.folder(parent)?, name))
    }

    fn change(&mut self, folder: usize, change: Change) {
        change.apply(&mut self.folders[folder].visible);
        self.folders[folder].unsynced.push(change);
    }

    fn link(&mut self, path: &Path, make: impl FnOnce(&mut Self) -> Entry) -> io::Result<()> {
        let (folder, name) = self.place(path)?;
        if self.folders[folder].visible.contains_key(name) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let link = Some((name.to_owned(), make(self)));
        self.change(folder, Change { unlink: None, link });
        Ok(())
    }

    /// Creates a file, and gives its number.
    fn create(&mut self, path: &Path) -> io::Result<usize> {
        self.link(path, |disk| disk.new_file(File::default())).map(|()| self.files.len() - 1)
    }
}

/// Is given the operations so far, and says whether the last, a sync, does nothing.
pub type SkipSync = Arc<dyn Fn(&[Operation]) -> bool + Send + Sync>;

#[derive(Default)]
struct State {
    disk: Disk,
    log: Vec<Operation>,
    history: Option<Vec<Disk>>,
    locks: BTreeSet<PathBuf>,
    faults: BTreeMap<usize, Fault>,
    is_full: bool,
    skip_sync: Option<SkipSync>,
    interludes: BTreeMap<usize, Box<dyn FnOnce() + Send>>,
}

/// A running machine. Clones share it. To kill its processes, start another on its [`Simulated::disk`].
#[derive(Clone, Default)]
pub struct Simulated(Arc<Mutex<State>>);

impl fmt::Debug for Simulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Simulated")
    }
}

impl Simulated {
    /// A machine with this disk, and no locks held.
    pub fn on(disk: Disk) -> Self {
        Self(Arc::new(Mutex::new(State { disk, ..State::default() })))
    }

    pub fn vfs(&self) -> Arc<dyn Vfs> {
        Arc::new(self.clone())
    }

    pub fn disk(&self) -> Disk {
        self.state().disk.clone()
    }

    /// The operations so far. An operation's number is its place here.
    pub fn log(&self) -> Vec<Operation> {
        self.state().log.clone()
    }

    /// The number of the next operation.
    pub fn clock(&self) -> usize {
        self.state().log.len()
    }

    /// Keeps the disk as it is after each operation from now on.
    pub fn record(&self) {
        self.state().history = Some(Vec::new());
    }

    /// Ends the recording, and gives it.
    pub fn history(&self) -> Vec<Disk> {
        self.state().history.take().unwrap_or_default()
    }

    /// Makes the operation with this number go wrong.
    pub fn fail(&self, number: usize, fault: Fault) {
        self.state().faults.insert(number, fault);
    }

    /// Ends a [`Fault::DiskFull`].
    pub fn make_room(&self) {
        self.state().is_full = false;
    }

    pub fn skip_syncs(&self, skip: Option<SkipSync>) {
        self.state().skip_sync = skip;
    }

    /// Runs something, as another process might, just before the operation with this number.
    pub fn before(&self, number: usize, interlude: impl FnOnce() + Send + 'static) {
        self.state().interludes.insert(number, Box::new(interlude));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Logs an operation and applies its fault. Appends and syncs of files are given theirs to act out.
    fn run<T: 'static>(
        &self,
        call: Call,
        path: &Path,
        work: impl FnOnce(&mut State, Option<Fault>) -> io::Result<T>,
    ) -> io::Result<T> {
        let number = self.clock();
        let interlude = self.state().interludes.remove(&number);
        interlude.into_iter().for_each(|interlude| interlude());

        let state = &mut *self.state();
        let mut fault = state.faults.remove(&state.log.len());
        state.log.push(Operation { call, path: path.to_owned() });
        state.is_full |= fault == Some(Fault::DiskFull);
        if state.is_full && matches!(call, Call::Create | Call::CreateFolder | Call::Append) {
            fault = Some(Fault::DiskFull);
        }
        let error = match fault {
            Some(Fault::Error | Fault::LateError) => Some(io::Error::other("simulated I/O error")),
            Some(Fault::DiskFull) => Some(ErrorKind::StorageFull.into()),
            _ => None,
        };
        let acts = fault == Some(Fault::LateError) || matches!(call, Call::Append | Call::Sync);
        let result = match error {
            None => work(state, fault),
            Some(error) if acts => {
                drop(work(state, fault));
                Err(error)
            }
            Some(error) => Err(error),
        };
        if let Some(history) = &mut state.history {
            history.push(state.disk.clone());
        }
        result
    }
}

impl State {
    fn skips_sync(&self) -> bool {
        self.skip_sync.as_ref().is_some_and(|skip| skip(&self.log))
    }
}

impl Vfs for Simulated {
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        let number = self.run(Call::Create, path, |state, _| state.disk.create(path))?;
        Ok(Box::new(OpenFile { machine: self.clone(), number, path: path.to_owned() }))
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.run(Call::Read, path, |state, _| {
            state.disk.bytes(path).map(|bytes| bytes[..limit.min(bytes.len() as u64) as usize].to_vec())
        })
    }

    fn map(&self, path: &Path) -> io::Result<Map> {
        self.run(Call::Map, path, |state, _| Map::of_bytes(state.disk.bytes(path)?))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.run(Call::Rename, to, |State { disk, .. }, _| {
            let ((folder, old), (same, new)) = (disk.place(from)?, disk.place(to)?);
            assert_eq!(folder, same, "a rename between folders is not atomic");
            let link = Some((new.to_owned(), disk.entry(from)?));
            disk.change(folder, Change { unlink: Some(old.to_owned()), link });
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.run(Call::Remove, path, |State { disk, .. }, _| {
            let (folder, name) = disk.bytes(path).and_then(|_| disk.place(path))?;
            disk.change(folder, Change { unlink: Some(name.to_owned()), link: None });
            Ok(())
        })
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.run(Call::CreateFolder, path, |state, _| {
            state.disk.link(path, |disk| {
                disk.folders.push(Folder::default());
                Entry::Folder(disk.folders.len() - 1)
            })
        })
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        self.run(Call::Remove, path, |State { disk, .. }, _| {
            if !disk.folders[disk.folder(path)?].visible.is_empty() {
                return Err(ErrorKind::DirectoryNotEmpty.into());
            }
            let (folder, name) = disk.place(path)?;
            disk.change(folder, Change { unlink: Some(name.to_owned()), link: None });
            Ok(())
        })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.run(Call::List, path, |State { disk, .. }, _| {
            Ok(disk.folders[disk.folder(path)?].visible.keys().cloned().collect())
        })
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.run(Call::SyncFolder, path, |state, _| {
            let number = state.disk.folder(path)?;
            if !state.skips_sync() {
                let folder = &mut state.disk.folders[number];
                (folder.durable, folder.unsynced) = (folder.visible.clone(), Vec::new());
            }
            Ok(())
        })
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Box<dyn Any + Send + Sync>>> {
        let is_ours = self.run(Call::Lock, path, |state, fault| {
            if state.disk.entry(path).is_err() {
                state.disk.create(path)?;
            }
            Ok(fault != Some(Fault::LateError) && state.locks.insert(path.to_owned()))
        })?;
        Ok(is_ours.then(|| Box::new(Lock { machine: self.clone(), path: path.to_owned() }) as _))
    }
}

struct Lock {
    machine: Simulated,
    path: PathBuf,
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.machine.state().locks.remove(&self.path);
    }
}

#[derive(Debug)]
struct OpenFile {
    machine: Simulated,
    number: usize,
    path: PathBuf,
}

impl NewFile for OpenFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.machine.run(Call::Append, &self.path, |state, fault| {
            let len = match fault {
                None | Some(Fault::LateError) => bytes.len(),
                Some(Fault::ShortWrite | Fault::DiskFull) => bytes.len().div_ceil(2),
                Some(Fault::Error) => 0,
                Some(Fault::Interrupted) => return Err(ErrorKind::Interrupted.into()),
            };
            Arc::make_mut(&mut state.disk.files[self.number].bytes).extend_from_slice(&bytes[..len]);
            Ok(len)
        })
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.machine.run(Call::ReadBack, &self.path, |state, _| {
            let rest = state.disk.files[self.number].bytes.get(offset as usize..);
            io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
        })
    }

    fn sync(&mut self) -> io::Result<()> {
        self.machine.run(Call::Sync, &self.path, |state, fault| {
            if !state.skips_sync() {
                let file = &mut state.disk.files[self.number];
                if matches!(fault, Some(Fault::Error | Fault::DiskFull)) {
                    file.abandoned.push(file.synced..file.bytes.len());
                }
                file.synced = file.bytes.len();
            }
            Ok(())
        })
    }
}
