//! The folders and files that a segment remembers.

use super::Segment;
use crate::engine::{Fields, Result, flatten_result};
use crate::store::GameId;
use crate::store::records::{FileRecord, NameId, sections};

impl Segment {
    /// The folder with the number that a game's row gives.
    pub fn folder(&self, number: u16) -> Result<Option<&str>> {
        let Some(row) = usize::from(number).checked_sub(1) else { return Ok(None) };
        self.name(NameId(u32::from_le_bytes(*self.file.row(self.folders, row)?)))
    }

    /// Its records of files, oldest first, each with its folder. Nothing follows an error.
    /// `print_of` is for [`FileRecord::decode`].
    pub fn file_records(
        &self,
        print_of: impl Fn(GameId) -> Option<u64>,
    ) -> impl Iterator<Item = Result<(&str, FileRecord)>> {
        let section = self.file.section(sections::FILES);
        flatten_result(self.file.whole(section).map(|bytes| {
            let mut fields = Fields(bytes);
            std::iter::from_fn(move || {
                let offset = bytes.len() - fields.0.len();
                let damaged = || self.file.damaged(section, offset, "the record of a file makes no sense");
                let record = (!fields.is_empty()).then(|| {
                    let (folder, record) = FileRecord::decode(&mut fields, &print_of).ok_or_else(damaged)?;
                    Ok((self.name(folder)?.ok_or_else(damaged)?, record))
                })?;
                if record.is_err() {
                    fields = Fields(&[]);
                }
                Some(record)
            })
        }))
    }
}
