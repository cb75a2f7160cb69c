//! The store's folder, as the writers of games and of values share it.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::engine::{Folder, NewSegment, SegmentRef};
use crate::store::segment::Segment;
use crate::store::{Error, Result};

/// The folder stays locked against other writers until the last clone is dropped.
#[derive(Clone, Debug)]
pub(super) struct SharedFolder(Arc<Mutex<Folder>>);

impl SharedFolder {
    pub fn new(folder: Folder) -> Self {
        Self(Arc::new(Mutex::new(folder)))
    }

    pub fn lock(&self) -> Result<MutexGuard<'_, Folder>> {
        self.0.lock().map_err(|_| Error::WriterFailed)
    }

    /// Finishes and opens a segment for the next commit.
    pub fn add(&self, new: NewSegment) -> Result<Arc<Segment>> {
        let (listed, file) = self.lock()?.add(new)?;
        Ok(Arc::new(Segment::open(file, Some(listed))?))
    }

    /// Deletes those of these replaced segments that no commit lists.
    pub fn discard(&self, segments: &[Arc<Segment>]) -> Result<()> {
        self.lock()?.discard(&listed(segments));
        Ok(())
    }
}

/// What a manifest says of a writer's segments.
pub(super) fn listed(segments: &[Arc<Segment>]) -> Vec<SegmentRef> {
    segments.iter().filter_map(|segment| segment.listed).collect()
}
