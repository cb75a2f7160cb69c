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
use okonomi::{Color, GameId, Pattern, Point, Store, sgf};
use serde::Serialize;

use super::params::{Params, Place, check_page};
use super::reply::{Refusal, Reply, json};
use super::state::Served;
use crate::json::{
    DEFAULT_LIMIT, GameLine, Info, Lookup, LookupOptions, Played, Search, SearchOptions, Shown, Spot, Stones,
    page, pattern_in,
};
use crate::shared::filters::{FilterArgs, SizedFilterArgs};
use crate::shared::text::Text;

type Shared = State<Arc<Served>>;
type Id = Result<Path<String>, PathRejection>;

pub fn routes(served: Arc<Served>) -> Router {
    Router::new()
        .route("/v1/info", get(info))
        .route("/v1/lookup", get(lookup))
        .route("/v1/search", get(search))
        .route("/v1/position", get(position))
        .route("/v1/games", get(games))
        .route("/v1/games/{id}", get(game))
        .route("/v1/games/{id}/sgf", get(game_sgf))
        .route("/v1/nodes/{id}", get(node))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such route"))
        .with_state(served)
}

/// Answers from the latest commit, away from the runtime's threads.
async fn walk(served: &Served, work: impl FnOnce(&Store) -> Reply + Send + 'static) -> Reply {
    let store = served.store();
    served.walks.run(move || work(&store)).await
}

fn parse_id<T: FromStr<Err: Display>>(id: Id) -> Result<T, Refusal> {
    id.map_err(Refusal::bad)?.parse().map_err(|error| Refusal::bad(format!("the id: {error}")))
}

async fn info(State(served): Shared, params: Params) -> Reply {
    params.finish()?;
    walk(&served, |store| json(&Info::of(store)?)).await
}

async fn lookup(State(served): Shared, mut params: Params) -> Reply {
    let place = params.place()?;
    let options: LookupOptions = params.options()?;
    check_page(options.offset(), options.limit())?;
    if options.text_only && options.tag.is_some() {
        return Err(Refusal::bad("give only one of text_only and tag"));
    }
    // A plain first page takes microseconds, which is less than handing it to another thread.
    let is_quick = options.filters == FilterArgs::default()
        && !(options.no_symmetry || options.match_ko || options.text_only || options.tag.is_some())
        && options.offset() + options.limit() <= DEFAULT_LIMIT;
    let answer = move |store: &Store| json(&Lookup::of(store, &place.position(store)?.board, &options)?);
    if is_quick { answer(&served.store()) } else { walk(&served, answer).await }
}

async fn search(State(served): Shared, mut params: Params) -> Reply {
    let store = served.store();
    let (pattern, size): (Pattern, _) = match (params.take("pattern")?, params.take::<String>("rect")?) {
        (Some(pattern), None) => (pattern, params.take("size")?.unwrap_or_default()),
        (None, Some(rect)) => {
            let board = params.place()?.position(&store)?.board;
            (pattern_in(&board, &rect)?, board.size())
        }
        _ => return Err(Refusal::bad("give either pattern, or rect and a position")),
    };
    let options: SearchOptions = params.options()?;
    check_page(options.offset(), options.limit())?;
    served.searches.run(move || json(&Search::of(&store, &pattern, size, &options)?)).await
}

#[derive(Serialize)]
struct GamePage {
    games: Vec<GameLine>,
    more: bool,
}

async fn games(State(served): Shared, mut params: Params) -> Reply {
    let (offset, limit) =
        (params.take("offset")?.unwrap_or(0), params.take("limit")?.unwrap_or(DEFAULT_LIMIT));
    let filter = params.options::<SizedFilterArgs>()?.filter();
    check_page(offset, limit)?;
    walk(&served, move |store| {
        let entries = page(store.games(&filter), offset, limit + 1)?;
        let more = entries.len() > limit;
        let games = entries.into_iter().take(limit).map(|entry| GameLine::new(entry, None)).collect();
        json(&GamePage { games, more })
    })
    .await
}

async fn game(State(served): Shared, id: Id, mut params: Params) -> Reply {
    let (id, move_number) = (parse_id(id)?, params.take("move")?);
    params.finish()?;
    walk(&served, move |store| json(&Shown::game(store, id, move_number)?)).await
}

async fn node(State(served): Shared, id: Id, params: Params) -> Reply {
    let id = parse_id(id)?;
    params.finish()?;
    walk(&served, move |store| json(&Shown::node(store, id)?)).await
}

async fn game_sgf(State(served): Shared, id: Id, params: Params) -> Reply {
    let id: GameId = parse_id(id)?;
    params.finish()?;
    let headers = [
        (header::CONTENT_TYPE, "application/x-go-sgf; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"game-{id}.sgf\"")),
    ];
    walk(&served, move |store| Ok((headers, sgf::to_string(&store.game(id)?)).into_response())).await
}

/// A position, for a client that does not know the rules.
#[derive(Serialize)]
struct Replayed {
    size: [u8; 2],
    #[serde(flatten)]
    stones: Stones,
    ko: Option<Text<Point>>,
    to_play: Text<Color>,
    children: Vec<Child>,
}

#[derive(Serialize)]
struct Child {
    node: u64,
    played: Option<Played>,
}

async fn position(State(served): Shared, mut params: Params) -> Reply {
    let place = params.place()?;
    params.finish()?;
    walk(&served, move |store| json(&replay(store, &place)?)).await
}

fn replay(store: &Store, place: &Place) -> Result<Replayed, Refusal> {
    let okonomi::Position { board, to_play } = place.position(store)?;
    let mut children = Vec::new();
    for id in place.node().map(|id| store.node(id)).transpose()?.into_iter().flat_map(|node| node.children) {
        let played =
            store.node(id)?.played.map(|at| Played { color: Text(at.color), point: Text(Spot(at.point)) });
        children.push(Child { node: id.0, played });
    }
    let size = [board.size().columns(), board.size().rows()];
    Ok(Replayed {
        size,
        stones: Stones::of(&board),
        ko: board.ko().map(Text),
        to_play: Text(to_play),
        children,
    })
}
