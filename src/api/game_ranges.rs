//! Game ids as people type them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::go::ParseError;
use crate::store::GameId;

/// Ids and ranges of ids. It reads and prints as `3,7,100-199`, and a range such as `500-` has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRanges {
    /// The ranges, as they were given.
    pub ranges: Vec<RangeInclusive<GameId>>,
}

const NO_END: GameId = GameId(u64::MAX);

impl FromStr for GameRanges {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let range = |item: &str| {
            let id = |text: &str| text.trim().parse().ok().map(GameId);
            let (first, last) = match item.split_once(['-', '–']) {
                None => (id(item)?, id(item)?),
                Some((first, last)) if last.trim().is_empty() => (id(first)?, NO_END),
                Some((first, last)) => (id(first)?, id(last)?),
            };
            (first <= last).then_some(first..=last)
        };
        let ranges = text.split(',').map(|item| {
            range(item).ok_or_else(|| ParseError::expected("an id, or a range such as 100-199", item))
        });
        Ok(Self { ranges: ranges.collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for GameRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |range: &RangeInclusive<GameId>| match range.clone().into_inner() {
            (first, last) if first == last => first.to_string(),
            (first, NO_END) => format!("{first}-"),
            (first, last) => format!("{first}-{last}"),
        };
        f.write_str(&self.ranges.iter().map(item).collect::<Vec<_>>().join(","))
    }
}
