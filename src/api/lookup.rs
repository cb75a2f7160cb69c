//! Looking a position up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::forms::flag;
use super::{CommentLine, Filters, Given, Names, Page, Pager, PositionRequest, RosterLine, Sharing, names};
use crate::comments::CommentKind;
use crate::games::Sort;
use crate::go::{Board, Color, Move, Position, Rank, Symmetry};
use crate::lookup::{Hit, NextMove, Query, Year};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};

/// The request of [`lookup`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct LookupRequest {
    /// The position to find.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub position: PositionRequest,
    /// Match this orientation alone
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub no_symmetry: bool,
    /// Ko marks must agree too
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub match_ko: bool,
    /// Also match with the colours exchanged; results are in the position's colours
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub swap_colors: bool,
    /// Count the games of each year, as a share of all that year's games
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub by_year: bool,
    /// The order of the matches [default: id]
    #[cfg_attr(feature = "cli", arg(long, value_name = "id|newest|oldest|strongest"))]
    pub sort: Option<Sort>,
    /// List only this colour's next moves and value
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub to_play: Option<Color>,
    /// List only text comments
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub text_only: bool,
    /// List only the data comments with this tag
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "text_only"))]
    pub tag: Option<String>,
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

impl LookupRequest {
    /// Whether it asks for the first page and no more, in a way that stored summaries can answer.
    pub fn is_plain(&self) -> bool {
        let plain = Self {
            position: self.position.clone(),
            to_play: self.to_play,
            page: self.page,
            ..Self::default()
        };
        *self == plain && self.page.offset().saturating_add(self.page.limit()) <= Page::default().limit()
    }

    pub(super) fn query(&self) -> Result<Query> {
        let comments = match (&self.tag, self.text_only) {
            (Some(_), true) => {
                return Err(Error::invalid(ErrorKind::Conflict, "give only one of text_only and tag"));
            }
            (Some(tag), false) => CommentKind::Data(tag.clone()),
            (None, true) => CommentKind::Text,
            (None, false) => CommentKind::All,
        };
        Ok(Query::new()
            .filter(self.sharing.narrow(self.filters.to_filter())?)
            .comments(comments)
            .symmetry(!self.no_symmetry)
            .match_ko(self.match_ko)
            .swap_colors(self.swap_colors)
            .by_year(self.by_year)
            .given(self.sort, Query::sort)
            .given(self.to_play, Query::to_play))
    }
}

/// The reply of [`lookup`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LookupReply {
    /// The totals. In JSON they are fields of the reply itself.
    pub counts: Counts,
    /// What was played next, most played first.
    pub moves: Vec<NextMove>,
    /// With `by_year`, every year in which the filters keep a game of this size.
    pub years: Option<Vec<Year>>,
    /// With `by_year`, the years in which each move was played. In JSON they are the `years` of that move.
    pub move_years: BTreeMap<Move, Vec<Year>>,
    /// The board's values as an explored position.
    pub values: Vec<ValueLine>,
    /// A page of the comments, added ones first.
    pub comments: Vec<CommentLine>,
    /// Whether a later page has comments.
    pub more_comments: bool,
    /// A page of the matching nodes.
    pub matches: Vec<MatchLine>,
    /// The board that was asked for, packed.
    pub packed: Vec<u8>,
    /// Where to go on from, if a list was cut short for its bytes.
    pub next_offset: Option<usize>,
    /// Whom the names in the filters mean.
    pub names: Names,
    /// The matching games, if [`Sharing`] asks for them and they are not too many.
    pub roster: Option<Vec<RosterLine>>,
}

/// The totals of a [`Summary`](crate::lookup::Summary).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct Counts {
    pub games: u64,
    pub occurrences: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_wins: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_losses: Option<u64>,
}

/// The [`Value`](crate::Value) that an engine stored for the board with one player to move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct ValueLine {
    pub to_play: Color,
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
    pub symmetry: u8,
}

/// A [`Hit`], with enough of its game's [information](crate::go::GameInfo) to recognise it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct MatchLine {
    pub game: GameId,
    /// Only if `game` is a copy: the lead, whose facts these are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<GameId>,
    pub node: NodeId,
    #[serde(rename = "move")]
    pub move_number: u32,
    pub symmetry: u8,
    pub black: Option<String>,
    pub white: Option<String>,
    pub date: Option<String>,
    pub result: Option<String>,
    pub black_rank: Option<Rank>,
    pub white_rank: Option<Rank>,
    pub event: Option<String>,
    /// Only in a lookup that exchanges colours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swapped: Option<bool>,
}

impl MatchLine {
    pub(super) fn of(store: &Store, hit: Hit) -> Result<Self> {
        let entry = store.entry(hit.game)?;
        let copy_of = entry.copy_of;
        let info = copy_of.map_or(Ok(entry), |lead| store.entry(lead))?.info;
        Ok(Self {
            game: hit.game,
            copy_of,
            node: hit.node,
            move_number: hit.move_number,
            symmetry: hit.symmetry.number(),
            black: info.black,
            white: info.white,
            date: info.date.map(|date| date.to_string()),
            result: info.outcome.map(|outcome| outcome.to_string()),
            black_rank: info.black_rank,
            white_rank: info.white_rank,
            event: info.event,
            swapped: None,
        })
    }
}

/// Finds a position: its next moves, wins, values, comments and games.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::LookupRequest::default();
/// request.position.moves = Some("Q16".to_owned());
/// let reply = api::lookup(&Store::open(&folder)?, &request)?;
/// assert_eq!((reply.counts.games, reply.moves.len()), (2, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lookup(store: &Store, request: &LookupRequest) -> Result<LookupReply> {
    let query = request.query()?;
    let board = request.position.resolve(store, &request.filters.to_filter())?.board;
    let found = store.lookup(&board, &query)?;
    let summary = found.summary()?;
    let line = |hit: Hit| {
        Ok(MatchLine { swapped: request.swap_colors.then_some(hit.swapped), ..MatchLine::of(store, hit)? })
    };
    let mut pager = Pager::new(request.page);
    let (comments, more_comments) = pager.take_and_peek(found.comments(), |comment| Ok(comment.into()))?;
    Ok(LookupReply {
        counts: Counts {
            games: summary.games,
            occurrences: summary.occurrences,
            black_wins: summary.black_wins,
            white_wins: summary.white_wins,
            player_wins: summary.player_wins,
            player_losses: summary.player_losses,
        },
        moves: summary.moves,
        years: request.by_year.then_some(summary.years),
        move_years: summary.move_years,
        values: values(store, board, request)?,
        comments,
        more_comments,
        matches: pager.take(found.hits(), line)?,
        packed: board.packed().to_vec(),
        next_offset: pager.next_offset,
        names: names(store, &request.filters)?,
        roster: request.sharing.roster(store, summary.games, || found.games())?,
    })
}

fn values(store: &Store, board: Board, request: &LookupRequest) -> Result<Vec<ValueLine>> {
    let mut values = Vec::new();
    for to_play in [Color::Black, Color::White] {
        if request.to_play.is_none_or(|wanted| wanted == to_play)
            && let Some(value) = store.get(&Position { board, to_play })?
            && (!request.no_symmetry || value.symmetry == Symmetry::IDENTITY)
        {
            values.push(ValueLine {
                to_play,
                bytes: value.bytes.into_owned(),
                symmetry: value.symmetry.number(),
            });
        }
    }
    Ok(values)
}
