//! A query string, read as one of the library's requests.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::reply::Refusal;

/// The one parameter that may be given several times.
const REPEATABLE: &str = "where";

#[derive(Debug)]
pub struct Query<T>(pub T);

/// For a route that takes no parameters.
#[derive(Debug, Default, Serialize, serde::Deserialize)]
pub struct Nothing {}

impl<S: Sync, T: Default + Serialize + DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = parts.uri.query().unwrap_or_default();
        let mut given = Map::new();
        for (name, value) in
            serde_urlencoded::from_str::<Vec<(String, String)>>(query).map_err(Refusal::bad)?
        {
            match given.get_mut(&name) {
                Some(Value::Array(values)) => values.push(value.into()),
                Some(_) => return Err(Refusal::bad(format!("the parameter {name:?} is given twice"))),
                None if name == REPEATABLE => drop(given.insert(name, json!([value]))),
                None => drop(given.insert(name, value.into())),
            }
        }
        okonomi::api::read_fields(given).map(Self).map_err(Refusal::bad)
    }
}
