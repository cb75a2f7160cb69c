//! Requests from keywords, and replies as JSON.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use okonomi::{Filter, api};
use pyo3::FromPyObject;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{Failure, Result};

/// Keywords with their values as a query string would have them.
pub type Fields = BTreeMap<String, Field>;

#[derive(FromPyObject)]
pub enum Field {
    One(String),
    Many(Vec<String>),
}

pub fn read<T: Default + Serialize + DeserializeOwned>(fields: Fields) -> Result<T> {
    let value = |field| match field {
        Field::One(text) => Value::from(text),
        Field::Many(texts) => Value::from(texts),
    };
    Ok(api::read_fields(fields.into_iter().map(|(name, field)| (name, value(field))).collect())?)
}

pub fn filter(fields: Fields) -> Result<Filter> {
    Ok(read::<api::GameFilters>(fields)?.to_filter())
}

/// Reads the value of one keyword.
pub fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| Failure::invalid(format_args!("{name}: {error}")))
}

pub fn json(reply: impl Serialize) -> Result<String> {
    serde_json::to_string(&reply).map_err(Failure::invalid)
}
