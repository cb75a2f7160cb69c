//! The routes under `/v1/`.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use okonomi::api::{
    self, CommentsRequest, DiagramRequest, ExportRequest, GamesRequest, LookupRequest, Page, PlayersRequest,
    PositionRequest, RecordRequest, ReviewRequest, SearchRequest, ShowRequest, TreeRequest,
};
use okonomi::study::TreeQuery;
use okonomi::{Cancel, GameId, Store, sgf};
use tokio::time::timeout;

use super::query::{Nothing, Query};
use super::reply::{Content, Refusal, Reply, json};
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

pub fn routes(served: Arc<Served>) -> Router {
    Router::new()
        .route("/v1/info", get(info))
        .route("/v1/lookup", get(lookup))
        .route("/v1/search", get(search))
        .route("/v1/tree", get(tree))
        .route("/v1/review", get(review).post(review_sent))
        .route("/v1/record", get(record).post(record_sent))
        .route("/v1/diagram", get(diagram))
        .route("/v1/export", get(export))
        .route("/v1/players", get(players))
        .route("/v1/aliases", get(aliases))
        .route("/v1/position", get(position))
        .route("/v1/comments", get(comments))
        .route("/v1/games", get(games))
        .route("/v1/games/{id}", get(game))
        .route("/v1/games/{id}/sgf", get(game_sgf))
        .route("/v1/nodes/{id}", get(node))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such route"))
        .with_state(served)
}

async fn info(State(served): Shared, _: Query<Nothing>) -> Reply {
    served.answer(&served.others, |store| json(&api::info(store)?)).await
}

async fn lookup(State(served): Shared, Query(mut request): Query<LookupRequest>) -> Reply {
    request.page = request.page.bounded()?;
    let places = if request.is_plain() { &served.plain_lookups } else { &served.others };
    served.answer(places, move |store| json(&api::lookup(store, &request)?)).await
}

async fn search(State(served): Shared, Query(mut request): Query<SearchRequest>) -> Reply {
    request.page = request.page.bounded()?;
    // A request that names no pattern is refused before it waits behind searches.
    let store = served.store();
    let request = served.others.run(move || Ok(request.resolve(&store).map(|_| request)?)).await?;
    answer_in_turn(&served, move |store, cancel| json(&api::search_until(store, &request, cancel)?)).await
}

async fn tree(State(served): Shared, Query(request): Query<TreeRequest>) -> Reply {
    if let Some(asked) = request.max_nodes.filter(|&asked| asked > TreeQuery::USUAL_NODES) {
        return Err(Refusal::bad(format!(
            "max_nodes: {asked} is over the limit of {}",
            TreeQuery::USUAL_NODES
        )));
    }
    answer_in_turn(&served, move |store, cancel| json(&api::tree_until(store, &request, cancel)?)).await
}

async fn review(State(served): Shared, Query(request): Query<ReviewRequest>) -> Reply {
    let work = move |store: &Store, cancel: &Cancel| {
        json(&api::review_game(store, &request.resolve(store)?, &request, cancel)?)
    };
    answer_in_turn(&served, work).await
}

async fn review_sent(served: Shared, Query(mut request): Query<ReviewRequest>, body: Body) -> Reply {
    let _place = served.uploads.enter().await?;
    request.file_bytes = Some(receive(body).await?);
    review(served, Query(request)).await
}

async fn record(State(served): Shared, Query(mut request): Query<RecordRequest>) -> Reply {
    request.page = request.page.bounded()?;
    served.answer(&served.others, move |store| json(&api::record(store, &request)?)).await
}

async fn record_sent(served: Shared, Query(mut request): Query<RecordRequest>, body: Body) -> Reply {
    let _place = served.uploads.enter().await?;
    request.file_bytes = Some(receive(body).await?);
    record(served, Query(request)).await
}

/// The record that a request has as its body.
async fn receive(body: Body) -> Result<Vec<u8>, Refusal> {
    let Ok(bytes) = timeout(RECORD_TIMEOUT, to_bytes(body, MAX_RECORD)).await else {
        return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the record did not arrive in time"));
    };
    let too_large = format!("the record is over the limit of {} MiB, or was cut off", MAX_RECORD >> 20);
    Ok(bytes.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_large))?.into())
}

async fn diagram(State(served): Shared, Query(request): Query<DiagramRequest>) -> Reply {
    served.answer(&served.others, move |_| json(&api::diagram(&request)?)).await
}

async fn export(State(served): Shared, Query(request): Query<ExportRequest>) -> Reply {
    let work = move |store: &Store, cancel: &Cancel| {
        let mut bytes = Vec::new();
        for text in store.to_sgf(&request.to_filter_until(store, cancel)?) {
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
    Ok(([disposition], answer_in_turn(&served, work).await?).into_response())
}

/// Does work that takes searches when one of their places is free, and stops it if the client leaves.
async fn answer_in_turn(
    served: &Served,
    work: impl Fn(&Store, &Cancel) -> Result<Content, Refusal> + Send + Sync + 'static,
) -> Reply {
    let cancel = Cancel::new();
    let _unless_answered = CancelOnDrop(cancel.clone());
    served.answer(&served.searches, move |store| work(store, &cancel)).await
}

/// A handler is dropped when its client leaves, and this with it.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn position(State(served): Shared, Query(request): Query<PositionRequest>) -> Reply {
    served.answer(&served.others, move |store| json(&api::position(store, &request)?)).await
}

async fn comments(State(served): Shared, Query(mut request): Query<CommentsRequest>) -> Reply {
    request.page = request.page.bounded()?;
    served.answer(&served.others, move |store| json(&api::comments(store, &request)?)).await
}

async fn games(State(served): Shared, Query(mut request): Query<GamesRequest>) -> Reply {
    request.page = request.page.bounded()?;
    served.answer(&served.others, move |store| json(&api::games(store, &request)?)).await
}

async fn players(State(served): Shared, Query(mut request): Query<PlayersRequest>) -> Reply {
    request.page = request.page.bounded()?;
    served.answer(&served.others, move |store| json(&api::players(store, &request)?)).await
}

async fn aliases(State(served): Shared, Query(page): Query<Page>) -> Reply {
    let page = page.bounded()?;
    served.answer(&served.others, move |store| json(&api::aliases(store, page)?)).await
}

async fn game(State(served): Shared, id: Id, Query(mut request): Query<ShowRequest>) -> Reply {
    set_id(&mut request.game, id)?;
    show(&served, request).await
}

async fn node(State(served): Shared, id: Id, Query(mut request): Query<ShowRequest>) -> Reply {
    set_id(&mut request.node, id)?;
    show(&served, request).await
}

async fn show(served: &Served, mut request: ShowRequest) -> Reply {
    request.page = request.page.bounded()?;
    served.answer(&served.others, move |store| json(&api::show(store, &request)?)).await
}

async fn game_sgf(State(served): Shared, id: Id, _: Query<Nothing>) -> Reply {
    let id: GameId = parse_id(id)?;
    let work = move |store: &Store| {
        let bytes = sgf::to_string(&store.game(id)?).into_bytes();
        Ok(Content { kind: SGF, bytes })
    };
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"game-{id}.sgf\""));
    Ok(([disposition], served.answer(&served.others, work).await?).into_response())
}

fn parse_id<T: FromStr<Err: Display>>(id: Id) -> Result<T, Refusal> {
    id.map_err(Refusal::bad)?.parse().map_err(|error| Refusal::bad(format!("the id: {error}")))
}

/// Puts the id that the path has into a request.
fn set_id<T: FromStr<Err: Display>>(field: &mut Option<T>, id: Id) -> Result<(), Refusal> {
    if field.replace(parse_id(id)?).is_some() { Err(Refusal::bad("the id is given twice")) } else { Ok(()) }
}
