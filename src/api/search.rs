//! Searching for a pattern.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::forms::{flag, number};
use super::{
    Anchor, CommentLine, Filters, Given, MatchLine, Names, Page, Pager, PositionRequest, RosterLine, Sharing,
    area, names,
};
use crate::games::Sort;
use crate::go::{Area, Board, Color, Move, Pattern, Point, Size};
use crate::lookup::{Hit, Year};
use crate::search::{
    Continuation, Decade, PatternComment, PatternHit, PatternMatches, PatternQuery, PatternSummary,
};
use crate::store::{Cancel, Error, ErrorKind, NodeId, Result, Store};

/// The request of [`search`]: a pattern and the position's `size`, or a rectangle of the position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct SearchRequest {
    /// What to look for.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub pattern: Option<Pattern>,
    /// Two corners, such as `A19:G13` or `aa:gg`. The rectangle is pinned to the edges that it touches.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub rect: Option<String>,
    /// The position that has the rectangle.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub position: PositionRequest,
    /// The columns and rows, from 0, in which the diagram's top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM"))]
    pub anchor: Option<Anchor>,
    /// Also match with the colours exchanged; results are in the diagram's colours
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub swap_colors: bool,
    /// Only hits where this colour is the next to play inside the pattern
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub next: Option<Color>,
    /// Only hits at or before this move; the continuation may come later
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub max_move: Option<u32>,
    /// Count the games of each year, as a share of all that year's games
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub by_year: bool,
    /// The order of the hits [default: id]
    #[cfg_attr(feature = "cli", arg(long, value_name = "id|newest|oldest|strongest"))]
    pub sort: Option<Sort>,
    /// The part of each list to give.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub page: Page,
    /// The games to look in.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub filters: Filters,
    /// For one who asks several stores.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub sharing: Sharing,
}

impl SearchRequest {
    /// The pattern that it names, and the size of the boards to search.
    pub fn resolve(&self, store: &Store) -> Result<(Pattern, Size)> {
        self.resolve_with(|position| Ok(position.resolve(store, &self.filters.to_filter())?.board))
    }

    /// The same, for a caller that can tell the position's board without a store.
    pub fn resolve_with(
        &self,
        board_of: impl FnOnce(&PositionRequest) -> Result<Board>,
    ) -> Result<(Pattern, Size)> {
        let PositionRequest { node, board, size, moves } = &self.position;
        let conflict = |cause: &str| Err(Error::invalid(ErrorKind::Conflict, cause));
        let rect = match (&self.pattern, &self.rect) {
            (None, Some(rect)) => rect,
            (Some(_), None) if board.is_some() => return conflict("unknown parameter \"board\""),
            (Some(_), None) if moves.is_some() => return conflict("unknown parameter \"moves\""),
            (Some(_), None) if node.is_some() => return conflict("unknown parameter \"node\""),
            (Some(pattern), None) => {
                return Ok((pattern.clone(), size.or(pattern.board_size()).unwrap_or_default()));
            }
            _ => return conflict("give either pattern, or rect and a position"),
        };
        let board = board_of(&self.position)?;
        let area = area(rect, board.size())?;
        let pattern = Pattern::from_board(&board, area.top_left(), area.bottom_right());
        let leaves = || Error::invalid(ErrorKind::WrongRectangle, "the rectangle: it leaves the board");
        Ok((pattern.ok_or_else(leaves)?, board.size()))
    }

    /// Its rectangle on boards of some size, if it has one.
    pub fn area(&self, size: Size) -> Result<Option<Area>> {
        self.rect.as_deref().map(|rect| area(rect, size)).transpose()
    }

    /// The search that it asks for, and its rectangle if it has one.
    pub(super) fn prepare<'a>(
        &self,
        store: &'a Store,
        cancel: &Cancel,
    ) -> Result<(PatternMatches<'a>, Option<Area>)> {
        let (pattern, size) = self.resolve(store)?;
        let area = self.area(size)?;
        Ok((store.search(&pattern, &self.query(size)?.cancelled_by(cancel))?, area))
    }

    fn query(&self, size: Size) -> Result<PatternQuery> {
        Ok(PatternQuery::new()
            .size(size)
            .filter(self.sharing.narrow(self.filters.to_filter())?)
            .swap_colors(self.swap_colors)
            .by_year(self.by_year)
            .given(self.sort, PatternQuery::sort)
            .given(self.next, PatternQuery::next)
            .given(self.max_move, PatternQuery::max_move)
            .given(self.anchor, |query, Anchor([left, right, top, bottom])| {
                query.anchor(left..=right, top..=bottom)
            }))
    }
}

/// The reply of [`search`]: a [`PatternSummary`] with one continuation for each point, and a page of the hits
/// and of the comments near them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct SearchReply {
    pub games: u64,
    pub hits: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_wins: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_losses: Option<u64>,
    pub continuations: Vec<ContinuationLine>,
    pub decades: Vec<Decade>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub years: Option<Vec<Year>>,
    pub comments: Vec<HitCommentLine>,
    /// Whether a later page has comments.
    pub more_comments: bool,
    pub matches: Vec<HitLine>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
    /// The matching games, if [`Sharing`] asks for them and they are not too many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<Vec<RosterLine>>,
}

/// A point of the diagram at which play went on, counted from 0 at its top left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContinuationLine {
    /// Its column.
    pub x: u8,
    /// Its row.
    pub y: u8,
    /// The same point on the board, if the pattern is a rectangle of a position. It is not in the JSON,
    /// which is the same for a rectangle as for its diagram.
    #[serde(skip)]
    pub point: Option<Point>,
    /// The hits after which it was played next.
    pub total: u64,
    /// Those in which Black played it.
    pub black: u64,
    /// Those in which White did.
    pub white: u64,
    /// How all of them went on.
    #[serde(flatten)]
    pub by_either: Sequel,
    /// How Black's did.
    pub by_black: Sequel,
    /// How White's did.
    pub by_white: Sequel,
    /// With `by_year`, the years of the games in which it was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub years: Option<Vec<Year>>,
}

/// How some hits went on, as in a [`Continuation`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct Sequel {
    pub after_elsewhere: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_wins: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_losses: Option<u64>,
}

impl Sequel {
    fn add(&mut self, next: &Continuation) {
        let sum = |ours: Option<u64>, added: Option<u64>| added.map(|added| ours.unwrap_or(0) + added);
        self.after_elsewhere += next.after_elsewhere;
        self.black_wins += next.black_wins;
        self.white_wins += next.white_wins;
        self.player_wins = sum(self.player_wins, next.player_wins);
        self.player_losses = sum(self.player_losses, next.player_losses);
    }
}

/// A [`PatternComment`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitCommentLine {
    /// The comment.
    #[serde(flatten)]
    pub comment: CommentLine,
    /// The number of moves from the root to the node that it was found on.
    #[serde(rename = "move")]
    pub move_number: u32,
    /// The node of the hit that it is at, or just after.
    pub hit: NodeId,
}

impl From<PatternComment> for HitCommentLine {
    fn from(found: PatternComment) -> Self {
        Self { comment: found.comment.into(), move_number: found.move_number, hit: found.hit.node }
    }
}

/// A [`PatternHit`], whose fields these are, with its game's information.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct HitLine {
    #[serde(flatten)]
    pub place: MatchLine,
    pub top_left: Point,
    pub bottom_right: Point,
    pub swapped: bool,
    pub continuation: Option<Move>,
}

/// Finds a local pattern, and what was played there next.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::SearchRequest::default();
/// request.position.moves = Some("Q16".to_owned());
/// request.rect = Some("N19:T13".to_owned());
/// let reply = api::search(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.games, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn search(store: &Store, request: &SearchRequest) -> Result<SearchReply> {
    search_until(store, request, &Cancel::new())
}

/// As [`search`], unless another thread cancels it first.
pub fn search_until(store: &Store, request: &SearchRequest, cancel: &Cancel) -> Result<SearchReply> {
    let (found, area) = request.prepare(store, cancel)?;
    let summary = found.summary()?;
    let line = |hit: PatternHit| {
        let PatternHit { game, node, move_number, symmetry, top_left, bottom_right, swapped, continuation } =
            hit;
        let place = MatchLine::of(store, Hit { game, node, move_number, symmetry, swapped })?;
        Ok(HitLine { place, top_left, bottom_right, swapped, continuation })
    };
    // Listing searches again, so it should stop at the last hit and not at the last game.
    let hits = usize::try_from(summary.hits).unwrap_or(usize::MAX);
    let has_page = request.page.limit() > 0 && request.page.offset() < hits;
    let mut pager = Pager::new(request.page);
    let comments = (hits > 0).then(|| found.comments()).into_iter().flatten();
    let (comments, more_comments) = pager.take_and_peek(comments, |comment| Ok(comment.into()))?;
    Ok(SearchReply {
        games: summary.games,
        hits: summary.hits,
        black_wins: summary.black_wins,
        white_wins: summary.white_wins,
        player_wins: summary.player_wins,
        player_losses: summary.player_losses,
        continuations: by_point(&summary, area),
        decades: summary.decades,
        years: request.by_year.then_some(summary.years),
        comments,
        more_comments,
        matches: if has_page { pager.take(found.hits().take(hits), line)? } else { Vec::new() },
        next_offset: pager.next_offset,
        names: names(store, &request.filters)?,
        roster: request.sharing.roster(store, summary.games, || found.games())?,
    })
}

/// Largest total first, and then in reading order.
fn by_point(summary: &PatternSummary, area: Option<Area>) -> Vec<ContinuationLine> {
    let mut lines = BTreeMap::new();
    for next in &summary.continuations {
        let new_line = || ContinuationLine {
            x: next.point.x(),
            y: next.point.y(),
            point: area.and_then(|area| area.point_at(next.point)),
            years: summary.point_years.get(&next.point).cloned(),
            ..Default::default()
        };
        let line = lines.entry(next.point).or_insert_with(new_line);
        let by_color = match next.color {
            Color::Black => (&mut line.black, &mut line.by_black),
            Color::White => (&mut line.white, &mut line.by_white),
        };
        for (hits, sequel) in [by_color, (&mut line.total, &mut line.by_either)] {
            *hits += next.hits;
            sequel.add(next);
        }
    }
    let mut lines: Vec<_> = lines.into_values().collect();
    lines.sort_by_key(|line| Reverse(line.total));
    lines
}
