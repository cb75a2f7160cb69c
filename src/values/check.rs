//! Checking explored positions.

use super::{NewestValues, Subject, Value, ValueCounts, ValueEntry};
use crate::engine::Result;
use crate::go::Board;
use crate::store::{IndexKind, IndexSums, LinkCounts, Meta, Segment, sections};

/// An entry that is just what writing its position, context and value gives, its key aside, and its whole key.
pub(crate) fn well_formed_entry(segment: &Segment, offset: usize) -> Result<(ValueEntry<'_>, u64)> {
    let entry = segment.value_entry(offset)?;
    let position = entry.position();
    let subject = Subject::new(&position).within(&entry.context());
    let mut again = Vec::with_capacity(entry.bytes.len());
    ValueEntry::encode(entry.key(), &subject, entry.value(), &mut again);
    let is_of_version_1 = entry.value().is_some() && !entry.has_context();
    if again == entry.bytes
        && entry.value().is_none_or(|value| value.len() <= Value::MAX_BYTES)
        && Board::unpack(position.board.size(), position.board.packed()).is_ok()
        && (is_of_version_1 || segment.is_of_values())
    {
        return Ok((entry, subject.key));
    }
    Err(segment.damaged_value(offset, "an explored position makes no sense"))
}

pub(crate) fn check_values(segment: &Segment, sums: &mut IndexSums<'_>) -> Result<()> {
    let mut offset = 0;
    let mut entries = 0_usize;
    let mut counts = ValueCounts::default();
    while offset < segment.values.len() {
        let (entry, key) = well_formed_entry(segment, offset)?;
        // The entry has the key's leading bits, and no fewer than the index.
        let stored_bits = u64::MAX.checked_shl(entry.key().trailing_zeros()).unwrap_or(0);
        if entry.key() != key & (stored_bits | segment.values_by_key.key_mask()) {
            return Err(segment.damaged_value(offset, "an explored position has the wrong key"));
        }
        sums.expect(IndexKind::Values, key, offset as u64);
        if entry.has_context() && entry.value().is_some() && !segment.contexts.is_empty() {
            sums.expect(IndexKind::Contexts, entry.position_key(), entries as u64);
        }
        offset += entry.bytes.len();
        entries += 1;
        counts.add(entry);
    }
    // This stream refuses entries that are out of order, and leaves out those that repeat a position.
    let mut distinct = NewestValues::new(std::iter::once(segment))?;
    if distinct.try_fold(0, |distinct, entry| entry.map(|_| distinct + 1))? != entries {
        return Err(segment.damaged_value(0, "an explored position is stored twice"));
    }
    if segment.is_of_values() && counts != segment.value_counts()? {
        let section = segment.file.section(sections::VALUE_COUNTS);
        return Err(segment.file.damaged(section, 0, "the counts of explored positions are wrong"));
    }
    Ok(())
}

pub(crate) fn check_segment_of_values(segment: &Segment) -> Result<()> {
    let Meta { covers, layout, .. } = segment.meta;
    let own = [
        sections::VALUES,
        sections::VALUES_BY_KEY,
        sections::CONTEXTS,
        sections::VALUE_COUNTS,
        sections::META,
    ];
    let mut others = sections::ALL.iter().filter(|name| !own.contains(name));
    let links = segment.meta.links.map(|_| LinkCounts::NONE);
    if segment.meta != (Meta { covers, links, ..Meta::empty(covers[0], layout) })
        || others.any(|&name| !segment.file.section(name).is_empty())
    {
        return Err(segment.damaged("a segment of values holds something else"));
    }
    let mut sums = IndexSums::new(segment);
    sums.read_index(IndexKind::Values)?;
    sums.read_index(IndexKind::Contexts)?;
    check_values(segment, &mut sums)?;
    sums.faults().next().map_or(Ok(()), Err)
}
