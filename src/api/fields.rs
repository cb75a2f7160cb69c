//! The named texts of a request, as a query string or a call with keywords has them.

use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Page;
use crate::filter::{Filter, is_on};
use crate::go::ParseError;
use crate::store::{Error, ErrorKind, Result};

/// The parameters that may be given several times.
const REPEATABLE: [&str; 2] = ["where", "except"];

/// What a request has been given. Each of the library's types takes its own parameters out of it.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    given: Vec<(String, String)>,
    /// The bytes of a record that has come with it.
    pub file: Option<Vec<u8>>,
    /// Whether it is held to the limits of a server.
    pub is_bounded: bool,
}

impl Fields {
    /// Reads a query string.
    pub fn parse(query: &str) -> Result<Self> {
        let pairs: Vec<(String, String)> = serde_urlencoded::from_str(query).map_err(invalid)?;
        let mut fields = Self::default();
        pairs.into_iter().try_for_each(|(name, text)| fields.give(name, text))?;
        Ok(fields)
    }

    /// Gives it one more parameter.
    pub fn give(&mut self, name: String, text: String) -> Result<()> {
        if !REPEATABLE.contains(&name.as_str()) && self.given.iter().any(|(given, _)| *given == name) {
            return Err(invalid(format_args!("the parameter {name:?} is given twice")));
        }
        self.given.push((name, text));
        Ok(())
    }

    /// Takes the parameters that are the fields of a type.
    pub fn take<T: Default + Serialize + DeserializeOwned>(&mut self) -> Result<T> {
        if self.given.is_empty() {
            return Ok(T::default());
        }
        let defaults = json!(T::default());
        let mut own: Vec<_> = self.given.extract_if(.., |(name, _)| defaults.get(&*name).is_some()).collect();
        for (name, text) in own.iter_mut().filter(|(name, _)| defaults[name].is_boolean()) {
            *text = is_on(text).map_err(|error| wrong(name, error))?.to_string();
        }
        let read = |pairs: &[(String, String)]| {
            let query = serde_urlencoded::to_string(pairs).map_err(|error| error.to_string())?;
            serde_urlencoded::from_str::<T>(&query).map_err(|error| error.to_string())
        };
        // Serde does not name the field that it cannot read.
        read(&own).map_err(|cause| match own.chunks(1).find_map(|pair| Some((&pair[0], read(pair).err()?))) {
            Some(((name, text), cause)) => wrong(name, ParseError::reworded(text, cause)),
            None => wrong("a parameter", cause),
        })
    }

    /// Takes a single parameter.
    pub fn value<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        let given = self.given.extract_if(.., |(given, _)| given == name).next();
        given
            .map(|(_, text)| text.parse().map_err(|error| wrong(name, ParseError::reworded(&text, error))))
            .transpose()
    }

    /// Takes a single flag.
    pub fn flag(&mut self, name: &str) -> Result<bool> {
        self.value::<String>(name)?.map_or(Ok(false), |text| is_on(&text).map_err(|error| wrong(name, error)))
    }

    /// Takes `limit` and `offset`.
    pub fn page(&mut self) -> Result<Page> {
        let page: Page = self.take()?;
        if self.is_bounded { page.bounded() } else { Ok(page) }
    }

    /// Takes the options of a filter. A position or a game to review must have taken its own `size` or `game` before.
    pub fn filter(&mut self) -> Result<Filter> {
        let mut options = self.given.extract_if(.., |(name, _)| Filter::is_option(name));
        options.try_fold(Filter::new(), |filter, (name, text)| {
            filter.with_option(&name, &text).map_err(|error| wrong(&name, error))
        })
    }

    /// Refuses a parameter that nothing has taken.
    pub fn finish(self) -> Result<()> {
        self.given.into_iter().next().map_or(Ok(()), |(name, _)| Err(Error::UnknownParameter(name)))
    }
}

fn wrong(name: &str, cause: impl Display) -> Error {
    invalid(format_args!("{name}: {cause}"))
}

pub(super) fn invalid(cause: impl Display) -> Error {
    Error::invalid(ErrorKind::Invalid, cause)
}

/// Refuses parameters that do not go together.
pub(super) fn conflict_if(is_so: bool, cause: impl Display) -> Result<()> {
    if is_so { Err(Error::invalid(ErrorKind::Conflict, cause)) } else { Ok(()) }
}

/// Refuses a parameter that is past a server's limit.
pub(super) fn require_at_most(name: &str, asked: usize, most: usize) -> Result<()> {
    if asked <= most {
        return Ok(());
    }
    Err(Error::invalid(ErrorKind::OverLimit, format!("{name}: {asked} is over the limit of {most}")))
}

/// Lets a builder take an option that may not have been given.
pub trait Given: Sized {
    /// Calls `set` if there is a value.
    fn given<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> Given for T {}
