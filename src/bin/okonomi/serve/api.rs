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
use super::reply::{Content, Refusal, Reply, json};
use super::state::Served;
use crate::json::{
    DEFAULT_LIMIT, GameLine, Info, Lookup, LookupOptions, PageSize, Pager, Played, Search, SearchOptions,
    Shown, Spot, Stones, pattern_in,
};
use crate::shared::filters::{FilterArgs, SizedFilterArgs};
use crate::shared::text::Text;

/// The bytes in each list of a reply.
const PAGE_SIZE: PageSize = PageSize::Bytes(4 << 20);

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

fn parse_id<T: FromStr<Err: Display>>(id: Id) -> Result<T, Refusal> {
    id.map_err(Refusal::bad)?.parse().map_err(|error| Refusal::bad(format!("the id: {error}")))
}

async fn info(State(served): Shared, params: Params) -> Reply {
    params.finish()?;
    served.answer(&served.others, |store| json(&Info::of(store)?)).await
}

async fn lookup(State(served): Shared, mut params: Params) -> Reply {
    let place = params.place()?;
    let options: LookupOptions = params.options()?;
    check_page(options.offset(), options.limit())?;
    if options.text_only && options.tag.is_some() {
        return Err(Refusal::bad("give only one of text_only and tag"));
    }
    let is_plain = options.filters == FilterArgs::default()
        && !(options.no_symmetry || options.match_ko || options.text_only || options.tag.is_some())
        && options.offset() + options.limit() <= DEFAULT_LIMIT;
    let places = if is_plain { &served.plain_lookups } else { &served.others };
    let work =
        move |store: &Store| json(&Lookup::of(store, &place.position(store)?.board, &options, PAGE_SIZE)?);
    served.answer(places, work).await
}

async fn search(State(served): Shared, mut params: Params) -> Reply {
    let (pattern, size): (Pattern, _) = match (params.take("pattern")?, params.take::<String>("rect")?) {
        (Some(pattern), None) => (pattern, params.take("size")?.unwrap_or_default()),
        (None, Some(rect)) => {
            let place = params.place()?;
            let store = served.store();
            let board = served.others.run(move || place.position(&store)).await?.board;
            (pattern_in(&board, &rect)?, board.size())
        }
        _ => return Err(Refusal::bad("give either pattern, or rect and a position")),
    };
    let options: SearchOptions = params.options()?;
    check_page(options.offset(), options.limit())?;
    served
        .answer(&served.searches, move |store| json(&Search::of(store, &pattern, size, &options, PAGE_SIZE)?))
        .await
}

#[derive(Serialize)]
struct GamePage {
    games: Vec<GameLine>,
    more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

async fn games(State(served): Shared, mut params: Params) -> Reply {
    let (offset, limit) =
        (params.take("offset")?.unwrap_or(0), params.take("limit")?.unwrap_or(DEFAULT_LIMIT));
    let filter = params.options::<SizedFilterArgs>()?.filter();
    check_page(offset, limit)?;
    served
        .answer(&served.others, move |store| {
            let mut pager = Pager::new(offset, limit, PAGE_SIZE);
            let (games, more) =
                pager.page_and_more(store.games(&filter), |entry| Ok(GameLine::new(entry, None)))?;
            json(&GamePage { games, more, next_offset: pager.next_offset })
        })
        .await
}

async fn game(State(served): Shared, id: Id, mut params: Params) -> Reply {
    let (id, move_number) = (parse_id(id)?, params.take("move")?);
    let offset = params.take("offset")?.unwrap_or(0);
    params.finish()?;
    served
        .answer(&served.others, move |store| {
            json(&Shown::game(store, id, move_number, Pager::new(offset, usize::MAX, PAGE_SIZE))?)
        })
        .await
}

async fn node(State(served): Shared, id: Id, mut params: Params) -> Reply {
    let id = parse_id(id)?;
    let offset = params.take("offset")?.unwrap_or(0);
    params.finish()?;
    served
        .answer(&served.others, move |store| {
            json(&Shown::node(store, id, Pager::new(offset, usize::MAX, PAGE_SIZE))?)
        })
        .await
}

async fn game_sgf(State(served): Shared, id: Id, params: Params) -> Reply {
    let id: GameId = parse_id(id)?;
    params.finish()?;
    let work = move |store: &Store| {
        Ok(Content {
            kind: "application/x-go-sgf; charset=utf-8",
            bytes: sgf::to_string(&store.game(id)?).into(),
        })
    };
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"game-{id}.sgf\""));
    Ok(([disposition], served.answer(&served.others, work).await?).into_response())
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
    served.answer(&served.others, move |store| json(&replay(store, &place)?)).await
}

fn replay(store: &Store, place: &Place) -> Result<Replayed, Refusal> {
    let okonomi::Position { board, to_play } = place.position(store)?;
    let mut children = Vec::new();
    for id in place.node().map(|id| store.node(id)).transpose()?.into_iter().flat_map(|node| node.children) {
        let played =
            store.played(id)?.map(|at| Played { color: Text(at.color), point: Text(Spot(at.point)) });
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
