//! The routes under `/v1/`.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use okonomi::api::{Cost, Fields, Request, Selection};
use okonomi::{GameId, Store, sgf};
use tokio::time::timeout;

use super::reply::{Content, JSON, Refusal, Reply};
use super::state::Served;

const SGF: &str = "application/x-go-sgf; charset=utf-8";
/// The most bytes in a record that a client sends.
const MAX_RECORD: usize = 1 << 20;
/// How long a client may take to send one.
const RECORD_TIMEOUT: Duration = Duration::from_secs(10);
/// The most bytes of games in one reply.
const MAX_EXPORT: usize = 64 << 20;

type Shared = State<Arc<Served>>;
type Id = Result<Path<String>, PathRejection>;

/// The queries whose routes have their names.
const QUERIES: [&str; 13] = [
    "aliases", "comments", "diagram", "explored", "games", "info", "lookup", "players", "position", "record",
    "review", "search", "tree",
];

pub fn routes(served: Arc<Served>) -> Router {
    let mut router = Router::new();
    for name in QUERIES {
        router = router.route(&format!("/v1/{name}"), get(move |served, given| ask(served, name, given)));
    }
    for name in ["record", "review"] {
        router = router.route(
            &format!("/v1/{name}"),
            post(move |served, given, body| ask_with_record(served, name, given, body)),
        );
    }
    router
        .route("/v1/export", get(export))
        .route("/v1/games/{id}", get(|served, id, given| show(served, "game", id, given)))
        .route("/v1/nodes/{id}", get(|served, id, given| show(served, "node", id, given)))
        .route("/v1/games/{id}/sgf", get(game_sgf))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such route"))
        .with_state(served)
}

/// The parameters in a request's query string.
struct Parameters(Fields);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let mut fields = Fields::parse(parts.uri.query().unwrap_or_default())?;
        fields.is_bounded = true;
        Ok(Self(fields))
    }
}

async fn ask(State(served): Shared, name: &str, Parameters(fields): Parameters) -> Reply {
    let request = Request::read(name, fields)?;
    let places = match request.cost {
        Cost::Plain => &served.plain_lookups,
        Cost::Usual => &served.others,
        Cost::Search => &served.searches,
    };
    served.answer(places, move |store| Ok(Content { kind: JSON, bytes: request.answer(store)?.into() })).await
}

async fn ask_with_record(served: Shared, name: &str, mut given: Parameters, body: Body) -> Reply {
    let _place = served.uploads.enter().await?;
    given.0.file = Some(receive(body).await?);
    ask(served, name, given).await
}

/// The record that a request has as its body.
async fn receive(body: Body) -> Result<Vec<u8>, Refusal> {
    let Ok(bytes) = timeout(RECORD_TIMEOUT, to_bytes(body, MAX_RECORD)).await else {
        return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the record did not arrive in time"));
    };
    let too_large = format!("the record is over the limit of {} MiB, or was cut off", MAX_RECORD >> 20);
    Ok(bytes.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_large))?.into())
}

/// `parameter` is the one that the id in the path stands for.
async fn show(served: Shared, parameter: &str, id: Id, mut given: Parameters) -> Reply {
    given.0.give(parameter.to_owned(), id.map_err(Refusal::bad)?.0)?;
    ask(served, "show", given).await
}

async fn game_sgf(State(served): Shared, id: Id, Parameters(fields): Parameters) -> Reply {
    fields.finish()?;
    let id: GameId =
        id.map_err(Refusal::bad)?.parse().map_err(|error| Refusal::bad(format!("the id: {error}")))?;
    let work = move |store: &Store| Ok(Content { kind: SGF, bytes: sgf::to_string(&store.game(id)?).into() });
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"game-{id}.sgf\""));
    Ok(([disposition], served.answer(&served.others, work).await?).into_response())
}

async fn export(State(served): Shared, Parameters(fields): Parameters) -> Reply {
    let filter_for = Selection::read(fields)?;
    let work = move |store: &Store| {
        let mut bytes = Vec::new();
        for text in store.to_sgf(&filter_for(store)?) {
            bytes.extend(text?.into_bytes());
            if bytes.len() > MAX_EXPORT {
                let limit = MAX_EXPORT >> 20;
                return Err(Refusal::bad(format!(
                    "the games are over the limit of {limit} MiB: add a filter"
                )));
            }
        }
        Ok(Content { kind: SGF, bytes })
    };
    let disposition = (header::CONTENT_DISPOSITION, "attachment; filename=\"games.sgf\"");
    Ok(([disposition], served.answer(&served.searches, work).await?).into_response())
}
