//! The explored positions of a segment, and of several that are read as one.

use std::sync::Arc;

use super::{Subject, ValueCounts, ValueEntry};
use crate::engine::{Result, Seek, StorageError, require_wanted};
use crate::go::Symmetry;
use crate::store::{Segment, cached, sections};

impl Segment {
    /// Whether it is a segment of values, which holds nothing else. In version 1, values lie beside games.
    pub fn is_of_values(&self) -> bool {
        !self.file.section(sections::VALUE_COUNTS).is_empty()
    }

    pub fn value_counts(&self) -> Result<ValueCounts> {
        if self.is_of_values() {
            self.file.row(self.file.section(sections::VALUE_COUNTS), 0).map(ValueCounts::decode)
        } else {
            Ok(ValueCounts { without_context: self.values_by_key.len() as u64, with_context: 0 })
        }
    }

    /// Whether it has values in contexts and no index of those, as in version 2.
    pub fn lacks_contexts(&self) -> Result<bool> {
        Ok(self.contexts.is_empty() && self.value_counts()?.with_context > 0)
    }

    /// Its values in contexts that may be for a position with this key.
    pub fn entries_in_contexts(&self, key: u64) -> Result<Vec<ValueEntry<'_>>> {
        let entry =
            |number: u64| self.value_entry(self.values_by_key.payload(&self.file, number as usize)? as usize);
        if !self.lacks_contexts()? {
            return self.contexts.nominees(&self.file, key).map(|number| entry(number?)).collect();
        }
        let keys = cached(&self.context_keys, || {
            let mut keys = Vec::new();
            for number in 0..self.values_by_key.len() as u64 {
                keys.extend(
                    Some(entry(number)?).filter(|it| it.has_context()).map(|it| (it.position_key(), number)),
                );
            }
            keys.sort_unstable();
            Ok(keys)
        })?;
        let nominees =
            keys[keys.partition_point(|pair| pair.0 < key)..].iter().take_while(|pair| pair.0 == key);
        nominees.map(|pair| entry(pair.1)).collect()
    }

    /// Finishes a search for a subject's entry.
    #[inline]
    pub fn value(&self, seek: Seek, subject: &Subject<'_>) -> Result<Option<(ValueEntry<'_>, Symmetry)>> {
        for offset in self.values_by_key.resolve(&self.file, seek)? {
            let offset = offset? as usize;
            self.file.prefetch(self.values, offset.wrapping_add(64));
            self.file.prefetch(self.values, offset.wrapping_add(112));
            let entry = self.value_entry(offset)?;
            if let Some(symmetry) = entry.symmetry_to(subject) {
                return Ok(Some((entry, symmetry)));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn value_entry(&self, offset: usize) -> Result<ValueEntry<'_>> {
        let rest = self.file.rest(self.values, offset)?;
        let len = ValueEntry::len_of(self.file.row(rest, 0)?).unwrap_or(0);
        ValueEntry::decode(self.file.read(rest, 0, len)?)
            .ok_or_else(|| self.damaged_value(offset, "an explored position makes no sense"))
    }

    #[cold]
    pub fn damaged_value(&self, offset: usize, cause: &str) -> StorageError {
        self.file.damaged(self.values, offset, cause)
    }
}

#[derive(Debug)]
struct Cursor<'a> {
    segment: &'a Segment,
    entry: ValueEntry<'a>,
    /// Where the entry ends.
    end: usize,
}

/// The newest entry for each subject in some segments, in order of key and with deletions. Nothing follows an error.
#[derive(Debug)]
pub(crate) struct NewestValues<'a> {
    /// Newest first; a segment leaves when it is spent.
    cursors: Vec<Cursor<'a>>,
    /// The entries for the last key that have not been given out.
    ready: Vec<ValueEntry<'a>>,
}

impl<'a> NewestValues<'a> {
    /// From segments that come oldest first.
    pub fn new(segments: impl DoubleEndedIterator<Item = &'a Segment>) -> Result<Self> {
        let start = |segment: &'a Segment| {
            segment.value_entry(0).map(|entry| Cursor { segment, entry, end: entry.bytes.len() })
        };
        let cursors = segments.rev().filter(|segment| !segment.values.is_empty()).map(start);
        Ok(Self { cursors: cursors.collect::<Result<_>>()?, ready: Vec::new() })
    }

    /// Gathers the entries that have the lowest key.
    #[inline]
    fn gather(&mut self) -> Result<()> {
        require_wanted()?;
        let Some(key) = self.cursors.iter().map(|cursor| cursor.entry.key()).min() else { return Ok(()) };
        let mut at = 0;
        while let Some(Cursor { segment, entry, end }) = self.cursors.get_mut(at) {
            if entry.key() != key {
                at += 1;
                continue;
            }
            if self.ready.is_empty() || !is_among(*entry, &self.ready) {
                self.ready.push(*entry);
            }
            if *end == segment.values.len() {
                self.cursors.remove(at);
                continue;
            }
            *entry = segment.value_entry(*end)?;
            if entry.key() < key {
                return Err(segment.damaged_value(*end, "explored positions are out of order"));
            }
            *end += entry.bytes.len();
        }
        Ok(())
    }
}

fn is_among(entry: ValueEntry<'_>, newer: &[ValueEntry<'_>]) -> bool {
    let position = entry.position();
    let subject = Subject::new(&position).within(&entry.context());
    newer.iter().any(|newer| newer.symmetry_to(&subject).is_some())
}

impl<'a> Iterator for NewestValues<'a> {
    type Item = Result<ValueEntry<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty()
            && let Err(error) = self.gather()
        {
            (self.cursors, self.ready) = Default::default();
            return Some(Err(error));
        }
        self.ready.pop().map(Ok)
    }
}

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

/// The newest entry for a subject in some layers, which may be a deletion.
#[inline]
pub(crate) fn find_value<'a>(
    layers: &'a [Arc<Segment>],
    subject: &Subject<'_>,
) -> Result<Option<(ValueEntry<'a>, Symmetry)>> {
    let mut seeks = [Seek::default(); TOGETHER];
    for segments in layers.rchunks(TOGETHER) {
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
