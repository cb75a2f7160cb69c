//! A set of game ids, kept as ranges.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};
use std::str::FromStr;
use std::sync::Arc;

use crate::go::ParseError;
use crate::store::GameId;

/// In order, none empty, and no two with an id in common. It reads and prints as `3,7,100-199,500-`, or as `none`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IdRanges(Arc<[Range<u64>]>);

impl IdRanges {
    pub fn of(ids: impl IntoIterator<Item = GameId>) -> Self {
        Self::union(ids.into_iter().map(|id| id..=id))
    }

    /// The ids that are in any of these ranges.
    pub fn union(ranges: impl IntoIterator<Item = impl RangeBounds<GameId>>) -> Self {
        let mut ranges: Vec<_> =
            ranges.into_iter().map(half_open).filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        Self(ranges.into())
    }

    /// The ids that stand by themselves, and in no longer range.
    pub fn singles(&self) -> impl Iterator<Item = GameId> {
        self.0.iter().filter(|range| range.end - range.start == 1).map(|range| GameId(range.start))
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

impl FromStr for IdRanges {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let range = |item: &str| {
            let id = |text: &str| text.parse::<GameId>().ok().filter(|id| id.0 < u64::MAX);
            let (first, last) = match item.split_once(['-', '–']) {
                None => (id(item)?, id(item)?),
                Some((first, last)) if last.trim().is_empty() => (id(first)?, GameId(u64::MAX)),
                Some((first, last)) => (id(first)?, id(last)?),
            };
            (first <= last).then_some(first..=last)
        };
        let unreadable = |item: &str| ParseError::expected("an id, or a range such as 100-199", item);
        let items = text.split(',').filter(|&item| item != "none");
        let ranges: Result<Vec<_>, _> =
            items.map(|item| range(item).ok_or_else(|| unreadable(item))).collect();
        ranges.map(Self::union)
    }
}

impl fmt::Display for IdRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |range: &Range<u64>| match range.end - 1 {
            last if last == range.start => last.to_string(),
            _ if range.end == u64::MAX => format!("{}-", range.start),
            last => format!("{}-{last}", range.start),
        };
        let items: Vec<_> = self.0.iter().map(item).collect();
        if items.is_empty() { f.write_str("none") } else { f.write_str(&items.join(",")) }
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
