//! A file or a folder that appears under its name only when it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::{StorageError, Vfs, parent_of, sync_folder, temporary_beside};
use crate::store::{Error, Result};

/// A temporary name beside the destination. What is there is deleted on drop, unless it was published.
#[derive(Debug)]
pub(crate) struct StagedExport {
    /// Only for syncing folders.
    vfs: Arc<dyn Vfs>,
    temporary: PathBuf,
    destination: PathBuf,
}

impl StagedExport {
    /// Refuses a destination that exists.
    pub fn new(vfs: &Arc<dyn Vfs>, destination: &Path) -> Result<Self> {
        let staged = Self {
            vfs: Arc::clone(vfs),
            temporary: temporary_beside(destination),
            destination: destination.to_owned(),
        };
        require_vacant(destination).map_err(|error| staged.fault(error))?;
        Ok(staged)
    }

    /// Where the caller creates its file or folder.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// A failure to write, under the name that the user knows.
    pub fn fault(&self, error: io::Error) -> Error {
        StorageError::io(&self.destination, "export", error).into()
    }

    /// Makes what was written durable, and gives it its name. Its files must have been closed. A failure
    /// leaves nothing under that name.
    pub fn publish(self) -> Result<()> {
        let publish = || {
            sync_all(&*self.vfs, &self.temporary)?;
            // A link cannot replace a file that has appeared meanwhile. Folders and some disks have none.
            if fs::hard_link(&self.temporary, &self.destination).is_err() {
                require_vacant(&self.destination)?;
                fs::rename(&self.temporary, &self.destination)?;
            }
            let synced = sync_folder(&*self.vfs, parent_of(&self.destination));
            if synced.is_err() {
                remove_all(&self.destination);
            }
            synced
        };
        publish().map_err(|error| self.fault(error))
    }
}

impl Drop for StagedExport {
    fn drop(&mut self) {
        remove_all(&self.temporary);
    }
}

fn remove_all(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn require_vacant(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(io::Error::new(ErrorKind::AlreadyExists, "the path already exists")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

fn sync_all(vfs: &dyn Vfs, path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return File::options().write(true).open(path)?.sync_all();
    }
    fs::read_dir(path)?.try_for_each(|entry| sync_all(vfs, &entry?.path()))?;
    sync_folder(vfs, path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::OsVfs;

    fn stage(path: &Path) -> Result<StagedExport> {
        let vfs: Arc<dyn Vfs> = Arc::new(OsVfs);
        StagedExport::new(&vfs, path)
    }

    fn fill(staged: &StagedExport, is_folder: bool) {
        if is_folder {
            fs::create_dir_all(staged.path().join("table")).unwrap();
        }
        let file = if is_folder { staged.path().join("table/part") } else { staged.path().to_owned() };
        fs::write(file, "new").unwrap();
    }

    #[test]
    fn only_what_is_published_is_left() {
        for is_folder in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let out = folder.path().join("out");
            let entries = || fs::read_dir(&folder).unwrap().count();
            fill(&stage(&out).unwrap(), is_folder);
            assert_eq!(entries(), 0);

            let staged = stage(&out).unwrap();
            fill(&staged, is_folder);
            assert!(!out.exists());
            staged.publish().unwrap();
            let file = if is_folder { out.join("table/part") } else { out.clone() };
            assert_eq!((fs::read_to_string(file).unwrap().as_str(), entries()), ("new", 1));
            assert!(stage(&out).unwrap_err().to_string().contains("already exists"));
        }
    }

    #[test]
    fn a_path_that_appears_meanwhile_is_not_replaced() {
        for is_folder in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let out = folder.path().join("out");
            let staged = stage(&out).unwrap();
            fill(&staged, is_folder);
            fs::write(&out, "theirs").unwrap();
            assert!(staged.publish().unwrap_err().to_string().contains("already exists"));
            assert_eq!(fs::read_to_string(&out).unwrap(), "theirs");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
