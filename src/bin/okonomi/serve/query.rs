//! A query string, read as one of the library's requests.

use std::collections::HashSet;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::reply::Refusal;

#[derive(Debug)]
pub struct Query<T>(pub T);

/// For a route that takes no parameters.
#[derive(Debug, Default, Serialize, serde::Deserialize)]
pub struct Nothing {}

impl<S: Sync, T: Default + Serialize + DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = parts.uri.query().unwrap_or_default();
        // Serde cannot refuse unknown fields of a flattened struct, nor does it name a wrong one.
        let fields = serde_json::to_value(T::default()).map_err(Refusal::internal)?;
        let mut seen = HashSet::new();
        for pair in query.split('&') {
            let named: Vec<(String, String)> = serde_urlencoded::from_str(pair).map_err(Refusal::bad)?;
            let Some((name, _)) = named.into_iter().next() else { continue };
            if fields.get(&name).is_none() {
                return Err(Refusal::bad(format!("unknown parameter {name:?}")));
            }
            serde_urlencoded::from_str::<T>(pair)
                .map_err(|error| Refusal::bad(format!("{name}: {error}")))?;
            if let Some(name) = seen.replace(name) {
                return Err(Refusal::bad(format!("the parameter {name:?} is given twice")));
            }
        }
        serde_urlencoded::from_str(query).map(Self).map_err(Refusal::bad)
    }
}
