//! A set of game ids, kept as ranges.

use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;

use crate::store::GameId;

/// In order, none empty, and with a gap between each and the next. So equal sets are equal values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IdRanges(Arc<[Range<u64>]>);

impl IdRanges {
    /// The ids that are in any of these ranges.
    pub fn union(ranges: impl IntoIterator<Item = impl RangeBounds<GameId>>) -> Self {
        let mut ranges: Vec<_> =
            ranges.into_iter().map(half_open).filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
        Self(ranges.into())
    }

    /// The ids that are in both.
    pub fn intersection(&self, other: &Self) -> Self {
        let mut common = Vec::new();
        for range in self.0.iter() {
            let first = other.0.partition_point(|theirs| theirs.end <= range.start);
            let met = other.0[first..].iter().take_while(|theirs| theirs.start < range.end);
            common.extend(met.map(|theirs| theirs.start.max(range.start)..theirs.end.min(range.end)));
        }
        Self(common.into())
    }

    pub fn contains(&self, id: GameId) -> bool {
        let next = self.0.get(self.0.partition_point(|range| range.end <= id.0));
        next.is_some_and(|range| range.start <= id.0)
    }

    /// The least range that has them all.
    pub fn span(&self) -> Range<GameId> {
        let start = self.0.first().map_or(0, |range| range.start);
        GameId(start)..GameId(self.0.last().map_or(0, |range| range.end))
    }
}

/// No game has the largest id, so it does not matter that this leaves it out.
fn half_open(range: impl RangeBounds<GameId>) -> Range<u64> {
    let start = match range.start_bound() {
        Bound::Included(id) => id.0,
        Bound::Excluded(id) => id.0.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(id) => id.0.saturating_add(1),
        Bound::Excluded(id) => id.0,
        Bound::Unbounded => u64::MAX,
    };
    start..end
}
