//! Amounts of points: komi and margins.

use std::fmt;
use std::str::FromStr;

use super::words;
use crate::go::ParseError;

/// An amount of points, exact to a hundredth: a komi or a margin. Reads and prints as `6.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i32);

impl Points {
    /// So many hundredths of a point: 650 is 6.5.
    pub const fn from_hundredths(hundredths: i32) -> Self {
        Self(hundredths)
    }

    /// The amount in hundredths of a point.
    pub const fn hundredths(self) -> i32 {
        self.0
    }

    /// The amount as a float.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// Reads a komi as people write it: `6.5`, `6,5`, `5 1/2`, `6目半`, `3又3/4子`.
    pub(super) fn read(text: &str) -> Option<Self> {
        text.parse().ok().or_else(|| {
            let text = words::fold(text);
            let text = text.trim_start_matches(['黑', '贴', '貼', 'コ', 'ミ', '덤', ' ']);
            let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
            let (points, rest) = Self::leading(text)?;
            ["", "point", "points", "pts", "moku"].contains(&rest.trim()).then_some(Self(sign * points.0))
        })
    }

    /// The amount that folded text starts with, and the rest. A stone, as Chinese rules count, is two points.
    pub(super) fn leading(text: &str) -> Option<(Self, &str)> {
        let (mut amount, mut rest) = half(text).or_else(|| fraction(text)).or_else(|| decimal(text))?;
        let mut scale = 1;
        // The unit and a fraction follow in either order: `2目半`, `2又1/2目`.
        for _ in 0..2 {
            let next = rest.trim_start_matches([' ', '又']);
            if let Some((part, after)) = half(next).or_else(|| fraction(next)) {
                amount += part;
                rest = after;
            } else if let Some(after) = next.strip_prefix(['目', '点', '點', '집']) {
                rest = after;
            } else if let Some(after) = ["子", "zi"].iter().find_map(|unit| next.strip_prefix(unit)) {
                scale = 2;
                rest = after;
            }
        }
        Some((Self((amount * scale).try_into().ok()?), rest))
    }
}

fn half(text: &str) -> Option<(i64, &str)> {
    let halves = ["半", "반", "½", "half", "and a half"];
    halves.iter().find_map(|half| text.strip_prefix(half)).map(|rest| (50, rest))
}

/// A half or some quarters, in hundredths.
fn fraction(text: &str) -> Option<(i64, &str)> {
    let fractions =
        [("1/2", 50), ("1/4", 25), ("3/4", 75), ("4分之1", 25), ("4分之3", 75), ("¼", 25), ("¾", 75)];
    fractions.iter().find_map(|&(name, value)| Some((value, text.strip_prefix(name)?)))
}

/// An unsigned decimal number in hundredths, if it has no finer part.
fn decimal(text: &str) -> Option<(i64, &str)> {
    let (whole, rest) = words::digits(text);
    let (part, rest) = rest.strip_prefix(['.', ',']).map_or(("", rest), words::digits);
    if whole.is_empty() && part.is_empty()
        || whole.len() > 9
        || part.bytes().skip(2).any(|digit| digit != b'0')
    {
        return None;
    }
    let digits = whole.bytes().chain(part.bytes().chain([b'0'; 2]).take(2));
    Some((digits.fold(0, |value, digit| value * 10 + i64::from(digit - b'0')), rest))
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_f64().to_string())
    }
}

impl FromStr for Points {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let trimmed = text.trim();
        let sign = if trimmed.starts_with('-') { -1 } else { 1 };
        decimal(trimmed.strip_prefix(['-', '+']).unwrap_or(trimmed))
            .filter(|(_, rest)| rest.is_empty())
            .and_then(|(amount, _)| (sign * amount).try_into().ok())
            .map(Self)
            .ok_or_else(|| ParseError::expected("a number of points such as 6.5", text))
    }
}
