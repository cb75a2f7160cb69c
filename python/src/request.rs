//! Requests from keywords, and replies as JSON.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use okonomi::{Filter, api};
use pyo3::FromPyObject;
use serde::Serialize;

use crate::failure::{Failure, Result};

/// Keywords with their values as a query string would have them.
pub type Fields = BTreeMap<String, Field>;

#[derive(FromPyObject)]
pub enum Field {
    One(String),
    Many(Vec<String>),
}

pub fn read(keywords: Fields) -> Result<api::Fields> {
    let mut fields = api::Fields::default();
    for (name, field) in keywords {
        match field {
            Field::One(text) => fields.give(name, text)?,
            Field::Many(texts) => texts.into_iter().try_for_each(|text| fields.give(name.clone(), text))?,
        }
    }
    Ok(fields)
}

pub fn filter(fields: Fields) -> Result<Filter> {
    let mut fields = read(fields)?;
    let filter = fields.filter()?;
    fields.finish()?;
    Ok(filter)
}

/// Reads the value of one keyword.
pub fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| Failure::invalid(format_args!("{name}: {error}")))
}

pub fn json(reply: impl Serialize) -> Result<String> {
    serde_json::to_string(&reply).map_err(Failure::invalid)
}
