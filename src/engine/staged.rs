//! A file or a folder that appears under its name only when it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::vfs::sync_file;
use super::{OsVfs, Result, StorageError, Vfs, random_id, require_wanted, sync_folder};

/// A temporary name beside a destination, for a file or a folder that appears there only when it is whole. What has
/// not been published is deleted on drop.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("tree.sgf");
/// okonomi::export::Staged::new(&path)?.write(b"(;B[pd])")?;
/// assert!(okonomi::export::Staged::new(&path).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Staged {
    temporary: PathBuf,
    destination: PathBuf,
    existing: Existing,
}

/// What becomes of a file that already has the destination's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Existing {
    Kept,
    Replaced,
}

impl Staged {
    /// Refuses a destination that exists, or whose folder does not.
    pub fn new(destination: &Path) -> Result<Self> {
        let mut staged = Self::replacing(destination);
        staged.existing = Existing::Kept;
        require_vacant(destination).map_err(|error| staged.fault(error))?;
        if !parent_of(destination).is_dir() {
            return Err(staged.fault(io::Error::new(ErrorKind::NotFound, "its folder does not exist")));
        }
        Ok(staged)
    }

    /// For a file that takes the place of any that is there.
    pub fn replacing(destination: &Path) -> Self {
        let temporary = numbered_beside(destination, random_id());
        Self { temporary, destination: destination.to_owned(), existing: Existing::Replaced }
    }

    /// Where the caller creates its file or folder.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// A failure to write, under the name that the user knows.
    pub fn fault(&self, error: io::Error) -> StorageError {
        StorageError::io(&self.destination, "write", error)
    }

    /// Publishes a file of these bytes.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        fs::write(&self.temporary, bytes).map_err(|error| self.fault(error))?;
        self.publish()
    }

    /// Makes what was written durable, and gives it its name. Its files must have been closed.
    pub fn publish(self) -> Result<()> {
        require_wanted()?;
        sync_all(&self.temporary)
            .and_then(|()| publish(&OsVfs, &self.temporary, &self.destination, self.existing))
            .map_err(|error| self.fault(error))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary).or_else(|_| fs::remove_dir_all(&self.temporary));
    }
}

/// Gives a file or a folder with durable contents its name, durably. A failure leaves no new name behind.
pub(super) fn publish(
    vfs: &dyn Vfs,
    temporary: &Path,
    destination: &Path,
    existing: Existing,
) -> io::Result<()> {
    if existing == Existing::Replaced {
        return vfs.rename(temporary, destination).and_then(|()| sync_folder(vfs, parent_of(destination)));
    }
    // A link cannot replace a file that has appeared meanwhile. Folders and some disks have none.
    if fs::hard_link(temporary, destination).is_ok() {
        let _ = vfs.remove(temporary);
    } else {
        require_vacant(destination)?;
        vfs.rename(temporary, destination)?;
    }
    sync_folder(vfs, parent_of(destination)).inspect_err(|_| drop(vfs.rename(destination, temporary)))
}

/// A hidden name in the same folder, from which a rename is atomic. The number sets it apart from others.
pub(super) fn numbered_beside(path: &Path, number: u64) -> PathBuf {
    parent_of(path).join(format!(".okonomi-{number:016x}.tmp"))
}

pub(crate) fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn require_vacant(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(io::Error::new(ErrorKind::AlreadyExists, "the path already exists")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

fn sync_all(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return sync_file(&File::options().write(true).open(path)?);
    }
    fs::read_dir(path)?.try_for_each(|entry| sync_all(&entry?.path()))?;
    sync_folder(&OsVfs, path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(staged: &Staged, is_folder: bool) {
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
            fill(&Staged::new(&out).unwrap(), is_folder);
            assert_eq!(entries(), 0);

            let staged = Staged::new(&out).unwrap();
            fill(&staged, is_folder);
            assert!(!out.exists());
            staged.publish().unwrap();
            let file = if is_folder { out.join("table/part") } else { out.clone() };
            assert_eq!((fs::read_to_string(file).unwrap().as_str(), entries()), ("new", 1));
            assert!(Staged::new(&out).unwrap_err().to_string().contains("already exists"));
        }
    }

    #[test]
    fn a_path_that_appears_meanwhile_is_not_replaced() {
        for is_folder in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let out = folder.path().join("out");
            let staged = Staged::new(&out).unwrap();
            fill(&staged, is_folder);
            fs::write(&out, "theirs").unwrap();
            assert!(staged.publish().unwrap_err().to_string().contains("already exists"));
            assert_eq!(fs::read_to_string(&out).unwrap(), "theirs");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
