//! A request from named values, as a query string or a call with keywords has them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Why named values make no request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldError {
    /// The request has no field of this name.
    Unknown(String),
    /// A value cannot be read. The text names its field.
    Unreadable(String),
}

impl std::fmt::Display for FieldError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "unknown parameter {name:?}"),
            Self::Unreadable(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for FieldError {}

/// Reads a request. Serde alone neither refuses an unknown field of one, nor names a wrong one.
pub fn read_fields<T: Default + Serialize + DeserializeOwned>(
    given: Map<String, Value>,
) -> Result<T, FieldError> {
    let unreadable = |error: serde_json::Error| FieldError::Unreadable(error.to_string());
    let fields = serde_json::to_value(T::default()).map_err(unreadable)?;
    for (name, value) in &given {
        if fields.get(name).is_none() {
            return Err(FieldError::Unknown(name.clone()));
        }
        serde_json::from_value::<T>(json!({ name: value }))
            .map_err(|error| FieldError::Unreadable(format!("{name}: {error}")))?;
    }
    serde_json::from_value(given.into()).map_err(unreadable)
}
