//! The segments that have explored positions, read as one.

use std::sync::Arc;

use super::{NewestValues, Segment};
use crate::engine::{Result, Seek};
use crate::go::Symmetry;
use crate::store::records::{Subject, ValueCounts, ValueEntry};

/// How many segments are searched side by side, so that their waits for memory overlap.
const TOGETHER: usize = 8;

/// Oldest first, so that each hides what those before it say of the same subject. Segments of games that have
/// values, which only version 1 writes, come before the segments of values.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueLayers(pub Vec<Arc<Segment>>);

impl ValueLayers {
    /// Those that no list of the segments of games has.
    pub fn segments_of_values(&self) -> &[Arc<Segment>] {
        &self.0[self.0.partition_point(|segment| !segment.is_of_values())..]
    }

    /// The newest entry for a subject, which may be a deletion.
    #[inline]
    pub fn find(&self, subject: &Subject<'_>) -> Result<Option<(ValueEntry<'_>, Symmetry)>> {
        let mut seeks = [Seek::default(); TOGETHER];
        for segments in self.0.rchunks(TOGETHER) {
            for (segment, seek) in segments.iter().zip(&mut seeks) {
                *seek = segment.values_by_key.seek(&segment.file, subject.key)?;
            }
            for (segment, &seek) in segments.iter().zip(&seeks).rev() {
                if let Some(found) = segment.value(seek, subject)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    pub fn newest(&self) -> Result<NewestValues<'_>> {
        NewestValues::new(self.0.iter().map(Arc::as_ref))
    }

    /// With several layers, this reads them all.
    pub fn counts(&self) -> Result<ValueCounts> {
        if let [only] = &self.0[..] {
            return only.value_counts();
        }
        let mut counts = ValueCounts::default();
        for entry in self.newest()? {
            counts.add(entry?);
        }
        Ok(counts)
    }
}
