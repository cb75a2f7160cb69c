//! How the library's values travel in JSON and in query strings. Most do as the text that they print and parse.

use std::fmt;

use serde::de::Error;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::cards::{Mistake, Solution, Step};
use crate::comments::CommentBody;
use crate::copies::DedupeReport;
use crate::engine::StorageError;
use crate::games::Sort;
use crate::go::{
    Area, Board, Color, Date, Mark, Move, Outcome, Pattern, Point, Points, Position, Rank, RuleSet, Size,
    Symmetry, Winner,
};
use crate::maintain::VerifyReport;
use crate::search::Anchor;
use crate::store::{Loss, Lost};

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Anchor, Board, Color, Date, Pattern, Point, Points, Position, Rank, RuleSet, Size, Sort, Winner);

/// Serialises each type as the value that a closure makes of it.
macro_rules! as_value {
    ($($type:ty: $make:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                ($make)(self).serialize(serializer)
            }
        }
    )*};
}

as_value! {
    Area: Area::to_string;
    Outcome: Outcome::to_string;
    Symmetry: |symmetry: &Symmetry| symmetry.number();
    Mark: MarkLine::of;
    Move: |&Move { color, point }| MoveFields { color, point: PointOrPass(point) };
    DedupeReport: |DedupeReport { groups, linked, disputed }: &DedupeReport| {
        json!({ "groups": groups.len(), "linked": linked, "copies": groups, "disputed": disputed })
    };
    StorageError: |fault: &StorageError| {
        json!({ "file": fault.path().to_string_lossy(), "offset": fault.offset(), "message": fault.to_string() })
    };
    Loss: |Loss { what, cause }: &Loss| {
        let ids = if let Lost::Games(ids) | Lost::Origins(ids) | Lost::Data(ids) = what { Some(ids) } else { None };
        let (first_game, games) = ids.map(|ids| (ids.start, ids.end.0 - ids.start.0)).unzip();
        json!({ "kind": json!(what)["kind"], "first_game": first_game, "games": games, "cause": cause })
    };
    VerifyReport: |report: &VerifyReport| {
        json!({ "sound": report.is_sound(), "faults": report.faults, "unlisted": report.unlisted })
    };
    Step: |Step { left, operator, right, result, .. }: &Step| {
        let [left, right, result] = [left, right, result].map(ToString::to_string);
        json!({ "left": left, "operator": operator.to_string(), "right": right, "result": result })
    };
    Mistake: |mistake: &Mistake| {
        json!({ "kind": mistake.kind().to_string(), "column": mistake.column(), "message": mistake.to_string() })
    };
}

/// The JSON of what [`Puzzle::solve`](crate::cards::Puzzle::solve) gave.
pub fn solved(solutions: &[Solution]) -> Value {
    let texts: Vec<_> = solutions.iter().map(Solution::to_string).collect();
    json!({ "solutions": texts, "steps": Vec::from_iter(solutions.iter().map(Solution::steps)) })
}

/// The JSON of what [`Puzzle::check`](crate::cards::Puzzle::check) gave.
pub fn checked(verdict: &Result<i32, Mistake>) -> Value {
    json!({ "correct": verdict.is_ok(), "value": verdict.as_ref().ok(), "mistake": verdict.as_ref().err() })
}

#[derive(Serialize, Deserialize)]
struct MoveFields {
    color: Color,
    point: PointOrPass,
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        MoveFields::deserialize(deserializer)
            .map(|MoveFields { color, point }| Self { color, point: point.0 })
    }
}

/// It travels as an SGF point or as `pass`.
pub(crate) struct PointOrPass(Option<Point>);

impl Serialize for PointOrPass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let letters = self.0.map(|point| [b'a' + point.x(), b'a' + point.y()]);
        serializer.serialize_str(letters.as_ref().and_then(|it| str::from_utf8(it).ok()).unwrap_or("pass"))
    }
}

impl<'de> Deserialize<'de> for PointOrPass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        (name != "pass").then(|| name.parse()).transpose().map(Self).map_err(D::Error::custom)
    }
}

/// For the fields that have such points.
impl PointOrPass {
    pub fn write<S: Serializer>(point: &Option<Point>, serializer: S) -> Result<S::Ok, S::Error> {
        Self(*point).serialize(serializer)
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Point>, D::Error> {
        Ok(Self::deserialize(deserializer)?.0)
    }

    pub fn write_all<S: Serializer>(points: &[Option<Point>], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(points.iter().copied().map(Self))
    }

    pub fn read_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Option<Point>>, D::Error> {
        Ok(Vec::<Self>::deserialize(deserializer)?.into_iter().map(|it| it.0).collect())
    }
}

impl<'de> Deserialize<'de> for Symmetry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(u8::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("it has an unknown symmetry"))
    }
}

/// Bytes in hexadecimal, written piece by piece, since they may be many.
pub(super) struct Hex<'a>(&'a [u8]);

impl Hex<'_> {
    pub fn of<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Hex(bytes))
    }
}

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = [0; 512];
        self.0.chunks(digits.len() / 2).try_for_each(|bytes| {
            let digits = &mut digits[..2 * bytes.len()];
            hex::encode_to_slice(bytes, digits).or(Err(fmt::Error))?;
            f.write_str(str::from_utf8(digits).or(Err(fmt::Error))?)
        })
    }
}

impl Serialize for CommentBody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", if self.text().is_some() { "text" } else { "data" })?;
        // Data has a null `text`, so that every comment has that key.
        map.serialize_entry("text", &self.text())?;
        if let Self::Data { tag, bytes } = self {
            map.serialize_entry("tag", tag)?;
            map.serialize_entry("bytes", &format_args!("{}", Hex(bytes)))?;
        }
        map.end()
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum BodyFields {
    Text {
        text: String,
    },
    Data {
        tag: String,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
    },
}

impl<'de> Deserialize<'de> for CommentBody {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match BodyFields::deserialize(deserializer)? {
            BodyFields::Text { text } => Self::Text(text),
            BodyFields::Data { tag, bytes } => Self::Data { tag, bytes },
        })
    }
}

/// The parts of a [`Mark`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkLine {
    /// `circle`, `square`, `triangle`, `cross`, `selected`, `label`, `arrow`, `line`, `black_territory` or
    /// `white_territory`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it is, or starts.
    pub point: Point,
    /// The other end of an arrow or a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Point>,
    /// What a label says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl MarkLine {
    /// Takes a mark apart.
    pub fn of(mark: &Mark) -> Self {
        let (kind, point, to, text) = match *mark {
            Mark::Circle(point) => ("circle", point, None, None),
            Mark::Square(point) => ("square", point, None, None),
            Mark::Triangle(point) => ("triangle", point, None, None),
            Mark::Cross(point) => ("cross", point, None, None),
            Mark::Selected(point) => ("selected", point, None, None),
            Mark::Label(point, ref text) => ("label", point, None, Some(text.clone())),
            Mark::Arrow(from, to) => ("arrow", from, Some(to), None),
            Mark::Line(from, to) => ("line", from, Some(to), None),
            Mark::Territory(point, Color::Black) => ("black_territory", point, None, None),
            Mark::Territory(point, Color::White) => ("white_territory", point, None, None),
        };
        Self { kind: kind.to_owned(), point, to, text }
    }
}

impl<'de> Deserialize<'de> for Mark {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let MarkLine { kind, point, to, text } = MarkLine::deserialize(deserializer)?;
        Ok(match (kind.as_str(), to, text) {
            ("circle", ..) => Self::Circle(point),
            ("square", ..) => Self::Square(point),
            ("triangle", ..) => Self::Triangle(point),
            ("cross", ..) => Self::Cross(point),
            ("selected", ..) => Self::Selected(point),
            ("label", _, Some(text)) => Self::Label(point, text),
            ("arrow", Some(to), _) => Self::Arrow(point, to),
            ("line", Some(to), _) => Self::Line(point, to),
            ("black_territory", ..) => Self::Territory(point, Color::Black),
            ("white_territory", ..) => Self::Territory(point, Color::White),
            _ => return Err(D::Error::custom("it has an unknown mark")),
        })
    }
}
