//! The queries that can be asked by name, and the parameters of each.

use std::fmt;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use serde::Serialize;

use super::{
    Drawing, Fields, GameLine, Names, Page, PositionRequest, Shape, diagram, explored, invalid, lookup,
    names, players, position, search, show, similar,
};
use crate::comments::CommentSearch;
use crate::lookup::Query;
use crate::search::PatternQuery;
use crate::store::{Result, Store, StoreInfo};

/// A query whose parameters have been read.
#[derive(Clone)]
pub struct Request {
    /// How much work it is.
    pub cost: Cost,
    work: Arc<Work>,
}

type Work = dyn Fn(&Store, &mut dyn Write) -> Result<()> + Send + Sync;

/// How much work a [`Request`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The unfiltered first page of a lookup, which stored summaries answer.
    Plain,
    /// It reads one game, or what the store has counted already.
    Brief,
    /// It may read the row of every game.
    Usual,
    /// It takes searches for patterns.
    Search,
}

impl Request {
    /// Reads the query that a server has under `/v1/` and this name. docs/http.md lists them and their parameters.
    pub fn read(name: &str, mut fields: Fields) -> Result<Self> {
        let request = match name {
            "lookup" => Self::lookup(&mut fields)?,
            "search" => Self::search(&mut fields)?,
            "similar" => Self::similar(&mut fields)?,
            #[cfg(feature = "sgf")]
            "tree" | "report" | "review" | "reviews" | "record" => Self::of_records(name, &mut fields)?,
            "games" | "players" | "aliases" | "comments" | "explored" => Self::list(name, &mut fields)?,
            "copies" => {
                let filter = fields.filter()?;
                Self::new(Cost::Search, move |store| store.copies(&filter))
            }
            "show" => Self::show(&mut fields)?,
            "position" => {
                let request = fields.take()?;
                Self::new(Cost::Brief, move |store| position(store, &request))
            }
            "diagram" => {
                let text: String = fields.value("text")?.unwrap_or_default();
                Self::new(Cost::Brief, move |_| diagram(&text))
            }
            "info" => Self::new(Cost::Brief, info),
            _ => return Err(invalid(format_args!("there is no query {name:?}"))),
        };
        fields.finish().map(|()| request)
    }

    /// Its reply, as JSON.
    pub fn answer(&self, store: &Store) -> Result<String> {
        let mut json = Vec::new();
        self.write_answer(store, &mut json)?;
        String::from_utf8(json).map_err(invalid)
    }

    /// Writes its reply, as JSON.
    pub fn write_answer(&self, store: &Store, out: &mut dyn Write) -> Result<()> {
        (self.work)(store, out)
    }

    pub(super) fn new<R: Serialize>(
        cost: Cost,
        work: impl Fn(&Store) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let write = move |store: &Store, out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(16 << 10, out);
            serde_json::to_writer(&mut out, &work(store)?).map_err(invalid)?;
            out.flush().map_err(invalid)
        };
        Self { cost, work: Arc::new(write) }
    }

    fn lookup(fields: &mut Fields) -> Result<Self> {
        let position: PositionRequest = fields.take()?;
        let query = fields.take::<Query>()?.filter(fields.filter()?);
        let page = fields.page()?;
        let roster = fields.value("roster")?;
        let drawing = Drawing::read(fields)?;
        let mut plain = Query::new();
        plain.to_play = query.to_play;
        let is_first_page = page.offset().saturating_add(page.limit()) <= Page::default().limit();
        let cost =
            if query == plain && is_first_page && roster.is_none() { Cost::Plain } else { Cost::Usual };
        Ok(Self::new(cost, move |store| {
            let board = position.resolve(store, &query.filter)?.board;
            drawing
                .add_to(lookup(store, &board, &query, page, roster)?, |reply| Ok(vec![reply.figure(&board)]))
        }))
    }

    fn search(fields: &mut Fields) -> Result<Self> {
        let position = fields.take()?;
        let shape: Shape = fields.take()?;
        let query = fields.take::<PatternQuery>()?.filter(fields.filter()?);
        let page = fields.page()?;
        let roster = fields.value("roster")?;
        let drawing = Drawing::read(fields)?;
        shape.check(&position)?;
        Ok(Self::new(Cost::Search, move |store| {
            let (pattern, query) = shape.resolve(store, &position, query.clone())?;
            let reply = search(store, &pattern, &query, page, roster)?;
            drawing.add_to(reply, |reply| Ok(vec![reply.figure(&pattern, query.board(), query.origin)]))
        }))
    }

    fn similar(fields: &mut Fields) -> Result<Self> {
        let position: PositionRequest = fields.take()?;
        let filter = fields.filter()?;
        let page = fields.page()?;
        let drawing = Drawing::read(fields)?;
        Ok(Self::new(Cost::Search, move |store| {
            let board = position.resolve(store, &filter)?.board;
            drawing.add_to(similar(store, &board, &filter, page)?, |reply| {
                reply.games.iter().map(|game| game.figure(store, &board)).collect()
            })
        }))
    }

    fn show(fields: &mut Fields) -> Result<Self> {
        let place = fields.take()?;
        let page = fields.page()?;
        let drawing = Drawing::read(fields)?;
        let from = drawing.option(fields, "from")?;
        Ok(Self::new(Cost::Brief, move |store| {
            drawing.add_to(show(store, &place, page)?, |shown| Ok(vec![shown.figure(store, from)?]))
        }))
    }

    fn list(name: &str, fields: &mut Fields) -> Result<Self> {
        let page = fields.page()?;
        if name == "aliases" {
            return Ok(Self::new(Cost::Brief, move |store| {
                page.of("players", store.aliases()?.into_iter().map(Ok), None, Names::default())
            }));
        }
        let filter = fields.filter()?;
        Ok(match name {
            "games" => {
                let sort = fields.value("sort")?.unwrap_or_default();
                Self::new(Cost::Usual, move |store| {
                    let games = store.games(&filter, sort).map(|entry| Ok(GameLine::new(entry?, None)));
                    page.of("games", games, Some(store.count_games(&filter)?), names(store, &filter)?)
                })
            }
            "explored" => Self::new(Cost::Usual, move |store| {
                page.of("explored", explored(store, &filter), None, Names::default())
            }),
            "players" => {
                let part: String = fields.value("part")?.unwrap_or_default();
                Self::new(Cost::Usual, move |store| {
                    let (players, names) = players(store, &part, &filter)?;
                    let total = players.len() as u64;
                    page.of("players", players.into_iter().map(Ok), Some(total), names)
                })
            }
            _ => {
                let search = fields.take::<CommentSearch>()?.filter(filter);
                let is_counted = fields.flag("total")?;
                Self::new(Cost::Usual, move |store| {
                    let count = || store.find_comments(&search).map(|found| found.map(|_| 1)).sum();
                    let total = is_counted.then(count).transpose()?;
                    page.of("comments", store.find_comments(&search), total, names(store, &search.filter)?)
                })
            }
        })
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("cost", &self.cost).finish_non_exhaustive()
    }
}

/// The counts of a store, with that of its explored positions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct InfoReply {
    #[serde(flatten)]
    pub info: StoreInfo,
    pub explored_positions: u64,
}

/// Counts what a store holds.
pub fn info(store: &Store) -> Result<InfoReply> {
    Ok(InfoReply { info: store.info(), explored_positions: store.explored_count()? })
}
