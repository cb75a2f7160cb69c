//! Reading on past damage.

use crate::engine::{Index, Result};
use crate::store::segment::Segment;

/// The records that lie end to end in `len` bytes. `read` gives the one at an offset, and where it ends. After
/// one that cannot be read, what is left of the indexes says where the next starts.
pub(super) fn records<T, const N: usize>(
    segment: &Segment,
    len: usize,
    indexes: [&Index; N],
    read: impl Fn(usize) -> Result<(T, usize)>,
) -> impl Iterator<Item = Result<T>> {
    let mut offset = 0;
    let mut starts = None;
    std::iter::from_fn(move || {
        let record = (offset < len).then(|| read(offset))?;
        offset = record.as_ref().map_or_else(
            |_| {
                let starts: &Vec<usize> = starts.get_or_insert_with(|| indexed_offsets(segment, &indexes));
                starts.get(starts.partition_point(|&start| start <= offset)).copied().unwrap_or(len)
            },
            |&(_, end)| end,
        );
        Some(record.map(|(record, _)| record))
    })
}

fn indexed_offsets(segment: &Segment, indexes: &[&Index]) -> Vec<usize> {
    let mut offsets: Vec<_> =
        indexes.iter().flat_map(|index| index.intact_payloads(&segment.file)).map(|at| at as usize).collect();
    offsets.sort_unstable();
    offsets
}
