//! Answers and refusals as HTTP.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::Error;
use crate::cli::output::note;

pub type Reply = Result<Response, Refusal>;

pub const JSON: &str = "application/json";

/// Why a request gets no answer. The client reads it, so it never holds a local path.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, cause: cause.to_string() }
    }

    pub fn bad(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    /// The cause goes to standard error alone.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        note("error", cause);
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the store could not be read; the server's log says why")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownNode(_) | Error::UnknownGame(_) => Self::new(StatusCode::NOT_FOUND, error),
            Error::Removed(_) => Self::new(StatusCode::GONE, error),
            Error::Invalid(..) | Error::UnknownParameter(_) => Self::bad(error),
            // The client has left, which is no fault to log.
            Error::Cancelled => Self::new(StatusCode::REQUEST_TIMEOUT, error),
            _ => Self::internal(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = serde_json::json!({ "error": self.cause }).to_string();
        let mut response = ([(header::CONTENT_TYPE, JSON)], body).into_response();
        *response.status_mut() = self.status;
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        if let Some((name, value)) = advice {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}
