//! Writing a segment of explored positions.

use super::Settings;
use crate::engine::{IndexWriter, NewSegment, Result, SegmentName};
use crate::store::records::{Meta, ValueCounts, ValueEntry, sections};

/// Entries in order of key, and upper bounds on their number and their bytes.
pub(crate) struct ValueSupply<I> {
    pub entries: I,
    pub count: usize,
    pub bytes: usize,
    /// What the segments that they come from cover, if they come from any.
    pub covers: Option<[SegmentName; 2]>,
}

impl<'a, I: Iterator<Item = Result<ValueEntry<'a>>>> ValueSupply<I> {
    /// Writes a segment, unless it would be empty. The oldest one has nothing to hide, and so needs no deletions.
    pub fn write(self, is_oldest: bool, settings: &Settings) -> Result<Option<NewSegment>> {
        let mut new = NewSegment::new(&settings.file_maker)?;
        let out = &mut new.out;
        let mut index = IndexWriter::new(self.count, self.bytes as u64, settings.key_bits);
        let mut spool = settings.spool();
        let mut counts = ValueCounts::default();
        for (number, entry) in self.entries.enumerate() {
            let entry = entry?;
            if entry.value().is_some() || !is_oldest {
                counts.add(entry);
                index.push(entry.key(), out.offset() as u64);
                out.write(entry.bytes)?;
            }
            if number % 4096 == 0 {
                index.flush(|entries| spool.write(entries))?;
            }
        }
        if out.offset() == 0 {
            return Ok(None);
        }
        out.end_section(sections::VALUES);
        spool.copy_to(out)?;
        index.finish(out, sections::VALUES_BY_KEY)?;
        out.section(sections::VALUE_COUNTS, &counts.encode())?;
        let mut meta = Meta::empty(new.name, settings.layout);
        meta.covers = self.covers.unwrap_or(meta.covers);
        out.section(sections::META, &meta.encode())?;
        Ok(Some(new))
    }
}
