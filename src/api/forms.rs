//! How values travel in JSON and in query strings. Most do as the text that they print and parse.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Anchor;
use crate::{Board, Color, Date, Move, Outcome, Pattern, Point, Points, Rank, Size, Winner};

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

as_text!(Anchor, Board, Color, Date, Pattern, Point, Points, Rank, Size, Winner);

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
    let text = match Value::deserialize(from)? {
        Value::Null => return Ok(None),
        Value::String(text) => text,
        other => other.to_string(),
    };
    text.parse().map(Some).map_err(D::Error::custom)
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
