//! The newest record of each imported file.

use std::collections::{BTreeMap, HashMap};

use super::Store;
use crate::store::Result;
use crate::store::records::{FileRecord, FileState};

/// The records of one folder's files, by key.
pub(crate) type FolderRecords = HashMap<u64, FileRecord>;

impl Store {
    /// The records of the files that are still in their folders, for the folders that are wanted.
    pub(crate) fn file_records(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<&str, FolderRecords>> {
        let mut folders: BTreeMap<_, FolderRecords> = BTreeMap::new();
        for record in self.segments().iter().flat_map(|segment| segment.file_records()) {
            let (folder, record) = record?;
            if !is_wanted(folder) {
                continue;
            }
            let records = folders.entry(folder).or_default();
            if record.state == FileState::Gone {
                records.remove(&record.key);
            } else {
                records.insert(record.key, record);
            }
        }
        folders.retain(|_, records| !records.is_empty());
        Ok(folders)
    }
}
