//! Players' ranks.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::words;
use crate::go::ParseError;

/// A player's rank. Ranks sort by strength: 30k < 1k < 1d < 9d < 1p < 9p.
///
/// Prints as `3k`, `2d` or `9p`. Also reads `P9`, `8 dan`, `九段`, `5级`, `9단`, `2d*` and `9p, Honinbo`. A dan
/// rank is professional only if the text says so.
///
/// ```
/// use okonomi::go::Rank;
///
/// assert!("5k".parse::<Rank>()? < "3d".parse()?);
/// assert!("7d".parse::<Rank>()? < "1p".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rank {
    /// A student's rank; 1 is the strongest.
    Kyu(u8),
    /// A dan rank that is amateur, or not said to be professional.
    Dan(u8),
    /// A professional dan rank.
    Pro(u8),
}

impl Rank {
    /// The first rank in the text. A title alone is none, and so are the ranks of a team.
    pub(super) fn read(text: &str) -> Option<Self> {
        if let [number @ b'1'..=b'9', b'p'] = *text.as_bytes() {
            return Some(Self::Pro(number - b'0'));
        }
        let text = words::fold(text).replace("초단", "1단");
        if text.contains('&') {
            return None;
        }
        let mut rest = text.as_str();
        loop {
            let (before, from) = rest.split_at(rest.find(|char: char| char.is_ascii_digit())?);
            // A rank deep in a sentence is more likely a remark than the player's.
            if text.len() - from.len() > 32 {
                return None;
            }
            let (number, after) = words::number(from)?;
            // Ratings such as `3.4k` belong to the rank before the point.
            rest = after.strip_prefix('.').map_or(after, |part| words::digits(part).1);
            if let Some(rank) = Self::between(before, number, rest) {
                return Some(rank);
            }
        }
    }

    fn between(before: &str, number: u32, after: &str) -> Option<Self> {
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|suffix| after.strip_prefix(suffix));
        let after = ordinal.unwrap_or(after).trim_start_matches([' ', '-']);
        let (unit, tail) = words::letters(after);
        let says_pro = |word: &str| {
            ["p", "pro", "professional", "职业", "職業", "专业", "プロ", "프로"]
                .contains(&word.trim_matches([' ', '(', ')', '.']))
        };
        let dan = matches!(unit, "d" | "dan") || after.starts_with(['段', '단']);
        let pro = says_pro(before) || says_pro(tail.trim_start_matches(['段', '단']));
        let kyu = matches!(unit, "k" | "kyu" | "gup" | "kup") || after.starts_with(['级', '級', '급']);
        match u8::try_from(number).ok()? {
            number @ 1..=50 if kyu => Some(Self::Kyu(number)),
            number @ 1..=9 if says_pro(unit) || unit == "dp" || pro && (dan || unit.is_empty()) => {
                Some(Self::Pro(number))
            }
            number @ 1..=9 if dan || unit == "a" => Some(Self::Dan(number)),
            // Some servers count on. "10段" is left out, since it is also a title.
            10..=20 if unit == "d" => Some(Self::Dan(9)),
            _ => None,
        }
    }

    /// What ranks sort by.
    pub(crate) fn strength(self) -> (u8, u8) {
        match self {
            Self::Kyu(number) => (0, u8::MAX - number),
            Self::Dan(number) => (1, number),
            Self::Pro(number) => (2, number),
        }
    }
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.strength().cmp(&other.strength())
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Kyu(number) => format!("{number}k"),
            Self::Dan(number) => format!("{number}d"),
            Self::Pro(number) => format!("{number}p"),
        })
    }
}

impl FromStr for Rank {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text).ok_or_else(|| ParseError::expected("a rank such as 3k, 2d or 9p", text))
    }
}
