//! The SGF properties of a node, other than its move and setup stones, and the comment and the markup among them.

use std::borrow::Cow;
use std::fmt;

use super::{Color, EditError, Point, PointSet, Size, Symmetry, read_point};

/// Names that describe the file, the move or the setup. A [`Game`](super::Game) holds these in other ways.
pub(crate) fn is_structural(name: &str) -> bool {
    matches!(name.as_bytes(), b"AB" | b"AE" | b"AW" | b"B" | b"CA" | b"FF" | b"GM" | b"SZ" | b"W")
}

/// FF[4]'s properties of type SimpleText, whole or in part: a line break in them is a space.
const ONE_LINE: [&str; 24] = [
    "AN", "AP", "BR", "BT", "CP", "DT", "EV", "FG", "GN", "LB", "N", "ON", "OT", "PB", "PC", "PW", "RE",
    "RO", "RU", "SO", "US", "WR", "WT", "KM",
];

/// The properties that FF[4] defines, apart from `AP`, in order.
const DEFINED: [&str; 57] = [
    "AN", "AR", "BL", "BM", "BR", "BT", "C", "CP", "CR", "DD", "DM", "DO", "DT", "EV", "FG", "GB", "GC",
    "GN", "GW", "HA", "HO", "IT", "KM", "KO", "LB", "LN", "MA", "MN", "N", "OB", "ON", "OT", "OW", "PB",
    "PC", "PL", "PM", "PW", "RE", "RO", "RU", "SL", "SO", "SQ", "ST", "TB", "TE", "TM", "TR", "TW", "UC",
    "US", "V", "VW", "WL", "WR", "WT",
];

/// Whether FF[4] defines a property that a node can hold.
pub(crate) fn is_defined(name: &str) -> bool {
    name == "AP" || DEFINED.binary_search(&name).is_ok()
}

/// Whether only its escapes can tell which colon divides a value of this property, so that they have to be kept.
/// That is so for a program's private properties, and for `AP`, whose first part is free text.
#[cfg(feature = "sgf")]
pub(crate) fn keeps_escaped_colons(name: &str) -> bool {
    DEFINED.binary_search(&name).is_err()
}

/// Every pair of capitals, in order. Nearly all names are in here, and so need no memory of their own.
static PAIRS: &str = {
    const BYTES: [u8; 2 * 26 * 26] = {
        let mut bytes = [0; 2 * 26 * 26];
        let mut pair = 0;
        while pair < 26 * 26 {
            bytes[2 * pair] = b'A' + (pair / 26) as u8;
            bytes[2 * pair + 1] = b'A' + (pair % 26) as u8;
            pair += 1;
        }
        bytes
    };
    match std::str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => panic!("capitals are UTF-8"),
    }
};

/// The values of a property. A single one is always `One`, so equal lists are equal here too.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Values {
    One(String),
    Other(Vec<String>),
}

impl Values {
    #[inline]
    fn push(&mut self, value: String) {
        match self {
            Self::One(first) => *self = Self::Other(vec![std::mem::take(first), value]),
            Self::Other(values) if values.is_empty() => *self = Self::One(value),
            Self::Other(values) => values.push(value),
        }
    }
}

/// A property of a node, such as `C` or `PB`, with its values as plain text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Property {
    name: Cow<'static, str>,
    values: Values,
}

impl Property {
    /// The most letters in a name.
    pub const MAX_NAME: usize = 64;

    #[inline]
    pub(crate) fn new(name: &str) -> Result<Self, EditError> {
        let capitals =
            (1..=Self::MAX_NAME).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_uppercase());
        if !capitals || is_structural(name) {
            return Err(EditError::PropertyName(name.chars().take(Self::MAX_NAME).collect()));
        }
        let pair = |first: u8, second: u8| 2 * (usize::from(first - b'A') * 26 + usize::from(second - b'A'));
        let name = match *name.as_bytes() {
            [only] => Cow::Borrowed(&PAIRS[pair(only, b'A')..][..1]),
            [first, second] => Cow::Borrowed(&PAIRS[pair(first, second)..][..2]),
            _ => Cow::Owned(name.to_owned()),
        };
        Ok(Self { name, values: Values::Other(Vec::new()) })
    }

    /// Adds a value, with white space as SGF reads it, so that every game survives writing and reading.
    pub(crate) fn push(&mut self, value: &str) {
        if !value.bytes().any(|byte| (b'\t'..=b'\r').contains(&byte)) {
            return self.values.push(value.to_owned());
        }
        let line_break = if ONE_LINE.contains(&self.name()) { ' ' } else { '\n' };
        let mut text = String::with_capacity(value.len());
        let mut chars = value.chars().peekable();
        while let Some(char) = chars.next() {
            text.push(match char {
                '\n' | '\r' => {
                    chars.next_if_eq(if char == '\n' { &'\r' } else { &'\n' });
                    line_break
                }
                '\t' | '\x0B' | '\x0C' => ' ',
                other => other,
            });
        }
        self.values.push(text);
    }

    /// Takes over the values of a property of the same name, and says whether it was one.
    #[cfg(feature = "sgf")]
    pub(crate) fn absorb(&mut self, other: &mut Self) -> bool {
        let same = self.name == other.name;
        if same {
            match std::mem::replace(&mut other.values, Values::Other(Vec::new())) {
                Values::One(value) => self.values.push(value),
                Values::Other(values) => values.into_iter().for_each(|value| self.values.push(value)),
            }
        }
        same
    }

    /// The name, in capitals.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values, at least one, without SGF's escapes.
    ///
    /// In `AP` and in a property that SGF does not define, the backslashes just before a colon stay as written.
    #[inline]
    pub fn values(&self) -> &[String] {
        match &self.values {
            Values::One(value) => std::slice::from_ref(value),
            Values::Other(values) => values,
        }
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.name, self.values())
    }
}

/// The comment among a node's properties.
pub(crate) fn comment_of(properties: &[Property]) -> Option<String> {
    let values = properties.iter().find(|property| property.name() == "C")?.values();
    values.iter().any(|value| !is_blank(value)).then(|| values.join("\n"))
}

/// Whether a value of `C` is too empty to make a comment.
pub(crate) fn is_blank(value: &str) -> bool {
    value.trim().is_empty()
}

/// Something drawn on the board at one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// A circle, `CR`.
    Circle(Point),
    /// A square, `SQ`.
    Square(Point),
    /// A triangle, `TR`.
    Triangle(Point),
    /// A cross, `MA`, or `M` in old files.
    Cross(Point),
    /// A selected point, `SL`.
    Selected(Point),
    /// Text on a point, `LB`. The points of `L` in old files are lettered from `a`.
    Label(Point, String),
    /// An arrow from the first point to the second, `AR`.
    Arrow(Point, Point),
    /// A line between two points, `LN`.
    Line(Point, Point),
    /// A point that counts for one player, `TB` or `TW`.
    Territory(Point, Color),
}

impl Mark {
    /// Where it is, or starts.
    pub fn point(&self) -> Point {
        match *self {
            Self::Circle(point)
            | Self::Square(point)
            | Self::Triangle(point)
            | Self::Cross(point)
            | Self::Selected(point)
            | Self::Label(point, _)
            | Self::Arrow(point, _)
            | Self::Line(point, _)
            | Self::Territory(point, _) => point,
        }
    }

    /// The same mark on a board of this size that has been turned.
    #[must_use]
    pub fn turned(&self, symmetry: Symmetry, size: Size) -> Self {
        let turn = |point: &Point| symmetry.turn_point(*point, size);
        match self {
            Self::Circle(point) => Self::Circle(turn(point)),
            Self::Square(point) => Self::Square(turn(point)),
            Self::Triangle(point) => Self::Triangle(turn(point)),
            Self::Cross(point) => Self::Cross(turn(point)),
            Self::Selected(point) => Self::Selected(turn(point)),
            Self::Label(point, text) => Self::Label(turn(point), text.clone()),
            Self::Arrow(from, to) => Self::Arrow(turn(from), turn(to)),
            Self::Line(from, to) => Self::Line(turn(from), turn(to)),
            Self::Territory(point, color) => Self::Territory(turn(point), *color),
        }
    }
}

/// Whether a property draws on the board.
pub(crate) fn is_markup(name: &str) -> bool {
    ["AR", "CR", "DD", "L", "LB", "LN", "M", "MA", "SL", "SQ", "TB", "TR", "TW", "VW"].contains(&name)
}

/// The markup among a node's properties.
pub(crate) fn marks_of(properties: &[Property], size: Size) -> Vec<Mark> {
    let mut marks = Vec::new();
    for property in properties {
        let values = property.values().iter();
        let pairs = values.clone().filter_map(|value| {
            let (point, rest) = value.split_once(':')?;
            Some((read_point(point, size)?, rest))
        });
        let ends = pairs.clone().filter_map(|(from, to)| Some((from, read_point(to, size)?)));
        let points = || {
            let listed = values.clone().filter_map(|value| PointSet::read(value, size));
            listed.fold(PointSet::new(), |all, points| all.or(&points)).iter()
        };
        match property.name() {
            "CR" => marks.extend(points().map(Mark::Circle)),
            "SQ" => marks.extend(points().map(Mark::Square)),
            "TR" => marks.extend(points().map(Mark::Triangle)),
            "MA" | "M" => marks.extend(points().map(Mark::Cross)),
            "SL" => marks.extend(points().map(Mark::Selected)),
            "TB" => marks.extend(points().map(|point| Mark::Territory(point, Color::Black))),
            "TW" => marks.extend(points().map(|point| Mark::Territory(point, Color::White))),
            "LB" => marks.extend(pairs.map(|(point, text)| Mark::Label(point, text.to_owned()))),
            "L" => marks.extend(values.zip(('a'..='z').chain('A'..='Z').cycle()).filter_map(
                |(value, letter)| Some(Mark::Label(read_point(value, size)?, letter.to_string())),
            )),
            "AR" => marks.extend(ends.map(|(from, to)| Mark::Arrow(from, to))),
            "LN" => marks.extend(ends.map(|(from, to)| Mark::Line(from, to))),
            _ => {}
        }
    }
    marks
}
