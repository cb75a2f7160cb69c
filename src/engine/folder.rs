//! The writer's side of a store's folder: the lock, new segments, commits and cleaning up.

use std::any::Any;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::container_writer::random_id;
use super::error::Context;
use super::file_names::{LOCK, MANIFEST, NEXT_MANIFEST, SEGMENT, TEMPORARY, UNFINISHED, is_temporary};
use super::staged::parent_of;
use super::unfinished_file::UnfinishedFile;
use super::{
    Container, ContainerWriter, FileMaker, Kind, Manifest, Need, Result, SegmentName, SegmentRef,
    StorageError, StorageErrorKind, Vfs, sync_folder,
};

/// Keeps other writers out of a folder until the last clone is dropped.
pub(super) type Lock = Arc<dyn Any + Send + Sync>;

/// A segment that is being written.
#[derive(Debug)]
pub(crate) struct NewSegment {
    pub name: SegmentName,
    pub out: ContainerWriter,
}

impl NewSegment {
    pub fn new(file_maker: &FileMaker) -> Result<Self> {
        let (name, file) = file_maker.segment()?;
        Ok(Self { name, out: ContainerWriter::new(file, Kind::SEGMENT, random_id()) })
    }
}

/// A locked folder. After any error it must be dropped: what is on disk is then no longer known.
#[derive(Debug)]
pub(crate) struct Folder {
    file_maker: Arc<FileMaker>,
    committed: Manifest,
    /// Whether the folder has a manifest yet.
    is_published: bool,
    /// The segments that have been finished for the next commit.
    uncommitted: Vec<(SegmentRef, UnfinishedFile)>,
    /// Files that no manifest lists and that are still to be deleted.
    obsolete: Vec<OsString>,
    /// Last, so that uncommitted files are gone before another writer can start.
    #[cfg_attr(not(unix), expect(dead_code))]
    lock: Lock,
}

impl Folder {
    /// Locks a store. With `settings`, one is created if the folder is new or empty.
    ///
    /// What an earlier writer left in a store stays there until [`Folder::sweep`].
    pub fn open(vfs: Arc<dyn Vfs>, path: &Path, settings: Option<&[u8]>) -> Result<Self> {
        // Nothing is written, not even the lock, until the folder is known to be ours.
        if settings.is_none() || !is_vacant(&*vfs, path)? {
            Manifest::read(&*vfs, path, Need::ToWrite)?;
        } else {
            create_durably(&*vfs, path)?;
        }
        let lock = lock(&*vfs, path)?;
        if let Some(settings) = settings
            && is_vacant(&*vfs, path)?
        {
            let mut folder = Self::unpublished(vfs, path, settings, lock);
            folder.sweep(|| Ok(()))?;
            folder.publish(folder.committed.clone())?;
            return Ok(folder);
        }
        let manifest = Manifest::read(&*vfs, path, Need::ToWrite)?;
        let folder = Self::new(vfs, path, manifest, lock);
        // The last writer may have died between its rename and its sync. Nothing may be deleted, and nothing
        // acknowledged, on the word of a manifest that could still be lost.
        folder.sync()?;
        Ok(folder)
    }

    /// An empty store in a locked folder, which gets no manifest before the first commit.
    pub(super) fn unpublished(vfs: Arc<dyn Vfs>, path: &Path, settings: &[u8], lock: Lock) -> Self {
        let manifest = Manifest {
            store_id: random_id(),
            next_name: SegmentName(1),
            settings: settings.to_vec(),
            ..Manifest::default()
        };
        Self { is_published: false, ..Self::new(vfs, path, manifest, lock) }
    }

    fn new(vfs: Arc<dyn Vfs>, path: &Path, committed: Manifest, lock: Lock) -> Self {
        let file_maker =
            Arc::new(FileMaker { vfs, folder: path.to_owned(), next: committed.next_name.0.into() });
        Self {
            file_maker,
            committed,
            is_published: true,
            uncommitted: Vec::new(),
            obsolete: Vec::new(),
            lock,
        }
    }

    pub fn path(&self) -> &Path {
        &self.file_maker.folder
    }

    /// The last commit.
    pub fn manifest(&self) -> &Manifest {
        &self.committed
    }

    /// The open file that holds its lock, on the system's own file system.
    #[cfg(unix)]
    pub fn lock_file(&self) -> Option<&std::fs::File> {
        self.lock.downcast_ref::<super::vfs::Lock>().map(|lock| &lock.0)
    }

    pub fn file_maker(&self) -> &Arc<FileMaker> {
        &self.file_maker
    }

    /// Finishes a segment, which the next commit must list unless it has been discarded.
    pub fn add(&mut self, new: NewSegment) -> Result<(SegmentRef, Container)> {
        let unfinished = new.out.finish()?;
        let file = Container::open(unfinished.map()?, unfinished.path().to_owned(), Kind::SEGMENT)?;
        let listed = SegmentRef { name: new.name, id: file.id(), len: file.file_len() };
        self.uncommitted.push((listed, unfinished));
        Ok((listed, file))
    }

    /// Deletes those of these segments that no commit lists.
    pub fn discard(&mut self, segments: &[SegmentRef]) {
        self.uncommitted.retain(|(listed, _)| !segments.contains(listed));
    }

    /// The last commit with other segments and settings. It has no file.
    pub fn draft(&self, segments: Vec<SegmentRef>, settings: &[u8]) -> Manifest {
        Manifest {
            generation: self.committed.generation,
            next_name: SegmentName(self.file_maker.next.load(Relaxed)),
            segments,
            settings: settings.to_vec(),
            store_id: self.committed.store_id,
            file: Vec::new(),
        }
    }

    /// Makes these segments and settings durable and visible, all at once.
    pub fn commit(&mut self, segments: Vec<SegmentRef>, settings: &[u8]) -> Result<()> {
        if self.is_published && segments == self.committed.segments && settings == self.committed.settings {
            return Ok(());
        }
        let replaced = self.committed.segments.iter().filter(|segment| !segments.contains(segment));
        let replaced: Vec<_> = replaced.map(|segment| segment.name.path(Path::new("")).into()).collect();
        self.publish(Manifest {
            generation: self.committed.generation + 1,
            ..self.draft(segments, settings)
        })?;
        self.obsolete.extend(replaced);
        self.delete_obsolete();
        Ok(())
    }

    fn publish(&mut self, manifest: Manifest) -> Result<()> {
        let FileMaker { vfs, folder, .. } = &*self.file_maker;
        if self.obsolete.iter().any(|name| name == NEXT_MANIFEST) {
            vfs.remove(&folder.join(NEXT_MANIFEST)).context(&folder.join(NEXT_MANIFEST), "delete")?;
            self.obsolete.retain(|name| name != NEXT_MANIFEST);
        }
        // Everything is written before anything is synced, so that a journal can commit it in one go.
        let mut next = manifest.write(UnfinishedFile::create(vfs, folder.join(NEXT_MANIFEST))?)?;
        self.uncommitted.iter_mut().try_for_each(|(_, file)| file.sync())?;
        next.sync()?;
        self.sync()?;
        // From here the new manifest may be the one that survives, whatever the calls below report.
        self.uncommitted.drain(..).for_each(|(_, file)| file.keep());
        next.rename(&Manifest::path(folder))?;
        self.sync()?;
        self.committed = manifest;
        self.is_published = true;
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        sync_folder(&*self.file_maker.vfs, self.path()).context(self.path(), "sync")
    }

    /// Deletes what an earlier writer left: only files with our own names that the manifest does not list.
    ///
    /// In a copy that was made during a commit, an unlisted segment may be the only sound home of its games. So
    /// if there is one, nothing is deleted unless `check_listed` finds every listed segment intact.
    pub fn sweep(&mut self, check_listed: impl FnOnce() -> Result<()>) -> Result<()> {
        let FileMaker { vfs, folder, next } = &*self.file_maker;
        let is_listed = |name| self.committed.segments.iter().any(|segment| segment.name == name);
        let mut leftovers = Vec::new();
        let mut has_segment = false;
        for name in vfs.list(folder).context(folder, "list")? {
            let unlisted = SegmentName::parse(&name, SEGMENT).filter(|&number| !is_listed(number));
            if let Some(number) = unlisted.or_else(|| SegmentName::parse(&name, TEMPORARY)) {
                next.fetch_max(number.0 + 1, Relaxed);
            }
            has_segment |= unlisted.is_some();
            if unlisted.is_some() || is_temporary(&name) || name == UNFINISHED {
                leftovers.push(name);
            }
        }
        if has_segment {
            check_listed()?;
        }
        self.obsolete = leftovers;
        self.delete_obsolete();
        Ok(())
    }

    /// A delete that fails is tried again after the next commit.
    fn delete_obsolete(&mut self) {
        let FileMaker { vfs, folder, .. } = &*self.file_maker;
        self.obsolete.retain(|name| {
            vfs.remove(&folder.join(name)).is_err_and(|error| error.kind() != ErrorKind::NotFound)
        });
    }
}

pub(super) fn lock(vfs: &dyn Vfs, path: &Path) -> Result<Lock> {
    match vfs.lock(&path.join(LOCK)).context(path, "lock")? {
        Some(lock) => Ok(lock.into()),
        None => {
            Err(StorageError::new(StorageErrorKind::Locked, path, "the store is locked by another writer"))
        }
    }
}

/// Whether a store may be created here: the folder is missing, or holds only what an interrupted creation
/// leaves. A folder with other people's files and no manifest is an error.
fn is_vacant(vfs: &dyn Vfs, path: &Path) -> Result<bool> {
    let names = match vfs.list(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        Err(error) if error.kind() == ErrorKind::NotADirectory => return Ok(false),
        listed => listed.context(path, "list")?,
    };
    if names.iter().any(|name| name == MANIFEST || SegmentName::parse(name, SEGMENT).is_some()) {
        Ok(false)
    } else if names.iter().all(|name| name == LOCK || name == NEXT_MANIFEST) {
        Ok(true)
    } else {
        let cause = "the folder is neither empty nor an okonomi store, so it was left untouched";
        Err(StorageError::new(StorageErrorKind::WrongKind, path, cause))
    }
}

/// Creates a folder and any missing parents, and syncs every folder above it: those that exist may be the
/// work of a writer that died before it had synced them.
pub(super) fn create_durably(vfs: &dyn Vfs, path: &Path) -> Result<()> {
    create_folders(vfs, path)?;
    for parent in path.ancestors().filter(|folder| folder.file_name().is_some()).map(parent_of) {
        match sync_folder(vfs, parent) {
            // No writer can have changed such a folder.
            Err(error) if error.kind() == ErrorKind::ReadOnlyFilesystem => {}
            synced => synced.context(parent, "sync")?,
        }
    }
    Ok(())
}

fn create_folders(vfs: &dyn Vfs, path: &Path) -> Result<()> {
    let parent = parent_of(path);
    let mut created = vfs.create_folder(path);
    if created.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) && parent != path {
        create_folders(vfs, parent)?;
        created = vfs.create_folder(path);
    }
    match created {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => created.context(path, "create the folder"),
    }
}
