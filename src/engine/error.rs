//! What can go wrong with files.

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, StorageError>;

/// A fault in reading or writing a file. It names the file, the cause and, for damage, the offset.
#[derive(Debug)]
pub struct StorageError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: StorageErrorKind,
    path: PathBuf,
    offset: Option<u64>,
    cause: String,
    io: Option<io::Error>,
}

/// The kinds of [`StorageError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StorageErrorKind {
    /// The operating system refused or failed.
    Io,
    /// A file is missing, cut short, or does not hold what was written.
    Damaged,
    /// A later release wrote something that this one cannot handle.
    NewerFormat,
    /// The path holds something other than what was asked for.
    WrongKind,
    /// Another writer has the store open.
    Locked,
    /// A [`Cancel`](crate::Cancel) stopped the work. A store reports this as [`Error::Cancelled`](crate::Error::Cancelled).
    Cancelled,
}

impl StorageError {
    #[cold]
    pub(crate) fn new(kind: StorageErrorKind, path: &Path, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, path: path.to_owned(), offset: None, cause: cause.into(), io: None }))
    }

    #[cold]
    pub(crate) fn io(path: &Path, action: &str, error: io::Error) -> Self {
        let mut this = Self::new(StorageErrorKind::Io, path, format!("cannot {action}: {error}"));
        this.0.io = Some(error);
        this
    }

    #[cold]
    pub(crate) fn damaged(path: &Path, offset: usize, cause: impl Into<String>) -> Self {
        let mut this = Self::new(StorageErrorKind::Damaged, path, cause);
        this.0.offset = Some(offset as u64);
        this
    }

    /// Names the file that was asked for, in place of the temporary one that stood in for it.
    pub(crate) fn naming(mut self, path: &Path) -> Self {
        self.0.path = path.to_owned();
        self
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> StorageErrorKind {
        self.0.kind
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Where in the file the damage was found.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// What the operating system reported, if the fault is its own.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }

    pub(crate) fn is_io(&self, kind: io::ErrorKind) -> bool {
        self.io_error().is_some_and(|error| error.kind() == kind)
    }
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.0.path.display())?;
        if let Some(offset) = self.0.offset {
            write!(f, "damaged at offset {offset}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for StorageError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.io_error()?)
    }
}

/// Names the file and the action in an I/O error.
pub(super) trait Context<T> {
    fn context(self, path: &Path, action: &str) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, path: &Path, action: &str) -> Result<T> {
        self.map_err(|error| StorageError::io(path, action, error))
    }
}

/// The items of an iterator that could be made, or else the one error.
pub(crate) fn flatten_result<T, E>(
    made: std::result::Result<impl Iterator<Item = std::result::Result<T, E>>, E>,
) -> impl Iterator<Item = std::result::Result<T, E>> {
    let (items, error) = match made {
        Ok(items) => (Some(items), None),
        Err(error) => (None, Some(Err(error))),
    };
    error.into_iter().chain(items.into_iter().flatten())
}
