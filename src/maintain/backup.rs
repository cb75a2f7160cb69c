//! Copying one commit while the store is in use.

use std::path::Path;

use crate::engine::StagedStore;
use crate::store::{Result, Store};

/// What [`Store::backup`] copied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BackupReport {
    /// The games in the copy.
    pub games: u64,
    /// The bytes in its files.
    pub bytes: u64,
}

impl Store {
    /// Copies this commit to a new store, with the same ids and answers.
    ///
    /// It takes no lock on this store, so a writer may commit and compact meanwhile. Every checksum is tested as
    /// the bytes are read, and damage is an error. `destination` must be missing or an empty folder. The copy
    /// appears there only when it is whole and durable, and a failure leaves nothing in the way of another try.
    ///
    /// ```
    /// use okonomi::Store;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    /// # let copy = tempfile::tempdir()?;
    ///
    /// assert_eq!(Store::open(&folder)?.backup(&copy)?.games, 2);
    /// assert!(Store::open(&copy)?.verify()?.is_sound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn backup(&self, destination: impl AsRef<Path>) -> Result<BackupReport> {
        let staged = StagedStore::new(&self.0.vfs, &self.0.folder, destination.as_ref())?;
        let files = self.all_segments().map(|segment| &segment.file);
        let bytes = staged.copy(&self.0.manifest, files).map_err(|error| staged.explain(error))?;
        staged.finish()?;
        Ok(BackupReport { games: self.info().games, bytes })
    }
}
