//! The records of imported files.

use std::sync::Arc;

use super::Store;
use crate::engine::Result;
use crate::store::records::FileRecord;
use crate::store::segment::Segment;

impl Store {
    /// The records of files in some of its segments, oldest first, each with its folder. Of those with one folder
    /// and one key, the last holds.
    pub(crate) fn file_records<'a>(
        &'a self,
        segments: &'a [Arc<Segment>],
    ) -> impl Iterator<Item = Result<(&'a str, FileRecord)>> {
        segments
            .iter()
            .flat_map(|segment| segment.file_records(|id| self.current_game(id).ok()??.print().ok()))
    }
}
