//! What every request must pass, and the headers of every reply.

use std::convert::Infallible;

use axum::Router;
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::body::{Body, Incoming};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use subtle::ConstantTimeEq;

use super::reply::Refusal;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::shared::http::{is_loopback, is_token};

type Request = hyper::Request<Incoming>;

/// The path and the query. A diagram of the largest board takes a quarter of it at most.
const MAX_TARGET: usize = 16 << 10;

/// A record is too long for a query. These routes bound the body, and store nothing.
const TAKE_RECORDS: [&str; 3] = ["/v1/record", "/v1/review", "/v1/reviews"];

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

#[derive(Debug)]
pub struct Guard {
    /// The names allowed besides loopback's own; `None` allows any.
    hosts: Option<Vec<Authority>>,
    token: Option<String>,
}

impl Guard {
    pub fn new(is_local: bool, hosts: Vec<String>, token: Option<String>) -> CommandResult<Self> {
        let token = token.map(|token| token.trim().to_owned());
        if token.as_deref().is_some_and(|token| !is_token(token)) {
            return Err(Failure::usage("a token is one or more ASCII letters, digits or punctuation marks"));
        }
        let read = |host: &String| {
            authority(host)
                .ok_or_else(|| Failure::usage(format!("--allow-host: {host:?} is not NAME or NAME:PORT")))
        };
        let hosts = hosts.iter().map(read).collect::<CommandResult<Vec<_>>>()?;
        Ok(Self { hosts: (is_local || !hosts.is_empty()).then_some(hosts), token })
    }

    fn check(&self, request: &Request) -> Result<(), Refusal> {
        let text = |name: HeaderName| request.headers().get(name).and_then(|value| value.to_str().ok());
        let uri = request.uri();
        let takes_record = request.method() == Method::POST && TAKE_RECORDS.contains(&uri.path());
        let (status, cause) = if !self.knows_host(text(header::HOST)) {
            (StatusCode::FORBIDDEN, "the Host header does not name this server; see --allow-host")
        } else if uri.path().starts_with("/v1") && !self.accepts(text(header::AUTHORIZATION)) {
            (StatusCode::UNAUTHORIZED, "the token is missing or wrong")
        } else if !takes_record && !matches!(*request.method(), Method::GET | Method::HEAD) {
            (StatusCode::METHOD_NOT_ALLOWED, "the server is read-only: use GET")
        } else if !takes_record && !request.body().is_end_stream() {
            (StatusCode::PAYLOAD_TOO_LARGE, "a request has no body: put its parameters in the query")
        } else if uri.path_and_query().is_some_and(|target| target.as_str().len() > MAX_TARGET) {
            (StatusCode::URI_TOO_LONG, "the path and the query are over the limit of 16 KiB")
        } else {
            return Ok(());
        };
        Err(Refusal::new(status, cause))
    }

    /// A site can point its own name at 127.0.0.1, but the browser then still sends that name.
    fn knows_host(&self, host: Option<&str>) -> bool {
        let Some(allowed) = &self.hosts else { return true };
        host.and_then(authority).is_some_and(|given| {
            let names = |known: &Authority| {
                known.host().eq_ignore_ascii_case(given.host())
                    && known.port_u16().is_none_or(|port| {
                        given.port_u16().map_or([80, 443].contains(&port), |its| its == port)
                    })
            };
            is_loopback(given.host()) || allowed.iter().any(names)
        })
    }

    fn accepts(&self, authorization: Option<&str>) -> bool {
        let Some(token) = &self.token else { return true };
        authorization.and_then(|value| value.split_once(' ')).is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
        })
    }
}

fn authority(host: &str) -> Option<Authority> {
    host.parse().ok().filter(|_| !host.contains('@'))
}

pub async fn admit(
    guard: &Guard,
    routes: &TowerToHyperService<Router>,
    request: Request,
) -> Result<Response, Infallible> {
    let mut response = match guard.check(&request) {
        Ok(()) => routes.call(request).await?,
        Err(refusal) => {
            let mut response = refusal.into_response();
            if response.status() == StatusCode::METHOD_NOT_ALLOWED {
                let methods = if TAKE_RECORDS.contains(&request.uri().path()) {
                    "GET, HEAD, POST"
                } else {
                    "GET, HEAD"
                };
                response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(methods));
            }
            response
        }
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, const { HeaderValue::from_static(POLICY) }),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, value);
    }
    Ok(response)
}
