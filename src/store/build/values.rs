//! Writing a segment's explored positions.

use super::Settings;
use crate::engine::{ContainerWriter, IndexWriter, Result};
use crate::store::records::{ValueEntry, sections};

/// Entries in order of key, and upper bounds on their number and their bytes.
pub(crate) struct ValueSupply<I> {
    pub entries: I,
    pub count: usize,
    pub bytes: usize,
}

impl<'a, I: Iterator<Item = Result<ValueEntry<'a>>>> ValueSupply<I> {
    pub(super) fn write(self, out: &mut ContainerWriter, settings: &Settings) -> Result<()> {
        let mut index = IndexWriter::new(self.count, self.bytes as u64, settings.key_bits);
        let mut spool = settings.spool();
        for (number, entry) in self.entries.enumerate() {
            let entry = entry?;
            index.push(entry.key(), out.offset() as u64);
            out.write(entry.bytes)?;
            if number % 4096 == 0 {
                index.flush(|entries| spool.write(entries))?;
            }
        }
        out.end_section(sections::VALUES);
        spool.copy_to(out)?;
        index.finish(out, sections::VALUES_BY_KEY)
    }
}
