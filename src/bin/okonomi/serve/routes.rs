//! The routes under `/v1/`.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use okonomi::api::{
    self, CommentsRequest, GamesRequest, LookupRequest, PositionRequest, SearchRequest, ShowRequest,
};
use okonomi::{Cancel, GameId, Store, sgf};

use super::query::{Nothing, Query};
use super::reply::{Content, Refusal, Reply, json};
use super::state::Served;

type Shared = State<Arc<Served>>;
type Id = Result<Path<String>, PathRejection>;

pub fn routes(served: Arc<Served>) -> Router {
    Router::new()
        .route("/v1/info", get(info))
        .route("/v1/lookup", get(lookup))
        .route("/v1/search", get(search))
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
    let cancel = Cancel::new();
    let _unless_answered = CancelOnDrop(cancel.clone());
    served.answer(&served.searches, move |store| json(&api::search_until(store, &request, &cancel)?)).await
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
        Ok(Content { kind: "application/x-go-sgf; charset=utf-8", bytes })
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
