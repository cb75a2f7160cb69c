//! The queries that take or give a whole record: an opening tree, a review and a report.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Cost, Drawing, Fields, Given, Names, Page, Pager, PositionRequest, Request, area, invalid, names,
    require_at_most,
};
use crate::formats::Records;
use crate::go::{Game, Position};
use crate::sgf::{self, Encoding};
use crate::store::{Error, ErrorKind, GameId, Result, Store};
use crate::study::{Departure, OpeningTree, Report, ReportQuery, Review, ReviewQuery, TreeQuery};

/// How long a server lets a tree grow. A connection that has reached its age still has time to send it.
const SERVED_SECONDS: u32 = 20;

impl Request {
    pub(super) fn of_records(name: &str, fields: &mut Fields) -> Result<Self> {
        match name {
            "tree" => return Self::tree(fields),
            "report" => return Self::report(fields),
            _ => {}
        }
        let source = Source { file: fields.file.take(), ..fields.take()? };
        if name == "record" {
            return Self::record(source, fields);
        }
        let query = ReviewQuery::new().filter(fields.filter()?);
        let annotate = fields.flag("annotate")?;
        let reviewed = move |store: &Store, game: &Game, warnings: Vec<String>| {
            Ok(ReviewReply { warnings, ..review(store, game, &query, annotate)? })
        };
        if name == "review" {
            let drawing = Drawing::read(fields)?;
            return Ok(Self::new(Cost::Search, move |store| {
                let (game, warnings) = source.first(store)?;
                let reply = reviewed(store, &game, warnings)?;
                drawing.add_to(reply, |reply| Ok(Vec::from_iter(reply.review.figure(&game))))
            }));
        }
        let page = fields.page()?;
        Ok(Self::new(Cost::Search, move |store| {
            let mut pager = Pager::new(page);
            // A game that cannot be read fails only the page that has it.
            let line =
                |read: Result<Warned>| read.and_then(|(game, warnings)| reviewed(store, &game, warnings));
            let (reviews, more) = pager.take_and_peek(source.games(store)?.map(Ok), line)?;
            Ok(json!({ "reviews": reviews, "more": more, "next_offset": pager.next_offset }))
        }))
    }

    fn report(fields: &mut Fields) -> Result<Self> {
        let player: Option<String> = fields.value("player")?;
        let player = player.ok_or_else(|| invalid("a report needs a player"))?;
        let query = ReportQuery::new(&player)
            .given(fields.value("latest")?, ReportQuery::latest)
            .filter(fields.filter()?);
        let page = fields.page()?;
        let problems = fields.flag("problems")?;
        let drawing = Drawing::read(fields)?;
        Ok(Self::new(Cost::Search, move |store| {
            drawing.add_to(report(store, &query, page, problems)?, |reply| {
                Ok(reply.report.departures.iter().map(Departure::figure).collect())
            })
        }))
    }

    fn tree(fields: &mut Fields) -> Result<Self> {
        let position: PositionRequest = fields.take()?;
        let rect: Option<String> = fields.value("rect")?;
        let mut query = fields.take::<TreeQuery>()?.filter(fields.filter()?);
        if fields.is_bounded {
            query.max_seconds = Some(query.max_seconds.unwrap_or(SERVED_SECONDS).min(SERVED_SECONDS));
            require_at_most("max_nodes", query.max_nodes, TreeQuery::USUAL_NODES)?;
        }
        Ok(Self::new(Cost::Search, move |store| {
            tree(store, &position.resolve(store, &query.filter)?, rect.as_deref(), query.clone())
        }))
    }
}

/// A game of the store, or those in a record of any format that can be imported.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Source {
    pub game: Option<GameId>,
    sgf: Option<String>,
    #[serde(skip)]
    file: Option<Vec<u8>>,
    /// That of the file, whatever it declares.
    encoding: Option<String>,
}

/// A game, and what was wrong with its record.
type Warned = (Game, Vec<String>);

impl Source {
    fn games(&self, store: &Store) -> Result<Box<dyn Iterator<Item = Result<Warned>> + '_>> {
        let (bytes, encoding) = match (&self.sgf, &self.file, self.game) {
            (Some(text), None, None) => (text.as_bytes(), Some("utf-8")),
            (None, Some(bytes), None) => (&bytes[..], self.encoding.as_deref()),
            (None, None, Some(id)) => return Ok(Box::new([Ok((store.game(id)?, Vec::new()))].into_iter())),
            _ => return Err(Error::invalid(ErrorKind::Conflict, "give either a record or game")),
        };
        let encoding = encoding.map(str::parse::<Encoding>).transpose().map_err(wrong_record)?;
        let mut records = Records::new("", bytes, encoding).map_err(wrong_record)?.peekable();
        records.peek().ok_or_else(|| wrong_record("it has no game"))?;
        Ok(Box::new(records.zip(1..).map(|(record, number)| {
            let game = if number > 1 { format!("game {number}, ") } else { String::new() };
            let record =
                record.map_err(|error| wrong_record(format_args!("{game}line {}: {error}", error.line())))?;
            Ok((record.game, record.warnings.iter().map(|it| format!("line {}: {it}", it.line())).collect()))
        })))
    }

    pub fn first(&self, store: &Store) -> Result<Warned> {
        let mut games = self.games(store)?;
        let (game, mut warnings) = games.next().ok_or_else(|| wrong_record("it has no game"))??;
        warnings.extend(games.next().map(|_| "only the first of several games was read".to_owned()));
        Ok((game, warnings))
    }
}

fn wrong_record(cause: impl Display) -> Error {
    invalid(format_args!("the record: {cause}"))
}

/// The reply of [`tree`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeReply {
    /// The tree's nodes, its root included.
    pub nodes: usize,
    /// False if moves were left out to keep to the most nodes, or to the time.
    pub complete: bool,
    /// Whether it was the time.
    pub timed_out: bool,
    /// The tree.
    pub sgf: String,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
}

/// [`Store::tree`] as SGF, for the whole board or a rectangle such as `A19:K10`.
pub fn tree(store: &Store, position: &Position, rect: Option<&str>, query: TreeQuery) -> Result<TreeReply> {
    let query = query.given(rect.map(|rect| area(rect, position.board.size())).transpose()?, TreeQuery::area);
    let OpeningTree { game, is_complete: complete, is_timed_out: timed_out } =
        store.tree(position, &query)?;
    let names = names(store, &query.filter)?;
    Ok(TreeReply { nodes: game.node_count(), complete, timed_out, sgf: sgf::to_string(&game), names })
}

/// The reply of [`review`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewReply {
    /// Where the game left known play.
    #[serde(flatten)]
    pub review: Review,
    /// Its board's columns and rows.
    pub size: [u8; 2],
    /// If it was asked for, the game with the review [written into it](Review::annotate).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sgf: Option<String>,
    /// What was wrong with a record that came with the request.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
}

/// [`Store::review`], and with `annotate` the reviewed game as SGF.
pub fn review(store: &Store, game: &Game, query: &ReviewQuery, annotate: bool) -> Result<ReviewReply> {
    let review = store.review(game, query)?;
    Ok(ReviewReply {
        size: [game.size().columns(), game.size().rows()],
        sgf: annotate.then(|| sgf::to_string(&review.annotate(game))),
        names: names(store, &query.filter)?,
        warnings: Vec::new(),
        review,
    })
}

/// The reply of [`report`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReportReply {
    /// The report, with a page of its departures.
    #[serde(flatten)]
    pub report: Report,
    /// How many departures there are in all.
    pub total: usize,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// If they were asked for, the [problems](Report::problems) of that page, as SGF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problems: Option<String>,
    /// Whom the names mean.
    #[serde(flatten)]
    pub names: Names,
}

/// [`Store::report`], which has all its departures unless the page has a limit.
pub fn report(store: &Store, query: &ReportQuery, page: Page, problems: bool) -> Result<ReportReply> {
    let mut report = store.report(query)?;
    let total = report.departures.len();
    let mut pager = Pager::new(page.whole_by_default());
    report.departures = pager.take(report.departures.into_iter().map(Ok), Ok)?;
    Ok(ReportReply {
        total,
        next_offset: pager.next_offset,
        problems: problems.then(|| report.problems().map(|problem| sgf::to_string(&problem)).collect()),
        names: names(store, &query.names())?,
        report,
    })
}
