//! The routes under `/v1/`.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tokio::time::timeout;

use super::reply::{JSON, Refusal, Reply};
use super::room::Draft;
use super::state::Served;
use crate::api::{Cost, Fields, Request, Selection};
use crate::go::ParseError;
use crate::{GameId, Store, sgf};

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
const QUERIES: [&str; 16] = [
    "aliases", "comments", "diagram", "explored", "games", "info", "lookup", "players", "position", "record",
    "report", "review", "reviews", "search", "similar", "tree",
];

pub fn routes(served: Arc<Served>) -> Router {
    let mut router = Router::new();
    for name in QUERIES {
        router = router.route(&format!("/v1/{name}"), get(move |served, given| ask(served, name, given)));
    }
    for name in ["record", "review", "reviews"] {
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
    let cost = request.cost;
    let work = move |store: &Store, draft: &mut Draft| Ok(request.write_answer(store, draft)?);
    let body = match cost {
        Cost::Plain => served.answer_at_once(work).await,
        Cost::Brief => served.answer(&served.brief, work).await,
        Cost::Usual => served.answer(&served.others, work).await,
        Cost::Search => served.answer(&served.searches, work).await,
    };
    Ok(([(header::CONTENT_TYPE, HeaderValue::from_static(JSON))], body?).into_response())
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
    let text = id.map_err(Refusal::bad)?.0;
    let id: GameId = text
        .parse()
        .map_err(|error| Refusal::bad(format!("game: {}", ParseError::reworded(&text, error))))?;
    let work = move |store: &Store, draft: &mut Draft| {
        draft.write_all(sgf::to_string(&store.game(id)?).as_bytes()).map_err(Refusal::internal)
    };
    Ok(download(&format!("game-{id}"), served.answer(&served.brief, work).await?))
}

async fn export(State(served): Shared, Parameters(fields): Parameters) -> Reply {
    let filter_for = Selection::read(fields)?;
    let work = move |store: &Store, draft: &mut Draft| {
        for text in store.to_sgf(&filter_for(store)?) {
            draft.write_all(text?.as_bytes()).map_err(Refusal::internal)?;
            if draft.len() > MAX_EXPORT {
                let limit = MAX_EXPORT >> 20;
                return Err(Refusal::bad(format!(
                    "the games are over the limit of {limit} MiB: add a filter"
                )));
            }
        }
        Ok(())
    };
    Ok(download("games", served.answer(&served.searches, work).await?))
}

fn download(name: &str, body: Body) -> Response {
    let disposition = format!("attachment; filename=\"{name}.sgf\"");
    ([(header::CONTENT_TYPE, SGF), (header::CONTENT_DISPOSITION, &disposition)], body).into_response()
}
