//! A new store that appears only when it is whole: the work of a backup or a salvage.
//!
//! If the destination is missing, the store is built in a hidden folder beside it, which is then renamed. An
//! empty folder may be a mount point, which no rename can replace, so it is filled in place and gets its manifest
//! last. Either way a marker file tells a later attempt that what it finds there may be deleted.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use super::container_writer::BUFFER;
use super::error::Context;
use super::file_names::{LOCK, MANIFEST, NEXT_MANIFEST, SEGMENT, UNFINISHED, is_temporary};
use super::folder::{Lock, create_durably, lock};
use super::staged::{Existing, numbered_beside, publish};
use super::unfinished_file::UnfinishedFile;
use super::{
    Container, Folder, Manifest, Result, SegmentName, StorageError, StorageErrorKind, Vfs, sync_folder,
};

/// A locked folder for a new store. Dropping it before [`StagedStore::finish`] deletes all that was written.
#[derive(Debug)]
pub(crate) struct StagedStore {
    vfs: Arc<dyn Vfs>,
    /// Where the files are written.
    path: PathBuf,
    destination: PathBuf,
    is_finished: bool,
    lock: Lock,
}

impl StagedStore {
    /// Refuses a destination that lies in `source` or holds anything but an unfinished attempt.
    pub fn new(vfs: &Arc<dyn Vfs>, source: &Path, destination: &Path) -> Result<Self> {
        if is_inside(destination, source) {
            return Err(refusal(destination, "the new store must lie outside the one that is copied"));
        }
        let path = if inspect(&**vfs, destination)? == Destination::Missing {
            // The same for every attempt, so that a retry frees the room that a killed one took.
            let name = destination.file_name().unwrap_or_default().as_encoded_bytes();
            numbered_beside(destination, crc32fast::hash(name).into())
        } else {
            destination.to_owned()
        };
        let locked = create_durably(&**vfs, &path).and_then(|()| lock(&**vfs, &path));
        let lock = locked.map_err(|error| {
            if path != destination {
                // This deletes only an empty folder, so never the work of another attempt.
                let _ = vfs.remove_folder(&path);
            }
            error.naming(destination)
        })?;
        // Another attempt may have finished before the lock was ours.
        if path == destination {
            inspect(&**vfs, destination)?;
        }
        let staged = Self {
            vfs: Arc::clone(vfs),
            path,
            destination: destination.to_owned(),
            is_finished: false,
            lock,
        };
        staged.prepare().map_err(|error| staged.explain(error))?;
        Ok(staged)
    }

    /// An empty store to write to. Its first commit must be its last.
    pub fn folder(&self, settings: &[u8]) -> Folder {
        Folder::unpublished(Arc::clone(&self.vfs), &self.path, settings, Arc::clone(&self.lock))
    }

    /// Copies a commit byte for byte, given the segments that its manifest lists. Every checksum is tested.
    /// Gives the bytes that were written.
    pub fn copy<'a>(
        &self,
        manifest: &Manifest,
        segments: impl Iterator<Item = &'a Container>,
    ) -> Result<u64> {
        for (listed, segment) in manifest.segments.iter().zip(segments) {
            let mut copy = UnfinishedFile::create(&self.vfs, listed.name.path(&self.path))?;
            for bytes in segment.checked_chunks(BUFFER) {
                copy.append(bytes?)?;
                copy.start_sync()?;
            }
            copy.sync()?;
            copy.keep();
        }
        let mut copy = UnfinishedFile::create(&self.vfs, self.path.join(NEXT_MANIFEST))?;
        if manifest.file.is_empty() {
            copy = manifest.write(copy)?;
        } else {
            copy.append(&manifest.file)?;
        }
        let bytes = copy.len() + manifest.segments.iter().map(|listed| listed.len).sum::<u64>();
        copy.sync()?;
        self.sync(&self.path)?;
        copy.rename(&Manifest::path(&self.path))?;
        self.sync(&self.path)?;
        Ok(bytes)
    }

    /// Puts the store, which has its manifest by now, under the destination's name.
    pub fn finish(mut self) -> Result<()> {
        if self.path != self.destination {
            if cfg!(windows) {
                // A folder cannot be renamed there while a file in it is open.
                self.lock = Arc::new(());
            }
            publish(&*self.vfs, &self.path, &self.destination, Existing::Kept)
                .context(&self.destination, "create")?;
        }
        self.is_finished = true;
        // Beside a manifest the marker means nothing, and the next writer deletes it if this fails.
        let _ = self.vfs.remove(&self.destination.join(UNFINISHED));
        Ok(())
    }

    /// Names the destination in a fault of the folder that stands in for it.
    pub fn explain(&self, error: StorageError) -> StorageError {
        if error.path().starts_with(&self.path) { error.naming(&self.destination) } else { error }
    }

    fn prepare(&self) -> Result<()> {
        self.clear()?;
        UnfinishedFile::create(&self.vfs, self.path.join(UNFINISHED))?.keep();
        self.sync(&self.path)
    }

    /// Deletes an attempt's files. At no moment is a manifest without its segments, or a segment unmarked.
    fn clear(&self) -> Result<()> {
        let names = self.vfs.list(&self.path).context(&self.path, "list")?;
        let stages: [fn(&OsString) -> bool; 3] =
            [|name| name == MANIFEST, is_data, |name| name == UNFINISHED];
        for is_due in stages {
            if !names.iter().any(is_due) {
                continue;
            }
            for name in names.iter().filter(|name| is_due(name)) {
                self.vfs.remove(&self.path.join(name)).context(&self.path, "delete")?;
            }
            self.sync(&self.path)?;
        }
        Ok(())
    }

    fn sync(&self, folder: &Path) -> Result<()> {
        sync_folder(&*self.vfs, folder).context(folder, "sync")
    }
}

impl Drop for StagedStore {
    fn drop(&mut self) {
        // What cannot be deleted now stays marked, and the next attempt deletes it.
        if !self.is_finished && self.clear().is_ok() {
            let _ = self.vfs.remove(&self.path.join(LOCK));
            // On Windows the file may stay in its folder until it is closed.
            self.lock = Arc::new(());
            if self.path != self.destination {
                let _ = self.vfs.remove_folder(&self.path);
            }
        }
    }
}

#[derive(PartialEq)]
enum Destination {
    Missing,
    /// A folder that is empty, or holds only an unfinished attempt.
    Vacant,
}

/// Refuses a destination that is neither missing nor vacant.
fn inspect(vfs: &dyn Vfs, destination: &Path) -> Result<Destination> {
    let occupied =
        || refusal(destination, "the copy needs a new or empty folder, so this was left untouched");
    let names = match vfs.list(destination) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Destination::Missing),
        Err(error) if error.kind() == ErrorKind::NotADirectory => return Err(occupied()),
        listed => listed.context(destination, "list")?,
    };
    let is_marked = names.iter().any(|name| name == UNFINISHED);
    let is_leftover = |name: &OsString| name == LOCK || name == UNFINISHED || (is_marked && is_data(name));
    if names.iter().all(is_leftover) { Ok(Destination::Vacant) } else { Err(occupied()) }
}

fn is_data(name: &OsString) -> bool {
    SegmentName::parse(name, SEGMENT).is_some() || is_temporary(name)
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    let Some((path, folder)) = real_path(path).zip(real_path(folder)) else { return false };
    path.strip_prefix(folder).is_ok_and(|rest| !rest.starts_with(".."))
}

/// A path with the links and `..` resolved in as much of it as exists.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    let path = absolute(path).ok()?;
    path.ancestors().find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

fn refusal(destination: &Path, cause: &str) -> StorageError {
    StorageError::new(StorageErrorKind::WrongKind, destination, cause)
}
