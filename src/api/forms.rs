//! How values travel in JSON and in query strings. Most do as the text that they print and parse.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Anchor, GameRanges, PropertyPart};
use crate::games::Sort;
use crate::go::{
    Area, Board, Color, Date, Move, Outcome, Pattern, Point, Points, Position, Rank, Size, Winner,
};
use crate::store::GameId;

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

as_text!(
    Anchor,
    Board,
    Color,
    Date,
    GameRanges,
    Pattern,
    Point,
    Points,
    Position,
    PropertyPart,
    Rank,
    Size,
    Sort,
    Winner
);

impl Serialize for Area {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A move, with `pass` or an SGF point.
#[derive(Serialize, Deserialize)]
struct MoveFields {
    color: Color,
    point: String,
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let point = self.point.map_or("pass".to_owned(), |point| point.to_string());
        MoveFields { color: self.color, point }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match MoveFields::deserialize(deserializer)? {
            MoveFields { color, point } if point == "pass" => Ok(Self::pass(color)),
            MoveFields { color, point } => Ok(Self::new(color, point.parse().map_err(D::Error::custom)?)),
        }
    }
}

/// Reads a number, which in a query string is text.
pub(super) fn number<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    text_of(Value::deserialize(from)?).map(|text| text.parse()).transpose().map_err(D::Error::custom)
}

fn text_of(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

/// The texts of a list, or of a single value.
fn texts_of(value: Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.into_iter().filter_map(text_of).collect(),
        single => Vec::from_iter(text_of(single)),
    }
}

/// Reads a list of ids, which in a query string has commas between them.
pub(super) fn ids<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<GameId>, D::Error> {
    let texts = texts_of(Value::deserialize(from)?);
    texts.iter().flat_map(|text| text.split(',')).map(|id| id.parse().map_err(D::Error::custom)).collect()
}

/// Reads ids and ranges of them, as one text or as a list.
pub(super) fn ranges<'de, D: Deserializer<'de>>(from: D) -> Result<Option<GameRanges>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        Value::Array(items) if items.is_empty() => Ok(Some(GameRanges { ranges: Vec::new() })),
        value => texts_of(value).join(",").parse().map(Some).map_err(D::Error::custom),
    }
}

/// An option that can be repeated. Unless it is, it needs no list, which not every writer of query strings has.
pub(super) mod repeatable {
    use super::*;

    pub fn serialize<S: Serializer, T: Serialize>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        match items {
            [] => serializer.serialize_none(),
            [only] => only.serialize(serializer),
            _ => items.serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<Vec<T>, D::Error> {
        texts_of(Value::deserialize(from)?)
            .iter()
            .map(|text| text.parse().map_err(D::Error::custom))
            .collect()
    }
}

/// A flag. In a query string its name alone turns it on, and one that is off is left out.
pub(super) mod flag {
    use super::*;

    pub fn serialize<S: Serializer>(is_on: &bool, serializer: S) -> Result<S::Ok, S::Error> {
        if *is_on { serializer.serialize_bool(true) } else { serializer.serialize_none() }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
        match number::<_, String>(deserializer)?.as_deref() {
            Some("" | "1" | "true") => Ok(true),
            None | Some("0" | "false") => Ok(false),
            Some(other) => Err(D::Error::custom(format!("{other:?} is not true or false"))),
        }
    }
}
