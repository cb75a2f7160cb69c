//! The reply to a lookup or a search: its counts, and a page of its comments and hits.

use std::slice;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::forms::Hex;
use super::{Names, Next, Page, Pager, RosterLine, json_len, names, roster_of};
use crate::analysis::Evaluation;
use crate::comments::{Comment, FoundComment};
use crate::filter::Filter;
use crate::go::{Board, Color, GameInfo, Pattern, Point, Rank, Symmetry};
use crate::lookup::{Hit, NextMove, Query, Results, Summary, Year};
use crate::search::{Continuation, Order, PatternQuery};
use crate::store::{GameId, Result, Store};
use crate::study::SimilarGame;
use crate::values::{Context, Explored, Value};

/// The most evaluations in a reply.
pub(super) const MAX_EVALUATIONS: usize = 32;

/// The reply of [`lookup`], or with continuations of [`search`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "N: Next")]
#[non_exhaustive]
pub struct Reply<N = NextMove> {
    /// The counts.
    #[serde(flatten)]
    pub summary: Summary<Dated<N>>,
    /// What only a lookup has.
    #[serde(flatten)]
    pub board: Option<BoardLine>,
    /// What only a search has, if it asks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Vec<Order>>,
    /// A page of the comments.
    pub comments: Vec<FoundComment>,
    /// Whether a later page has comments.
    pub more_comments: bool,
    /// A page of the hits.
    pub matches: Vec<MatchLine>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
    /// The matching games, if they were asked for and are not too many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<Vec<RosterLine>>,
}

/// A next move or a continuation, as JSON has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dated<N> {
    /// Its counts.
    #[serde(flatten)]
    pub next: N,
    /// If the query counts by year, the years in which it was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub years: Option<Vec<Year>>,
}

/// The board of a lookup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardLine {
    /// The board, packed.
    #[serde(serialize_with = "Hex::of", deserialize_with = "hex::deserialize")]
    pub packed: Vec<u8>,
    /// What engines have made of it, those with the most visits first.
    #[serde(default)]
    pub evaluations: Vec<Evaluation>,
    /// Its other values as an explored position, in every context.
    pub values: Vec<ValueLine>,
    /// Whether those were cut short for their bytes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more_values: bool,
}

/// The [`Value`](crate::Value) that an engine stored for the board with one player to move, and its context.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct ValueLine {
    pub to_play: Color,
    #[serde(default, with = "hex")]
    pub context: Vec<u8>,
    #[serde(default)]
    pub banned: Vec<Point>,
    #[serde(serialize_with = "Hex::of", deserialize_with = "hex::deserialize")]
    pub bytes: Vec<u8>,
    pub symmetry: Symmetry,
}

impl ValueLine {
    fn new(to_play: Color, context: &Context<'_>, bytes: &[u8], symmetry: Symmetry) -> Self {
        let banned = context.banned().iter().collect();
        Self { to_play, context: context.bytes().to_vec(), banned, bytes: bytes.to_vec(), symmetry }
    }
}

/// An explored position as it was last put.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct ExploredLine {
    /// As a diagram.
    pub board: Board,
    #[serde(flatten)]
    pub value: ValueLine,
    /// Only if the value is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation: Option<Evaluation>,
}

/// The explored positions that a filter [keeps](Store::kept_explored).
pub fn explored<'a>(store: &'a Store, filter: &'a Filter) -> impl Iterator<Item = Result<ExploredLine>> {
    store.kept_explored(filter).map(|explored| {
        let explored = explored?;
        let Explored { position, context, value } = explored;
        Ok(ExploredLine {
            evaluation: explored.evaluation(),
            board: position.board,
            value: ValueLine::new(position.to_play, &context, value, Symmetry::IDENTITY),
        })
    })
}

/// A hit, with enough of its game's [information](crate::go::GameInfo) to recognise it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct MatchLine<H = Hit> {
    #[serde(flatten)]
    pub hit: H,
    /// Only if the hit is in a copy: the lead, whose facts these are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<GameId>,
    pub black: Option<String>,
    pub white: Option<String>,
    pub date: Option<String>,
    pub result: Option<String>,
    pub black_rank: Option<Rank>,
    pub white_rank: Option<Rank>,
    pub event: Option<String>,
}

/// Finds a board: its next moves, wins, values, comments and games. With `roster`, the reply also lists all the
/// matching games for [`add_up`](crate::api::add_up), if they are at most that many.
pub fn lookup(store: &Store, board: &Board, query: &Query, page: Page, roster: Option<u64>) -> Result<Reply> {
    let found = store.lookup(board, query)?;
    let mut evaluations = Vec::new();
    let mut values = Vec::new();
    let turns = query.to_play.as_ref().map_or(&[Color::Black, Color::White][..], slice::from_ref);
    store.visit_values(board, turns, |to_play, context, value| {
        match Evaluation::read(board.size(), to_play, &context, &value) {
            _ if query.no_symmetry && value.symmetry != Symmetry::IDENTITY => {}
            Some(evaluation) => evaluations.push(evaluation),
            None => values.push((to_play, context, value)),
        }
    })?;
    values.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.order(&b.1)));
    evaluations.sort_by(Evaluation::order);
    evaluations.truncate(MAX_EVALUATIONS);
    let line = |(to_play, context, Value { bytes, symmetry })| {
        Ok(ValueLine::new(to_play, &context, &bytes, symmetry))
    };
    let whole = Page { limit: Some(usize::MAX), offset: None, ..page };
    let (values, more_values) = Pager::new(whole).take_and_peek(values.into_iter().map(Ok), line)?;
    let placed = |comment: Comment| {
        let move_number = comment.node.map(|node| store.move_number(node)).transpose()?;
        Ok(FoundComment::new(comment, move_number))
    };
    let mut reply = Reply::new(store, found.summary()?, &query.filter)?;
    reply.list(store, page, found.comments(), placed, found.hits())?;
    reply.roster = roster_of(store, roster, reply.summary.games, || found.games())?;
    reply.board = Some(BoardLine { packed: board.packed().to_vec(), evaluations, values, more_values });
    Ok(reply)
}

/// The same for a local pattern.
pub fn search(
    store: &Store,
    pattern: &Pattern,
    query: &PatternQuery,
    page: Page,
    roster: Option<u64>,
) -> Result<Reply<Continuation>> {
    let found = store.search(pattern, query)?;
    let mut reply = Reply::new(store, found.summary()?, &query.filter)?;
    reply.orders = query.orders.then(|| found.orders()).transpose()?;
    // Listing searches again, so it should stop at the last hit and not at the last game.
    let hits = usize::try_from(reply.summary.hits).unwrap_or(usize::MAX);
    let has_page = page.limit() > 0 && page.offset() < hits;
    let comments = (hits > 0).then(|| found.comments()).into_iter().flatten();
    reply.list(store, page, comments, Ok, has_page.then(|| found.hits().take(hits)).into_iter().flatten())?;
    reply.roster = roster_of(store, roster, reply.summary.games, || found.games())?;
    Ok(reply)
}

/// The reply of [`similar`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SimilarReply {
    /// A page of the games, the nearest first.
    pub games: Vec<MatchLine<SimilarGame>>,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
}

/// A page of [`Store::similar`], which has ten games by default.
pub fn similar(store: &Store, board: &Board, filter: &Filter, page: Page) -> Result<SimilarReply> {
    let page = Page { limit: page.limit.or(Some(10)), ..page };
    let found = store.similar(board, filter, page.offset().saturating_add(page.limit()))?;
    let mut pager = Pager::new(page);
    let games = pager.take(found, |found| MatchLine::of(store, found.game, found))?;
    Ok(SimilarReply { games, next_offset: pager.next_offset, names: names(store, filter)? })
}

impl<N> Reply<N> {
    /// Those of its board, of which a search has none.
    pub fn evaluations(&self) -> &[Evaluation] {
        self.board.as_ref().map_or(&[], |board| &board.evaluations)
    }

    fn new(store: &Store, summary: Summary<N>, filter: &Filter) -> Result<Self> {
        let Summary { games, hits, results, moves, years } = summary;
        let dated = |(place, next)| {
            let of_move = |year: &Year| Year { games: year.moves[place], moves: Vec::new(), ..*year };
            let played =
                |years: &Vec<Year>| years.iter().map(of_move).filter(|year| year.games > 0).collect();
            Dated { next, years: years.as_ref().map(played) }
        };
        let moves = moves.into_iter().enumerate().map(dated).collect();
        Ok(Self::of_counts(Summary { games, hits, results, moves, years }, names(store, filter)?))
    }

    pub(super) fn of_counts(summary: Summary<Dated<N>>, names: Names) -> Self {
        let (board, orders, comments, more_comments, matches, next_offset, roster) = Default::default();
        Self { summary, board, orders, comments, more_comments, matches, next_offset, names, roster }
    }

    fn list<C>(
        &mut self,
        store: &Store,
        page: Page,
        comments: impl Iterator<Item = Result<C>>,
        placed: impl FnMut(C) -> Result<FoundComment>,
        hits: impl Iterator<Item = Result<Hit>>,
    ) -> Result<()> {
        let mut pager = Pager::new(page);
        (self.comments, self.more_comments) = pager.take_and_peek(comments, placed)?;
        self.matches =
            pager.take_weighed(hits, |hit| MatchLine::of(store, hit.game, hit), MatchLine::most_bytes)?;
        self.next_offset = pager.next_offset;
        Ok(())
    }
}

impl MatchLine {
    /// Its JSON has no more. Counting exactly would take as long as writing it.
    fn most_bytes(&self) -> usize {
        let names = [&self.black, &self.white, &self.event].into_iter().flatten();
        if names.map(String::len).sum::<usize>() < 500 { 4000 } else { json_len(self) }
    }
}

impl<H> MatchLine<H> {
    fn of(store: &Store, game: GameId, hit: H) -> Result<Self> {
        let entry = store.entry(game)?;
        let copy_of = entry.copy_of;
        let info = copy_of.map_or(Ok(entry), |lead| store.entry(lead))?.info;
        let date = info.date.map(|date| date.to_string());
        let result = info.outcome.map(|outcome| outcome.to_string());
        let GameInfo { black, white, black_rank, white_rank, event, .. } = info;
        Ok(Self { hit, copy_of, black, white, date, result, black_rank, white_rank, event })
    }
}

/// A lookup and a search have their own keys for the hits and the moves.
impl<N: Next> Serialize for Summary<Dated<N>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Results { black_wins, white_wins, player_wins, player_losses } = self.results;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("games", &self.games)?;
        map.serialize_entry(N::HITS, &self.hits)?;
        map.serialize_entry("black_wins", &black_wins)?;
        map.serialize_entry("white_wins", &white_wins)?;
        if let Some((wins, losses)) = player_wins.zip(player_losses) {
            map.serialize_entry("player_wins", &wins)?;
            map.serialize_entry("player_losses", &losses)?;
        }
        map.serialize_entry(N::MOVES, &self.moves)?;
        self.years.iter().try_for_each(|years| map.serialize_entry("years", years))?;
        map.end()
    }
}
