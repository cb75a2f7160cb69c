//! The orders in which games and matches are listed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use super::StoredGame;
use crate::engine::Result;
use crate::go::{ParseError, Rank};

/// An order of games. Reads and prints as `id`, `newest`, `oldest` or `strongest`.
///
/// Games of which the fact is unknown come last, and ties go by id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sort {
    /// In order of arrival. The default.
    #[default]
    Id,
    /// The latest date first.
    Newest,
    /// The earliest date first.
    Oldest,
    /// By the rank of the weaker player, and then by the other's. An unknown rank is weaker than any.
    Strongest,
}

const NAMES: [(Sort, &str); 4] =
    [(Sort::Id, "id"), (Sort::Newest, "newest"), (Sort::Oldest, "oldest"), (Sort::Strongest, "strongest")];

impl Sort {
    /// The game with the lower key comes first.
    #[inline]
    pub(crate) fn key(self, game: &StoredGame<'_>) -> Result<u32> {
        // An unknown date has the code 0, which both orders turn into the highest key.
        Ok(match self {
            Self::Id => 0,
            Self::Newest => !game.row.date_code(),
            Self::Oldest => game.row.date_code().wrapping_sub(1),
            Self::Strongest => {
                let [black, white] = game.ranks()?.map(strength);
                !(black.min(white) << 16 | black.max(white))
            }
        })
    }
}

/// Below 2^16, and 0 for an unknown rank.
#[inline]
fn strength(rank: Option<Rank>) -> u32 {
    let Some((kind, number)) = rank.map(Rank::strength) else { return 0 };
    u32::from(kind + 1) << 8 | u32::from(number)
}

/// The items from the least up. A first page costs much less than sorting them all.
pub(crate) fn in_order<T: Ord>(items: Vec<T>) -> impl Iterator<Item = T> {
    let mut heap: BinaryHeap<Reverse<T>> = items.into_iter().map(Reverse).collect();
    std::iter::from_fn(move || heap.pop().map(|Reverse(item)| item))
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Sort {
    type Err = ParseError;

    fn from_str(text: &str) -> std::result::Result<Self, ParseError> {
        let known = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        known
            .map(|&(sort, _)| sort)
            .ok_or_else(|| ParseError::expected("id, newest, oldest or strongest", text))
    }
}
