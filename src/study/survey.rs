//! What the games say about a position, or about an area of it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::filter::Filter;
use crate::go::{Area, Board, Color, Move, Pattern};
use crate::lookup::{NextMove, Query};
use crate::search::PatternQuery;
use crate::store::{Cancel, Error, ErrorKind, GameId, Result, Store};

/// A move that was played next in an area of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct KnownMove {
    /// The move, on the board that was asked about.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub played: Move,
    /// The hits after which it was played. A game can have one in each corner.
    pub hits: u64,
    /// Those on the main line of a game that Black won.
    pub black_wins: u64,
    /// Those on the main line of a game that White won.
    pub white_wins: u64,
}

impl KnownMove {
    /// A move on the whole board, whose hits are its games.
    pub(super) fn of_games(next: &NextMove) -> Self {
        Self {
            played: next.played,
            hits: next.games,
            black_wins: next.black_wins,
            white_wins: next.white_wins,
        }
    }
}

/// The counts of a lookup or a search.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub games: u64,
    /// Black's and White's.
    pub wins: [u64; 2],
    /// The wins and losses of the filter's player, if it names one.
    pub player: Option<(u64, u64)>,
    /// The first and the last.
    pub years: Option<[u16; 2]>,
    pub newest: Option<GameId>,
    /// Most played first.
    pub moves: Vec<KnownMove>,
}

impl Survey {
    /// Counts the other player's moves as this one's, with the wins exchanged.
    pub fn give_all_moves_to(&mut self, color: Color) {
        let (own, others): (Vec<_>, Vec<_>) =
            self.moves.iter().partition(|known| known.played.color == color);
        self.moves = own;
        for KnownMove { played, hits, black_wins, white_wins } in others {
            let played = Move { color, ..played };
            let at = self.moves.iter().position(|known| known.played == played).unwrap_or_else(|| {
                self.moves.push(KnownMove { played, hits: 0, black_wins: 0, white_wins: 0 });
                self.moves.len() - 1
            });
            self.moves[at].hits += hits;
            self.moves[at].black_wins += white_wins;
            self.moves[at].white_wins += black_wins;
        }
        self.moves.sort_by_key(|known| Reverse(known.hits));
    }
}

/// Which games are asked, and how.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surveyor<'a> {
    pub store: &'a Store,
    pub filter: &'a Filter,
    /// The columns and rows in which an area's top left may lie.
    pub anchor: Option<&'a [RangeInclusive<u8>; 2]>,
    pub swap_colors: bool,
    pub cancel: &'a Cancel,
}

impl Surveyor<'_> {
    /// A lookup of the board, or else a search for an area of it.
    pub fn survey(self, board: &Board, area: Option<Area>) -> Result<Survey> {
        self.require_wanted()?;
        match area {
            Some(area) => self.search(board, area),
            None => self.look_up(board),
        }
    }

    pub fn require_wanted(self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn look_up(self, board: &Board) -> Result<Survey> {
        let query = Query::new().filter(self.filter.clone()).swap_colors(self.swap_colors);
        let (summary, dates) = self.store.lookup(board, &query)?.dated_summary()?;
        let moves = summary.moves.iter().map(KnownMove::of_games);
        Ok(Survey {
            games: summary.games,
            wins: [summary.black_wins, summary.white_wins],
            player: summary.player_wins.zip(summary.player_losses),
            years: dates.years.span(),
            newest: dates.newest(),
            moves: moves.collect(),
        })
    }

    fn search(self, board: &Board, area: Area) -> Result<Survey> {
        let pattern = Pattern::from_board(board, area.top_left(), area.bottom_right())
            .ok_or_else(|| Error::invalid(ErrorKind::WrongRectangle, "the rectangle: it leaves the board"))?;
        let mut query = PatternQuery::new()
            .size(board.size())
            .filter(self.filter.clone())
            .swap_colors(self.swap_colors)
            .cancelled_by(self.cancel);
        if let Some([columns, rows]) = self.anchor {
            query = query.anchor(columns.clone(), rows.clone());
        }
        let (summary, dates) = self.store.search(&pattern, &query)?.dated_summary()?;
        let moves = summary.continuations.iter().map(|next| KnownMove {
            played: Move { color: next.color, point: area.point_at(next.point) },
            hits: next.hits,
            black_wins: next.black_wins,
            white_wins: next.white_wins,
        });
        Ok(Survey {
            games: summary.games,
            wins: [summary.black_wins, summary.white_wins],
            player: summary.player_wins.zip(summary.player_losses),
            years: dates.years.span(),
            newest: dates.newest(),
            moves: moves.collect(),
        })
    }
}
