//! Files under construction, which vanish unless they are kept.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::error::Context;
use super::file_names::TEMPORARY;
use super::staged::{Existing, publish};
use super::{Map, NewFile, Result, SegmentName, Vfs, require_wanted};

/// A new file. Dropping it deletes it.
#[derive(Debug)]
pub(crate) struct UnfinishedFile {
    // Fields drop in this order, and some systems delete only files that are closed.
    file: Box<dyn NewFile>,
    name: DeleteOnDrop,
    len: u64,
}

#[derive(Debug)]
struct DeleteOnDrop {
    vfs: Arc<dyn Vfs>,
    path: PathBuf,
    kept: bool,
}

impl Drop for DeleteOnDrop {
    fn drop(&mut self) {
        if !self.kept {
            // What cannot be deleted now is deleted when the next writer opens the store.
            let _ = self.vfs.remove(&self.path);
        }
    }
}

impl UnfinishedFile {
    pub(super) fn create(vfs: &Arc<dyn Vfs>, path: PathBuf) -> Result<Self> {
        let file = vfs.create(&path).context(&path, "create")?;
        Ok(Self { file, name: DeleteOnDrop { vfs: Arc::clone(vfs), path, kept: false }, len: 0 })
    }

    pub(super) fn path(&self) -> &Path {
        &self.name.path
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        require_wanted()?;
        self.len += bytes.len() as u64;
        while !bytes.is_empty() {
            match self.file.append(bytes) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()).context(self.path(), "write"),
                Ok(written) => bytes = &bytes[written..],
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error).context(self.path(), "write"),
            }
        }
        Ok(())
    }

    pub(super) fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.file.read_at(offset, buffer).context(self.path(), "read back")
    }

    pub(super) fn map(&self) -> Result<Map> {
        self.name.vfs.map(self.path()).context(self.path(), "map")
    }

    pub(super) fn start_sync(&mut self) -> Result<()> {
        self.file.start_sync().context(self.path(), "sync")
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.file.sync().context(self.path(), "sync")
    }

    pub(super) fn keep(mut self) {
        self.name.kept = true;
    }

    /// Puts a file that stands alone in the place of any that has its name.
    pub(super) fn publish(self, to: &Path) -> Result<()> {
        self.move_to(to, |vfs, from| publish(vfs, from, to, Existing::Replaced))
    }

    pub(super) fn rename(self, to: &Path) -> Result<()> {
        self.move_to(to, |vfs, from| vfs.rename(from, to))
    }

    fn move_to(self, to: &Path, how: impl FnOnce(&dyn Vfs, &Path) -> io::Result<()>) -> Result<()> {
        let Self { file, mut name, .. } = self;
        drop(file);
        how(&*name.vfs, &name.path).context(to, "replace")?;
        name.kept = true;
        Ok(())
    }
}

/// Makes the new files of one folder, under numbers that are never used twice.
#[derive(Debug)]
pub(crate) struct FileMaker {
    pub(super) vfs: Arc<dyn Vfs>,
    pub(super) folder: PathBuf,
    pub(super) next: AtomicU64,
}

impl FileMaker {
    pub(super) fn segment(&self) -> Result<(SegmentName, UnfinishedFile)> {
        let name = SegmentName(self.next.fetch_add(1, Relaxed));
        Ok((name, UnfinishedFile::create(&self.vfs, name.path(&self.folder))?))
    }

    pub(super) fn temporary(&self) -> Result<UnfinishedFile> {
        let name = SegmentName(self.next.fetch_add(1, Relaxed));
        UnfinishedFile::create(&self.vfs, name.path(&self.folder).with_extension(TEMPORARY))
    }
}
