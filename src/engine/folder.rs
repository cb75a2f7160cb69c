//! The writer's side of a store's folder: the lock, new segments, commits and cleaning up.

use std::any::Any;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::container_writer::{parent_of, random_id};
use super::draft::Draft;
use super::error::Context;
use super::manifest::{MANIFEST, SEGMENT, TEMPORARY};
use super::{
    Container, ContainerWriter, Drafts, Kind, Manifest, Need, Result, SegmentName, SegmentRef, StorageError,
    StorageErrorKind, Vfs,
};

const LOCK: &str = "lock";
const NEXT_MANIFEST: &str = "manifest.tmp";

/// A segment that is being written.
#[derive(Debug)]
pub(crate) struct NewSegment {
    pub name: SegmentName,
    pub out: ContainerWriter,
}

/// A locked folder. After any error it must be dropped: what is on disk is then no longer known.
#[derive(Debug)]
pub(crate) struct Folder {
    drafts: Arc<Drafts>,
    committed: Manifest,
    /// The segments of the next commit, each with its open file until it has been committed.
    working: Vec<(SegmentRef, Option<Draft>)>,
    /// Files that no manifest lists and that are still to be deleted.
    obsolete: Vec<OsString>,
    /// Last, so that uncommitted files are gone before another writer can start.
    _lock: Box<dyn Any + Send + Sync>,
}

impl Folder {
    /// Locks a store. With `settings`, one is created if the folder is new or empty.
    pub fn open(vfs: Arc<dyn Vfs>, path: &Path, settings: Option<&[u8]>) -> Result<Self> {
        // Nothing is written, not even the lock, until the folder is known to be ours.
        if settings.is_none() || !is_vacant(&*vfs, path)? {
            Manifest::read(&*vfs, path, Need::ToWrite)?;
        } else {
            create_durably(&*vfs, path)?;
        }
        let lock = vfs.lock(&path.join(LOCK)).context(path, "lock")?.ok_or_else(|| {
            StorageError::new(StorageErrorKind::Locked, path, "the store is locked by another writer")
        })?;

        let fresh = if is_vacant(&*vfs, path)? { settings } else { None };
        let committed = match fresh {
            None => Manifest::read(&*vfs, path, Need::ToWrite)?,
            Some(settings) => Manifest {
                store_id: random_id(),
                generation: 0,
                next_name: SegmentName(1),
                segments: Vec::new(),
                settings: settings.to_vec(),
                len: 0,
            },
        };
        let working = committed.segments.iter().map(|&segment| (segment, None)).collect();
        let drafts = Arc::new(Drafts { vfs, folder: path.to_owned(), next: committed.next_name.0.into() });
        let mut folder = Self { drafts, committed, working, obsolete: Vec::new(), _lock: lock };
        // The last writer may have died between its rename and its sync. Nothing may be deleted, and nothing
        // acknowledged, on the word of a manifest that could still be lost.
        folder.sync()?;
        folder.sweep()?;
        if fresh.is_some() {
            folder.publish(folder.committed.clone())?;
        }
        Ok(folder)
    }

    pub fn drafts(&self) -> &Arc<Drafts> {
        &self.drafts
    }

    pub fn new_segment(&self) -> Result<NewSegment> {
        let (name, draft) = self.drafts.segment()?;
        Ok(NewSegment { name, out: ContainerWriter::new(draft, Kind::SEGMENT, random_id()) })
    }

    /// Finishes a segment and puts it in place of a range, perhaps empty, of the next commit's segments.
    pub fn splice(&mut self, replaced: Range<usize>, new: NewSegment) -> Result<(SegmentRef, Container)> {
        let draft = new.out.finish()?;
        let file = Container::open(draft.map()?, draft.path().to_owned(), Kind::SEGMENT)?;
        let listed = SegmentRef { name: new.name, id: file.id(), len: file.file_len() };
        self.working.splice(replaced, [(listed, Some(draft))]);
        Ok((listed, file))
    }

    /// Makes the spliced segments and these settings durable and visible, all at once.
    pub fn commit(&mut self, settings: &[u8]) -> Result<()> {
        let segments: Vec<_> = self.working.iter().map(|&(segment, _)| segment).collect();
        if segments == self.committed.segments && settings == self.committed.settings {
            return Ok(());
        }
        let replaced = self.committed.segments.iter().filter(|segment| !segments.contains(segment));
        let replaced: Vec<_> = replaced.map(|segment| segment.name.path(Path::new("")).into()).collect();
        self.publish(Manifest {
            generation: self.committed.generation + 1,
            next_name: SegmentName(self.drafts.next.load(Relaxed)),
            segments,
            settings: settings.to_vec(),
            ..self.committed
        })?;
        self.obsolete.extend(replaced);
        self.delete_obsolete();
        Ok(())
    }

    fn publish(&mut self, manifest: Manifest) -> Result<()> {
        let Drafts { vfs, folder, .. } = &*self.drafts;
        if self.obsolete.iter().any(|name| name == NEXT_MANIFEST) {
            vfs.remove(&folder.join(NEXT_MANIFEST)).context(&folder.join(NEXT_MANIFEST), "delete")?;
            self.obsolete.retain(|name| name != NEXT_MANIFEST);
        }
        let draft = Draft::create(vfs, folder.join(NEXT_MANIFEST))?;
        let mut out = ContainerWriter::new(draft, Kind::MANIFEST, manifest.store_id);
        manifest.write(&mut out)?;
        // Everything is written before anything is synced, so that a journal can commit it in one go.
        let mut next = out.finish()?;
        self.working.iter_mut().filter_map(|(_, draft)| draft.as_mut()).try_for_each(Draft::sync)?;
        next.sync()?;
        self.sync()?;
        // From here the new manifest may be the one that survives, whatever the calls below report.
        self.working.iter_mut().filter_map(|(_, draft)| draft.take()).for_each(Draft::keep);
        next.rename(&Manifest::path(folder))?;
        self.sync()?;
        self.committed = manifest;
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        self.drafts.vfs.sync_folder(&self.drafts.folder).context(&self.drafts.folder, "sync")
    }

    /// Deletes what an earlier writer left: only files with our own names that the manifest does not list.
    fn sweep(&mut self) -> Result<()> {
        let Drafts { vfs, folder, next } = &*self.drafts;
        for name in vfs.list(folder).context(folder, "list")? {
            let unlisted = SegmentName::parse(&name, SEGMENT)
                .filter(|&number| self.committed.segments.iter().all(|segment| segment.name != number));
            let number = unlisted.or_else(|| SegmentName::parse(&name, TEMPORARY));
            if number.is_some() || name == NEXT_MANIFEST {
                next.fetch_max(number.map_or(0, |number| number.0 + 1), Relaxed);
                self.obsolete.push(name);
            }
        }
        self.delete_obsolete();
        Ok(())
    }

    /// A delete that fails is tried again after the next commit.
    fn delete_obsolete(&mut self) {
        let Drafts { vfs, folder, .. } = &*self.drafts;
        self.obsolete.retain(|name| {
            vfs.remove(&folder.join(name)).is_err_and(|error| error.kind() != ErrorKind::NotFound)
        });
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
fn create_durably(vfs: &dyn Vfs, path: &Path) -> Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, ReadOnlyFilesystem, Unsupported};
    create_folders(vfs, path)?;
    for parent in path.ancestors().filter(|folder| folder.file_name().is_some()).map(parent_of) {
        // These mean that no writer can sync the folder: it may be entered but not read, say.
        match vfs.sync_folder(parent) {
            Err(error)
                if matches!(
                    error.kind(),
                    PermissionDenied | ReadOnlyFilesystem | InvalidInput | Unsupported
                ) => {}
            synced => synced.context(parent, "sync")?,
        }
    }
    Ok(())
}

fn create_folders(vfs: &dyn Vfs, path: &Path) -> Result<()> {
    let (parent, mut created) = (parent_of(path), vfs.create_folder(path));
    if created.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) && parent != path {
        create_folders(vfs, parent)?;
        created = vfs.create_folder(path);
    }
    match created {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => created.context(path, "create the folder"),
    }
}
