//! Every file operation of the engine, behind one trait so that tests can fail them and lose writes.
//!
//! Files are read through memory maps. A hint about one, to the system or the processor, changes only the speed
//! if it fails.

use std::any::Any;
use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::{Deref, Range};
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;

#[cfg(unix)]
use memmap2::Advice;
use memmap2::Mmap;

/// A file system.
pub trait Vfs: Debug + Send + Sync {
    /// Creates a file, and fails if it exists.
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>>;
    /// Reads the start of a file, up to `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;
    /// Maps a file, as long as it is now.
    fn map(&self, path: &Path) -> io::Result<Map>;
    /// Renames a file or a folder atomically, replacing any file at `to`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Deletes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Creates a folder whose parent exists.
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    /// Deletes an empty folder.
    fn remove_folder(&self, path: &Path) -> io::Result<()>;
    /// The names in a folder, in any order.
    fn list(&self, path: &Path) -> io::Result<Vec<OsString>>;
    /// Makes the names in a folder durable.
    fn sync_folder(&self, path: &Path) -> io::Result<()>;
    /// Locks a file, creating it if need be, until the result is dropped. `None` if another holds the lock.
    fn lock(&self, path: &Path) -> io::Result<Option<Box<dyn Any + Send + Sync>>>;
}

/// A file that is being written.
pub trait NewFile: Debug + Send + Sync {
    /// Appends some of the bytes, and says how many.
    fn append(&mut self, bytes: &[u8]) -> io::Result<usize>;
    /// Fills the buffer from what has been appended.
    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
    /// Makes the contents durable.
    fn sync(&mut self) -> io::Result<()>;
    /// May start to make the contents so far durable, and promises nothing. An error is an earlier start's.
    fn start_sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes the names in a folder durable, where that can be done at all.
///
/// Some network file systems cannot sync a folder, and a folder that may be written but not read cannot be
/// opened for it. As in SQLite, work goes on there. Any other failure means that names may have been lost.
pub(crate) fn sync_folder(vfs: &dyn Vfs, path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    /// `ENOTSUP`, for which Rust has no kind of error there.
    const APPLES_REFUSAL: Option<i32> = Some(45);
    match vfs.sync_folder(path) {
        Err(error) if cfg!(target_vendor = "apple") && error.raw_os_error() == APPLES_REFUSAL => Ok(()),
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported | PermissionDenied) => Ok(()),
        synced => synced,
    }
}

/// Makes a file's contents durable.
pub(super) fn sync_file(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| sync_plainly(file, error))
}

/// On macOS Rust's syncs ask the drive to empty its cache, which network shares refuse. They do take POSIX's `fsync`.
/// Any other error stands, since a second sync may succeed although bytes were lost.
fn sync_plainly(file: &File, error: io::Error) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::ffi::c_int;
        use std::os::fd::AsRawFd;

        /// `EINVAL`, `ENOTTY` and `ENOTSUP`. Rust has no kind of error for the last two on macOS.
        const REFUSALS: [i32; 3] = [22, 25, if cfg!(target_os = "linux") { 95 } else { 45 }];
        // SAFETY: this is its signature in POSIX, and it reads no memory.
        unsafe extern "C" {
            safe fn fsync(descriptor: c_int) -> c_int;
        }
        if error.raw_os_error().is_some_and(|code| REFUSALS.contains(&code)) {
            return if fsync(file.as_raw_fd()) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
        }
    }
    let _ = file;
    Err(error)
}

/// The operating system's file system.
#[derive(Clone, Copy, Debug)]
pub struct OsVfs;

impl Vfs for OsVfs {
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        let file = File::options().read(true).append(true).create_new(true).open(path)?;
        Ok(Box::new(OsFile { file, syncing: None }))
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(limit.min(4096) as usize);
        open_regular(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn map(&self, path: &Path) -> io::Result<Map> {
        Map::of_file(&open_regular(path)?)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        patiently(|| fs::rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        // Elsewhere a folder cannot be opened as a file.
        if !cfg!(unix) {
            return Ok(());
        }
        let folder = File::open(path)?;
        folder.sync_all().or_else(|error| sync_plainly(&folder, error))
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Box<dyn Any + Send + Sync>>> {
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Box::new(Lock(file)))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// Windows may refuse to replace a file while a reader or a virus scanner has it open, and to open one while it is being
/// replaced. Both pass in a moment, so there an operation is tried for about two seconds.
fn patiently<T>(operation: impl Fn() -> io::Result<T>) -> io::Result<T> {
    /// `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`.
    const REFUSALS: [Option<i32>; 2] = [Some(5), Some(32)];
    for pause in 0..64 {
        match operation() {
            Err(error) if cfg!(windows) && REFUSALS.contains(&error.raw_os_error()) => {
                thread::sleep(Duration::from_millis(pause));
            }
            outcome => return outcome,
        }
    }
    operation()
}

/// Opening a named pipe would wait for ever.
fn open_regular(path: &Path) -> io::Result<File> {
    match patiently(|| fs::metadata(path))? {
        found if found.is_file() => patiently(|| File::open(path)),
        found if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file")),
    }
}

pub(super) struct Lock(pub File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child process, between fork and exec, shares the descriptor.
        let _ = self.0.unlock();
    }
}

#[derive(Debug)]
struct OsFile {
    file: File,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl OsFile {
    /// The system reports a failed write to one sync only, so the result of each must be looked at.
    fn await_sync(&mut self) -> io::Result<()> {
        let panicked = |_| Err(io::Error::other("the thread that was syncing has died"));
        self.syncing.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(panicked))
    }
}

impl NewFile for OsFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(buffer)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.await_sync()?;
        sync_file(&self.file)
    }

    fn start_sync(&mut self) -> io::Result<()> {
        if self.syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.await_sync()?;
            let start = |file: File| thread::Builder::new().spawn(move || sync_file(&file));
            self.syncing = self.file.try_clone().and_then(start).ok();
        }
        Ok(())
    }
}

/// The bytes of a file, in memory or still on disk.
pub(crate) trait FileBytes: Deref<Target = [u8]> {
    /// Says whether a page that comes from disk should bring its neighbours along, as it does at first.
    fn read_ahead(&self, _wanted: bool) {}
}

impl FileBytes for &[u8] {}

/// The bytes of a file, mapped read-only.
#[derive(Debug)]
pub struct Map(Mmap);

impl Map {
    fn of_file(file: &File) -> io::Result<Self> {
        // SAFETY: a map is sound while nobody changes or shortens the bytes under it. This crate only ever
        // appends to a file, and the documentation forbids changing a store's files from outside.
        unsafe { Mmap::map(file) }.map(Self)
    }

    /// A map that holds a copy of these bytes, for file systems that have no real files.
    #[cfg(any(test, feature = "internals"))]
    pub fn of_bytes(bytes: &[u8]) -> io::Result<Self> {
        let mut map = memmap2::MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(bytes);
        map.make_read_only().map(Self)
    }

    /// Brings part of the file into memory in huge pages, which spare random reads most of their address translation.
    #[cfg(target_os = "linux")]
    pub(super) fn use_huge_pages(&self, part: Range<usize>) {
        use std::ffi::{c_int, c_void};

        /// Joins the small pages that are in memory already. memmap2 has no name for it.
        const MADV_COLLAPSE: c_int = 25;
        /// Pages that are busy are passed over, and are mostly free a moment later.
        const TRIES: usize = 3;
        unsafe extern "C" {
            fn madvise(start: *mut c_void, len: usize, advice: c_int) -> c_int;
        }

        let _ = self.0.advise(Advice::HugePage);
        let _ = self.0.advise_range(Advice::PopulateRead, part.start, part.len());
        let bytes = &self[part];
        for _ in 0..TRIES {
            // SAFETY: the range lies in this map, and the advice changes none of its bytes.
            if unsafe { madvise(bytes.as_ptr().cast_mut().cast(), bytes.len(), MADV_COLLAPSE) } == 0 {
                break;
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn use_huge_pages(&self, _part: Range<usize>) {}
}

impl FileBytes for Map {
    #[cfg(unix)]
    fn read_ahead(&self, wanted: bool) {
        let _ = self.0.advise(if wanted { Advice::Normal } else { Advice::Random });
    }
}

impl Deref for Map {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Asks for the cache line of the item at `offset`, which need not lie within `items`.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], offset: usize) {
    let address = items.as_ptr().wrapping_add(offset);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_refused_sync_is_made_plainly_and_a_failed_one_stands() {
        const EIO: i32 = 5;
        const ENOTTY: i32 = 25;
        let file = tempfile::tempfile().unwrap();
        assert!(sync_plainly(&file, io::Error::from_raw_os_error(ENOTTY)).is_ok());
        assert_eq!(
            sync_plainly(&file, io::Error::from_raw_os_error(EIO)).unwrap_err().raw_os_error(),
            Some(EIO)
        );

        // A pipe takes no sync at all.
        let pipe = File::from(std::os::fd::OwnedFd::from(io::pipe().unwrap().0));
        assert!(sync_file(&pipe).is_err());
    }
}
